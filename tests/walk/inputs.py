"""Random values for the walk to type, pick and upload."""

import io

from PIL import Image

from support.phone import PHOTOS

SHORT_NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Flo"]
LONG_NAMES = [
    "Great-Grandmother Wilhelmina Montgomery",
    "Bartholomew",
    "Wolfeschlegelsteinhausenbergerdorff",
    "María de los Ángeles Fernández",
    "MAXIMILIAN WOODHOUSE WILLOUGHBY",
    "Uncle Christopher from Mississippi",
]
ODD_NUMBERS = ["", "0", "99", "-3", "5.5", "1e1", "1e99", "007", "100000000000000000000", "-"]
ODD_NAMES = [
    "",
    " ",
    "Nana 🩷",
    "🫨",
    "O’Neil",
    "O'Neil",
    "❤️Mo",
    "\u3164",
    "Bo\u200e",
    "ANA",
    "<b>Al</b>",
    "אבי",
]
ODD_TEXTS = [*ODD_NAMES, "W" * 60, "5-13 49 50", "49 or 50", "4s5s6s", "0", "-3"]
RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
SUITS = "SHCD"
DECK = [rank + suit for suit in SUITS for rank in RANKS]


def _upload(name, mime_type, content):
    return {"name": name, "mimeType": mime_type, "buffer": content}


def _blank_jpeg():
    encoded = io.BytesIO()
    Image.new("RGB", (320, 240), "#1f5a45").save(encoded, "JPEG")
    return encoded.getvalue()


BLANK_PHOTO = _upload("blank.jpg", "image/jpeg", _blank_jpeg())
NON_PHOTO = _upload("scores.csv", "text/csv", b"name,wins\nAna,3\n")


def random_photo(rng, of_table):
    name = "showdown.jpg" if of_table else rng.choice(["hand-low.jpg", "spread.jpg", "hit.jpg"])
    return _upload(name, "image/jpeg", (PHOTOS / name).read_bytes())


def random_text(rng, control):
    is_odd = rng.random() < 0.3
    if control.kind == "number":
        highest = 30 if control.label.lower().endswith(("total", "count")) else 5
        return rng.choice(ODD_NUMBERS) if is_odd else str(rng.randint(1, highest))
    return rng.choice(ODD_TEXTS if is_odd else SHORT_NAMES + LONG_NAMES)


def random_spread(rng):
    if rng.random() < 0.3:
        rank = rng.choice(RANKS)
        return [rank + suit for suit in rng.sample(SUITS, 3)]
    lowest, suit = rng.randrange(len(RANKS) - 2), rng.choice(SUITS)
    return [rank + suit for rank in RANKS[lowest : lowest + 3]]


def random_match(rng, has_long_names):
    rules = {
        "preset": rng.choice(["pull-up", "pull-up", "playmore"]),
        "target": rng.choice([3, 5, 7, 10]),
        "opening_wait": rng.choice([0, 0, 2]),
        "hand_size": rng.choice([5, 5, 5, 7]),
        "jokers": rng.random() < 0.2,
        "turn_seconds": rng.choice([None, None, 15]),
    }
    if rng.random() < 0.45:
        rules |= {"stake": 25, "stake_unit": rng.choice(["cents", "chips"]), "catch_pays": "each_lower"}
    return {"players": LONG_NAMES if has_long_names else SHORT_NAMES[: rng.randint(2, 4)], "rules": rules}
