"""Names each joined phone by its kind, and numbers those of one kind: "iPhone", "iPhone 2"."""

from collections.abc import Container
from itertools import count

from flask import request

from referee.store.phones import Phone
from referee.web.context import household

_DEVICE_LABELS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "TV": "TV",
    "Android": "Android phone",
    "Windows": "Windows computer",
    "Macintosh": "Mac or iPad",
    "CrOS": "Chromebook",
    "Linux": "Linux computer",
}


def name_new_phone() -> str:
    """Names the request's phone. The number is stored with it, so that it stays if another is removed."""
    kinds = (name for keyword, name in _DEVICE_LABELS.items() if keyword in request.user_agent.string)
    return _unused_name(next(kinds, "Browser"), phones_by_name())


def phones_by_name() -> dict[str, Phone]:
    """Returns the joined phones, oldest first. Those that joined before release 2.0 are numbered here."""
    phones: dict[str, Phone] = {}
    for phone in household().phones.joined():
        phones[_unused_name(phone.label, phones)] = phone
    return phones


def _unused_name(kind: str, taken: Container[str]) -> str:
    names = (kind if number == 1 else f"{kind} {number}" for number in count(1))
    return next(name for name in names if name not in taken)
