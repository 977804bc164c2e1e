"""Whether a match from a file can be shown and played on.

Rulings are never judged again: a fact stands as it was stored. Only the shape of each state is checked.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from referee.matches import timeline
from referee.matches.referee import MAX_STEPS, has_room, joiners
from referee.matches.timeline import Timeline
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe_step
from referee.rules.model import facts
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS, Player
from referee.rules.model.results import Result
from referee.rules.model.state import FinishedHand, Hand, Match
from referee.rules.play.apply import apply
from referee.rules.refusals import Refusal
from referee.store.names import is_storable
from referee.store.records import LogEntry, MatchHeader, PlayerRecord

YEARS = range(1971, 3000)
"""Outside these, some systems cannot give a local time."""


class InvalidImportData(ValueError):
    """What is wrong with part of a file, as a clause fit to be shown."""


def check_members(players: Sequence[PlayerRecord]) -> None:
    ids = {member.id for member in players}
    _require(len(ids) == len(players), "a player is there twice")
    for member in players:
        _check_name(member.name)
        _require(member.merged_into in (None, *ids), "a player is merged into nobody")


def check_match(header: MatchHeader, entries: Sequence[LogEntry], member_ids: Collection[str]) -> Timeline:
    """Gives the match as it was played, or raises a `Flaw`."""
    _require([entry.version for entry in entries] == list(range(1, len(entries) + 1)), "its log has a gap")
    request_ids = [entry.request_id for entry in entries if entry.request_id is not None]
    _require(len(set(request_ids)) == len(request_ids), "a request id is there twice")
    _check_times([header.created_at, header.deleted_at, header.timer.deadline if header.timer else None])
    _check_times(entry.at for entry in entries)
    _check_players(header, header.setup.players, member_ids)
    try:
        played = timeline.from_log(header, [])
    except Refusal as error:
        raise InvalidImportData("its seats are not its players'") from error
    for entry in entries:
        _require(entry.kind != "step" or has_room(played, entry.moves), f"it has over {MAX_STEPS:,} steps")
        try:
            _check_entry(played.match, entry)
            played = played.then(entry)
        except (LookupError, AssertionError, TypeError, Refusal) as error:
            raise InvalidImportData(f"entry {entry.version} does not follow from those before it") from error
        _check_players(header, joiners(entry.facts), member_ids)
    return played


def _check_entry(match: Match, entry: LogEntry) -> None:
    _require(bool(entry.moves) == (entry.kind == "step"), "only a step has moves, and each has some")
    _require(entry.kind == "step" or not entry.facts, "only a step has facts")
    for fact in entry.facts:
        if isinstance(fact, facts.ResultAmended | facts.HandRemoved):
            _require(fact.hand >= 1, "hands are counted from 1")
        match = apply(match, fact)
        _check_state(match)
        if isinstance(fact, facts.HandEnded):
            _check_finished(match.finished[-1], match)
        elif isinstance(fact, facts.ResultAmended):
            _check_finished(match.finished[fact.hand - 1], match)
    if entry.moves:
        describe_step(entry.moves, match.names)
    if match.hand:
        _require(all(seat.count >= 1 for seat in match.hand.seats.values()), "a hand in play is empty")


def _check_state(match: Match) -> None:
    everyone = range(len(match.players))
    _require(len(match.points) == len(match.chips) == len(everyone), "it has scores for missing players")
    _require(not sum(match.chips) and min(match.points) >= 0, "its scores do not add up")
    _require(MIN_SEATS <= len(match.order) <= MAX_SEATS, "it seats too few players or too many")
    _require(len({player.id for player in match.players}) == len(everyone), "a player is there twice")
    _require(len(set(match.order) & set(everyone)) == len(match.order), "its seats are not its players'")
    _require(match.dealer in match.order and match.winner in (None, *everyone), "it names a missing player")
    if match.hand:
        _require(not match.over, "it is played on after its end")
        _check_hand(match.hand, match)


def _check_hand(hand: Hand, match: Match) -> None:
    named = {hand.turn, hand.dropper} | {cause.by for seat in hand.seats.values() for cause in seat.waits}
    _require(set(hand.seats) == set(match.order) >= named - {None}, "a hand names a player who is not in it")
    _require(all(seat.unseen >= 0 for seat in hand.seats.values()), "a hand holds more cards than its size")
    _require(all(laid.spread.cards for laid in hand.spreads), "a spread is empty")


def _check_finished(hand: FinishedHand, match: Match) -> None:
    result: Result = hand.result
    everyone = range(len(match.players))
    _require(hand.dealer in hand.order and {*hand.order} <= {*everyone}, "a hand seats a missing player")
    _require({*result.winners, *result.tied, result.dropper or 0} <= {*everyone}, "a result names nobody")
    _require(max(len(result.shown), len(result.totals or ())) <= len(everyone), "a result has too many hands")
    paying = {player for each in result.payments for player in (each.payer, each.payee)}
    _require(paying | set(result.also_lower) <= {*everyone}, "a payment names nobody")
    _require(result.rule != "over_drop_limit" or result.limit is not None, "a drop is over no stated limit")
    reasons.reason(result, match.names)
    reasons.other_books(hand, match.names)


def _check_players(header: MatchHeader, players: Iterable[Player], member_ids: Collection[str]) -> None:
    for player in players:
        _check_name(player.name)
        _require((player.id in member_ids) == (header.kind == "real"), f"{player.name} is not rightly listed")


def _check_name(name: str) -> None:
    _require(is_storable(name), "a player's name is empty, too long or not text")


def _check_times(moments: Iterable[datetime | None]) -> None:
    _require(all(moment.year in YEARS for moment in moments if moment), "a date is out of range")


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InvalidImportData(otherwise)
