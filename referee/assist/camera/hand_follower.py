"""Follows one hand: compares its best explanation with the match, and decides what to enter, ask or call."""

from collections.abc import Iterator

from msgspec.structs import replace

from card_vision.video.snapshot import Point, TableSnapshot
from referee.assist import edit_moves
from referee.assist.camera import hand_endings, questions, seating
from referee.assist.camera.ambiguities import Ambiguities
from referee.assist.camera.card_doubts import ask_about_doubtful_card
from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.dealer_check import DealerCheck
from referee.assist.camera.follower_output import CameraWarning, Foul, ProposedEnding
from referee.assist.camera.foul_calls import FoulCalls
from referee.assist.camera.hand_search import HandSearch
from referee.assist.camera.hand_warnings import HandWarnings
from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.move_questions import ask_about_undone
from referee.assist.camera.observations import LaidCardsObservation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.questions import Answer, Question
from referee.assist.camera.sync_state import SyncState
from referee.rules.model.moves import Deal, HandMove, Move
from referee.rules.model.state import Match

_SEATS_OVERRULED = "The moves don't fit where the players were placed."


class HandFollower:
    def __init__(self, log: ObservationLog, start: Hypothesis, ids: Iterator[int], was_stopped: bool) -> None:
        self.log, self.number, self._match, self._ids = log, start.number, start.match, ids
        self._search, self._sync = HandSearch(log, start), SyncState(log, start, was_stopped)
        self._dealer_check = DealerCheck(log, self._search)
        self._ambiguities = Ambiguities(log.observations, self._search)
        self._fouls, self._warnings = FoulCalls(log.observations, ids), HandWarnings(log, ids)
        self.suspected_dealer: int | None = None
        self._blocking_question: Question | None = None
        """Nothing is entered until it is answered."""
        self.offer: ProposedEnding | None = None
        self._offered_at = 0.0

    @property
    def best(self) -> Hypothesis:
        return self._search.best

    @property
    def is_over(self) -> bool:
        return len(self._match.finished) > self.number

    @property
    def pause_reason(self) -> str | None:
        if self.is_over:
            return None
        if self._sync.is_skipped:
            return "The camera isn't following this hand. Tap in who wins, and it will follow the next."
        if self._search.has_unmet_answer:
            return "That answer doesn't fit the moves so far. Check them under Fix this hand."
        return None

    def step_entered(self, match: Match) -> None:
        """Records that the follower's own step was entered."""
        self._match = match

    def apply_user_changes(self, match: Match, now: float) -> None:
        """Restarts the search if a user has entered or undone anything."""
        if match == self._match:
            return
        if seating.was_reseated(self._match, match):
            self._search.restart(seating.reseat(self._search.start, match.order, match.dealer))
        elif len(match.finished) >= self.number:
            self._search.resume_after_tap(match, self._entered_moves(), now, self._contradicts_seats(match))
            self._sync.note_tap(match)
        self._match, self.offer, self._sync.resync = match, None, None

    def use_seats(self, seats: SeatModel) -> None:
        """Explains the hand again with these seats."""
        self._dealer_check.use_seats(seats)

    def apply_answer(self, answer: Answer, now: float) -> tuple[Move, ...]:
        """Returns any step that is to be entered as the user's."""
        match answer:
            case UserAnswer():
                self._search.record_answer(answer)
            case questions.CardAnswer():
                self._search.name_card(answer)
            case questions.DealerAnswer(dealer):
                return self._settle_dealer(dealer)
            case questions.NothingMissed():
                self._sync.settle_start()
            case questions.TurnAnswer(None):
                self._sync.is_skipped = True
            case questions.TurnAnswer(int(turn)):
                self._sync.begin_resync(self._search.start, self._match, turn, now)
            case questions.OwnerAnswer(observation_id, player) if self._sync.resync:
                self._sync.resync.owners[observation_id] = player
        return ()

    def next_step(self, now: float) -> tuple[Move, ...]:
        """Updates the best hypothesis and `offer`. Returns the step to enter."""
        if len(self._match.finished) != self.number or self._sync.is_skipped or self._match.over:
            self._blocking_question = self.suspected_dealer = None
            return ()
        self._blocking_question, earlier = self._explain_or_ask(now), self.offer
        self.offer = None
        if self._sync.resync and not self._match.hand:  # So that a hand that is gathered up is asked about.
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
                self._search.hold_showdown()
        return ()

    def question(self, now: float) -> Question | None:
        if not self._is_following:
            return None if self._sync.is_skipped else self._blocking_question
        if self._is_ending_new(now):
            return None
        in_play = None if self.best.has_stopped else self._ask_in_play()
        return (
            in_play
            or self._ambiguities.question(self._match, now)
            or ask_about_doubtful_card(self.best, self.log.observations)
        )

    def foul(self, now: float) -> Foul | None:
        """While the start is in doubt, so are the turn and the waits that a foul would rest on."""
        can_call = self._is_following and not self._sync.is_start_in_doubt
        return self._fouls.current(self.best, now) if can_call else None

    def warning(self, snapshot: TableSnapshot, pile: Point | None) -> CameraWarning | None:
        if self.is_over:
            return self._warnings.after_ending(snapshot.timestamp)
        if not (self._is_following and self._match.hand) or self._is_ending_new(snapshot.timestamp):
            return None
        doubt = self._sync.doubt or (_SEATS_OVERRULED if self._dealer_check.has_overruled_seats else None)
        return self._warnings.current(self.best, snapshot, pile, doubt) or (
            self._warnings.after_missed_turns(self.best) if self._sync.has_missed_turns else None
        )

    @property
    def _is_following(self) -> bool:
        is_held_up = self._sync.is_skipped or self._sync.resync or self._blocking_question
        return len(self._match.finished) == self.number and not is_held_up

    def _is_ending_new(self, now: float) -> bool:
        return self.best.is_over and not (
            self.offer and now - self._offered_at >= FOLLOWER.ending_settle_seconds
        )

    def _entered_moves(self) -> tuple[HandMove, ...]:
        hand = self._match.finished[self.number].play if self.is_over else self._match.hand
        return hand.moves if hand else ()

    def _settle_dealer(self, dealer: int) -> tuple[Move, ...]:
        if dealer == self.suspected_dealer:  # Then the first turn that was seen was the hand's first.
            self._dealer_check.settle()
            self._sync.settle_start()
        else:
            self._dealer_check.overrule(dealer)
        match = self._match
        return () if dealer == match.dealer else seating.reseat_step(match, match.order, dealer)

    def _explain_or_ask(self, now: float) -> Question | None:
        """Updates the best hypothesis. Returns the question that has to be answered before it is used."""
        if again := self._sync.ask_if_answer_was_crossed(self._match):
            return again
        if resync := self._sync.resync:
            if not isinstance(caught_up := resync.run(now), Hypothesis):
                return caught_up
            self._search.resume_after_resync(caught_up, resync)
            self._sync.end_resync()
            self._dealer_check.settle()
            self._ambiguities = Ambiguities(self.log.observations, self._search)
        if late := self._sync.ask_if_late(self._match):
            return late
        self.suspected_dealer = self._dealer_check.other_dealer()
        if self.suspected_dealer is not None:
            return questions.ask_who_dealt(self._match, self.suspected_dealer)
        self._search.update(self._entered_moves(), self.offer is not None and self.offer.kind == "out")
        return self._sync.ask_if_lost(self._match, self.best, len(self._ambiguities.asked))

    def _ask_in_play(self) -> Question | None:
        for key, play in self._search.undone_plays.items():
            laid = self.log.observations.get(key)
            if isinstance(laid, LaidCardsObservation) and laid.fate == "stayed":
                return ask_about_undone(play, laid, self._match)
        return self._sync.ask_if_turns_were_missed(self._match)

    def _contradicts_seats(self, match: Match) -> bool:
        """Returns whether a user changed the dealer, or chose another winner than the proposed one."""
        if len(match.finished) == len(self._match.finished):
            return match.dealer != self._match.dealer
        offered = self.offer.result if self.offer else None
        results = [hand.result for hand in match.finished[self.number : self.number + 1]]
        return offered is not None and any(result.winners != offered.winners for result in results)
