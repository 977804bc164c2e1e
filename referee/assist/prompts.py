"""The prompt that is shown for a tap that was not entered, and its options."""

from msgspec import Struct, field

from referee.assist.tap_moves import Tap


class PromptOption(Struct, frozen=True):
    label: str
    tap: Tap
    overrules: bool = False
    """Whether it overrules the referee. Such an option is never the primary button."""


class TapPrompt(Struct, frozen=True):
    message: str
    options: tuple[PromptOption, ...] = field(default=(), name="ways")
    is_question: bool = False
    """The tap is legal, but it is ambiguous or may do more than the user meant."""
    decline: str | None = None
    """The label for choosing no option, in place of "Back"."""
    is_notice: bool = False
    """The tap's moves are already entered, so there is nothing to decide."""
