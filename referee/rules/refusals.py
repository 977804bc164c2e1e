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


class Refusal(ValueError):
    """The input was rejected, and nothing has changed."""

    code: ClassVar[str] = "refused"

    def __init__(self, message: str, **details: Unpack[RefusalDetails]) -> None:
        super().__init__(message)
        self.details = details


class Invalid(Refusal):
    """A bad value in one field. The API reports `field: problem`; a page shows the problem by the field."""

    code = "invalid"

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}", field=field)
        self.field, self.problem = field, problem


class BadCard(Refusal):
    code = "bad_card"


class WrongPhase(Refusal):
    code = "wrong_phase"


class NotYourTurn(Refusal):
    code = "not_your_turn"


class AlreadyDrew(Refusal):
    code = "already_drew"


class AlreadyDropped(Refusal):
    code = "already_dropped"


class AlreadyShown(Refusal):
    code = "already_shown"


class TooLate(Refusal):
    code = "too_late"


class MustWait(Refusal):
    code = "must_wait"


class StockEmpty(Refusal):
    code = "stock_empty"


class DuplicateCard(Refusal):
    code = "duplicate_card"


class CardElsewhere(Refusal):
    code = "card_elsewhere"


class NotInHand(Refusal):
    code = "not_in_hand"


class WrongCardCount(Refusal):
    code = "wrong_card_count"


class NotASpread(Refusal):
    code = "not_a_spread"


class CannotHit(Refusal):
    code = "cannot_hit"


class NotATonk(Refusal):
    code = "not_a_tonk"


class ImpossibleTotal(Refusal):
    code = "impossible_total"
