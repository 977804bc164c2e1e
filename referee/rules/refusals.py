"""The ways in which the referee says no. The code is for programs, the message for the family."""

from typing import ClassVar


class Refusal(ValueError):
    """Something was not accepted, and nothing has changed."""

    code: ClassVar[str] = "refused"

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details


class Invalid(Refusal):
    """A program is told the field's name. A page shows the problem alone, beside that field."""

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
