"""Follows one hand: explains its observations, and compares the best explanation with the match."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from card_vision.video.snapshot import Point, TableSnapshot
from referee.assist import edit_moves
from referee.assist.camera import hand_endings, manual_moves, questions, seating
from referee.assist.camera.ambiguities import Ambiguities
from referee.assist.camera.config import FOLLOWER, SEATS
from referee.assist.camera.follower_output import CameraWarning, Foul, ProposedEnding
from referee.assist.camera.foul_calls import FoulCalls
from referee.assist.camera.hand_warnings import HandWarnings
from referee.assist.camera.inference.beam_search import BeamSearch, UserAnswer
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, undo_key
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.move_questions import ask_about_undone
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.questions import Answer, Question
from referee.assist.camera.resync import Resync
from referee.assist.camera.sync_checks import how_late, is_lost
from referee.rules.model.moves import Deal, Discard, HandMove, Move
from referee.rules.model.state import Match
from referee.rules.play.hand_setup import is_untouched

_JOINED_LATE = "This hand started before the camera did."
_DEAL_UNSEEN = "The camera didn't see the deal."
_SEATS_OVERRULED = "The moves don't fit where the players were placed."
_LOST = "The camera lost track of this hand."


class HandFollower:
    def __init__(self, log: ObservationLog, start: Hypothesis, ids: Iterator[int]) -> None:
        self.log, self.number, self._ids = log, start.number, ids
        self._match = start.match
        self.best, self._search, self._hypotheses = start, BeamSearch(start), [start]
        self._dealer_check = seating.DealerCheck(start)
        self._ambiguities = Ambiguities(log.observations)
        self._fouls, self._warnings = FoulCalls(log.observations, ids), HandWarnings(log, ids)
        self._explained_ids: set[int] = set()
        self._showdown: dict[int, Observation] = {}
        """A complete showdown as it was observed, so that gathering up its cards does not retract it."""
        self._undone_plays: dict[int, ExplainedObservation] = {}
        """Spreads and hits that a user undid, by observation id."""
        self._is_start_settled = _is_under_way(start.match) or bool(start.undone)
        """Whether users have accounted for whatever was played before this camera started."""
        self._is_dealer_settled = self._is_lost = self._was_lost = self.is_skipped = False
        self._resync: Resync | None = None
        self._overruled: tuple[SeatModel, int] | None = None
        """Placed seats that the answer about the dealer overruled, and at how many discards to ask again."""
        self._was_rechecked = False
        self.suspected_dealer: int | None = None
        self.blocking_question: Question | None = None
        """Nothing is entered until it is answered."""
        self.offer: ProposedEnding | None = None
        self._offered_at = 0.0

    @property
    def is_over(self) -> bool:
        return len(self._match.finished) > self.number

    def step_entered(self, match: Match) -> None:
        """Records that the follower's own step was entered."""
        self._match = match

    def apply_user_changes(self, match: Match, now: float) -> None:
        """Restarts the search if a user has entered or undone anything."""
        if match == self._match:
            return
        if seating.was_reseated(self._match, match):
            self._restart(seating.reseat(self._search.start, match.order, match.dealer))
        elif len(match.finished) >= self.number:
            start, explained = manual_moves.restart_hypothesis(match, self.best, self._entered_moves(), now)
            plays = (*self._undone_plays.values(), *self.best.interpretations())
            self._undone_plays = {
                each.observation_id: each for each in plays if manual_moves.is_undone_play(each, start)
            }
            if self._contradicts_seats(match):  # Forget who sits where, and so who could take each discard.
                discards = tuple(replace(each, taker=None) for each in start.discards)
                start = replace(start, seats=start.seats.without_arms(), discards=discards)
            self._restart(replace(start, seats=start.seats.for_order(match.order)))
            self._explained_ids |= explained
            self._is_start_settled |= _is_under_way(match)
        self._match, self.offer, self._resync = match, None, None

    def use_seats(self, seats: SeatModel) -> None:
        """Explains the hand again with these seats."""
        best = replace(self.best, seats=seats)
        self._restart(replace(self._search.start, seats=seats))
        self.best, self._overruled = best, None

    def apply_answer(self, answer: Answer, now: float) -> tuple[Move, ...]:
        """Returns any step that is to be entered as the user's."""
        match answer:
            case UserAnswer():
                self._record_answer(answer)
            case questions.DealerAnswer(dealer):
                return self._settle_dealer(dealer)
            case questions.NothingMissed():
                self._is_start_settled = True
            case questions.TurnAnswer(None):
                self.is_skipped = True
            case questions.TurnAnswer(int(turn)):
                start = self._search.start  # If the deal was missed, what the camera has entered is wrong.
                if not self._is_start_in_doubt:
                    start, self._was_lost = replace(start, match=self._match), True
                self._resync = Resync(start, self.log, turn, now)
            case questions.OwnerAnswer(observation_id, player) if self._resync:
                self._resync.owners[observation_id] = player
        return ()

    @property
    def has_unmet_answer(self) -> bool:
        """Whether a user's answer fits no hypothesis."""
        return not self.is_over and any(
            (answer := self._ambiguities.answers.get(each.observation_id)) and not answer.agrees_with(each)
            for each in self.best.interpretations()
        )

    def next_step(self, now: float) -> tuple[Move, ...]:
        """Updates the best hypothesis, `blocking_question` and `offer`. Returns the step to enter."""
        if len(self._match.finished) != self.number or self.is_skipped or self._match.over:
            self.blocking_question = self.suspected_dealer = None
            return ()
        self.blocking_question, earlier = self._explain_or_ask(now), self.offer
        self.offer = None
        if self._resync and not self._match.hand:  # So that the hand is asked about if it is gathered up.
            return (Deal(),)
        if not self._is_following:
            return ()
        entered, hand = self._entered_moves(), self._match.hand
        wanted, pending = hand_endings.split_moves(self.best, len(entered), self.log.observations, now)
        if wanted and wanted != entered:
            return tuple(edit_moves.step_to_reach(hand, wanted)) if hand else wanted
        if pending:
            offer_id = earlier.id if earlier else 0
            self.offer = hand_endings.propose_ending(offer_id, self.best, self._match, pending)
            if self.offer != earlier:
                self.offer, self._offered_at = replace(self.offer, id=next(self._ids)), now
            if self.offer.kind == "showdown" and self.offer.ruling:
                self._showdown |= {each.id: each for each in self.log.laid() if each.fate == "lying"}
        return ()

    def question(self, now: float) -> Question | None:
        if not self._is_following:
            return None if self.is_skipped else self.blocking_question
        if self._is_ending_new(now):
            return None
        if not self.best.has_stopped:
            for number, play in self._undone_plays.items():
                observation = self.log.observations.get(number)
                if isinstance(observation, LaidCardsObservation) and observation.fate == "stayed":
                    return ask_about_undone(play, observation, self._match)
            if self._is_start_in_doubt and self._match.hand and self._match.hand.dropper is None:
                return questions.ask_if_anyone_played(self._match, _DEAL_UNSEEN)
        return self._ambiguities.question(self._match, self.best, self._hypotheses, now)

    def foul(self, now: float) -> Foul | None:
        """While the start is in doubt, so are the turn and the waits that a foul would rest on."""
        can_call = self._is_following and not self._is_start_in_doubt
        return self._fouls.current(self.best, now) if can_call else None

    def warning(self, snapshot: TableSnapshot, pile: Point | None) -> CameraWarning | None:
        if self.is_over:
            return self._warnings.after_ending(snapshot.timestamp)
        if not (self._is_following and self._match.hand) or self._is_ending_new(snapshot.timestamp):
            return None
        doubts = {
            _LOST: self._is_lost,
            _DEAL_UNSEEN: self._is_start_in_doubt,
            _SEATS_OVERRULED: self._was_rechecked and not self.best.seats.placed,
        }
        return self._warnings.current(self.best, snapshot, pile, next(filter(doubts.get, doubts), None))

    @property
    def _is_following(self) -> bool:
        return len(self._match.finished) == self.number and not (
            self.is_skipped or self.blocking_question or self._resync
        )

    @property
    def _is_start_in_doubt(self) -> bool:
        return not self._is_start_settled and how_late(self.log) is not None

    def _is_ending_new(self, now: float) -> bool:
        return self.best.is_over and not (
            self.offer and now - self._offered_at >= FOLLOWER.ending_settle_seconds
        )

    def _entered_moves(self) -> tuple[HandMove, ...]:
        hand = self._match.finished[self.number].play if self.is_over else self._match.hand
        return hand.moves if hand else ()

    def _restart(self, start: Hypothesis) -> None:
        self.best, self._search, self._hypotheses = start, BeamSearch(start), [start]
        self._dealer_check = seating.DealerCheck(start)

    def _record_answer(self, answer: UserAnswer) -> None:
        self._ambiguities.answers[answer.observation_id] = answer
        if (play := self._undone_plays.pop(answer.observation_id, None)) and answer.player is not None:
            start, allowed = self._search.start, {undo_key(move, 0) for move in play.moves}
            self._search = BeamSearch(replace(start, undone=start.undone - allowed))
            self._explained_ids.discard(answer.observation_id)

    def _settle_dealer(self, dealer: int) -> tuple[Move, ...]:
        match, self._is_dealer_settled = self._match, True
        if dealer == self.suspected_dealer:  # Then the first turn that was seen was the hand's first.
            self._is_start_settled = True
        else:
            start = self._search.start
            if start.seats.placed and not self._was_rechecked:
                self._overruled = start.seats, len(self.log.discards()) + SEATS.recheck_discards
            unseated = start.plus_cost(start.costs.wrong_seats, seats=SeatModel(match.order))
            self._search = BeamSearch(start, unseated) if dealer == match.dealer else BeamSearch(unseated)
        return () if dealer == match.dealer else seating.reseat_step(match, match.order, dealer)

    def _recheck_dealer(self) -> None:
        """Goes back to placed seats that the moves keep going against, to ask once more who dealt."""
        if self._overruled and not self.best.seats.placed:
            seats, discards = self._overruled
            if self.best.has_stopped or len(self.log.discards()) >= discards:
                self.use_seats(seats)
                self._was_rechecked, self._is_dealer_settled = True, False

    def _explain_or_ask(self, now: float) -> Question | None:
        """Updates the best hypothesis. Returns the question that has to be answered before it is used."""
        match = self._match
        if self._resync:
            if not self._resync.is_ready(now):
                return None
            if isinstance(caught_up := self._resync.run(), Question):
                return caught_up
            self._explained_ids |= {each.id for each in self._resync.observations}
            self._restart(caught_up)
            self._resync, self._is_lost = None, False
            self._is_start_settled, self._is_dealer_settled, self._overruled = True, True, None
            self._ambiguities, self._undone_plays = Ambiguities(self.log.observations), {}
        if not self._is_start_settled and how_late(self.log) == "under_way":
            return questions.ask_whose_turn(match, _JOINED_LATE, match.left_of(match.dealer))
        observations = [
            self._showdown.get(observation.id, observation)
            if isinstance(observation, LaidCardsObservation) and observation.fate == "withdrawn"
            else observation
            for observation in self.log.chronological()
            if observation.id not in self._explained_ids
        ]
        self._recheck_dealer()
        self.suspected_dealer = (
            None if self._is_dealer_settled else self._dealer_check.other_dealer(observations)
        )
        if self.suspected_dealer is not None:
            return questions.ask_who_dealt(match, self.suspected_dealer)
        self._explain(observations)
        is_in_play = match.hand and match.hand.dropper is None and match.hand.turn is not None
        self._is_lost |= is_lost(self.best, len(self._ambiguities.asked))
        if self._is_lost and is_in_play and not self.best.has_stopped:
            self.is_skipped = self._was_lost  # Catching up did not help, so it would not help again.
            return questions.ask_whose_turn(match, _LOST, self.best.match.current_hand.current_player)
        return None

    def _explain(self, observations: Sequence[Observation]) -> None:
        self._hypotheses = self._search.explain(observations, self._ambiguities.answers)
        entered = self._entered_moves()
        best = min(
            self._hypotheses,
            key=lambda each: each.cost + FOLLOWER.rewrite_cost * (each.moves[: len(entered)] != entered),
        )
        # Gathering up the winning cards looks like taking them back, so only a discard retracts the win.
        if self.offer and self.offer.kind == "out" and not best.is_over and not _ends_with_discard(best):
            best = next((each for each in self._hypotheses if each.is_over), best)
        self.best = best

    def _contradicts_seats(self, match: Match) -> bool:
        """Returns whether a user changed the dealer, or chose another winner than the proposed one."""
        if len(match.finished) == len(self._match.finished):
            return match.dealer != self._match.dealer
        offered = self.offer.result if self.offer else None
        results = [hand.result for hand in match.finished[self.number : self.number + 1]]
        return offered is not None and any(result.winners != offered.winners for result in results)


def _is_under_way(match: Match) -> bool:
    return match.hand is not None and not is_untouched(match.hand)


def _ends_with_discard(hypothesis: Hypothesis) -> bool:
    moves = hypothesis.interpretation.moves if hypothesis.interpretation else ()
    return any(isinstance(move, Discard) for move in moves)
