"""A person has the last word: after a tap or an undo, explaining starts from the match as they left it."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation, TappedDiscard, gist
from referee.assist.camera.inference.seat_model import SeatModel
from referee.rules.model.moves import Discard, Drop, HandMove, Hit, LaySpread, StockOut
from referee.rules.model.state import Match


def start_from(
    match: Match, best: Hypothesis, entered: Sequence[HandMove], now: float
) -> tuple[Hypothesis, set[int]]:
    """The account to go on from, and the clues that it has dealt with.

    `entered` is the hand as it stood before. The clues behind moves that were still on offer are left open.
    """
    account, fresh = best, replace(best, match=match, claim=None)
    while account.before and len(account.moves) > len(entered):
        account = account.before
    standing = fresh.moves
    added = list((Counter(standing) - Counter(entered)).elements())
    removed = Counter(entered) - Counter(standing)
    taken_back = {each for move, each in _gists(entered) if move in removed}
    undone = (account.undone | taken_back) - {each for _, each in _gists(standing)}
    # A discard that takes the place of another was seen already, or was entered again by a redo.
    seen = {each.card for each in account.discards[-1:]}
    new = [move for move in added if isinstance(move, Discard) and move.card not in seen]
    new = new[sum(isinstance(move, Discard) for move in removed.elements()) :]
    tapped = [each for each in account.tapped if each.move not in removed]
    start = replace(
        account,
        match=match,
        claim=None,
        cost=0.0,
        tapped=(*tapped, *(TappedDiscard(move, now) for move in new))[-len(match.order) :],
        undone=undone,
        verdict=None,
        before=None,
    )
    return start, {verdict.clue for verdict in account.verdicts()}


def is_undone_play(verdict: Interpretation, start: Hypothesis) -> bool:
    """Whether it is a spread or a hit that was taken back, and whose cards nobody has entered since."""
    plays = [move for move in verdict.moves if isinstance(move, Hit | LaySpread)]
    cards = {card for move in plays for card in ((move.card,) if isinstance(move, Hit) else move.cards)}
    entered = {card for laid in start.hand.spreads for card in laid.spread.cards} if start.hand else set()
    return any(gist(move, 0) in start.undone for move in plays) and not cards & entered


def allowing(start: Hypothesis, play: Interpretation) -> Hypothesis:
    return replace(start, undone=start.undone - {gist(move, 0) for move in play.moves})


def without_seats(start: Hypothesis) -> Hypothesis:
    """Forgets who sits where, and so who could have taken each discard."""
    discards = tuple(replace(each, taker=None) for each in start.discards)
    return replace(start, seats=SeatModel(start.match.order), discards=discards)


def _gists(moves: Sequence[HandMove]) -> list[tuple[HandMove, object]]:
    """Each move with its gist, in the turn in which it was made."""
    found, turns = [], 0
    for move in moves:
        found.append((move, gist(move, turns)))
        turns += isinstance(move, Discard | Drop | StockOut)
    return found
