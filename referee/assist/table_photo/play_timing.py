"""Finds the turns in which missed spreads and hits could have been played, and what each would change.

The search is dynamic programming over the hand's moves. Every move goes through `decide`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from referee.rules.model.cards import JOKER, Card, Cards
from referee.rules.model.moves import CorrectTracking, Discard, HandMove, Hit, LaySpread
from referee.rules.model.state import Hand, Match, clockwise
from referee.rules.play.decide import decide
from referee.rules.play.step_builder import StepBuilder
from referee.rules.play.turns import begin_turn
from referee.rules.refusals import Refusal

MAX_STATES = 50_000
"""Bounds a search, since the user waits for it."""


class SearchTooLarge(Exception):
    """The plays can be ordered in too many ways to search while the user waits."""


class UntappedPlay(Struct, frozen=True):
    """A spread or a hit. A hit names a card of its spread, since inserting a spread renumbers the rest."""

    player: int
    cards: Cards
    target: Card | None = None


class Slot(Struct, frozen=True):
    """A point in the hand at which a player could have laid cards."""

    player: int
    turns_ago: int
    """Counted in this player's own turns. The turn in progress is 0."""
    correction: int | None = None
    """The number (from 1) of the correction that directly follows this slot, if any."""
    is_skipped: bool = False
    """The hand has no such turn, because the correction moved play past it."""


Script = Sequence[HandMove | UntappedPlay | Slot]
Schedule = Mapping[Slot, Sequence[UntappedPlay]]
Outcomes = frozenset[Hashable]


class Timings(Struct, frozen=True):
    """The result of a search. `outcomes` is empty if the plays fit nowhere."""

    outcomes: Outcomes
    by_play: Mapping[UntappedPlay, Mapping[Slot, Outcomes]]
    """The outcomes that remain possible if a play was made in a slot."""
    latest: Schedule
    """A legal schedule, with the plays as late as they can be."""
    refusal: Refusal | None
    """The last refusal of any play."""


@dataclass(eq=False)
class _Node:
    match: Match
    placed: frozenset[UntappedPlay]
    following: "_Node | None" = None
    branches: "list[tuple[Slot, UntappedPlay, _Node]]" = field(default_factory=list)
    outcomes: Outcomes = frozenset()


def build_script(match: Match, hand: Hand) -> Script:
    """Returns the hand's moves, with a slot at the end of each turn and before each correction."""
    script: list[HandMove | UntappedPlay | Slot] = []
    current, corrections, targets = replace(match, hand=None), 0, first_cards(hand)
    for index, move in enumerate(hand.moves):
        if current.hand and (turn := current.hand.turn) is not None:
            ago = sum(isinstance(each, Discard) and each.player == turn for each in hand.moves[index:])
            if isinstance(move, Discard):
                script.append(Slot(turn, ago))
            elif isinstance(move, CorrectTracking):
                corrections += 1
                script.extend(_slots_before(move, match, Slot(turn, ago, corrections)))
        script.append(
            UntappedPlay(move.player, (move.card,), targets[move.spread]) if isinstance(move, Hit) else move
        )
        current = decide(current, [move]).match
    return [*script, Slot(hand.current_player, 0)]


def _slots_before(correction: CorrectTracking, match: Match, slot: Slot) -> list[Slot]:
    if correction.turn is None:
        return [slot]
    players = (slot.player, *clockwise(match.order, slot.player))
    return [Slot(player, 0, slot.correction, True) for player in players[: players.index(correction.turn)]]


def replay(match: Match, script: Script, schedule: Schedule) -> Match:
    """Returns the match with the scheduled plays inserted. Raises the refusal if they do not fit."""
    match = replace(match, hand=None)
    for item in script:
        if isinstance(item, Slot):
            for play in schedule.get(item, ()):
                match = _place(match, item, play)
        match = _advance(match, item)
    return match


