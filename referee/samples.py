"""A recorded match to look around in. It is never live, and never in the standings."""

from msgspec import Struct

from referee.household import Household
from referee.resources import bundled
from referee.rules.house import HouseRules
from referee.rules.moves import Move
from referee.service import Referee, Request, Step, Table
from referee.store import codec


class Recording(Struct, frozen=True):
    players: tuple[str, ...]
    rules: HouseRules
    steps: tuple[tuple[Move, ...], ...]


def recording(name: str) -> Recording:
    return codec.decode((bundled("samples") / "matches" / f"{name}.json").read_bytes(), Recording)


def open_sample(referee: Referee, household: Household, device: str) -> Table:
    """The last copy, if nobody has played on in it, or else a fresh one."""
    sample = recording("evening")
    latest = household.newest("sample")
    if latest and latest.version == len(sample.steps):
        return referee.table(latest.id)
    table, _ = referee.start(sample.players, sample.rules, None, Request(device), "sample")
    for moves in sample.steps:
        table = referee.step(table.id, Step(moves), Request(device))
    return table
