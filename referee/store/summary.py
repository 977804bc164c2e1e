"""What lists and standings need of a match, kept so that they never replay one. It is only a cache."""

from msgspec import Struct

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
    feats: tuple[PlayerStats, ...]
    hands: int
    over: bool
    winner: int | None
    chips: tuple[int, ...] = ()
    """Empty where there is no stake."""
    unit: str = "chips"
    went_to_leader: bool = False


def summarise(match: Match) -> MatchSummary:
    feats = tuple(PlayerStats() for _ in match.players)
    for hand in match.finished:
        result = hand.result
        for winner in result.winners:
            feats[winner].hands_won += 1
            feats[winner].catches += result.ending == "caught"
            feats[winner].tonks += result.ending in ("tonk_out", "opening_tonk")
        if (dropper := result.who_dropped) is not None:
            feats[dropper].drops += 1
            feats[dropper].drops_caught += result.ending == "caught"
    return MatchSummary(
        *(match.players, match.points, feats, len(match.finished), match.over, match.winner),
        *(match.chips if match.has_chips else (), match.rules.stake_unit, match.went_to_leader),
    )