def search(
    match: Match, script: Script, allowed: Mapping[UntappedPlay, set[Slot]], *, has_drawn: bool
) -> Timings:
    """Tries each play in each of its allowed slots.

    An outcome is the card counts, the waits, and whether the player who is up has drawn. `has_drawn` says
    that some other play has begun that turn.
    """
    start = _Node(replace(match, hand=None), frozenset())
    layer, visited = [start], []
    refusals: list[Refusal] = []
    for item in script:
        if isinstance(item, Slot):
            plays = [play for play, slots in allowed.items() if item in slots]
            layer = list(_with_plays(layer, item, plays, refusals))
        visited += layer
        if len(visited) > MAX_STATES:
            raise SearchTooLarge
        layer = _next_layer(layer, item)
    for node in layer:
        if len(node.placed) == len(allowed):
            node.outcomes = frozenset([_outcome(node.match, has_drawn)])
    by_play: dict[UntappedPlay, dict[Slot, Outcomes]] = {play: {} for play in allowed}
    for node in reversed(visited):
        node.outcomes = node.following.outcomes if node.following else frozenset()
        for slot, play, after in node.branches:
            if after.outcomes:
                node.outcomes |= after.outcomes
                by_play[play][slot] = by_play[play].get(slot, frozenset()) | after.outcomes
    return Timings(start.outcomes, by_play, _latest_schedule(start), refusals[-1] if refusals else None)


def _with_plays(
    layer: Sequence[_Node], slot: Slot, plays: Sequence[UntappedPlay], refusals: list[Refusal]
) -> Iterator[_Node]:
    """Yields the layer and every state that plays in this slot reach from it, in topological order."""
    by_size: dict[int, dict[Hashable, _Node]] = defaultdict(dict)
    for node in layer:
        by_size[len(node.placed)][_key(node)] = node
    while by_size:
        for node in by_size.pop(min(by_size)).values():
            yield node
            for play in (play for play in plays if play not in node.placed):
                if node.match.hand is None or (play.target and _index_of(node.match, play.target) is None):
                    continue
                try:
                    after = _Node(_place(node.match, slot, play), node.placed | {play})
                except Refusal as refusal:
                    refusals[:] = [refusal]
                    continue
                node.branches.append((slot, play, by_size[len(after.placed)].setdefault(_key(after), after)))


def _next_layer(layer: Sequence[_Node], item: HandMove | UntappedPlay | Slot) -> list[_Node]:
    following: dict[Hashable, _Node] = {}
    for node in layer:
        try:
            after = _Node(_advance(node.match, item), node.placed)
        except Refusal:
            continue
        node.following = following.setdefault(_key(after), after)
    return list(following.values())


def _key(node: _Node) -> Hashable:
    """Returns everything that the rest of the hand depends on, so that equivalent states merge."""
    if (hand := node.match.hand) is None:
        return node.placed
    seats = tuple((seat.count, seat.wait, seat.known) for seat in hand.seats.values())
    return node.placed, hand.turn, hand.drawn, seats


def _outcome(match: Match, has_drawn: bool) -> Hashable:
    if match.hand is None or match.hand.turn is None:
        return None
    builder = StepBuilder(match)
    if has_drawn:
        begin_turn(builder, match.hand.turn)
    return builder.hand.drawn, tuple((seat.count, seat.wait) for seat in builder.hand.seats.values())


def _latest_schedule(node: _Node) -> Schedule:
    schedule = defaultdict(list)
    while node.outcomes and (node.following or node.branches):
        if node.following and node.following.outcomes:
            node = node.following
        else:
            slot, play, node = next(branch for branch in node.branches if branch[2].outcomes)
            schedule[slot].append(play)
    return schedule


def _place(match: Match, slot: Slot, play: UntappedPlay) -> Match:
    if slot.is_skipped and match.hand and match.hand.turn != slot.player:
        match = decide(match, [CorrectTracking(turn=slot.player)]).match
    return _advance(match, play)


def _advance(match: Match, item: HandMove | UntappedPlay | Slot) -> Match:
    if isinstance(item, Slot):
        was_played = item.is_skipped and match.hand and match.hand.drawn
        return decide(match, [Discard(item.player)]).match if was_played else match
    if isinstance(item, UntappedPlay):
        index = _index_of(match, item.target) if item.target else None
        item = LaySpread(item.player, item.cards) if index is None else Hit(item.player, index, *item.cards)
    return decide(match, [item]).match


def _index_of(match: Match, card: Card) -> int | None:
    spreads = match.hand.spreads if match.hand else ()
    return next((index for index, laid in enumerate(spreads) if card in laid.spread.cards), None)


def first_cards(hand: Hand) -> Cards:
    """Returns, for each spread, a card that has been in it since it was laid, and is in no other."""
    spreads = (move.cards for move in hand.moves if isinstance(move, LaySpread))
    return tuple(next(card for card in cards if card != JOKER) for cards in spreads)
