"""The fonts, card art and wallpapers that scenes draw on, split into those for training and those held out.

A family is held out whole, along with any deck that shares its pictures.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from card_vision.geometry import Array
from tools.training.scenes.card_art import Art, load_art
from tools.training.scenes.chance import Chance
from tools.training.scenes.ink import trimmed

_SHARE = Path("/usr/share")


class MaterialsMissing(Exception):
    def __init__(self, wanted: str) -> None:
        packages = Path(__file__).parents[1] / "apt-packages.txt"
        super().__init__(f"Nothing matches {wanted}. Install the Debian packages listed in {packages}.")


@dataclass(frozen=True)
class Materials:
    """With none of anything, scenes are drawn from this project's own strokes and patterns."""

    families: tuple[tuple[Path, ...], ...] = ()
    suit_fonts: tuple[Path, ...] = ()
    art: tuple[Art, ...] = ()
    wallpapers: tuple[Array, ...] = ()
    invents: bool = True
    """Whether to mix in invented lettering, pips and pictures."""

    def any_font(self, chance: Chance) -> Path:
        return chance.pick(chance.pick(self.families))


@cache
def for_training() -> Materials:
    return Materials(
        families=_families(
            "adf/GilliusADF* bebas-neue/* cmu/cmun[rsb][mxs].* cmu/cmuno[rb][mx].* cmu/cmunssdc.* "
            "comic-neue/* Carlito* DejaVuSans[-.C]* DejaVuSerif* dosis/* FreeMono* FreeSans* FreeSerif* "
            "Go-[BMR]*[drm].ttf ipa[gm]p.ttf lato/* league-spartan/* LiberationSans* LiberationSerif* "
            "LinLibertine_R* OldStandard* open-sans/* Play-*.otf RobotoSlab* RobotoCondensed* "
            "routed-gothic* STIXGeneral* C059* NimbusSans* NimbusRoman* P052* URWBookman* URWGothic* "
            "YanoneKaffeesatz*"
        ),
        suit_fonts=_fonts(
            "DejaVuSans.ttf DejaVuMathTeXGyre.ttf FreeMono.ttf FreeSans.ttf FreeSerif.ttf Go-Regular.ttf "
            "ipagp.ttf LiberationMono-Bold.ttf STIXGeneral-Regular.otf Symbola_hint.ttf C059-Roman.otf"
        ),
        art=(
            *_gnome("anglo anglo anglo_modern anglo_poker anglo_poker atlasnye dondorf neoclassical"),
            *_gnome("berlin lattmann slavic_costumes tarocco", english_courts=False),
            *[load_art(_find("carddecks/svg-standard/standard.svgz")[0], True)] * 2,
        ),
        wallpapers=_wallpapers("nature/[A-R]*.jpg", "abstract/Elephants.jpg"),
    )


def held_out() -> Materials:
    return Materials(
        families=_families("adf/Universalis* cabin/* Caladea* charis/* PT[FNS]* quicksand/*"),
        suit_fonts=_fonts("PTM55F.ttf"),
        art=(*_gnome("bellot orell plastic tigullio"), *_gnome("rheinland", english_courts=False)),
        wallpapers=_wallpapers("nature/[S-Z]*.jpg"),
        invents=False,
    )


@cache
def lettered(font: Path, text: str) -> Array:
    image = Image.new("L", (110 * len(text) + 40, 200))
    ImageDraw.Draw(image).text((20, 130), text, 255, ImageFont.truetype(font, 100), anchor="ls")
    return trimmed(np.asarray(image)).copy()


def _find(pattern: str) -> list[Path]:
    found = sorted(_SHARE.glob(pattern))
    if not found:
        raise MaterialsMissing(str(_SHARE / pattern))
    return found


def _fonts(names: str) -> tuple[Path, ...]:
    return tuple(family[0] for family in _families(names))


def _families(patterns: str) -> tuple[tuple[Path, ...], ...]:
    return tuple(tuple(filter(_suits_a_card, _find(f"fonts/**/{name}"))) for name in patterns.split())


def _suits_a_card(font: Path) -> bool:
    if font.suffix not in (".ttf", ".otf"):
        return False
    name = f"{font.name} {ImageFont.truetype(font).getname()}".lower()
    return not any(word in name for word in ("italic", "oblique", "thin", "hairline", "light"))


def _gnome(names: str, english_courts: bool = True) -> list[Art]:
    return [load_art(_find(f"aisleriot/cards/{name}.svgz")[0], english_courts) for name in names.split()]


def _wallpapers(*patterns: str) -> tuple[Array, ...]:
    paths = [path for pattern in patterns for path in _find(f"backgrounds/mate/{pattern}")]
    return tuple(np.asarray(Image.open(path).convert("RGB").resize((1024, 768))) for path in paths)
