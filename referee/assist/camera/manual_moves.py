"""Restarts the search after a user's tap or undo, which always overrides the camera."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from referee.assist.camera.inference.hypothesis import (
    ExplainedObservation,
    Hypothesis,
    TappedDiscard,
    undo_key,
)
from referee.rules.model.moves import Discard, Drop, HandMove, Hit, LaySpread, StockOut, cards_in_move
from referee.rules.model.state import Match
from referee.rules.play.card_locations import cards_in_spreads


def restart_hypothesis(
    match: Match, best: Hypothesis, entered: Sequence[HandMove], now: float
) -> tuple[Hypothesis, set[int]]:
    """Returns the hypothesis to resume from, and the ids of the observations that it already explains.

    `entered` is the hand before the user's change. Observations behind unconfirmed moves are explained again.
    """
    hypothesis, updated = best, replace(best, match=match, claim=None)
    while hypothesis.parent and len(hypothesis.moves) > len(entered):
        hypothesis = hypothesis.parent
    current = updated.moves
    added = list((Counter(current) - Counter(entered)).elements())
    removed = Counter(entered) - Counter(current)
    removed_keys = {each for move, each in _with_undo_keys(entered) if move in removed}
    undone = (hypothesis.undone | removed_keys) - {each for _, each in _with_undo_keys(current)}
    # A discard that replaces another has already been seen, or was restored by a redo.
    seen = {each.card for each in hypothesis.discards[-1:]}
    new = [move for move in added if isinstance(move, Discard) and move.card not in seen]
    new = new[sum(isinstance(move, Discard) for move in removed.elements()) :]
    tapped = [each for each in hypothesis.tapped if each.move not in removed]
    start = replace(
        hypothesis,
        match=match,
        claim=None,
        cost=0.0,
        tapped=(*tapped, *(TappedDiscard(move, now) for move in new))[-len(match.order) :],
        undone=undone,
        interpretation=None,
        parent=None,
    )
    # Once the players have denied a showdown, its cards are not taken for another.
    is_denied = best.has_stopped and any(isinstance(move, Drop | StockOut) for move in removed)
    return start, {each.observation_id for each in (best if is_denied else hypothesis).interpretations()}


def is_undone_play(interpretation: ExplainedObservation, start: Hypothesis) -> bool:
    """Returns whether it is a spread or hit that was undone, and whose cards were not entered again."""
    plays = [move for move in interpretation.moves if isinstance(move, Hit | LaySpread)]
    cards = {card for move in plays for card in cards_in_move(move)}
    entered = cards_in_spreads(start.hand)
    return any(undo_key(move, 0) in start.undone for move in plays) and not cards & entered


def _with_undo_keys(moves: Sequence[HandMove]) -> list[tuple[HandMove, object]]:
    found, turns = [], 0
    for move in moves:
        found.append((move, undo_key(move, turns)))
        turns += isinstance(move, Discard | Drop | StockOut)
    return found
