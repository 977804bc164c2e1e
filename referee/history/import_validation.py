"""Checks that an imported match can be displayed and continued.

Stored rulings are never judged again. Only the consistency of each state is checked.
"""

from collections.abc import Collection, Iterable, Sequence

from referee.matches import timeline
from referee.matches.match_service import MAX_STEPS, added_players, has_room
from referee.matches.timeline import Timeline
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe_step
from referee.rules.model import facts
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS, Player
from referee.rules.model.cards import JOKER
from referee.rules.model.moves import cards_in_move
from referee.rules.model.state import FinishedHand, Hand, Match
from referee.rules.play.apply import apply
from referee.rules.refusals import Refusal
from referee.store.name_validation import is_storable
from referee.store.records import LogEntry, MatchHeader, StoredPlayer

YEARS = range(1971, 3000)
"""Outside these years, some systems cannot convert to local time."""


class InvalidImportData(ValueError):
    """A problem with part of a file. The message is a clause to show to the user."""


def check_player_records(players: Sequence[StoredPlayer]) -> None:
    ids = {record.id for record in players}
    _require(len(ids) == len(players), "a player is listed twice")
    for record in players:
        _check_name(record.name)
        _require(record.merged_into in (None, *ids), "a player is merged into someone who's missing")


def check_match(header: MatchHeader, entries: Sequence[LogEntry], player_ids: Collection[str]) -> Timeline:
    """Replays a match and returns its timeline, or raises `InvalidImportData`."""
    _require(
        [entry.version for entry in entries] == list(range(1, len(entries) + 1)), "its history has a gap"
    )
    request_ids = [entry.request_id for entry in entries if entry.request_id is not None]
    _require(len(set(request_ids)) == len(request_ids), "a step is listed twice")
    times = [header.created_at, header.deleted_at, header.timer.deadline if header.timer else None]
    times += [entry.at for entry in entries]
    _require(all(time.year in YEARS for time in times if time), "a date is out of range")
    _check_players(header, header.setup.players, player_ids)
    try:
        replayed = timeline.replay_log(header, [])
    except Refusal as error:
        raise InvalidImportData("its seats don't match its players") from error
    for entry in entries:
        _require(entry.kind != "step" or has_room(replayed, entry.moves), f"it has over {MAX_STEPS:,} steps")
        try:
            _check_entry(replayed.match, entry)
            replayed = replayed.with_entry(entry)
        except (LookupError, AssertionError, TypeError, Refusal) as error:
            raise InvalidImportData(
                f"entry {entry.version} doesn't follow from the ones before it"
            ) from error
        _check_players(header, added_players(entry.facts), player_ids)
    return replayed


def _check_entry(match: Match, entry: LogEntry) -> None:
    _require(bool(entry.moves) == (entry.kind == "step"), "a step has no moves, or an undo has some")
    _require(entry.kind == "step" or not entry.facts, "an undo or redo changes the score")
    for fact in entry.facts:
        if isinstance(fact, facts.ResultAmended | facts.HandRemoved):
            _require(fact.hand >= 1, "hands are counted from 1")
        elif isinstance(fact, facts.PaymentRecorded):
            players = {fact.payment.payer, fact.payment.payee} & set(range(len(match.players)))
            _require(len(players) == 2, "a payment names a missing player")
        elif isinstance(fact, facts.PaymentRemoved):
            _require(0 <= fact.index < len(match.paid), "it removes a payment that's missing")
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
    indexes = range(len(match.players))
    _require(len(match.points) == len(match.chips) == len(indexes), "it has scores for missing players")
    _require(not sum(match.chips) and min(match.points) >= 0, "its scores don't add up")
    _require(MIN_SEATS <= len(match.order) <= MAX_SEATS, "it has too few or too many players")
    _require(len({player.id for player in match.players}) == len(indexes), "a player is listed twice")
    _require(len(set(match.order) & set(indexes)) == len(match.order), "its seats don't match its players")
    _require(match.dealer in match.order and match.winner in (None, *indexes), "it names a missing player")
    if match.hand:
        _require(not match.over, "play goes on after the game ended")
        _check_hand(match.hand, match)


def _check_hand(hand: Hand, match: Match) -> None:
    named = {hand.turn, hand.dropper} | {cause.by for seat in hand.seats.values() for cause in seat.waits}
    _require(set(hand.seats) == set(match.order) >= named - {None}, "a hand names a player who isn't in it")
    _require(all(seat.unseen >= 0 for seat in hand.seats.values()), "a hand has too many cards")
    _require(all(laid.spread.cards for laid in hand.spreads), "a spread is empty")
    has_joker = JOKER in hand.deck or JOKER in cards_in_move(hand.moves[-1])
    _require(match.rules.jokers or not has_joker, "it has a joker, but its rules don't")


def _check_finished(hand: FinishedHand, match: Match) -> None:
    result = hand.result
    indexes = range(len(match.players))
    _require(hand.dealer in hand.order and {*hand.order} <= {*indexes}, "a hand includes a missing player")
    _require(
        {*result.winners, *result.tied, result.dropper or 0} <= {*indexes}, "a result names a missing player"
    )
    _require(max(len(result.shown), len(result.totals or ())) <= len(indexes), "a result has too many hands")
    paying = {player for each in result.payments for player in (each.payer, each.payee)}
    _require(paying | set(result.also_lower) <= {*indexes}, "a payment names a missing player")
    _require(result.rule != "over_drop_limit" or result.limit is not None, "a drop limit is missing")
    reasons.explain(result, match.names)
    reasons.compare_presets(hand, match.names)


def _check_players(header: MatchHeader, players: Iterable[Player], player_ids: Collection[str]) -> None:
    for player in players:
        _check_name(player.name)
        _require(
            (player.id in player_ids) == (header.kind == "real"), f"{player.name} isn't listed correctly"
        )


def _check_name(name: str) -> None:
    _require(is_storable(name), "a player's name is empty, too long or not text")


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise InvalidImportData(problem)
