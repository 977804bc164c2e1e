"""What the table page shows of a hand in play."""

from typing import Any

from referee.matches.loaded_match import LoadedMatch


def template_values(table: LoadedMatch) -> dict[str, Any]:
    return {"hand": table.match.current_hand}


def script_state(table: LoadedMatch) -> dict[str, Any]:
    """Returns the keys that the page's state has only during a hand."""
    return {"turn": table.match.current_hand.turn}
