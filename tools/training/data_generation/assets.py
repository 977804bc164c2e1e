"""Loads fonts, card art and wallpapers from Debian packages, split into training and held-out sets.

A font family is held out as a whole, and so are decks that share their pictures.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from card_vision.geometry import Array
from tools.training.data_generation.card_art import CardArt, load_art
from tools.training.data_generation.ink_masks import trim
from tools.training.data_generation.rng import Rng

_SHARE_DIR = Path("/usr/share")


class MissingAssetsError(Exception):
    def __init__(self, pattern: str) -> None:
        packages = Path(__file__).parents[1] / "apt-packages.txt"
        super().__init__(f"Nothing matches {pattern}. Install the Debian packages listed in {packages}.")


@dataclass(frozen=True)
class Assets:
    """Third-party art for scenes. With the empty default, scenes use only procedural art."""

    font_families: tuple[tuple[Path, ...], ...] = ()
    suit_fonts: tuple[Path, ...] = ()
    art: tuple[CardArt, ...] = ()
    wallpapers: tuple[Array, ...] = ()
    mix_procedural: bool = True
    """Whether to mix in procedural lettering, pips and pictures."""

    def pick_font(self, rng: Rng) -> Path:
        return rng.pick(rng.pick(self.font_families))


@cache
def load_training_assets() -> Assets:
    return Assets(
        font_families=_find_font_families(
            "adf/GilliusADF* bebas-neue/* cmu/cmun[rsb][mxs].* cmu/cmuno[rb][mx].* cmu/cmunssdc.* "
            "comic-neue/* Carlito* DejaVuSans[-.C]* DejaVuSerif* dosis/* FreeMono* FreeSans* FreeSerif* "
            "Go-[BMR]*[drm].ttf ipa[gm]p.ttf lato/* league-spartan/* LiberationSans* LiberationSerif* "
            "LinLibertine_R* OldStandard* open-sans/* Play-*.otf RobotoSlab* RobotoCondensed* "
            "routed-gothic* STIXGeneral* C059* NimbusSans* NimbusRoman* P052* URWBookman* URWGothic* "
            "YanoneKaffeesatz*"
        ),
        suit_fonts=_find_fonts(
            "DejaVuSans.ttf DejaVuMathTeXGyre.ttf FreeMono.ttf FreeSans.ttf FreeSerif.ttf Go-Regular.ttf "
            "ipagp.ttf LiberationMono-Bold.ttf STIXGeneral-Regular.otf Symbola_hint.ttf C059-Roman.otf"
        ),
        art=(
            *_load_gnome_decks(
                "anglo anglo anglo_modern anglo_poker anglo_poker atlasnye dondorf neoclassical"
            ),
            *_load_gnome_decks("berlin lattmann slavic_costumes tarocco", english_courts=False),
            *[load_art(_find_files("carddecks/svg-standard/standard.svgz")[0], True)] * 2,
        ),
        wallpapers=_load_wallpapers("nature/[A-R]*.jpg", "abstract/Elephants.jpg"),
    )


def load_held_out_assets() -> Assets:
    return Assets(
        font_families=_find_font_families("adf/Universalis* cabin/* Caladea* charis/* PT[FNS]* quicksand/*"),
        suit_fonts=_find_fonts("PTM55F.ttf"),
        art=(
            *_load_gnome_decks("bellot orell plastic tigullio"),
            *_load_gnome_decks("rheinland", english_courts=False),
        ),
        wallpapers=_load_wallpapers("nature/[S-Z]*.jpg"),
        mix_procedural=False,
    )


@cache
def render_text(font: Path, text: str) -> Array:
    image = Image.new("L", (110 * len(text) + 40, 200))
    ImageDraw.Draw(image).text((20, 130), text, 255, ImageFont.truetype(font, 100), anchor="ls")
    return trim(np.asarray(image)).copy()


def _find_files(pattern: str) -> list[Path]:
    found = sorted(_SHARE_DIR.glob(pattern))
    if not found:
        raise MissingAssetsError(str(_SHARE_DIR / pattern))
    return found


def _find_fonts(names: str) -> tuple[Path, ...]:
    return tuple(family[0] for family in _find_font_families(names))


def _find_font_families(patterns: str) -> tuple[tuple[Path, ...], ...]:
    return tuple(tuple(filter(_is_usable_font, _find_files(f"fonts/**/{name}"))) for name in patterns.split())


def _is_usable_font(font: Path) -> bool:
    if font.suffix not in (".ttf", ".otf"):
        return False
    name = f"{font.name} {ImageFont.truetype(font).getname()}".lower()
    return not any(word in name for word in ("italic", "oblique", "thin", "hairline", "light"))


def _load_gnome_decks(names: str, english_courts: bool = True) -> list[CardArt]:
    return [
        load_art(_find_files(f"aisleriot/cards/{name}.svgz")[0], english_courts) for name in names.split()
    ]


def _load_wallpapers(*patterns: str) -> tuple[Array, ...]:
    paths = [path for pattern in patterns for path in _find_files(f"backgrounds/mate/{pattern}")]
    return tuple(np.asarray(Image.open(path).convert("RGB").resize((1024, 768))) for path in paths)
