"""Tells when the follower is out of step with the table, because it started late or has lost track."""

from typing import Literal

from msgspec.structs import replace

from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, PileObservation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.questions import Question, ask_after_restart, ask_if_anyone_played, ask_whose_turn
from referee.assist.camera.resync import Resync
from referee.rules.model.moves import Deal, Discard
from referee.rules.model.spreads import MIN_NATURAL_CARDS
from referee.rules.model.state import Match
from referee.rules.play.hand_setup import is_untouched

_JOINED_LATE = "This hand started before the camera did."
_DEAL_UNSEEN = "The camera didn't see the deal."
_STOPPED = "The camera was off for part of this hand."
_CROSSED = "Someone discarded while you were answering."
_LOST = "The camera lost track of this hand."


class SyncState:
    def __init__(self, log: ObservationLog, start: Hypothesis, was_stopped: bool) -> None:
        """`was_stopped` says that an earlier camera followed some of this hand."""
        self._log = log
        self._is_restart = _is_under_way(start.match) and (was_stopped or _names_the_pile(start))
        self._is_start_settled = not self._is_restart and (_is_under_way(start.match) or bool(start.undone))
        """Whether users have accounted for whatever was played before this camera started."""
        self._is_lost = self._was_lost = False
        self.has_missed_turns = False
        """Someone played while the camera was off, so the card counts are guesses."""
        self.is_skipped = False
        """The rest of the hand is left to the players."""
        self.resync: Resync | None = None
        """From the answer about whose turn it is, until the hand is caught up."""
        self._turn_answer: tuple[int, float] | None = None
        """Who was last said to be up, and when."""

    @property
    def is_start_in_doubt(self) -> bool:
        return not self._is_start_settled and (self._is_restart or _how_late(self._log) is not None)

    @property
    def doubt(self) -> str | None:
        """Why the whole hand may be wrong."""
        if self._is_lost:
            return _LOST
        if self.has_missed_turns:
            return _STOPPED
        return (_STOPPED if self._is_restart else _DEAL_UNSEEN) if self.is_start_in_doubt else None

    def settle_start(self) -> None:
        self._is_start_settled = True

    def note_tap(self, match: Match) -> None:
        self._is_start_settled |= _is_under_way(match)
        self._turn_answer = None

    def begin_resync(self, start: Hypothesis, match: Match, turn: int, now: float) -> None:
        """Keeps the moves of `match`, unless the deal was missed and so what the camera entered is wrong."""
        self.has_missed_turns |= self._is_restart and self.is_start_in_doubt
        if not self.is_start_in_doubt:
            start, self._was_lost = replace(start, match=match), self._was_lost or self._is_lost
        self.resync, self._turn_answer = Resync(start, self._log, turn, now), (turn, now)

    def end_resync(self) -> None:
        self.resync, self._is_lost, self._is_start_settled = None, False, True

    def ask_if_answer_was_crossed(self, match: Match) -> Question | None:
        if self._turn_answer is None:
            return None
        turn, at = self._turn_answer
        is_crossed = any(abs(each.timestamp - at) < FOLLOWER.answer_seconds for each in self._log.discards())
        return ask_whose_turn(match, _CROSSED, match.left_of(turn)) if is_crossed else None

    def ask_if_late(self, match: Match) -> Question | None:
        """A restart always asks, because a table can look the same after any number of turns."""
        if self._is_start_settled:
            return None
        if self._is_restart:
            is_in_play = match.hand and match.hand.turn is not None and match.hand.dropper is None
            return ask_after_restart(match, _STOPPED) if is_in_play else None
        if _how_late(self._log) == "under_way":
            return ask_whose_turn(match, _JOINED_LATE, match.left_of(match.dealer))
        return None

    def ask_if_turns_were_missed(self, match: Match) -> Question | None:
        is_open = self.is_start_in_doubt and match.hand and match.hand.dropper is None
        return ask_if_anyone_played(match, _DEAL_UNSEEN) if is_open else None

    def ask_if_lost(self, match: Match, best: Hypothesis, questions: int) -> Question | None:
        """`questions` is how many doubts about single moves were raised."""
        if best.has_stopped:
            return None
        self._is_lost |= questions > FOLLOWER.max_questions or _is_implausible(best)
        if not (self._is_lost and match.hand and match.hand.dropper is None and match.hand.turn is not None):
            return None
        self.is_skipped = self._was_lost  # Catching up did not help, so it would not help again.
        return ask_whose_turn(match, _LOST, best.match.current_hand.current_player)


def _is_under_way(match: Match) -> bool:
    return match.hand is not None and not is_untouched(match.hand)


def _names_the_pile(start: Hypothesis) -> bool:
    """Taps rarely do, so a camera followed this hand, perhaps before the server was restarted."""
    return any(
        (isinstance(move, Deal) and move.upcard) or (isinstance(move, Discard) and move.card)
        for move in start.moves
    )


def _how_late(log: ObservationLog) -> Literal["under_way", "after_deal"] | None:
    """A lone card that was there `after_deal` may be the upcard, or hide a whole pile."""
    early = [each for each in log.observations.values() if each.predates_camera]
    on_pile = (each for each in early if isinstance(each, PileObservation))
    laid = (each for each in early if isinstance(each, LaidCardsObservation) and each.fate != "withdrawn")
    if log.joined_late or any(sum(face.is_firm for face in each.faces) >= MIN_NATURAL_CARDS for each in laid):
        return "under_way"
    return "after_deal" if any(each.face.is_firm for each in on_pile) else None


def _is_implausible(best: Hypothesis) -> bool:
    """Every observation costs a little, so only the cost beyond that adds up: a CUSUM test."""
    excess = worst = 0.0
    for _, _, cost in best.steps():
        excess = max(excess + cost - FOLLOWER.usual_cost, 0)
        worst = max(worst, excess)
    return worst >= FOLLOWER.lost_cost
