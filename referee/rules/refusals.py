"""Exceptions for input that the rules reject. Programs read `code` and `details`; users read the message."""

from typing import ClassVar, TypedDict, Unpack


class RefusalDetails(TypedDict, total=False):
    """Machine-readable context for a refusal. The API returns it as `error.details`."""

    move: int
    """Index of the refused move in its step."""
    rewritten_move: int
    """Index of the refused move in a `RewriteHand`."""
    field: str
    player: int
    card: str
    cards: tuple[str, ...]
    phase: str
    wait: int
    version: int
    retry_after: int
    """In seconds."""


class Refusal(ValueError):
    """The input was rejected, and nothing has changed."""

    code: ClassVar[str] = "refused"
    title: ClassVar[str] = "That didn't work"
    """A few words that name the cause, shown above the message."""

    def __init__(self, message: str, **details: Unpack[RefusalDetails]) -> None:
        super().__init__(message)
        self.details = details


class Invalid(Refusal):
    """A bad value in one field. The API reports `field: problem`; a page shows the problem by the field."""

    code = "invalid"
    title = "That won't work"

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}", field=field)
        self.field, self.problem = field, problem


class BadCard(Refusal):
    code = "bad_card"
    title = "Check the cards"


class WrongPhase(Refusal):
    code = "wrong_phase"
    title = "Not right now"


class NotYourTurn(Refusal):
    code = "not_your_turn"
    title = "Out of turn"


class AlreadyDrew(Refusal):
    code = "already_drew"
    title = "Already drew"


class AlreadyDropped(Refusal):
    code = "already_dropped"
    title = "Already dropped"


class AlreadyShown(Refusal):
    code = "already_shown"
    title = "Already shown"


class TooLate(Refusal):
    code = "too_late"
    title = "Too late to tonk"


class MustWait(Refusal):
    code = "must_wait"
    title = "Too early to drop"


class StockEmpty(Refusal):
    code = "stock_empty"
    title = "The deck is empty"


class DuplicateCard(Refusal):
    code = "duplicate_card"
    title = "Same card twice"


class CardElsewhere(Refusal):
    code = "card_elsewhere"
    title = "That card is somewhere else"


class NotInHand(Refusal):
    code = "not_in_hand"
    title = "Not in that hand"


class WrongCardCount(Refusal):
    code = "wrong_card_count"
    title = "Wrong number of cards"


class NotASpread(Refusal):
    code = "not_a_spread"
    title = "Not a spread"


class CannotHit(Refusal):
    code = "cannot_hit"
    title = "That card doesn't fit"


class NotATonk(Refusal):
    code = "not_a_tonk"
    title = "Not a tonk"


class ImpossibleTotal(Refusal):
    code = "impossible_total"
    title = "Check that total"
