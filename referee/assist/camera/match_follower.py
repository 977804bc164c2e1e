"""The camera follower's entry point: takes snapshots and the match, and returns what to enter or ask."""

from collections.abc import Mapping
from itertools import count

from msgspec.structs import replace

from card_vision.video.snapshot import TableSnapshot, angle_between
from referee.assist.camera.ambiguities import Ambiguity, DealerAnswer, ask_who_won
from referee.assist.camera.config import SEATS
from referee.assist.camera.follower_output import FollowerOutput, TableQuestion
from referee.assist.camera.hand_follower import HandFollower
from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.costs import DEFAULT_COSTS, Costs
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.inference.seat_model import SeatModel, is_same_circle, seating_order
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.table_observer import TableObserver
from referee.assist.camera.seating import reseat_step
from referee.errors import Stale
from referee.rules.model.moves import Deal, DeclareResult, Move, StockOut
from referee.rules.model.state import Match
from referee.rules.play.decide import find_refusal
from referee.rules.play.hand_setup import is_untouched
from referee.rules.refusals import Invalid

_JOINED_LATE = "This hand started before the camera did. Tap in the moves so far, or wait for the next deal."


class MatchFollower:
    """Follows a match, hand after hand.

    Call `observe` for each snapshot, then `next_output`. If the output has a step, enter it and call
    `step_entered`. Any other change to the match is treated as a user's, and overrides the camera.
    """

    def __init__(self, costs: Costs = DEFAULT_COSTS) -> None:
        self._costs, self._ids = costs, count(1)
        self._placed = SeatModel(())
        """The seats that a user last placed."""
        self._observer = TableObserver()
        self._hand: HandFollower | None = None
        self._asked: tuple[TableQuestion, Ambiguity] | None = None
        self._now = 0.0
        self._undone: dict[int, frozenset[object]] = {}
        """The undo keys of undone moves, by the number of hands finished."""

    def for_new_camera(self) -> "MatchFollower":
        """Returns a follower for another camera on this match. It remembers only which moves were undone."""
        follower = type(self)()
        follower._ids = self._ids
        follower._undone = {self._hand.number: self._hand.best.undone} if self._hand else self._undone
        return follower

    def set_seats(self, bearings: Mapping[int, float], match: Match) -> tuple[Move, ...]:
        """Takes a user's word for where everyone sits.

        If the match has another order, it returns the step that fixes it. Enter that as a user's.
        """
        if set(bearings) != set(match.order):
            raise Invalid("seats", "Put every player in a seat.")
        before = self._placed.placed
        if set(before) != set(bearings) or any(
            abs(angle_between(before[player], bearings[player])) > SEATS.same_place_degrees
            for player in before
        ):
            self._placed = SeatModel(match.order, placed=dict(bearings))
            if self._hand:
                self._hand.apply_user_changes(match, self._now)
                self._hand.use_seats(self._placed)
        order = seating_order(bearings)
        if match.over or is_same_circle(order, match.order):
            return ()
        first = order.index(match.order[0])
        return reseat_step(match, order[first:] + order[:first], match.dealer)

    def seats(self, match: Match) -> dict[int, float]:
        """Returns the bearing of each player whose seat was placed or has been learned."""
        return self._seat_model(match).known()

    def observe(self, snapshot: TableSnapshot, match: Match) -> None:
        hand, self._now = self._hand, snapshot.timestamp
        is_over = (
            hand is not None
            and hand.log is self._observer.logs[-1]
            and bool(hand.log.observations)
            and (hand.is_over or hand.best.match.phase != "playing")
        )
        self._observer.update(snapshot, match.rules, is_over)
        if hand and hand.offer and hand.offer.ruling:
            self._observer.forbid_merge()

    def next_output(self, match: Match) -> FollowerOutput:
        if not self._observer.logs:
            return FollowerOutput()
        hand = self._hand_for(match)
        if match.phase == "between_hands" and isinstance(refusal := find_refusal(match, Deal()), Invalid):
            return FollowerOutput(waiting=refusal.problem)
        if hand.log.joined_late and match.phase == "between_hands" and not hand.is_over:
            return FollowerOutput(waiting=_JOINED_LATE)
        if step := hand.next_step(self._now):
            return FollowerOutput(step, self._asked[0] if self._asked else None)
        question, foul = self._ask(self._find_ambiguity(hand, match), match), hand.current_foul(self._now)
        return FollowerOutput((), question, foul, hand.offer, self._pause_reason(hand, match))

    def step_entered(self, match: Match) -> None:
        if self._hand:
            self._hand.step_entered(match)

    def answer(self, question: int, choice: int) -> tuple[Move, ...]:
        """Applies an answer. If it returns a step, enter that as a user's, without calling `step_entered`."""
        if self._asked is None or self._hand is None or self._asked[0].id != question:
            raise Stale("That question was already answered.")
        ambiguity = self._asked[1]
        if not 0 <= choice < len(ambiguity.answers):
            raise Invalid("answer", f"must be from 0 to {len(ambiguity.answers) - 1}, not {choice}.")
        meaning, self._asked = ambiguity.answers[choice][1], None
        if isinstance(meaning, DeclareResult | StockOut):
            return (meaning,)
        if isinstance(meaning, DealerAnswer):
            return self._hand.settle_dealer(meaning.player)
        if isinstance(meaning, UserAnswer) and ambiguity.observation_id is not None:
            self._hand.record_answer(ambiguity.observation_id, meaning)
        else:
            self._observer.merge_last_logs()
        return ()

    def _pause_reason(self, hand: HandFollower, match: Match) -> str | None:
        if match.over:
            return "The game is over."
        if hand.has_unmet_answer:
            return "That answer doesn't fit the moves so far. Check them under Fix this hand."
        latest = self._observer.logs[-1]
        if hand.offer and latest is not hand.log and latest.observations:
            return f"A new hand has started. Confirm hand {match.hand_number} so the camera can follow it."
        return None

    def _find_ambiguity(self, hand: HandFollower, match: Match) -> Ambiguity | None:
        was_gathered = match.hand and hand.log is not self._observer.logs[-1]
        if was_gathered and not hand.offer and hand.other_dealer is None:
            return ask_who_won(match, hand.best)
        return hand.ambiguity(self._now, self._asked[1].observation_id if self._asked else None)

    def _ask(self, ambiguity: Ambiguity | None, match: Match) -> TableQuestion | None:
        if ambiguity is None:
            self._asked = None
            return None
        # A question keeps its id while only its wording changes, as later cards come to the pile.
        answers = dict(ambiguity.answers)
        if self._asked:
            question, earlier = self._asked
            if earlier.observation_id == ambiguity.observation_id and dict(earlier.answers) == answers:
                self._asked = replace(question, text=ambiguity.text), earlier
                return self._asked[0]
        stops_play = ambiguity.observation_id is None
        players = tuple(map({match.name(player): player for player in match.order}.get, answers))
        question = TableQuestion(next(self._ids), ambiguity.text, tuple(answers), stops_play, players)
        self._asked = question, ambiguity
        return self._asked[0]

    def _hand_for(self, match: Match) -> HandFollower:
        logs = self._observer.logs
        if self._hand is None or self._hand.log not in logs:
            self._hand = self._begin_hand(logs[-1], match)
        hand = self._hand
        hand.apply_user_changes(match, self._now)
        is_free = match.hand is None or (is_untouched(match.hand) and len(match.finished) != hand.number)
        if hand.log is not logs[-1] and is_free and not match.over:
            self._hand = self._begin_hand(logs[logs.index(hand.log) + 1], match)
        elif hand.log is not logs[-1] and len(match.finished) > hand.number and not match.over:
            self._hand = self._begin_hand(logs[-1], match)
        return self._hand

    def _begin_hand(self, log: ObservationLog, match: Match) -> HandFollower:
        if self._hand and self._hand.is_over and log is self._observer.logs[-1]:
            self._observer.forbid_merge()
        self._observer.forget_before(log)
        number = len(match.finished)
        undone = self._undone.pop(number, frozenset())
        start = Hypothesis(match, number, self._seat_model(match), self._costs, undone=undone)
        return HandFollower(log, start, self._ids)

    def _seat_model(self, match: Match) -> SeatModel:
        return (self._hand.best.seats if self._hand else self._placed).for_order(match.order)
