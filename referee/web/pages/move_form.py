"""The definition of a form that enters a move."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.rules.model import moves
from referee.rules.model.state import Match


@dataclass(frozen=True)
class MoveForm:
    read: Callable[[LoadedMatch], Tap | str]
    """A string means that there is no move to enter, and is shown as a notice."""
    probe: Callable[[Match], moves.Move]
    """Returns a harmless move of this type. If the rules refuse it, the page shows why and no form."""
    timing: Literal["this_hand", "any_time", "between_hands"] = "this_hand"
    """A `between_hands` form that is sent during a hand asks whether to abandon that hand."""
    context: Callable[[LoadedMatch], dict[str, Any]] = lambda _: {}
    """Returns any further values that the form's template needs."""
