"""A recorded match for new users to explore. It is never live and never in the standings."""

from msgspec import Struct

from referee.matches.household import Household
from referee.matches.steps import Step, Submission
from referee.matches.table import Table
from referee.resources import resource_dir
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Move
from referee.store import codec


class SampleMatch(Struct, frozen=True):
    players: tuple[str, ...]
    rules: HouseRules
    steps: tuple[tuple[Move, ...], ...]


def open_sample(household: Household, device: str) -> Table:
    """Returns the latest copy of the sample if it is unchanged, and otherwise creates a new copy."""
    referee = household.referee
    sample = codec.decode((resource_dir("samples") / "matches" / "evening.json").read_bytes(), SampleMatch)
    latest = household.matches.newest("sample")
    if latest and latest.version == len(sample.steps):
        return referee.table(latest.id)
    table, _ = referee.start(sample.players, sample.rules, None, Submission(device), "sample")
    for moves in sample.steps:
        table = referee.step(table.id, Step(moves), Submission(device))
    return table
