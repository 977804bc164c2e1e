"""Starts matches, rematches and the sample, without creating a duplicate when a request is made twice."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.bundled_files import resource_dir
from referee.errors import Forbidden
from referee.matches.card_tables import NIGHT_WINDOW
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.matches.offline_sync import BaseVersion, time_played
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.house_rules import DEFAULT_RULES, HouseRules
from referee.rules.model.moves import Move
from referee.rules.play.hand_setup import stock_after_deal
from referee.store import codec, match_queries


class SampleMatch(Struct, frozen=True):
    """A recorded match for new users to explore. It is never live and never in the standings."""

    players: tuple[str, ...]
    rules: HouseRules
    steps: tuple[tuple[Move, ...], ...]


def last_used_rules(household: Household) -> HouseRules:
    latest = household.matches.newest()
    return household.match_service.table(latest.id).next_match_rules if latest else DEFAULT_RULES


def start(
    household: Household, names: Sequence[str], rules: HouseRules, dealer: int | None, submission: Submission
) -> str:
    """Returns the new match's id, or a live match's if it has the same setup and no play yet."""
    stock_after_deal(len(names), rules)  # Raises if the deck is too small for this many players.
    with household.database.locked():
        players = tuple(map(household.players.find_by_name, names))
        first_dealer = len(names) - 1 if dealer is None else dealer
        for live in _live_matches(household):
            setup = live.match.players, live.match.rules, live.match.dealer
            if live.version == 0 and setup == (players, rules, first_dealer):
                return live.id
        return household.match_service.start(names, rules, dealer, submission)[0].id


def rematch(household: Household, match_id: str, submission: Submission) -> str:
    """Starts a match with the same seats and rules. Two phones that both ask get the same match."""
    with household.database.locked():
        old = household.match_service.table(match_id)
        return _live_rematch(household, old) or _start_rematch(household, old, old, submission)


def sync_offline_rematch(
    household: Household,
    match_id: str,
    submission: Submission,
    basis: BaseVersion | None,
    seconds_ago: float | None,
) -> str:
    """Syncs a rematch that was started offline. If another phone played it too, both get one match."""
    match_service = household.match_service
    with household.database.locked() as db:
        old = match_service.table(match_id)
        started_at = time_played(household.clock(), seconds_ago or 0, old.header.created_at)
        for rematch_id, created_at in match_queries.list_rematches(db, match_id):
            if seconds_ago is None or abs(created_at - started_at) < NIGHT_WINDOW:
                return rematch_id
        base = match_service.table_at(basis.match, basis.version) if basis else old
        submission = replace(submission, played_at=started_at)
        return _live_rematch(household, old) or _start_rematch(household, old, base, submission)


def open_sample(household: Household, device: str) -> LoadedMatch:
    """Returns the latest copy of the sample if it is unchanged, and otherwise creates a new copy."""
    match_service = household.match_service
    sample = codec.decode((resource_dir("samples") / "matches" / "evening.json").read_bytes(), SampleMatch)
    latest = household.matches.newest("sample")
    if latest and latest.version == len(sample.steps):
        return match_service.table(latest.id)
    table, _ = match_service.start(sample.players, sample.rules, None, Submission(device), "sample")
    for moves in sample.steps:
        table = match_service.step(table.id, RequestedStep(moves), Submission(device))
    return table


def _live_matches(household: Household) -> list[LoadedMatch]:
    tables = household.matches.tables.overview().live
    return [household.match_service.table(table.current.id) for table in tables]


def _live_rematch(household: Household, old: LoadedMatch) -> str | None:
    """Returns the live match that is `old`'s rematch, or that the same players have started since."""
    seated = tuple(old.match.players[player] for player in old.match.order)
    for live in _live_matches(household):
        is_next = live.header.created_at >= old.timeline.played_at and live.match.players == seated
        if live.id != old.id and (is_next or live.header.rematch_of == old.id):
            return live.id
    return None


def _start_rematch(household: Household, old: LoadedMatch, base: LoadedMatch, submission: Submission) -> str:
    """Takes the seats and rules from `base`, and the dealer from `old`."""
    if old.is_practice:
        raise Forbidden("That kind of game is started from its own screen.")
    seated = [base.match.players[player] for player in base.match.order]
    next_dealer = old.match.players[old.match.dealer]
    dealer = seated.index(next_dealer) if next_dealer in seated else None
    # The ids from before any merge, so that a player who is separated keeps this match and its carried debts.
    stored = [base.timeline.match.players[player] for player in base.match.order]
    players = stored if old.is_real else base.match.seated_names
    new, _ = household.match_service.start(
        players, base.next_match_rules, dealer, submission, old.header.kind, rematch_of=old.id
    )
    return new.id
