"""Adds an export's players to a household, and reports each way in which the two then disagree."""

from collections.abc import Sequence
from contextlib import suppress
from sqlite3 import Connection

from referee.errors import CannotDo
from referee.history.import_report import ImportReport, PlayerMerge
from referee.store import player_records
from referee.store.records import PlayerRecord


def add_players(db: Connection, players: Sequence[PlayerRecord], report: ImportReport) -> None:
    """Repeats the file's merges, and merges a newcomer into a namesake who is here. Both can be undone."""
    newcomers = {member.id: member for member in players if not player_records.by_id(db, member.id)}
    distinct_ids = {member.id for member in players if not member.merged_into}
    for member in sorted(newcomers.values(), key=lambda member: member.merged_into is not None):
        player_records.add(db, member.name, member.id)
    for member in newcomers.values():
        namesake = player_records.by_name(db, member.name)
        # A namesake whom the file lists as a player of their own is known to be somebody else.
        into = member.merged_into or (namesake and namesake.id not in distinct_ids and namesake.id)
        if into:
            with suppress(CannotDo):  # Themselves, or somebody they have played against.
                player_records.merge(db, member.id, into, keeping_name=member.name)

    # A merge made by an earlier import is named again, since that import's report may never have been seen.
    report.merged = merges(db, [each for each in players if each.id in newcomers or each.id in distinct_ids])
    names = {member.id: member.name for member in players}
    for member in players:
        here = player_records.current(db, member.id)
        if member.merged_into:
            if here != player_records.current(db, member.merged_into):
                report.unmerged_here.append(f"{member.name} and {names[member.merged_into]}")
        elif here and here.id == member.id and here.name != member.name:
            report.other_names.append(f"the file's {member.name} is {here.name}")


def merges(db: Connection, players: Sequence[PlayerRecord]) -> list[PlayerMerge]:
    """Returns a merge for each of these players of the file who now counts as another."""
    by_id = {member.id: member for member in players}
    return [PlayerMerge(by_id[member.id], player.name) for member, player in player_records.merged(db, by_id)]
