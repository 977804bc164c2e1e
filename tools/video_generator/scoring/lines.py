"""What `follow --json` prints."""

import re

from msgspec import Struct

from referee.rules.model.cards import DECK, spell_card

_SPELLINGS = {
    spelling: str(card) for card in DECK for spelling in (card, card.label, spell_card(card).upper())
}
_CARD = re.compile(rf"(?<!\w)(?:{'|'.join(_SPELLINGS)})(?!\w)")
_WHAT_WOULD_FIT = re.compile(r"Only [^.]* fits\.")


class Line(Struct, frozen=True):
    type: str
    at: float
    player: int | None = None
    cards: tuple[str, ...] | None = None
    owner: int | None = None
    message: str = ""
    winners: tuple[int, ...] | None = None
    waits: tuple[int, ...] | None = None

    @property
    def named(self) -> set[str]:
        """The cards that it names, except any that a refusal says would fit, which come from the rules."""
        words = _WHAT_WOULD_FIT.sub("", self.message).upper()
        return {*(self.cards or ()), *(_SPELLINGS[found] for found in _CARD.findall(words))}
