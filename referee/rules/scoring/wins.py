from referee.rules.scoring.hand_winner import points_for
from referee.rules.scoring.scoresheet import wins_for

__all__ = ["points_for", "wins_for"]
