"""One photo of the table enters the spreads and hits that nobody tapped in.

It asks who and when only where that changes a wait or an owner. It keeps nothing between calls: give it the
same match and groups again, with one more answer.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from card_vision import Reading, SeenCard
from referee.assist import rewrites
from referee.assist.following.advice import Question
from referee.assist.following.layouts import Play, as_moves, layouts
from referee.rules.model.cards import DECKS, Card, Cards, labels
from referee.rules.model.moves import Discard, HandMove, Hit, LaySpread, Move, PassTo
from referee.rules.model.spreads import SMALLEST, spreads_within
from referee.rules.model.state import Hand, Match, clockwise
from referee.rules.play import guards
from referee.rules.play.decide import decide, refusal_of
from referee.rules.play.knowledge import in_spreads
from referee.rules.refusals import Invalid, Refusal
from referee.rules.wording.narration import describe

_WHEN = ("Just now", "On their last turn", "The turn before that", "Earlier still")

Option = TypeVar("Option")


class CatchUp(Struct, frozen=True):
    """Either a question, or the step to enter, which is empty if the photo shows nothing new."""

    question: Question | None = None
    step: tuple[Move, ...] = ()
    found: tuple[str, ...] = ()
    """A sentence for each new spread and hit whose player is known."""
    problems: tuple[str, ...] = ()
    """A sentence for each card that lies on a spread and cannot be entered."""


class _Placing(Struct, frozen=True):
    move: LaySpread | Hit
    when: int
    moves: tuple[HandMove, ...]
    match: Match


def groups_in(reading: Reading, match: Match) -> tuple[Cards, ...]:
    """The spreads in a photo, old and new. Other cards are left out, as they may be somebody's hand.

    A doubtful card takes whichever of its names makes its group a spread.
    """
    hand = guards.hand_in(match, "playing")
    names = {seen.card: _names(seen, DECKS[match.rules.deck]) for seen in reading.cards}
    found = []
    for group in reading.groups:
        read = tuple(dict.fromkeys(names[card][0] for card in group.cards))
        others = {names[card][0]: names[card][1:] for card in group.cards}
        namings = [read] + [
            (*read[:place], name, *read[place + 1 :])
            for place, card in enumerate(read)
            for name in others[card]
            if name not in read
        ]
        playable = (cards for cards in namings if _plays(match, hand, cards) is not None)
        if cards := next(playable, read if _lies_on(hand, read) else ()):
            found.append(cards)
    return tuple(found)


def _names(seen: SeenCard, deck: Cards) -> Cards:
    """A card that can be none of the deck's keeps its name, so that it is refused aloud."""
    names = (seen.card, *(seen.alternatives if seen.doubtful or seen.card not in deck else ()))
    return tuple(Card(name) for name in names if name in deck) or (Card(seen.card),)


def catch_up(match: Match, groups: Sequence[Cards], answers: Sequence[int] = ()) -> CatchUp:
    """`answers` has the place of the answer chosen to each question so far."""
    first = guards.hand_in(match, "playing")
    moves, now, asking = first.moves, match, _Asking(answers)
    found: list[str] = []
    problems = []
    for cards in groups:
        laid = _as_first_laid(now, cards, asking)
        if isinstance(laid, Question):
            return CatchUp(laid, found=tuple(found))
        while now.hand and (plays := _plays(now, now.hand, laid) or _plays(now, now.hand, cards)):
            placings = list(_placings(now, now.hand, plays[0]))
            if not placings:
                break
            chosen = _choose(placings, now, asking)
            if isinstance(chosen, Question):
                return CatchUp(chosen, found=tuple(found))
            moves, now = chosen.moves, chosen.match
            found.append(f"{describe(chosen.move, match.names)}.")
        if now.hand and (problem := _problem(now, now.hand, cards)):
            problems.append(problem)
    step = tuple(rewrites.as_step(first, moves)) if found else ()
    return CatchUp(None, step, tuple(found), tuple(problems))


class _Asking:
    def __init__(self, answers: Sequence[int]) -> None:
        self._answers, self._asked = answers, 0

    def pick(self, text: str, options: dict[str, Option]) -> Option | Question:
        number, self._asked = self._asked, self._asked + 1
        if number >= len(self._answers):
            return Question(number, text, tuple(options), stops_play=True)
        if not 0 <= self._answers[number] < len(options):
            raise Invalid("answers", f"“{text}” has no answer {self._answers[number]}.")
        return list(options.values())[self._answers[number]]


