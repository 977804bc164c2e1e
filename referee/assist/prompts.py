"""The prompt that is shown for a tap that was not entered, and its options."""

from msgspec import Struct

from referee.assist.tap_moves import Tap
from referee.rules.grammar import capitalize_first
from referee.rules.refusals import Invalid, Refusal


class PromptOption(Struct, frozen=True):
    label: str
    tap: Tap
    overrules: bool = False
    """Whether it overrules the referee. Such an option is never the primary button."""


class TapPrompt(Struct, frozen=True):
    message: str = ""
    """A sentence or two under the title. Empty if the title is a question that says it all."""
    options: tuple[PromptOption, ...] = ()
    title: str = Refusal.title
    """A few words that name the cause or ask the question."""
    is_question: bool = False
    """The tap is legal, but it is ambiguous or may do more than the user meant."""
    decline: str | None = None
    """The label for choosing no option, in place of "Cancel"."""
    is_notice: bool = False
    """The tap's moves are already entered, so there is nothing to decide."""


def refusal_prompt(refusal: Refusal) -> TapPrompt:
    """Returns a refusal as a user reads it, with no options and without the field name that the API gives."""
    message = capitalize_first(refusal.problem) if isinstance(refusal, Invalid) else str(refusal)
    return TapPrompt(message, title=refusal.title)
