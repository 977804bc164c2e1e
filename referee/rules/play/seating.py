"""Who plays, under which rules, and until when."""

from collections.abc import Sequence

from referee.rules.model.facts import MatchEnded, RulesSet, Seated
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import End, Reseat, SetRules
from referee.rules.model.state import Match, clockwise
from referee.rules.model.terms import FEWEST_SEATS, MOST_PLAYERS, MOST_SEATS, Player
from referee.rules.play import guards
from referee.rules.play.draft import Draft
from referee.rules.refusals import Invalid


def new_match(players: Sequence[Player], rules: HouseRules, dealer: int | None = None) -> Match:
    enough_seats(players, "players")
    _strangers(players, "players")
    order = tuple(range(len(players)))
    match = Match(tuple(players), rules, order, order[-1] if dealer is None else dealer, (0,) * len(order))
    guards.seated(match, match.dealer, "dealer")
    return match


def reseat(draft: Draft, move: Reseat) -> None:
    match = draft.match
    guards.in_phase(match, "between_hands")
    added = tuple(player for player in move.add if isinstance(player, Player))
    _strangers(match.players + added, "add")
    if len(match.players + added) > MOST_PLAYERS:
        raise Invalid("add", f"a match has at most {MOST_PLAYERS} players, counting those who sit out.")
    enough_seats(move.order, "order")
    guards.each_once(move.order, "order")
    if max(move.order) >= len(match.players + added):
        raise Invalid("order", f"there is no player {max(move.order)}.")
    if move.dealer not in (None, *move.order):
        raise Invalid("dealer", "the dealer must have a seat.")
    in_line = (match.dealer, *clockwise(match.order, after=match.dealer))
    staying = next((player for player in in_line if player in move.order), move.order[-1])
    draft.record(Seated(move.order, staying if move.dealer is None else move.dealer, added))


def set_rules(draft: Draft, move: SetRules) -> None:
    guards.in_phase(draft.match, "between_hands")
    draft.record(RulesSet(move.rules))
    draft.recount()


def end(draft: Draft, _move: End) -> None:
    guards.unfinished(draft.match)
    draft.record(MatchEnded())


def enough_seats(seats: Sequence[object], field: str) -> None:
    if not FEWEST_SEATS <= len(seats) <= MOST_SEATS:
        raise Invalid(field, f"Tonk takes {FEWEST_SEATS} to {MOST_SEATS} players, not {len(seats)}.")


def _strangers(players: Sequence[Player], field: str) -> None:
    for place, player in enumerate(players):
        if any(player.id == earlier.id for earlier in players[:place]):
            raise Invalid(field, f"{player.name} is there twice. Give each player a name of their own.")
