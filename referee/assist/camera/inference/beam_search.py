"""Keeps the likeliest few accounts, clue by clue. When a clue is revised, it goes back to that clue."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.camera.inference import discards, plays
from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation
from referee.assist.camera.observations import Observation, PileObservation

_MAX_ACCOUNTS = 14
_MAX_BEHIND = 9.0
_MAX_BEHIND_WHEN_TOLD = 25.0


class UserAnswer(Struct, frozen=True):
    """What the table answered about a clue."""

    player: int | None
    after_a_round: bool | None = None

    def agrees_with(self, verdict: Interpretation, seats: int) -> bool:
        rounds_agree = self.after_a_round in (None, verdict.unseen_turns >= seats)
        return verdict.player == self.player and rounds_agree


class BeamSearch:
    def __init__(self, start: Hypothesis) -> None:
        self.start = start
        self._steps: list[tuple[Observation, UserAnswer | None, list[Hypothesis]]] = []

    def explain(self, clues: Sequence[Observation], told: Mapping[int, UserAnswer]) -> list[Hypothesis]:
        """The likeliest first."""
        accounts = [self.start]
        for place, clue in enumerate(clues):
            if place >= len(self._steps) or self._steps[place][:2] != (clue, told.get(clue.id)):
                self._steps[place:] = [(clue, told.get(clue.id), _after(accounts, clue, told.get(clue.id)))]
            accounts = self._steps[place][2]
        del self._steps[len(clues) :]
        return accounts


def _after(accounts: Sequence[Hypothesis], clue: Observation, told: UserAnswer | None) -> list[Hypothesis]:
    behind = _MAX_BEHIND_WHEN_TOLD if told else _MAX_BEHIND
    limit = accounts[0].cost + 2 * behind
    found: dict[object, Hypothesis] = {}
    for account in accounts:
        if account.cost > limit:
            break
        own_limit = min(limit, account.cost + behind + 2)
        rivals = (
            discards.rivals(account, clue, own_limit)
            if isinstance(clue, PileObservation)
            else plays.rivals(account, clue, own_limit)
        )
        for rival, verdict in rivals:
            if rival.cost > limit or (told and not told.agrees_with(verdict, len(account.match.order))):
                continue
            key = rival.moves, rival.discards[-1:], rival.tapped
            if key not in found or rival.cost < found[key].cost:
                found[key] = replace(rival, verdict=verdict, before=account)
                limit = min(limit, rival.cost + behind)
    if not found:
        return _after(accounts, clue, None) if told else list(accounts)
    best = sorted(found.values(), key=lambda account: account.cost)[:_MAX_ACCOUNTS]
    return [account for account in best if account.cost <= best[0].cost + _MAX_BEHIND]
