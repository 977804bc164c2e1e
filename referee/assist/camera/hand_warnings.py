"""Warns, once a hand for each cause, when the camera may have missed a move or misread a shown hand."""

import math
from collections.abc import Iterator
from itertools import pairwise, product

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import Point, TableSnapshot, bearing
from referee.assist.camera.config import FOLLOWER, SEARCH
from referee.assist.camera.follower_output import CameraWarning
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, ObservedCard
from referee.assist.camera.observers.config import CARDS
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.cards import JOKER, Cards, without
from referee.rules.model.moves import Discard, Hit, LaySpread, Reveal, cards_in_move
from referee.rules.model.spreads import is_spread
from referee.rules.play.card_locations import cards_in_spreads

_BLIND = CameraHint.FROZEN, CameraHint.TOO_DARK, CameraHint.OUT_OF_FOCUS
_MISSING_DISCARDS = "The camera is missing discards. Check whose turn it is, and move the pile toward it."
_NO_ARMS = "The camera can't see whose arm plays. Move it back a little, and check whose turn it is."
_UNREAD = "The camera can't read some cards{where}. Slide them toward it, or tap them in."
_UNEXPLAINED = "The camera can't make sense of some cards{where}. If they were played, tap them in."
_PLAY_GOES_ON = "That hand was scored, but play goes on. Undo if it wasn't over, or else tap this hand in."


class HandWarnings:
    def __init__(self, log: ObservationLog, ids: Iterator[int]) -> None:
        self._log, self._ids = log, ids
        self._id_by_cause: dict[str, int] = {}
        self._was_blind, self._ended_at = False, math.inf

    def current(
        self, best: Hypothesis, snapshot: TableSnapshot, pile: Point | None, doubt: str | None
    ) -> CameraWarning | None:
        """`doubt` says why the whole hand may be wrong, if a question about that went unanswered."""
        now = snapshot.timestamp
        if best.is_over:
            view, cards = None, self._doubtful_shown_card(best)
        else:
            view, cards = self._poor_view(best, snapshot), self._unread_cards(best, snapshot, pile)
        return (
            self._warn("view", view)
            or self._warn("doubt", f"{doubt} Check who won." if doubt and best.has_stopped else None)
            or self._warn(
                "cards", cards or self._unexplained_cards(best, now) or self._doubtful_play(best, now)
            )
        )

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
        patches = [
            patch
            for patch in snapshot.unread
            if dealt_at < patch.still_since <= snapshot.timestamp - FOLLOWER.unread_seconds
            and (pile is None or math.dist(patch.position, pile) > patch.size)
        ]
        laid = (move for move in best.moves if isinstance(move, LaySpread | Hit | Reveal))
        if len(patches) <= sum(card == JOKER for move in laid for card in cards_in_move(move)):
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

    def _doubtful_play(self, best: Hypothesis, now: float) -> str | None:
        """Finds a card of a spread whose close second name would fit there too."""
        spreads = best.hand.spreads if best.hand else ()
        for each in best.interpretations():
            laid = self._log.observations[each.observation_id]
            is_settled = best.is_over or now - laid.timestamp >= FOLLOWER.unread_seconds
            is_due = each.moves and is_settled and now - laid.timestamp < FOLLOWER.warning_seconds
            faces = laid.faces if is_due and isinstance(laid, LaidCardsObservation) else ()
            for face, own in product((face for face in faces if face.fresh), spreads):
                if face.runner_up_cost < CARDS.min_runner_up_cost and _fits_either_way(
                    face, own.spread.cards, best
                ):
                    return f"A card in {best.match.name(own.owner)}'s spread was hard to read. Check it."
        return None

    def _doubtful_shown_card(self, best: Hypothesis) -> str | None:
        for each in best.interpretations():
            laid = self._log.observations[each.observation_id]
            for move in each.moves:
                if (
                    isinstance(move, Reveal)
                    and isinstance(laid, LaidCardsObservation)
                    and _is_doubtful(move, laid)
                ):
                    return f"One of {best.match.name(move.player)}'s cards was hard to read. Check it."
        return None


def _fits_either_way(face: ObservedCard, spread: Cards, best: Hypothesis) -> bool:
    second = face.names[1][0]
    if face.name not in spread or second in cards_in_spreads(best.hand):
        return False
    return is_spread((*without(spread, (face.name,)), second), best.match.rules)


def _is_doubtful(reveal: Reveal, laid: LaidCardsObservation) -> bool:
    """Returns whether a card has a close second name, was given another name, or was left out."""
    shown = {*(reveal.cards or ())}
    faces = {face.name: face for face in sorted(laid.faces, key=lambda face: face.evidence)}.values()
    return (
        any(face.name in shown and face.runner_up_cost < CARDS.min_runner_up_cost for face in faces)
        or (len(laid.faces) >= len(shown) and not shown <= {JOKER, *(face.name for face in faces)})
        or any(face.fresh and face.is_certain and face.name not in shown for face in faces)
    )


def _where(best: Hypothesis, side: float) -> str:
    is_known = len(best.seats.known()) == len(best.seats.order)
    return f" on {best.match.name(best.seats.nearest(side))}'s side" if is_known else ""
