"""Why a tap was not entered, and what the table can do about it."""

from msgspec import Struct

from referee.assist.tap_moves import Tap


class PromptOption(Struct, frozen=True):
    label: str
    tap: Tap
    overrules: bool = False
    """Whether it goes against the referee. Such a way is never the prominent one."""


class TapPrompt(Struct, frozen=True):
    message: str
    ways: tuple[PromptOption, ...] = ()
    is_question: bool = False
    """Nothing is wrong with the tap, but it could mean more than one thing, or do more than was meant."""
    decline: str | None = None
    """The words for taking none of the ways, where "Back" will not do."""
    is_notice: bool = False
    """What the tap asks for is already entered, so there is nothing to decide."""
