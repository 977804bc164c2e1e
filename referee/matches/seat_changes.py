"""Changing who sits where, from the names as they were typed."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.assist.tap_moves import Tap
from referee.assist.tap_questions import new_names
from referee.matches.household import Household
from referee.matches.table import Table
from referee.rules.model.base_types import Player
from referee.rules.model.moves import Move, Reseat
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.names import place_of


def reseating(household: Household, table: Table, names: Sequence[str], dealer: int | None) -> Reseat:
    """`dealer` is a place among the names."""
    everyone: list[Player | str] = list(table.match.players)
    order: list[int] = []
    for name in names:
        member = household.players.called(name) if table.counts else None
        known = [each if isinstance(each, str) else each.name for each in everyone]
        player = place_of(member.name if member else name, known)
        if player is None:
            player = len(everyone)
            everyone.append(member or name)
        if player in order:
            raise Invalid("players", f"{name} is there twice. Give each player a name of their own.")
        order.append(player)
    added = tuple(everyone[len(table.match.players) :])
    return Reseat(tuple(order), added, None if dealer is None else order[dealer])


def changes_nothing(match: Match, move: Move) -> bool:
    return move in (Reseat(match.order), Reseat(match.order, dealer=match.dealer))


def renames(table: Table, tap: Tap) -> dict[str, str]:
    """By player's id, the names that the table has said were only mended."""
    move = tap.moves[-1] if tap.moves else None
    found = new_names(table.match, move) if isinstance(move, Reseat) else {}
    return {table.match.players[player].id: name for player, name in found.items() if player in tap.renamed}


def keeping_seats(table: Table, tap: Tap, move: Move) -> Move:
    """The same change of seats, with those who are only renamed staying in theirs."""
    if not isinstance(move, Reseat):
        return move
    match, first_new = table.match, len(table.match.players)
    mended = [player for player in new_names(match, move) if player in tap.renamed]
    same_as = {move.order[match.order.index(player)]: player for player in mended}
    joining = [new for new in range(first_new, first_new + len(move.add)) if new not in same_as]
    same_as |= {new: first_new + place for place, new in enumerate(joining)}
    return replace(
        move,
        order=tuple(same_as.get(player, player) for player in move.order),
        add=tuple(move.add[new - first_new] for new in joining),
        dealer=None if move.dealer is None else same_as.get(move.dealer, move.dealer),
    )
