"""Accumulates the facts of a step while its moves are decided."""

from referee.rules.model.facts import Fact, HandEnded, MatchReopened, MatchWon
from referee.rules.model.results import Result
from referee.rules.model.state import Hand, Match
from referee.rules.play.apply import apply
from referee.rules.scoring.match_winner import match_winner
from referee.rules.scoring.payments import with_payments


class StepBuilder:
    """The facts so far and the resulting match. On a refusal the builder is simply discarded."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.facts: list[Fact] = []

    @property
    def hand(self) -> Hand:
        return self.match.current_hand

    def record(self, fact: Fact) -> None:
        self.facts.append(fact)
        self.match = apply(self.match, fact)

    def end_hand(self, result: Result) -> None:
        match = self.match
        self.record(HandEnded(with_payments(result, match.order, match.rules), self.dealer_after(result)))
        self.update_winner()

    def dealer_after(self, result: Result) -> int:
        match = self.match
        winner_deals = match.rules.next_dealer == "winner" and len(result.winners) == 1
        return result.winners[0] if winner_deals else match.left_of(match.dealer)

    def update_winner(self) -> None:
        self.set_winner(match_winner(self.match.points, self.match.rules))

    def set_winner(self, winner: int | None) -> None:
        """Awards the match, or reopens it if `winner` is None. Leaves one that the players ended."""
        if winner != self.match.winner and not self.match.was_ended_by_players:
            self.record(MatchReopened() if winner is None else MatchWon(winner))
