"""What the walk types, picks and uploads."""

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
ODD_TEXTS = [
    *("", " ", "Nana 🩷", "🫨", "O’Neil", "O'Neil", "❤️Mo", "\u3164", "Bo\u200e", "ANA", "<b>Al</b>", "אבי"),
    *("W" * 60, "5-13 49 50", "49 or 50", "4s5s6s", "0", "-3"),
]
RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
SUITS = "SHCD"
DECK = [rank + suit for suit in SUITS for rank in RANKS]


def _upload(name, mime_type, content):
    return {"name": name, "mimeType": mime_type, "buffer": content}


def _blank():
    encoded = io.BytesIO()
    Image.new("RGB", (320, 240), "#1f5a45").save(encoded, "JPEG")
    return encoded.getvalue()


BLANK_PHOTO = _upload("blank.jpg", "image/jpeg", _blank())
NON_PHOTO = _upload("scores.csv", "text/csv", b"name,wins\nAna,3\n")


def good_photo(chance, of_table):
    name = "showdown.jpg" if of_table else chance.choice(["hand-low.jpg", "spread.jpg", "hit.jpg"])
    return _upload(name, "image/jpeg", (PHOTOS / name).read_bytes())


def typed_into(chance, control):
    is_odd = chance.random() < 0.45
    if control.kind == "number":
        highest = 30 if "total" in control.label.lower() else 5
        return chance.choice(ODD_NUMBERS) if is_odd else str(chance.randint(1, highest))
    return chance.choice(ODD_TEXTS if is_odd else SHORT_NAMES + LONG_NAMES)


def spread(chance):
    if chance.random() < 0.3:
        rank = chance.choice(RANKS)
        return [rank + suit for suit in chance.sample(SUITS, 3)]
    lowest, suit = chance.randrange(len(RANKS) - 2), chance.choice(SUITS)
    return [rank + suit for rank in RANKS[lowest : lowest + 3]]


def new_match(chance, has_long_names):
    rules = {
        "preset": chance.choice(["pull-up", "pull-up", "playmore"]),
        "target": chance.choice([3, 5, 7, 10]),
        "opening_wait": chance.choice([0, 0, 2]),
        "hand_size": chance.choice([5, 5, 5, 7]),
        "turn_seconds": chance.choice([None, None, 15]),
    }
    return {"players": LONG_NAMES if has_long_names else SHORT_NAMES[: chance.randint(2, 4)], "rules": rules}