def _as_first_laid(match: Match, cards: Cards, asking: _Asking) -> Cards | Question:
    """A long new spread may have been hit already, which would have cost its owner a wait."""
    rules = match.rules
    if match.hand is None or rules.hit_wait == "off" or _lies_on(match.hand, cards):
        return cards
    whole, *parts = [spread.cards for spread in spreads_within(cards, rules)] or [()]
    if len(whole) < len(cards) or not parts:
        return cards
    options = {"No, they were laid together": cards}
    options |= {f"Yes: {labels(card for card in whole if card not in part)}": part for part in parts}
    return asking.pick(f"Was any of {labels(whole)} a hit?", options)


def _choose(placings: list[_Placing], match: Match, asking: _Asking) -> _Placing | Question:
    move = placings[0].move
    deed = f"hit {move.card.label}" if isinstance(move, Hit) else f"laid {labels(move.cards)}"
    by_player: dict[str, list[_Placing]] = {}
    for placing in placings:
        by_player.setdefault(match.name(placing.move.player), []).append(placing)
    if len(by_player) > 1 and len({_stakes(each) for each in placings}) > 1:
        if isinstance(picked := asking.pick(f"Who {deed}?", by_player), Question):
            return picked
        placings = picked
    by_stakes: dict[object, _Placing] = {}
    for placing in placings:
        by_stakes.setdefault(_stakes(placing), placing)
    if len(by_stakes) == 1:
        return placings[0]
    # Every time is offered, so that the true one is there, though some come to the same.
    times = {_WHEN[placing.when]: [placing] for placing in sorted(placings, key=lambda each: each.when)}
    picked = asking.pick(f"{match.name(placings[0].move.player)} {deed}. When?", times)
    return picked if isinstance(picked, Question) else picked[0]


def _stakes(placing: _Placing) -> object:
    hand = placing.match.hand
    if hand is None:
        return placing.move.player
    return tuple(seat.wait for seat in hand.seats.values()), tuple(
        sorted(laid.owner for laid in hand.spreads)
    )


def _placings(match: Match, hand: Hand, play: Play) -> Iterator[_Placing]:
    """For each player, from the one who is up: in their present, earlier and coming turns, in that order."""
    assert hand.turn is not None
    for player in (hand.turn, *reversed(clockwise(match.order, hand.turn)[:-1])):
        (move,) = as_moves((play,), player)
        ends = [
            at for at, each in enumerate(hand.moves) if isinstance(each, Discard) and each.player == player
        ]
        rounds = [
            (when, _before(hand, end, move)) for when, end in zip((1, 2, 3), reversed(ends), strict=False)
        ]
        now = (0, [*hand.moves, move] if player == hand.turn else [*hand.moves, PassTo(player), move])
        for when, moves in [now, *rounds] if player == hand.turn else [*rounds, now]:
            try:
                if moves:
                    yield _Placing(move, when, tuple(moves), decide(replace(match, hand=None), moves).match)
            except Refusal:
                continue


def _before(hand: Hand, end: int, move: LaySpread | Hit) -> list[HandMove] | None:
    """None for a hit on a spread that was not there yet."""
    laid = sum(isinstance(each, LaySpread) for each in hand.moves[:end])
    if isinstance(move, Hit) and move.spread >= laid:
        return None
    return rewrites.changed(hand, end, [move, hand.moves[end]])


def _lies_on(hand: Hand, cards: Cards) -> list[int]:
    return [index for index, laid in enumerate(hand.spreads) if len(set(cards) & set(laid.spread.cards)) > 1]


def _plays(match: Match, hand: Hand, cards: Cards) -> tuple[Play, ...] | None:
    """What is new in a group, or None if it is neither a spread nor hits on one."""
    new, old = tuple(card for card in cards if card not in in_spreads(hand)), _lies_on(hand, cards)
    if not old and (len(new) < SMALLEST or hand.top in new):
        return None
    for layout in layouts(tuple(laid.spread for laid in hand.spreads), new, match.rules):
        if all(play[0] in old for play in layout if isinstance(play[0], int)):
            return layout
    return None


def _problem(match: Match, hand: Hand, cards: Cards) -> str | None:
    new, old = tuple(card for card in cards if card not in in_spreads(hand)), _lies_on(hand, cards)
    if not new or hand.turn is None:
        return None
    tried = [[Hit(hand.turn, old[0], card)] for card in new] if old else [[LaySpread(hand.turn, new)]]
    refusal = next(filter(None, (refusal_of(match, *moves) for moves in tried)), None)
    return str(refusal) if refusal else None
