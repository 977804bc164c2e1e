"""The steps of a practice match. The person is always player 0, and the rest are bots."""

import dataclasses
from collections.abc import Sequence
from random import SystemRandom

from msgspec.structs import replace

from referee.errors import Forbidden
from referee.matches.household import Household
from referee.matches.start_match import remembered_rules
from referee.matches.steps import Step, Submission
from referee.matches.table import Table
from referee.rules.model.house_rules import DEFAULT_RULES
from referee.rules.model.moves import (
    Deal,
    Discard,
    Draw,
    Drop,
    Hit,
    LaySpread,
    Move,
    OpeningTonk,
    Rewrite,
    StockOut,
)
from referee.rules.model.state import Match
from referee.rules.play import guards
from referee.rules.refusals import Invalid, WrongPhase
from referee.store.names import likeness
from tonk_school import bots
from tonk_school.autoplay import next_move, opening_claims, play_out
from tonk_school.dealer import Dealer, shuffle

PERSON = 0
BOT_NAMES = ("Bolt", "Cog", "Dot")
SPARE_BOT_NAME = "Gizmo"

_random = SystemRandom()


def start(household: Household, name: str, bot_count: int, device: str) -> Table:
    rules = dataclasses.replace(remembered_rules(household), turn_seconds=None)
    rules = dataclasses.replace(
        rules, target=rules.target or DEFAULT_RULES.target
    )  # Nobody is there to finish it.
    rivals = [SPARE_BOT_NAME if likeness(bot) == likeness(name) else bot for bot in BOT_NAMES[:bot_count]]
    table, _ = household.referee.start([name, *rivals], rules, None, Submission(device), "practice")
    return table


def play(household: Household, match_id: str, asked: Sequence[Move], submission: Submission) -> None:
    referee, sent = household.referee, replace(submission, by_own_dealer=True)
    with household.database.locked():  # So that nobody sees the table between the two steps.
        table = referee.step(match_id, lambda table: step_for(table.match, asked), sent)
        if waits_for_bots(table.match):  # After a deal, when the first turn is a bot's.
            referee.step(match_id, step_for(table.match, ()), Submission(sent.device, by_own_dealer=True))


def step_for(match: Match, asked: Sequence[Move]) -> Step:
    """What the person asked for, and then whatever the bots do. With nothing asked, only the bots play."""
    if asked and isinstance(asked[0], Deal):
        deal, shuffled = shuffle(match, _random)
        return Step([Rewrite((deal,)) if has_lost_its_cards(match) else deal], secrets=(shuffled,))
    guards.in_phase(match, "playing", "showdown")
    if has_lost_its_cards(match):
        raise WrongPhase("This hand's cards were secret, so they were not exported. Deal it again.")
    dealer = Dealer(match)
    for move in asked:
        _play_for_person(dealer, move)
    play_out(dealer, _bots(match))
    if not dealer.played:
        raise WrongPhase("It is your move.")
    return Step(dealer.played)


def has_lost_its_cards(match: Match) -> bool:
    """True of a hand that was in play when it was exported, and has been imported."""
    return match.hand is not None and not match.hand.deck


def waits_for_bots(match: Match) -> bool:
    return bool(match.hand and match.hand.deck and next_move(Dealer(match), _bots(match)))


def _bots(match: Match) -> dict[int, bots.Strategy]:
    return {player: bots.choose for player in match.order if player != PERSON}


def _play_for_person(dealer: Dealer, move: Move) -> None:
    """At a real table the referee takes people's word. Here it holds the cards, so it does not."""
    hand = guards.hand_in(dealer.match, "playing")
    if isinstance(move, OpeningTonk) and (tonk := opening_claims(dealer)):
        return dealer.play(tonk)
    if not isinstance(move, Draw | LaySpread | Hit | Discard | Drop | StockOut) or move.player != PERSON:
        raise Forbidden("At the practice table you make only your own moves, and there are no overrides.")
    if isinstance(move, Draw | Discard) and isinstance(move, Draw) == bool(move.card):
        raise Invalid("card", "Name the card that you discard, and not the one that you draw.")
    if isinstance(move, LaySpread | Hit | Discard) and not hand.drawn:
        raise WrongPhase("Draw first: tap the stock or the discard.")
    if isinstance(move, StockOut) and hand.stock:
        raise WrongPhase("There are still cards in the stock.")
    return dealer.play(move)
