"""The camera follower's entry point: takes snapshots and the match, and returns what to enter or ask."""

from collections.abc import Mapping
from itertools import count
from typing import Self

from msgspec.structs import replace

from card_vision.video.snapshot import Point, TableSnapshot, angle_between
from referee.assist.camera.config import SEATS
from referee.assist.camera.follower_output import FollowerOutput, TableQuestion
from referee.assist.camera.hand_follower import HandFollower
from referee.assist.camera.inference.costs import DEFAULT_COSTS
from referee.assist.camera.inference.discards import entered_pile
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.inference.seat_model import SeatModel, is_same_circle, seating_order
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.table_observer import TableObserver
from referee.assist.camera.questions import Question, StillPlaying, ask_who_won
from referee.assist.camera.seating import reseat_step
from referee.errors import Stale
from referee.rules.model.moves import Deal, DeclareResult, Move, StockOut
from referee.rules.model.state import Match
from referee.rules.play.decide import find_refusal
from referee.rules.play.hand_setup import is_untouched
from referee.rules.refusals import Invalid


class MatchFollower:
    """Follows a match, hand after hand.

    Call `observe` for each snapshot, then `next_output`. If the output has a step, enter it and call
    `step_entered`. Any other change to the match is treated as a user's, and overrides the camera.
    """

    def __init__(self) -> None:
        self._ids = count(1)
        self._placed = SeatModel(())
        """The seats that a user last placed."""
        self._observer = TableObserver()
        self._hand: HandFollower | None = None
        self._asked: tuple[TableQuestion, Question] | None = None
        self._unanswered: dict[object, TableQuestion] = {}
        """By their answers, so that a question keeps its id when it is reworded, or goes and comes back."""
        self._snapshot = TableSnapshot(0.0)
        self._undone: dict[int, frozenset[object]] = {}
        """For the hand that an earlier camera was following, by its number, the undo keys of undone moves."""

    def for_new_camera(self) -> Self:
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

    @property
    def pile(self) -> Point | None:
        """Where the discard pile is, once it has been found."""
        return self._observer.pile_position

    def observe(self, snapshot: TableSnapshot, match: Match) -> None:
        hand, self._snapshot = self._hand, snapshot
        is_over = (
            hand is not None
            and hand.log is self._observer.logs[-1]
            and bool(hand.log.observations)
            and (hand.is_over or hand.best.match.phase != "playing")
        )
        self._observer.update(snapshot, match.rules, is_over)
        if hand and hand.offer and hand.offer.ruling:
            self._observer.mark_hand_over()

    def next_output(self, match: Match) -> FollowerOutput:
        if not self._observer.logs:
            return FollowerOutput()
        hand = self._hand_for(match)
        if match.phase == "between_hands" and isinstance(refusal := find_refusal(match, Deal()), Invalid):
            return FollowerOutput(waiting=refusal.problem)
        if step := hand.next_step(self._now):
            return FollowerOutput(step, self._asked[0] if self._asked else None)
        return FollowerOutput(
            question=self._ask(self._find_question(hand, match), match),
            foul=hand.foul(self._now),
            offer=hand.offer,
            waiting=self._pause_reason(hand, match),
            warning=hand.warning(self._snapshot, self.pile) if hand.log is self._observer.logs[-1] else None,
            unknown_waits=hand.best.unknown_waits if match.hand else frozenset(),
        )

    def step_entered(self, match: Match) -> None:
        if self._hand:
            self._hand.step_entered(match)

    def answer(self, question: int, choice: int) -> tuple[Move, ...]:
        """Applies an answer. If it returns a step, enter that as a user's, without calling `step_entered`."""
        if self._asked is None or self._hand is None or self._asked[0].id != question:
            raise Stale("That question was already answered.")
        labels, answers = self._asked[0].answers, self._asked[1].answers
        if not 0 <= choice < len(labels):
            raise Invalid("answer", f"must be from 0 to {len(labels) - 1}, not {choice}.")
        answer, self._asked, self._unanswered = answers[labels[choice]], None, {}
        if isinstance(answer, DeclareResult | StockOut):
            return (answer,)
        if isinstance(answer, StillPlaying):
            self._observer.merge_next_hand()
        return self._hand.apply_answer(answer, self._now)

    @property
    def _now(self) -> float:
        return self._snapshot.timestamp

    def _pause_reason(self, hand: HandFollower, match: Match) -> str | None:
        if match.over:
            return "The game is over."
        if reason := hand.pause_reason:
            return reason
        latest = self._observer.logs[-1]
        if hand.offer and latest is not hand.log and latest.observations:
            return f"A new hand has started. Confirm hand {match.hand_number} so the camera can follow it."
        return None

    def _find_question(self, hand: HandFollower, match: Match) -> Question | None:
        was_gathered = match.hand and hand.log is not self._observer.logs[-1]
        if was_gathered and not hand.offer and hand.suspected_dealer is None:
            return ask_who_won(match, hand.best)
        return hand.question(self._now)

    def _ask(self, question: Question | None, match: Match) -> TableQuestion | None:
        if question is None:
            self._asked = None
            return None
        key = frozenset(question.answers.items())
        if key not in self._unanswered:
            labels = tuple(question.answers)
            players = tuple(map({match.name(player): player for player in match.order}.get, labels))
            self._unanswered[key] = TableQuestion(next(self._ids), "", labels, question.stops_play, players)
        self._asked = replace(self._unanswered[key], text=question.text), question
        return self._asked[0]

    def _hand_for(self, match: Match) -> HandFollower:
        logs = self._observer.logs
        if self._hand is None or self._hand.log not in logs:
            self._hand = self._begin_hand(logs[-1], match)
        hand = self._hand
        hand.apply_user_changes(match, self._now)
        is_free = match.hand is None or (is_untouched(match.hand) and len(match.finished) != hand.number)
        if hand.log is not logs[-1] and is_free and not match.over and hand.suspected_dealer is None:
            self._hand = self._begin_hand(logs[logs.index(hand.log) + 1], match)
        elif hand.log is not logs[-1] and len(match.finished) > hand.number and not match.over:
            self._hand = self._begin_hand(logs[-1], match)
        return self._hand

    def _begin_hand(self, log: ObservationLog, match: Match) -> HandFollower:
        if self._hand and self._hand.is_over and log is self._observer.logs[-1]:
            self._observer.mark_hand_over()
        self._observer.follow(log)
        number, self._unanswered = len(match.finished), {}
        was_stopped, undone = number in self._undone, self._undone.pop(number, frozenset())
        seats, pile = self._seat_model(match), entered_pile(match)
        start = Hypothesis(match, number, seats, DEFAULT_COSTS, discards=pile, undone=undone)
        return HandFollower(log, start, self._ids, was_stopped)

    def _seat_model(self, match: Match) -> SeatModel:
        return (self._hand.best.seats if self._hand else self._placed).for_order(match.order)
