"""Catches a hand up with the table, when the camera joins late or has lost track.

It enters the spreads and hits that lie there, and then sets whose turn it is. Nobody knows how many turns
were missed, so it enters no waits, and marks those that may still be running.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from card_vision.video.snapshot import angle_between
from referee.assist.camera.config import FOLLOWER, SEARCH, SEATS
from referee.assist.camera.inference.card_candidates import find_new_cards
from referee.assist.camera.inference.hypothesis import Hypothesis, PileCard, recount, undo_key
from referee.assist.camera.inference.plays import candidate_plays
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observations import LaidCardsObservation, Observation, PileObservation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.possible_plays import PlaySequence, as_moves, play_sequences
from referee.assist.camera.questions import Answer, OwnerAnswer, Question
from referee.rules.model.cards import labels, without
from referee.rules.model.moves import CorrectTracking, Deal, Discard, HandMove, Hit, LaySpread
from referee.rules.model.spreads import MIN_SPREAD_SIZE, find_spreads
from referee.rules.model.state import Match, clockwise
from referee.rules.model.waits import after_hit, after_spread
from referee.rules.play.decide import decide

SIDES = {"farthest from": 0, "to the right of": 90, "nearest to": 180, "to the left of": 270}
"""Where a spread lies, as a question says it, and the bearing of that side of the table."""


class Resync:
    def __init__(self, start: Hypothesis, log: ObservationLog, turn: int, now: float) -> None:
        """`start` has the moves to keep, and `turn` is who is up `now`."""
        self._start = start if start.match.hand else replace(start, match=decide(start.match, [Deal()]).match)
        self._log, self._turn, self._at = log, turn, now
        self.owners: dict[int, int | None] = {}
        """Whose spread a user said that each observation is."""

    @property
    def observations(self) -> list[Observation]:
        """Those that it accounts for. Cards that were already lying there may still be added."""
        return [each for each in self._log.chronological() if each.timestamp <= self._at]

    def run(self, now: float) -> Hypothesis | Question | None:
        """Returns the hypothesis to go on from, a question about a spread, or None while cards are read."""
        if any(now - first.timestamp < FOLLOWER.startup_seconds for first in self.observations[:1]):
            return None
        current = self._start
        for laid in self.observations:
            if not isinstance(laid, LaidCardsObservation) or laid.fate == "withdrawn":
                continue
            sequence = _clear_play(current, laid)
            spreads = [move for move in as_moves(sequence, 0) if isinstance(move, LaySpread)]
            undone = current.undone & {undo_key(spread, 0) for spread in spreads}
            owner = self.owners.get(laid.id, None if undone else _likely_owner(current.seats, laid))
            if spreads and owner is None:
                if laid.id in self.owners:
                    continue
                return _ask_owner(current.match, laid, spreads[0])
            current = replace(current, undone=current.undone - undone)
            for move in _single_plays(current.match, sequence, owner or 0):
                current = current.with_moves(*_make_room(current.match, move.player), move) or current
        return self._at_the_turn(current)

    def _at_the_turn(self, played: Hypothesis) -> Hypothesis:
        match, before = played.match, self._start.match.current_hand
        counts = {player: seat.count for player, seat in before.seats.items()}
        counts[before.current_player] -= before.drawn
        longest_waits = {player: seat.wait for player, seat in before.seats.items()}
        plays = [move for move in played.moves[len(before.moves) :] if isinstance(move, LaySpread | Hit)]
        for move in plays:
            raise_wait = after_hit if isinstance(move, Hit) else after_spread
            longest_waits[move.player] = raise_wait(longest_waits[move.player], match.rules)
            if isinstance(move, LaySpread):
                counts[move.player] = max(counts[move.player] - len(move.cards), 1)
        no_waits = match.by_player(dict.fromkeys(match.order, 0))
        correction = CorrectTracking(self._turn, no_waits, match.by_player(counts))
        match = decide(match, [*_end_turn(match), correction]).match
        order = self._turn, *clockwise(match.order, after=self._turn)[:-1]
        on_pile = dict.fromkeys(
            each.face.name for each in self.observations if isinstance(each, PileObservation)
        )
        return replace(
            played,
            match=match,
            discards=tuple(PileCard(card, None) for card in on_pile),
            tapped=(),
            uncounted_hits=played.uncounted_hits + sum(isinstance(move, Hit) for move in plays),
            waits_end={
                player: match.current_hand.turns_passed + place + (longest_waits[player] - 1) * len(order) + 1
                for place, player in enumerate(order)
            },
        )


def _clear_play(hypothesis: Hypothesis, laid: LaidCardsObservation) -> PlaySequence:
    """Returns the spreads and hits that the cards clearly make, less those that are already entered."""
    new_cards = find_new_cards(laid, hypothesis)
    if new_cards.may_be_held:
        return ()
    best = min(candidate_plays(hypothesis, new_cards), key=lambda play: play.cost, default=None)
    return best.sequence if best and best.cost < SEARCH.max_misread_cost else ()


def _likely_owner(seats: SeatModel, laid: LaidCardsObservation) -> int | None:
    """Returns the player whose arm laid the cards, or in front of whom they lie, if that is clear."""
    if len(seats.known()) < len(seats.order):
        return None
    arm = laid.brought_from
    costs = {
        player: seats.place_cost(player, laid.bearing)
        if arm is None
        else seats.cost(player, arm, sideways=True)
        for player in seats.order
    }
    likeliest, second, *_ = sorted(costs, key=costs.__getitem__)
    return likeliest if costs[second] - costs[likeliest] >= SEATS.owner_margin else None


def _ask_owner(match: Match, laid: LaidCardsObservation, spread: LaySpread) -> Question:
    is_certain = {*spread.cards} <= {face.name for face in laid.faces if face.is_certain}
    side = min(SIDES, key=lambda each: abs(angle_between(SIDES[each], laid.bearing)))
    text = f"Whose spread is {labels(spread.cards) if is_certain else f'the one {side} the camera'}?"
    answers: dict[str, Answer] = {match.name(each): OwnerAnswer(laid.id, each) for each in match.order}
    return Question(text, answers | {"Nobody's": OwnerAnswer(laid.id, None)}, stops_play=True)


def _single_plays(match: Match, sequence: PlaySequence, owner: int) -> Iterator[LaySpread | Hit]:
    """Yields spreads of three cards, and hits. Nobody knows who hit, so each is entered as the owner's."""
    owners = [laid.owner for laid in match.current_hand.spreads]
    for move in as_moves(sequence, owner):
        if isinstance(move, Hit):
            yield replace(move, player=owners[move.spread])
            continue
        first = find_spreads(move.cards, match.rules)[-1]
        yield LaySpread(owner, first.cards)
        ways = play_sequences((first,), without(move.cards, first.cards), match.rules)
        for hit in as_moves(max(ways, key=len, default=()), owner):
            yield replace(hit, spread=len(owners)) if isinstance(hit, Hit) else hit
        owners.append(owner)


def _make_room(match: Match, player: int) -> list[HandMove]:
    """Returns the moves after which the player is up, with enough cards to play some and not go out."""
    moves = [] if match.current_hand.turn == player else [*_end_turn(match), CorrectTracking(turn=player)]
    match = decide(match, moves).match
    is_short = match.current_hand.seats[player].count <= MIN_SPREAD_SIZE
    return [*moves, recount(match, player, match.rules.hand_size)] if is_short else moves


def _end_turn(match: Match) -> list[HandMove]:
    """Returns the moves that end a turn that has begun, without its player going out."""
    hand, player = match.current_hand, match.current_hand.current_player
    if not hand.drawn:
        return []
    return (
        [recount(match, player, 2), Discard(player)] if hand.seats[player].count == 1 else [Discard(player)]
    )
