"""Turns typed names into seat changes, and tells a corrected name from a new player."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.assist.clarify_tap import new_names
from referee.assist.tap_moves import Tap
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.rules.model.base_types import Player
from referee.rules.model.moves import Move, Reseat
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.name_validation import find_name_index


def build_reseat(
    household: Household, table: LoadedMatch, names: Sequence[str], dealer: int | None
) -> Reseat:
    """Returns the move that seats these names in order. `dealer` is an index into `names`."""
    everyone: list[Player | str] = list(table.match.players)
    order: list[int] = []
    for name in names:
        record = household.players.find_by_name(name) if table.is_real else None
        known = [each if isinstance(each, str) else each.name for each in everyone]
        player = find_name_index(record.name if record else name, known)
        if player is None:
            player = len(everyone)
            everyone.append(record or name)
        if player in order:
            raise Invalid("players", f"{name} is listed twice. Give each player a different name.")
        order.append(player)
    added = tuple(everyone[len(table.match.players) :])
    return Reseat(tuple(order), added, None if dealer is None else order[dealer])


def changes_nothing(match: Match, move: Move) -> bool:
    return move in (Reseat(match.order), Reseat(match.order, dealer=match.dealer))


def confirmed_renames(table: LoadedMatch, tap: Tap) -> dict[str, str]:
    """Returns, by player id, the new names that the user confirmed as corrections."""
    move = tap.moves[-1] if tap.moves else None
    found = new_names(table.match, move) if isinstance(move, Reseat) else {}
    return {table.match.players[player].id: name for player, name in found.items() if player in tap.renamed}


def keep_renamed_players(table: LoadedMatch, tap: Tap, move: Move) -> Move:
    """Returns the move with each renamed player kept in their seat instead of replaced by a new player."""
    if not isinstance(move, Reseat):
        return move
    match, first_new = table.match, len(table.match.players)
    corrected = [player for player in new_names(match, move) if player in tap.renamed]
    new_index = {move.order[match.order.index(player)]: player for player in corrected}
    joining = [new for new in range(first_new, first_new + len(move.add)) if new not in new_index]
    new_index |= {new: first_new + offset for offset, new in enumerate(joining)}
    return replace(
        move,
        order=tuple(new_index.get(player, player) for player in move.order),
        add=tuple(move.add[new - first_new] for new in joining),
        dealer=None if move.dealer is None else new_index.get(move.dealer, move.dealer),
    )
