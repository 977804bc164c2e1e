"""Warns, once a hand for each cause, when the camera may have missed a move or misread a shown hand."""

import math
from collections.abc import Iterator
from itertools import pairwise

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import Point, TableSnapshot, bearing
from referee.assist.camera.card_doubts import find_overruled_hand
from referee.assist.camera.config import FOLLOWER, SEARCH
from referee.assist.camera.follower_output import CameraWarning
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.cards import JOKER
from referee.rules.model.moves import Discard, Hit, LaySpread, Reveal, cards_in_move

_BLIND = CameraHint.FROZEN, CameraHint.TOO_DARK, CameraHint.OUT_OF_FOCUS
_MISSING_DISCARDS = "The camera is missing discards. Check whose turn it is, and move the pile toward it."
_NO_ARMS = "The camera can't see whose arm plays. Move it back a little, and check whose turn it is."
_UNREAD = "The camera can't read some cards{where}. Slide them toward it, or tap them in."
_UNEXPLAINED = "The camera can't make sense of some cards{where}. If they were played, tap them in."
_MISREAD = "One of {name}'s cards was hard to read. Check it."
_MAY_GO_OUT = "The camera missed some turns. If it doesn't see a player go out, tap in who won."
_PLAY_GOES_ON = "That hand was scored, but play goes on. Undo if it wasn't over, or else tap this hand in."


class HandWarnings:
    def __init__(self, log: ObservationLog, ids: Iterator[int]) -> None:
        self._log, self._ids = log, ids
        self._id_by_cause: dict[str, int] = {}
        self._was_blind, self._ended_at, self._all_read_at = False, math.inf, -math.inf

    def current(
        self, best: Hypothesis, snapshot: TableSnapshot, pile: Point | None, doubt: str | None
    ) -> CameraWarning | None:
        """`doubt` says why the whole hand may be wrong, if a question about that went unanswered."""
        now = snapshot.timestamp
        if best.is_over:
            view, cards = None, self._overruled_hand(best)
        else:
            view, cards = self._poor_view(best, snapshot), self._unread_cards(best, snapshot, pile)
        return (
            self._warn("view", view)
            or self._warn("doubt", f"{doubt} Check who won." if doubt and best.has_stopped else None)
            or self._warn("cards", cards or self._unexplained_cards(best, now))
        )

    def after_missed_turns(self, best: Hypothesis) -> CameraWarning | None:
        """Nobody knows whose cards were played meanwhile, so with a spread down, anyone may be nearly out."""
        may_go_out = best.hand and best.hand.spreads and not best.has_stopped
        return self._warn("counts", _MAY_GO_OUT if may_go_out else None)

    def after_ending(self, now: float) -> CameraWarning | None:
        """Warns if turns go on after the hand was scored. Hands that are thrown in come faster than turns."""
        self._ended_at = min(self._ended_at, now)
        times = sorted(each.timestamp for each in self._log.discards() if each.timestamp > self._ended_at)
        turns = sum(later - earlier >= SEARCH.min_turn_seconds for earlier, later in pairwise(times))
        return self._warn("ending", _PLAY_GOES_ON if turns > FOLLOWER.max_turns_after_end else None)

    def _warn(self, cause: str, message: str | None) -> CameraWarning | None:
        if message and cause not in self._id_by_cause:
            self._id_by_cause[cause] = next(self._ids)
        return CameraWarning(self._id_by_cause[cause], message) if message else None

    def _poor_view(self, best: Hypothesis, snapshot: TableSnapshot) -> str | None:
        hint = next((hint for hint in snapshot.hints if hint in _BLIND), None)
        self._was_blind |= hint is not None
        if self._was_blind:  # Then that is why any discards or arms were missed.
            return f"{hint.value} The camera may miss a move." if hint else None
        # One missed discard is made up for by the arms, but a run of them may hide a whole round.
        own = [move for move in best.moves[len(best.start.moves) :] if isinstance(move, Discard)]
        if sum(move.card is None for move in own[-FOLLOWER.recent_discards :]) > FOLLOWER.max_missed_discards:
            return _MISSING_DISCARDS
        seen = self._log.discards()[-FOLLOWER.recent_discards :]
        armless = sum(each.brought_from is None and not each.arm_bearings for each in seen)
        return _NO_ARMS if armless == FOLLOWER.recent_discards else None

    def _unread_cards(self, best: Hypothesis, snapshot: TableSnapshot, pile: Point | None) -> str | None:
        """Leaves out the pile, whose cards need no names, and whatever lay there before the deal."""
        dealt_at = min((each.timestamp for each in self._log.observations.values()), default=math.inf)
        still_by = snapshot.timestamp - FOLLOWER.unread_seconds + FOLLOWER.unread_in_view_seconds
        patches = [
            patch
            for patch in snapshot.unread
            if dealt_at < patch.still_since <= still_by
            and (pile is None or math.dist(patch.position, pile) > patch.size)
        ]
        laid = (move for move in best.moves if isinstance(move, LaySpread | Hit | Reveal))
        if len(patches) <= sum(card == JOKER for move in laid for card in cards_in_move(move)):
            self._all_read_at = snapshot.timestamp
        if snapshot.timestamp - self._all_read_at < FOLLOWER.unread_in_view_seconds:
            return None
        return _UNREAD.format(where=_where(best, bearing(patches[-1].position, snapshot.center)))

    def _unexplained_cards(self, best: Hypothesis, now: float) -> str | None:
        """Leaves out a lone card, which is no play unless it lies on a spread."""
        for _, each, cost in best.steps():
            laid = self._log.observations[each.observation_id]
            is_ignored = not each.moves and not each.is_partial_spread and cost >= FOLLOWER.unexplained_cost
            is_recent = now - laid.timestamp < FOLLOWER.warning_seconds
            if (
                isinstance(laid, LaidCardsObservation)
                and is_ignored
                and is_recent
                and laid.fate == "stayed"
                and laid.faces[1:]
            ):
                return _UNEXPLAINED.format(where=_where(best, laid.bearing))
        return None

    def _overruled_hand(self, best: Hypothesis) -> str | None:
        player = find_overruled_hand(best, self._log.observations)
        return None if player is None else _MISREAD.format(name=best.match.name(player))


def _where(best: Hypothesis, side: float) -> str:
    is_known = len(best.seats.known()) == len(best.seats.order)
    return f" on {best.match.name(best.seats.nearest(side))}'s side" if is_known else ""
