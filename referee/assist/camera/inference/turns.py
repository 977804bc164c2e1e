"""Whose turn a clue belongs to: the player who is up, a later one, or one whose turn seemed over."""

from collections.abc import Iterator

from referee.assist import hand_edits
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import Observation
from referee.rules.model.moves import Discard, Drop, HandMove

_THEIR_ARM_CAME, _NO_ARMS_SHOW, _THEIR_ARM_DID_NOT_COME = 2.0, 4.0, 5.5
"""The cost of a turn that was not seen."""
_WHILE_UNWATCHED = 0.6
_QUICKEST_TURN = 4.0
_A_SPOKEN_DROP = 4.0
_IS_THEIR_ARM = 1.5
_TAP_AND_SIGHT = 6.0
"""How many seconds may lie between a move and the tap that enters it."""
_TAPPED_JUST_NOW, _TAPPED_EARLIER = 2.5, 0.5
"""The cost of a tapped discard that the camera missed."""


def turns_on(account: Hypothesis, clue: Observation, limit: float) -> Iterator[tuple[Hypothesis, int]]:
    """The account as it stands, and then after each further turn that could have gone by unseen."""
    if tapped := account.tapped:
        missed = sum(_TAPPED_JUST_NOW if is_recent(each.at, clue) else _TAPPED_EARLIER for each in tapped)
        account = account.charged(missed, tapped=())
    waiting = [(account, 0)]
    for now, unseen in waiting:
        if now.cost > limit or now.is_over:
            continue
        yield now, unseen
        hand = now.match.hand
        if hand is None or hand.turn is None or unseen >= 2 * len(hand.seats) - 1:
            continue
        ways: list[tuple[HandMove, float]] = [(Discard(hand.turn), _unseen(now, hand.turn, clue, unseen))]
        if now.match.rules.final_turns and hand.dropper is None:
            ways.append((Drop(hand.turn), _A_SPOKEN_DROP))
        for move, cost in ways:
            if now.cost + cost <= limit and (after := now.then(move)):
                waiting.append((after.charged(cost), unseen + 1))


def turns_back(account: Hypothesis) -> Iterator[tuple[int, int]]:
    """The players of the last round, the latest first, each with how many turns ago that was."""
    ended = [move.player for move in reversed(account.moves) if isinstance(move, Discard)]
    yield from ((player, ago) for ago, player in enumerate(ended[: len(account.match.order)]))


def on_last_turn(account: Hypothesis, player: int, moves: tuple[HandMove, ...]) -> Hypothesis | None:
    assert account.hand is not None
    return account.with_earlier(hand_edits.on_last_turn(account.match, account.hand, player, moves), moves)


def has_drawn(account: Hypothesis, clue: Observation) -> bool:
    """Whether the arm of the player who is up has been at the stock or the pile."""
    hand = account.match.hand
    return hand is not None and hand.turn is not None and (hand.drawn or _came(account, hand.turn, clue))


def is_recent(tapped_at: float, clue: Observation) -> bool:
    return abs(clue.at - tapped_at) < _TAP_AND_SIGHT


def _came(account: Hypothesis, player: int, clue: Observation) -> bool:
    return any(account.seats.cost(player, bearing) < _IS_THEIR_ARM for bearing in clue.visitors)


def _unseen(account: Hypothesis, player: int, clue: Observation, unseen_before: int) -> float:
    if clue.found or clue.unwatched > _QUICKEST_TURN * (unseen_before + 0.5):
        return _WHILE_UNWATCHED
    if not clue.visitors:
        return _NO_ARMS_SHOW
    came = _came(account, player, clue)
    # In a whole unseen round, the arms are those that made the two moves which were seen.
    return (
        _THEIR_ARM_CAME if came and unseen_before < len(account.match.order) - 1 else _THEIR_ARM_DID_NOT_COME
    )
