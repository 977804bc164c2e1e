"""Warns, once a hand for each cause, when the camera may have missed a move or misread a shown hand."""

import math
from collections.abc import Iterator

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import Point, TableSnapshot, bearing
from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.follower_output import CameraWarning
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.cards import JOKER
from referee.rules.model.moves import Discard, Hit, LaySpread, Reveal, cards_in_move

_BLIND = CameraHint.FROZEN, CameraHint.TOO_DARK, CameraHint.OUT_OF_FOCUS


class HandWarnings:
    def __init__(self, log: ObservationLog, ids: Iterator[int]) -> None:
        self._log, self._ids = log, ids
        self._id_by_cause: dict[str, int] = {}
        self._was_blind = False

    def current(
        self, best: Hypothesis, snapshot: TableSnapshot, pile: Point | None, is_start_in_doubt: bool
    ) -> CameraWarning | None:
        if best.is_over:
            view, cards = None, self._doubtful_shown_card(best)
        else:
            view = _blind_view(snapshot)
            self._was_blind |= view is not None  # Then that is why discards or arms were missed.
            view = view if self._was_blind else _missed_discards(best) or self._no_arms()
            cards = self._unread_cards(best, snapshot, pile)
        causes = {
            "view": view,
            "start": is_start_in_doubt
            and best.has_stopped
            and "The camera didn't see the deal, so check who won.",
            "cards": cards or self._unexplained_cards(best, snapshot.timestamp),
        }
        for cause, message in causes.items():
            if message:
                if cause not in self._id_by_cause:
                    self._id_by_cause[cause] = next(self._ids)
                return CameraWarning(self._id_by_cause[cause], message)
        return None

    def _no_arms(self) -> str | None:
        recent = self._log.discards()[-FOLLOWER.recent_discards :]
        if len(recent) < FOLLOWER.recent_discards or any(
            each.brought_from is not None or each.arm_bearings for each in recent
        ):
            return None
        return "The camera can't see whose arm plays. Move it back a little, and check whose turn it is."

    def _unread_cards(self, best: Hypothesis, snapshot: TableSnapshot, pile: Point | None) -> str | None:
        """Leaves out the pile, whose cards need no names, and whatever lay there before the deal."""
        dealt_at = min((each.timestamp for each in self._log.observations.values()), default=math.inf)
        patches = [
            patch
            for patch in snapshot.unread
            if dealt_at < patch.still_since <= snapshot.timestamp - FOLLOWER.unread_seconds
            and (pile is None or math.dist(patch.position, pile) > patch.size)
        ]
        laid = (move for move in best.moves if isinstance(move, LaySpread | Hit | Reveal))
        if len(patches) <= sum(card == JOKER for move in laid for card in cards_in_move(move)):
            return None
        where = _where(best, bearing(patches[-1].position, snapshot.center))
        return f"The camera can't read some cards{where}. Slide them toward it, or tap them in."

    def _unexplained_cards(self, best: Hypothesis, now: float) -> str | None:
        for _, each, cost in best.steps():
            laid = self._log.observations[each.observation_id]
            if isinstance(laid, LaidCardsObservation) and laid.fate == "stayed" and len(laid.faces) > 1:
                is_ignored = (
                    not each.moves and not each.is_partial_spread and cost >= FOLLOWER.unexplained_cost
                )
                if is_ignored and now - laid.timestamp < FOLLOWER.warning_seconds:
                    where = _where(best, laid.bearing)
                    return (
                        f"The camera can't make sense of some cards{where}. If they were played, tap them in."
                    )
        return None

    def _doubtful_shown_card(self, best: Hypothesis) -> str | None:
        for each in best.interpretations():
            laid = self._log.observations[each.observation_id]
            faces = laid.faces if isinstance(laid, LaidCardsObservation) else ()
            for move in (move for move in each.moves if isinstance(move, Reveal)):
                shown, read = move.cards or (), {face.name for face in faces}
                has_rival = any(
                    face.name in shown and face.runner_up_cost < FOLLOWER.doubtful_name_cost for face in faces
                )
                was_renamed = len(faces) >= len(shown) and not {*shown} <= {*read, JOKER}
                left_out = {face.name for face in faces if face.fresh and face.is_certain} - {*shown}
                if has_rival or was_renamed or left_out:
                    return f"One of {best.match.name(move.player)}'s cards was hard to read. Check it."
        return None


def _blind_view(snapshot: TableSnapshot) -> str | None:
    return next(
        (f"{hint.value} The camera may miss a move." for hint in snapshot.hints if hint in _BLIND), None
    )


def _missed_discards(best: Hypothesis) -> str | None:
    """One missed discard is made up for by the arms, but a run of them may hide a whole round."""
    own = [move for move in best.moves[len(best.start.moves) :] if isinstance(move, Discard)]
    if sum(move.card is None for move in own[-FOLLOWER.recent_discards :]) <= FOLLOWER.max_missed_discards:
        return None
    return "The camera is missing discards. Check whose turn it is, and move the pile toward the camera."


def _where(best: Hypothesis, side: float) -> str:
    is_known = len(best.seats.known()) == len(best.seats.order)
    return f" on {best.match.name(best.seats.nearest(side))}'s side" if is_known else ""
