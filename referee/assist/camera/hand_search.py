"""Keeps the best explanation of one hand's observations, within what the users have entered and answered."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from referee.assist.camera import manual_moves
from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.inference.beam_search import BeamSearch, UserAnswer
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, undo_key
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observations import LaidCardsObservation, Observation, with_name
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.questions import CardAnswer
from referee.assist.camera.resync import Resync
from referee.rules.model.moves import Discard, HandMove
from referee.rules.model.state import Match


class HandSearch:
    def __init__(self, log: ObservationLog, start: Hypothesis) -> None:
        self._log = log
        self.best, self.hypotheses, self._beam = start, [start], BeamSearch(start)
        self.answers: dict[int, UserAnswer] = {}
        self.undone_plays: dict[int, ExplainedObservation] = {}
        """Spreads and hits that a user undid, by observation id."""
        self._explained_ids: set[int] = set()
        """The observations that `start` accounts for."""
        self._showdown: dict[int, LaidCardsObservation] = {}
        """A complete showdown as it was observed, so that gathering up its cards does not retract it."""

    @property
    def start(self) -> Hypothesis:
        """The hand as it was after the last tap, undo or resync."""
        return self._beam.start

    @property
    def observations(self) -> list[Observation]:
        """Those since `start`, oldest first."""
        return [
            self._showdown.get(each.id, each)
            if isinstance(each, LaidCardsObservation) and each.fate == "withdrawn"
            else each
            for each in self._log.chronological()
            if each.id not in self._explained_ids
        ]

    @property
    def has_unmet_answer(self) -> bool:
        """Whether a user's answer fits no hypothesis."""
        return any(
            (answer := self.answers.get(each.observation_id)) and not answer.agrees_with(each)
            for each in self.best.interpretations()
        )

    def update(self, entered: Sequence[HandMove], is_out_offered: bool) -> None:
        self.hypotheses = self._beam.explain(self.observations, self.answers)
        best = min(
            self.hypotheses,
            key=lambda each: each.cost + FOLLOWER.rewrite_cost * (each.moves[: len(entered)] != entered),
        )
        # Gathering up the winning cards looks like taking them back, so only a discard retracts the win.
        if is_out_offered and not best.is_over and not _ends_with_discard(best):
            best = next((each for each in self.hypotheses if each.is_over), best)
        self.best = best

    def explain_from(self, start: Hypothesis, *less_likely: Hypothesis) -> None:
        """Explains the same observations again. `best` stands until the next update."""
        self._beam = BeamSearch(start, *less_likely)

    def restart(self, start: Hypothesis, explained: Iterable[int] = ()) -> None:
        self.best, self.hypotheses, self._beam = start, [start], BeamSearch(start)
        self._explained_ids.update(explained)

    def use_seats(self, seats: SeatModel) -> None:
        self.best = replace(self.best, seats=seats)
        self.explain_from(replace(self.start, seats=seats))

    def resume_after_tap(
        self, match: Match, entered: Sequence[HandMove], now: float, forget_arms: bool
    ) -> None:
        """Goes on from a match that a user has changed. `entered` is the hand before the change."""
        start, explained = manual_moves.restart_hypothesis(match, self.best, entered, now)
        plays = (*self.undone_plays.values(), *self.best.interpretations())
        self.undone_plays = {
            each.observation_id: each for each in plays if manual_moves.is_undone_play(each, start)
        }
        if forget_arms:
            start = start.with_seats(start.seats.without_arms())
        self.restart(replace(start, seats=start.seats.for_order(match.order)), explained)

    def resume_after_resync(self, start: Hypothesis, resync: Resync) -> None:
        self.restart(start, (each.id for each in resync.observations))
        self.answers, self.undone_plays = {}, {}

    def record_answer(self, answer: UserAnswer) -> None:
        self.answers[answer.observation_id] = answer
        if (play := self.undone_plays.pop(answer.observation_id, None)) and answer.player is not None:
            allowed = {undo_key(move, 0) for move in play.moves}
            self.explain_from(replace(self.start, undone=self.start.undone - allowed))
            self._explained_ids.discard(answer.observation_id)

    def name_card(self, answer: CardAnswer) -> None:
        key = answer.observation_id
        if key in self._showdown:
            self._showdown[key] = with_name(self._showdown[key], answer.face, answer.card)
        if isinstance(laid := self._log.observations.get(key), LaidCardsObservation):
            self._log.observations[key] = with_name(laid, answer.face, answer.card)

    def hold_showdown(self) -> None:
        self._showdown |= {each.id: each for each in self._log.laid() if each.fate == "lying"}


def _ends_with_discard(hypothesis: Hypothesis) -> bool:
    moves = hypothesis.interpretation.moves if hypothesis.interpretation else ()
    return any(isinstance(move, Discard) for move in moves)
