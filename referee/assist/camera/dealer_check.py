"""Notices that someone else dealt than the game says, if the seats are known."""

from collections.abc import Sequence

from referee.assist.camera.config import SEATS
from referee.assist.camera.hand_search import HandSearch
from referee.assist.camera.inference.beam_search import BeamSearch
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observations import Observation, PileObservation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.seating import reseat
from referee.rules.play.hand_setup import is_untouched


class DealerCheck:
    """Explains the opening of a hand once with each player as its dealer."""

    def __init__(self, log: ObservationLog, search: HandSearch) -> None:
        self._log, self._search = log, search
        self._start: Hypothesis | None = None
        self._by_dealer: dict[int, BeamSearch] = {}
        self._is_settled = self._was_rechecked = False
        self._overruled: tuple[SeatModel, int] | None = None
        """Placed seats that the answer about the dealer overruled, and at how many discards to ask again."""

    @property
    def has_overruled_seats(self) -> bool:
        """Whether the users have twice named a dealer who does not fit where they placed the players."""
        return self._was_rechecked and not self._search.best.seats.placed

    def other_dealer(self) -> int | None:
        """Returns the player who seems to have dealt instead, if any."""
        self._recheck()
        if self._is_settled:
            return None
        start = self._search.start
        if start is not self._start:
            self._start, self._by_dealer = start, _search_for_each_dealer(start)
        if not self._by_dealer:
            return None
        opening = _opening(self._search.observations)
        costs = {dealer: search.explain(opening, {})[0].cost for dealer, search in self._by_dealer.items()}
        likeliest = min(costs, key=costs.__getitem__)
        return likeliest if costs[likeliest] + SEATS.dealer_margin <= costs[start.match.dealer] else None

    def settle(self) -> None:
        self._is_settled, self._overruled = True, None

    def overrule(self, dealer: int) -> None:
        """Takes a dealer other than the suspected one, which casts doubt on the seats."""
        self.settle()
        start = self._search.start
        if start.seats.placed and not self._was_rechecked:
            self._overruled = start.seats, len(self._log.discards()) + SEATS.recheck_discards
        unseated = start.plus_cost(start.costs.wrong_seats, seats=SeatModel(start.match.order))
        self._search.explain_from(*[start] * (dealer == start.match.dealer), unseated)

    def use_seats(self, seats: SeatModel) -> None:
        self._search.use_seats(seats)
        self._overruled = None

    def _recheck(self) -> None:
        """Goes back to placed seats that the moves keep going against, to ask once more who dealt."""
        best = self._search.best
        if self._overruled and not best.seats.placed:
            seats, discards = self._overruled
            if best.has_stopped or len(self._log.discards()) >= discards:
                self.use_seats(seats)
                self._was_rechecked, self._is_settled = True, False


def _search_for_each_dealer(start: Hypothesis) -> dict[int, BeamSearch]:
    match = start.match
    is_opening = not start.is_over and not match.over and (match.hand is None or is_untouched(match.hand))
    return {
        dealer: BeamSearch(
            reseat(start, match.order, dealer).plus_cost(start.costs.other_dealer * (dealer != match.dealer))
        )
        for dealer in (match.order if is_opening and len(start.seats.known()) > 1 else ())
    }


def _opening(observations: Sequence[Observation]) -> Sequence[Observation]:
    on_pile = [i for i, each in enumerate(observations) if isinstance(each, PileObservation) and each.whole]
    return observations[: max(on_pile[: SEATS.dealer_check_cards], default=-1) + 1]
