"""Turns the names in a seat editor into seats, and keeps a player whose name was corrected."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from referee.assist.tap_moves import Tap
from referee.matches.badges import Badge, assign_badges
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.rules.model.base_types import Player
from referee.rules.model.moves import Move, Reseat
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.name_validation import find_name_index


def build_reseat(
    household: Household,
    table: LoadedMatch,
    names: Sequence[str],
    dealer: int | None,
    renamed: Mapping[int, int],
) -> Tap:
    """Returns the tap that seats these names in order.

    `dealer` is a seat, and `renamed` maps a seat to the player whose corrected name it holds. Corrected names
    come first in the move's `add`, in the order of the tap's `renamed`, so that they survive a prompt.
    """
    players = table.match.players
    for seat, player in renamed.items():
        if household.players.find_by_name(names[seat]) not in (None, players[player]):
            raise Invalid("players", f"There's already a player called {names[seat]}. Pick another name.")
    everyone: list[Player | str] = [*players, *(names[seat] for seat in renamed)]
    order: list[int] = []
    for seat, name in enumerate(names):
        record = household.players.find_by_name(name) if table.is_real else None
        known = [each if isinstance(each, str) else each.name for each in everyone]
        index = find_name_index(record.name if record else name, known)
        if seat in renamed:
            index = len(players) + list(renamed).index(seat)
        elif index is None:
            index = len(everyone)
            everyone.append(record or name)
        if index in order or index in renamed.values():
            raise Invalid("players", f"{name} is listed twice. Give each player a different name.")
        order.append(index)
    move = Reseat(tuple(order), tuple(everyone[len(players) :]), None if dealer is None else order[dealer])
    return Tap((move,), renamed=tuple(renamed.values()))


def changes_nothing(match: Match, move: Move) -> bool:
    return move in (Reseat(match.order), Reseat(match.order, dealer=match.dealer))


def confirmed_renames(table: LoadedMatch, tap: Tap) -> dict[str, str]:
    """Returns the corrected names, by player id."""
    move = tap.moves[-1] if tap.moves else None
    found = _corrected_names(table.match, tap, move) if isinstance(move, Reseat) else []
    return {table.match.players[player].id: name for player, name in found}


def keep_renamed_players(table: LoadedMatch, tap: Tap, move: Move) -> Move:
    """Returns the move with each renamed player kept, instead of replaced by a new player."""
    if not isinstance(move, Reseat):
        return move
    first_new = len(table.match.players)
    kept = [player for player, _ in _corrected_names(table.match, tap, move)]

    def index_of(player: int) -> int:
        if player < first_new:
            return player
        return kept[player - first_new] if player - first_new < len(kept) else player - len(kept)

    return replace(
        move,
        order=tuple(map(index_of, move.order)),
        add=move.add[len(kept) :],
        dealer=None if move.dealer is None else index_of(move.dealer),
    )


def known_names(household: Household) -> list[str]:
    """Returns the names of the household's players, starting with those who played most recently."""
    recent, _ = household.matches.page()
    current = [record.name for record in household.players.all() if not record.merged_into]
    played = [player.name for match in recent for player in match.summary.players]
    return list(dict.fromkeys(played + current))


def preview_badges(
    household: Household, names: Sequence[str], table: LoadedMatch | None, renamed: Mapping[int, int]
) -> list[Badge]:
    """Returns the badge that each name will have once it is seated, at this table or at a new one."""
    is_real = table is None or table.is_real
    everyone = list(table.match.players) if table else []
    for seat, corrected in renamed.items():
        everyone[corrected] = replace(everyone[corrected], name=names[seat])
    join_order, seats = household.players.join_order(), []
    for name in names:
        player = household.players.find_by_name(name) if is_real else None
        index = find_name_index(player.name if player else name, [each.name for each in everyone])
        if index is None:
            index = len(everyone)
            everyone.append(player or Player(f"new{index}", name))
            if is_real:
                join_order.setdefault(everyone[-1].id, len(join_order))
        seats.append(index)
    badges = assign_badges(everyone, join_order)
    return [badges[index] for index in seats]


def _corrected_names(match: Match, tap: Tap, move: Reseat) -> list[tuple[int, str]]:
    pairs = list(zip(tap.renamed, move.add, strict=False))
    found = [(player, name) for player, name in pairs if player in match.order and isinstance(name, str)]
    if len(found) != len(tap.renamed):
        raise Invalid("renamed", "only a seated player's name can be fixed.")
    return found
