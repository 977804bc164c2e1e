"""Follows one hand: explains its observations, and compares the best explanation with the match."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from referee.assist import edit_moves
from referee.assist.camera import ambiguities, hand_endings, manual_moves, seating
from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.follower_output import Foul, ProposedEnding
from referee.assist.camera.inference.beam_search import BeamSearch, UserAnswer
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, undo_key
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Discard, HandMove, Move
from referee.rules.model.state import Match


class HandFollower:
    def __init__(self, log: ObservationLog, start: Hypothesis, ids: Iterator[int]) -> None:
        self.log, self.number, self._ids = log, start.number, ids
        self._match = start.match
        self._is_dealer_settled = False
        self.best, self._search, self._hypotheses = start, BeamSearch(start), [start]
        self._dealer_check = seating.DealerCheck(start)
        self.other_dealer: int | None = None
        """Who seems to have dealt, if the game says otherwise."""
        self._explained_ids: set[int] = set()
        self._showdown: dict[int, Observation] = {}
        """A complete showdown as it was observed, so that gathering up its cards does not retract it."""
        self._answers: dict[int, UserAnswer] = {}
        self._undone_plays: dict[int, ExplainedObservation] = {}
        """Spreads and hits that a user undid, by observation id."""
        self._called: dict[int, Foul] = {}
        self._fouls: dict[tuple[str, Cards], Foul] = {}
        """Keyed by message and cards, so that moving the cards does not call the foul again."""
        self._suspected_at: dict[int, float] = {}
        self.offer: ProposedEnding | None = None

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
        self._match, self.offer = match, None

    def use_seats(self, seats: SeatModel) -> None:
        """Explains the hand again with these seats."""
        best = replace(self.best, seats=seats)
        self._restart(replace(self._search.start, seats=seats))
        self.best = best

    def settle_dealer(self, dealer: int) -> tuple[Move, ...]:
        """Takes a user's word for who dealt, and returns the step that makes the match agree."""
        match, self._is_dealer_settled = self._match, True
        if dealer != self.other_dealer:  # Then it was the seats that were wrong.
            self.use_seats(SeatModel(match.order))
        return () if dealer == match.dealer else seating.reseat_step(match, match.order, dealer)

    def record_answer(self, observation_id: int, answer: UserAnswer) -> None:
        self._answers[observation_id] = answer
        if (play := self._undone_plays.pop(observation_id, None)) and answer.player is not None:
            start, allowed = self._search.start, {undo_key(move, 0) for move in play.moves}
            self._search = BeamSearch(replace(start, undone=start.undone - allowed))
            self._explained_ids.discard(observation_id)

    @property
    def has_unmet_answer(self) -> bool:
        """Whether a user's answer fits no hypothesis."""
        return not self.is_over and any(
            (answer := self._answers.get(each.observation_id)) and answer.player != each.player
            for each in self.best.interpretations()
        )

    def next_step(self, now: float) -> tuple[Move, ...]:
        """Updates the best hypothesis and `offer`, and returns the step that makes the match agree."""
        if len(self._match.finished) != self.number:
            return ()
        observations = self._unexplained_observations()
        self.other_dealer = None if self._is_dealer_settled else self._dealer_check.other_dealer(observations)
        if self.other_dealer is not None:
            return ()
        self._explain(observations)
        wanted, pending = hand_endings.split_moves(self.best, self.log.observations, now)
        hand, self.offer, earlier = self._match.hand, None, self.offer
        if wanted and wanted != self._entered_moves():
            return tuple(edit_moves.step_to_reach(hand, wanted)) if hand else wanted
        if pending:
            offer_id = earlier.id if earlier else 0
            self.offer = hand_endings.propose_ending(offer_id, self.best, self._match, pending)
            if self.offer != earlier:
                self.offer = replace(self.offer, id=next(self._ids))
            if self.offer.kind == "showdown" and self.offer.ruling:
                self._showdown |= {each.id: each for each in self.log.laid() if each.fate == "lying"}
        return ()

    def ambiguity(self, now: float, asked: int | None) -> ambiguities.Ambiguity | None:
        if self.is_over or len(self._match.finished) < self.number:
            return None
        if self.other_dealer is not None:
            return ambiguities.ask_who_dealt(self._match, self.other_dealer)
        for number, play in self._undone_plays.items():
            observation = self.log.observations.get(number)
            if isinstance(observation, LaidCardsObservation) and observation.fate == "stayed":
                return ambiguities.ask_about_undone(play, self._match)
        ambiguity = ambiguities.find_ambiguity(
            self._match, self.best, self._hypotheses, self.log.observations, now, asked
        )
        answer = self._answers.get(ambiguity.observation_id or -1) if ambiguity else None
        return None if ambiguity and answer in dict(ambiguity.answers).values() else ambiguity

    def current_foul(self, now: float) -> Foul | None:
        for each in () if self.is_over else self.best.interpretations():
            laid = self.log.observations[each.observation_id]
            if each.foul and isinstance(laid, LaidCardsObservation) and laid.fate == "lying":
                suspected_at = self._suspected_at.setdefault(laid.id, now)
                due = max(
                    laid.timestamp + FOLLOWER.foul_delay_seconds, suspected_at + FOLLOWER.foul_confirm_seconds
                )
                if laid.id not in self._called and due <= now < laid.timestamp + FOLLOWER.foul_expiry_seconds:
                    foul = Foul(next(self._ids), each.foul)
                    self._called[laid.id] = self._fouls.setdefault((each.foul, each.foul_cards), foul)
                return self._called.get(laid.id)
        return None

    def _entered_moves(self) -> tuple[HandMove, ...]:
        hand = self._match.finished[self.number].play if self.is_over else self._match.hand
        return hand.moves if hand else ()

    def _restart(self, start: Hypothesis) -> None:
        self.best, self._search, self._hypotheses = start, BeamSearch(start), [start]
        self._dealer_check, self.other_dealer = seating.DealerCheck(start), None

    def _unexplained_observations(self) -> list[Observation]:
        return [
            self._showdown.get(observation.id, observation)
            if isinstance(observation, LaidCardsObservation) and observation.fate == "withdrawn"
            else observation
            for observation in self.log.chronological()
            if observation.id not in self._explained_ids
        ]

    def _explain(self, observations: Sequence[Observation]) -> None:
        self._hypotheses, entered = self._search.explain(observations, self._answers), self._entered_moves()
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


def _ends_with_discard(hypothesis: Hypothesis) -> bool:
    moves = hypothesis.interpretation.moves if hypothesis.interpretation else ()
    return any(isinstance(move, Discard) for move in moves)
