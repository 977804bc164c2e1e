"""Warns, once a hand for each cause, when the camera may have missed a move or misread a shown hand."""

from collections.abc import Iterator, Mapping

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import TableSnapshot, bearing
from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.follower_output import CameraWarning
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.rules.model.cards import JOKER
from referee.rules.model.moves import Reveal

_BLIND = CameraHint.FROZEN, CameraHint.TOO_DARK, CameraHint.OUT_OF_FOCUS


class HandWarnings:
    def __init__(self, observations: Mapping[int, Observation], ids: Iterator[int]) -> None:
        self._observations, self._ids = observations, ids
        self._given: dict[str, CameraWarning] = {}

    def current(
        self, best: Hypothesis, snapshot: TableSnapshot, is_start_in_doubt: bool
    ) -> CameraWarning | None:
        causes = {
            "view": _blind_view(best, snapshot),
            "start": is_start_in_doubt
            and best.has_stopped
            and "The camera didn't see the deal, so check who won.",
            "cards": _unread_cards(best, snapshot) or self._unexplained_cards(best, snapshot.timestamp),
        }
        for cause, message in causes.items():
            if message:
                warning_id = self._given[cause].id if cause in self._given else next(self._ids)
                self._given[cause] = CameraWarning(warning_id, message)
                return self._given[cause]
        return None

    def _unexplained_cards(self, best: Hypothesis, now: float) -> str | None:
        for _, each, cost in best.steps():
            laid = self._observations[each.observation_id]
            if not isinstance(laid, LaidCardsObservation) or each.is_partial_spread:
                continue
            shown = [card for move in each.moves if isinstance(move, Reveal) for card in move.cards or ()]
            if (
                best.is_over
                and each.player is not None
                and not {*shown}
                <= {face.name for face in laid.faces if face.is_certain or face.name == JOKER}
            ):
                return f"One of {best.match.name(each.player)}'s cards was hard to read. Check it."
            is_recent = now - laid.timestamp < FOLLOWER.warning_seconds
            if not each.moves and laid.fate == "stayed" and is_recent and cost >= FOLLOWER.unexplained_cost:
                where = _where(best, laid.bearing)
                return f"The camera can't make sense of some cards{where}. If they were played, tap them in."
        return None


def _blind_view(best: Hypothesis, snapshot: TableSnapshot) -> str | None:
    hint = next((hint for hint in snapshot.hints if hint in _BLIND), None)
    return f"{hint.value} The camera may miss a move." if hint and not best.is_over else None


def _unread_cards(best: Hypothesis, snapshot: TableSnapshot) -> str | None:
    for patch in () if best.is_over else snapshot.unread:
        if snapshot.timestamp - patch.still_since >= FOLLOWER.unread_seconds:
            where = _where(best, bearing(patch.position, snapshot.center))
            return f"The camera can't read some cards{where}. Slide them toward it, or tap them in."
    return None


def _where(best: Hypothesis, side: float) -> str:
    is_known = len(best.seats.known()) == len(best.seats.order)
    return f" on {best.match.name(best.seats.nearest(side))}'s side" if is_known else ""
