"""Handles starting and ending a match, and changing its seats and rules."""

from collections.abc import Sequence

from referee.rules.model.base_types import MAX_PLAYERS, MAX_SEATS, MIN_SEATS, Player
from referee.rules.model.cards import DECK
from referee.rules.model.facts import MatchAwardedToLeader, MatchCanceled, MatchReopened, RulesSet, Seated
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import AwardToLeader, CancelMatch, Reseat, SetRules
from referee.rules.model.state import Match, clockwise
from referee.rules.play import guards
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid, WrongPhase
from referee.rules.scoring.match_winner import leader


def new_match(players: Sequence[Player], rules: HouseRules, dealer: int | None = None) -> Match:
    require_seat_count(players, "players")
    _require_distinct_players(players, "players")
    order = tuple(range(len(players)))
    _require_enough_cards(order, rules, "hand_size")
    zeros = (0,) * len(order)
    match = Match(tuple(players), rules, order, order[-1] if dealer is None else dealer, zeros, zeros)
    guards.require_seated(match, match.dealer, "dealer")
    return match


def reseat(builder: StepBuilder, move: Reseat) -> None:
    match = builder.match
    guards.require_phase(match, "between_hands")
    added = tuple(player for player in move.add if isinstance(player, Player))
    _require_distinct_players(match.players + added, "add")
    if len(match.players + added) > MAX_PLAYERS:
        raise Invalid(
            "add", f"a game can't have more than {MAX_PLAYERS} players, counting those sitting out."
        )
    require_seat_count(move.order, "order")
    guards.require_unique(move.order, "order")
    _require_enough_cards(move.order, match.rules, "order")
    if max(move.order) >= len(match.players + added):
        raise Invalid("order", f"there is no player {max(move.order)}.")
    if move.dealer not in (None, *move.order):
        raise Invalid("dealer", "the dealer has to be playing.")
    dealer_candidates = (match.dealer, *clockwise(match.order, after=match.dealer))
    default_dealer = next((player for player in dealer_candidates if player in move.order), move.order[-1])
    builder.record(Seated(move.order, default_dealer if move.dealer is None else move.dealer, added))


def set_rules(builder: StepBuilder, move: SetRules) -> None:
    match = builder.match
    if match.over:
        _require_higher_target(match, move.rules)
    else:
        guards.require_phase(match, "between_hands")
    _require_enough_cards(match.order, move.rules, "hand_size")
    if match.has_balances and match.rules.stake is not None and move.rules.stake is None:
        raise Invalid("stake", "you can't stop playing for money or chips while anyone is up or down.")
    if match.has_balances and move.rules.stake_unit != match.rules.stake_unit:
        raise Invalid("stake_unit", "you can't switch between money and chips while anyone is up or down.")
    builder.record(RulesSet(move.rules))
    if match.over:
        builder.record(MatchReopened())
    builder.update_winner()


def award_to_leader(builder: StepBuilder, _move: AwardToLeader) -> None:
    guards.require_phase(builder.match, "between_hands")
    builder.record(MatchAwardedToLeader(leader(builder.match)))


def cancel(builder: StepBuilder, _move: CancelMatch) -> None:
    guards.require_not_over(builder.match)
    builder.record(MatchCanceled())


def require_seat_count(seats: Sequence[object], field: str) -> None:
    if not MIN_SEATS <= len(seats) <= MAX_SEATS:
        raise Invalid(field, f"Tonk takes {MIN_SEATS} to {MAX_SEATS} players, not {len(seats)}.")


def _require_higher_target(match: Match, rules: HouseRules) -> None:
    """Refuses new rules for a finished match, unless play can go on under them."""
    most = max(match.points)
    if rules.target is not None and rules.target <= most:
        message = f"The game is over. To keep playing, play to {most + 1} wins or more."
        raise WrongPhase(message, phase=match.phase)


def _require_enough_cards(seats: Sequence[int], rules: HouseRules, field: str) -> None:
    """Counts a full deck, because stored matches pass through here. A deal checks the real one."""
    if rules.hand_size * len(seats) >= len(DECK):
        raise Invalid(field, f"there aren't enough cards to deal {rules.hand_size} to {len(seats)} players.")


def _require_distinct_players(players: Sequence[Player], field: str) -> None:
    for index, player in enumerate(players):
        if any(player.id == earlier.id for earlier in players[:index]):
            raise Invalid(field, f"{player.name} is listed twice. Give each player a different name.")
