"""Decides when a foul that the best hypothesis has is called."""

from collections.abc import Iterator, Mapping

from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.follower_output import Foul
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.rules.model.cards import Cards


class FoulCalls:
    def __init__(self, observations: Mapping[int, Observation], ids: Iterator[int]) -> None:
        self._observations, self._ids = observations, ids
        self._suspected_at: dict[int, float] = {}
        self._called: dict[int, Foul] = {}
        self._fouls: dict[tuple[str, Cards], Foul] = {}
        """Keyed by message and cards, so that moving the cards does not call the foul again."""

    def current(self, best: Hypothesis, now: float) -> Foul | None:
        """Returns the latest foul whose cards are still on the table."""
        for each in best.interpretations():
            laid = self._observations[each.observation_id]
            if each.foul and isinstance(laid, LaidCardsObservation) and laid.fate == "lying":
                confirmed_at = self._suspected_at.setdefault(laid.id, now) + FOLLOWER.foul_confirm_seconds
                due = max(laid.timestamp + FOLLOWER.foul_delay_seconds, confirmed_at)
                if laid.id not in self._called and due <= now < laid.timestamp + FOLLOWER.foul_expiry_seconds:
                    foul = Foul(next(self._ids), each.foul)
                    self._called[laid.id] = self._fouls.setdefault((each.foul, each.foul_cards), foul)
                return self._called.get(laid.id)
        return None
