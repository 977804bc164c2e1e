"""Who plays, under which rules, and until when."""

from collections.abc import Sequence

from referee.rules.model.base_types import MAX_PLAYERS, MAX_SEATS, MIN_SEATS, Player
from referee.rules.model.cards import DECK
from referee.rules.model.facts import Finished, MatchEnded, RulesSet, Seated
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import End, Finish, Reseat, SetRules
from referee.rules.model.state import Match, clockwise
from referee.rules.play import guards
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid
from referee.rules.scoring.match_winner import leader


def new_match(players: Sequence[Player], rules: HouseRules, dealer: int | None = None) -> Match:
    enough_seats(players, "players")
    _strangers(players, "players")
    order = tuple(range(len(players)))
    _enough_cards(order, rules, "hand_size")
    nothing = (0,) * len(order)
    match = Match(tuple(players), rules, order, order[-1] if dealer is None else dealer, nothing, nothing)
    guards.seated(match, match.dealer, "dealer")
    return match


def reseat(draft: StepBuilder, move: Reseat) -> None:
    match = draft.match
    guards.in_phase(match, "between_hands")
    added = tuple(player for player in move.add if isinstance(player, Player))
    _strangers(match.players + added, "add")
    if len(match.players + added) > MAX_PLAYERS:
        raise Invalid("add", f"a match has at most {MAX_PLAYERS} players, counting those who sit out.")
    enough_seats(move.order, "order")
    guards.each_once(move.order, "order")
    _enough_cards(move.order, match.rules, "order")
    if max(move.order) >= len(match.players + added):
        raise Invalid("order", f"there is no player {max(move.order)}.")
    if move.dealer not in (None, *move.order):
        raise Invalid("dealer", "the dealer must have a seat.")
    in_line = (match.dealer, *clockwise(match.order, after=match.dealer))
    staying = next((player for player in in_line if player in move.order), move.order[-1])
    draft.record(Seated(move.order, staying if move.dealer is None else move.dealer, added))


def set_rules(draft: StepBuilder, move: SetRules) -> None:
    match = draft.match
    guards.in_phase(match, "between_hands")
    _enough_cards(match.order, move.rules, "hand_size")
    if any(match.chips) and match.rules.stake is not None and move.rules.stake is None:
        raise Invalid("stake", "the stake cannot be removed while anyone has a balance.")
    if any(match.chips) and move.rules.stake_unit != match.rules.stake_unit:
        raise Invalid(
            "stake_unit", f"the stake stays in {match.rules.stake_unit} while anyone has a balance."
        )
    draft.record(RulesSet(move.rules))
    draft.recount()


def finish(draft: StepBuilder, _move: Finish) -> None:
    guards.in_phase(draft.match, "between_hands")
    draft.record(Finished(leader(draft.match)))


def end(draft: StepBuilder, _move: End) -> None:
    guards.unfinished(draft.match)
    draft.record(MatchEnded())


def enough_seats(seats: Sequence[object], field: str) -> None:
    if not MIN_SEATS <= len(seats) <= MAX_SEATS:
        raise Invalid(field, f"Tonk takes {MIN_SEATS} to {MAX_SEATS} players, not {len(seats)}.")


def _enough_cards(seats: Sequence[int], rules: HouseRules, field: str) -> None:
    if rules.hand_size * len(seats) >= len(DECK):
        raise Invalid(field, f"there are not enough cards to deal {rules.hand_size} to {len(seats)} players.")


def _strangers(players: Sequence[Player], field: str) -> None:
    for place, player in enumerate(players):
        if any(player.id == earlier.id for earlier in players[:place]):
            raise Invalid(field, f"{player.name} is there twice. Give each player a name of their own.")
