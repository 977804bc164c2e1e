"""What cards laid on the table may mean: spreads and hits, a hand shown, a foul, or nothing."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.camera.inference import fouls, showdowns
from referee.assist.camera.inference.card_candidates import NewCards, news_in
from referee.assist.camera.inference.discards import Successors
from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation
from referee.assist.camera.inference.turns import has_drawn, on_last_turn, turns_back, turns_on
from referee.assist.camera.observations import LaidCardsObservation
from referee.assist.camera.possible_plays import Layout, as_moves, completions, layouts
from referee.rules.model.spreads import MIN_SPREAD_SIZE, fitting

_UNEXPLAINED = {"grew": 0.4, "withdrawn": 1.0, "lying": 7.0, "stayed": 10.0}
"""The most that it costs to make nothing of a heap, by its fate."""
_AFTER_THE_END, _A_HAND_STILL_HELD, _A_HAND_AT_THE_EDGE = 1.5, 1.0, 4.0
_THOUGH_WITHDRAWN, _THOUGH_PLAYABLE = 3.0, 3.0
_AWAY_FROM_ITS_SPREAD, _BY_A_NEARER_SPREAD, _SECOND_SPREAD = 4.0, 1.0, 1.0
_UNREAD_CARD = 6.0
_NO_DRAW, _NO_ARMS_AT_ALL = 1.5, 0.6
_SEEN_LATE, _OUT_OF_TURN, _EACH_TURN_AGO = 2.4, 4.5, 0.2
_IN_EITHER_ORDER = 0.7
_AT_ONCE, _WITH_THE_DISCARD = 0.7, 2.0
"""In seconds."""


def rivals(account: Hypothesis, clue: LaidCardsObservation, limit: float) -> Successors:
    if account.hand is None:
        firmness = sum(face.firmness for face in clue.faces if face.fresh and not face.cut_off)
        yield account.charged(min(firmness, _UNEXPLAINED[clue.fate])), Interpretation(clue.id)
        return
    news = news_in(clue, account)
    if not any(face.fresh for face in news.faces):
        yield account, Interpretation(clue.id)
        return
    if account.is_over:
        yield account.charged(min(news.firmness, _AFTER_THE_END)), Interpretation(clue.id)
        return
    if news.may_be_held and account.match.phase == "playing":
        yield account, Interpretation(clue.id)
        for now, _ in turns_on(account, clue, limit):
            yield from showdowns.rivals(now, clue, news, limit)
        return
    plays = list(_plays(account, news))
    most = _UNEXPLAINED[clue.fate] + _THOUGH_PLAYABLE * (clue.fate == "grew" and any(p[1] < 1 for p in plays))
    if news.may_be_held:
        most = _A_HAND_STILL_HELD if clue.brought_from is None else _A_HAND_AT_THE_EDGE
    yield (
        account.charged(min(news.firmness, most)),
        Interpretation(clue.id, unread=_unread(account, clue, news)),
    )
    for now, unseen in turns_on(account, clue, limit):
        assert now.match.hand is not None
        others = (*showdowns.rivals(now, clue, news, limit), *fouls.rivals(now, clue, news))
        yield from ((each, replace(verdict, unseen_turns=unseen)) for each, verdict in others)
        if (player := now.match.hand.turn) is not None:
            if len(now.seats.bearings) > 1 and not has_drawn(now, clue):
                now = now.charged(_NO_DRAW if clue.visitors else _NO_ARMS_AT_ALL)
            for layout, cost in plays:
                if now.cost + cost <= limit and (after := now.then(*(moves := as_moves(layout, player)))):
                    yield _played(after, clue, player, cost), Interpretation(clue.id, player, moves, unseen)
    yield from _on_an_earlier_turn(account, clue, plays, limit)


def _on_an_earlier_turn(
    account: Hypothesis, clue: LaidCardsObservation, plays: list[tuple[Layout, float]], limit: float
) -> Successors:
    tapped = {each.move.player for each in account.tapped}
    for player, ago in turns_back(account):
        just_after = ago == 0 and clue.at - account.last_discard_at < _WITH_THE_DISCARD
        late = _SEEN_LATE if just_after or clue.brought_from is None else _OUT_OF_TURN
        at_once = ago == 0 and clue.at - account.last_discard_at < _AT_ONCE
        late = (_IN_EITHER_ORDER if at_once or player in tapped else late) + _EACH_TURN_AGO * ago
        for layout, cost in plays:
            if account.cost + late + cost + account.seats.cost(player, clue.brought_from) <= limit:
                moves = as_moves(layout, player)
                if after := on_last_turn(account, player, moves):
                    yield _played(after, clue, player, late + cost), Interpretation(clue.id, player, moves)


def _played(account: Hypothesis, clue: LaidCardsObservation, player: int, cost: float) -> Hypothesis:
    cost += account.seats.cost(player, clue.brought_from, sideways=True)
    # The cards that end a hand are soon gathered up, and a full set may be turned over.
    if clue.fate == "withdrawn" and not account.is_over and not _completes_a_spread(account, clue):
        cost += _THOUGH_WITHDRAWN
    known = player in account.seats.bearings
    seats = account.seats if known else account.seats.with_arm(player, clue.brought_from)
    return account.charged(cost, seats=seats)


def _completes_a_spread(account: Hypothesis, clue: LaidCardsObservation) -> bool:
    names, spreads = {face.name for face in clue.faces}, account.hand.spreads if account.hand else ()
    return any(
        names & set(laid.spread.cards) and not fitting(laid.spread, account.match.rules) for laid in spreads
    )


def _plays(account: Hypothesis, news: NewCards) -> Iterator[tuple[Layout, float]]:
    """Each with its cost."""
    hand, rules = account.match.hand, account.match.rules
    assert hand is not None
    spreads = tuple(laid.spread for laid in hand.spreads)
    for naming in news.namings():
        for layout in layouts(spreads, naming.cards, rules):
            yield layout, naming.cost + _misplaced(layout, news)
    as_read = news.firm_cards
    # An unread card is named only where no other would do, so that it cannot be one in somebody's hand.
    if (
        as_read
        and not layouts(spreads, as_read, rules)
        and len(only := completions(spreads, as_read, rules)) == 1
    ):
        for layout in layouts(spreads, (*as_read, *only), rules):
            yield layout, _UNREAD_CARD + _misplaced(layout, news)


def _misplaced(layout: Layout, news: NewCards) -> float:
    hit = {play[0] for play in layout if isinstance(play[0], int)}
    new_spreads = sum(not isinstance(play[0], int) for play in layout)
    beside, nearest = {index for index, _ in news.beside}, news.nearest_spread()
    cost = _AWAY_FROM_ITS_SPREAD * len(hit - beside) + _SECOND_SPREAD * max(0, new_spreads + bool(hit) - 1)
    return cost + _BY_A_NEARER_SPREAD * bool(nearest is not None and nearest not in hit)


def _unread(account: Hypothesis, clue: LaidCardsObservation, news: NewCards) -> bool:
    cards = news.firm_cards
    alone = (
        clue.fate == "stayed"
        and not news.beside
        and len(cards) == MIN_SPREAD_SIZE - 1
        and not account.is_over
    )
    return alone and bool(completions((), cards, account.match.rules))
