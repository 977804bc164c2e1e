"""A cached summary of each match, so that lists and standings never replay a log."""

from msgspec import Struct, field

from referee.rules.model.base_types import Player
from referee.rules.model.state import Match


class PlayerStats(Struct, array_like=True):
    hands_won: int = 0
    drops: int = 0
    drops_caught: int = 0
    catches: int = 0
    tonks: int = 0


class MatchSummary(Struct, frozen=True, omit_defaults=True):
    players: tuple[Player, ...]
    points: tuple[int, ...]
    stats: tuple[PlayerStats, ...] = field(name="feats")
    hands: int
    over: bool
    winner: int | None
    chips: tuple[int, ...] = ()
    """Empty if there is no stake."""
    unit: str = "chips"
    went_to_leader: bool = False
    has_unpaid: bool = False
    """Not filled in by the migration to format 3, because earlier releases could not record a payment."""


def summarize(match: Match) -> MatchSummary:
    stats = tuple(PlayerStats() for _ in match.players)
    for hand in match.finished:
        result = hand.result
        for winner in result.winners:
            stats[winner].hands_won += 1
            stats[winner].catches += result.ending == "caught"
            stats[winner].tonks += result.ending in ("tonk_out", "opening_tonk")
        if (dropper := result.who_dropped) is not None:
            stats[dropper].drops += 1
            stats[dropper].drops_caught += result.ending == "caught"
    return MatchSummary(
        players=match.players,
        points=match.points,
        stats=stats,
        hands=len(match.finished),
        over=match.over,
        winner=match.winner,
        chips=match.chips if match.has_chips else (),
        unit=match.rules.stake_unit,
        went_to_leader=match.went_to_leader,
        has_unpaid=any(match.unpaid),
    )
