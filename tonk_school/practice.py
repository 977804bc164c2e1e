"""Starts and plays practice matches. The human is always player 0, and the others are bots."""

import dataclasses
from collections.abc import Sequence
from random import SystemRandom

from msgspec.structs import replace

from referee.errors import Forbidden
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.matches.start_match import last_used_rules
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model import moves
from referee.rules.model.house_rules import DEFAULT_RULES
from referee.rules.model.state import Match
from referee.rules.play import guards
from referee.rules.refusals import Invalid, WrongPhase
from referee.store.name_validation import lookalike_key
from tonk_school import bots
from tonk_school.autoplay import next_move, opening_claims, play_out
from tonk_school.dealer import Dealer, shuffle

HUMAN = 0
BOT_NAMES = ("Bolt", "Cog", "Dot")
SPARE_BOT_NAME = "Gizmo"

_random = SystemRandom()


def start(household: Household, name: str, bot_count: int, submission: Submission) -> LoadedMatch:
    """Starts a practice match and deals its first hand."""
    rules = last_used_rules(household)
    # A practice match needs a target, because its page has no way to finish early.
    rules = dataclasses.replace(
        rules, stake=None, turn_seconds=None, target=rules.target or DEFAULT_RULES.target
    )
    bot_names = [
        SPARE_BOT_NAME if lookalike_key(bot) == lookalike_key(name) else bot for bot in BOT_NAMES[:bot_count]
    ]
    with household.database.locked():
        table, is_new = household.match_service.start([name, *bot_names], rules, None, submission, "practice")
        if is_new:
            play(household, table.id, [moves.Deal()], Submission(submission.device))
    return table


def play(
    household: Household, match_id: str, requested: Sequence[moves.Move], submission: Submission
) -> None:
    match_service, sent = household.match_service, replace(submission, by_practice_dealer=True)
    with household.database.locked():  # No client may see the state between the two steps.
        table = match_service.step(match_id, lambda table: build_step(table.match, requested), sent)
        if waits_for_bots(table.match):  # After a deal, when the first turn is a bot's.
            match_service.step(
                match_id, build_step(table.match, ()), Submission(sent.device, by_practice_dealer=True)
            )


def build_step(match: Match, requested: Sequence[moves.Move]) -> RequestedStep:
    """Returns a step with the human's moves, if any, followed by the bots' replies."""
    if requested and isinstance(requested[0], moves.Deal):
        deal, shuffled = shuffle(match, _random)
        return RequestedStep(
            [moves.RewriteHand((deal,)) if is_missing_shuffle(match) else deal], secrets=(shuffled,)
        )
    guards.require_phase(match, "playing", "showdown")
    if is_missing_shuffle(match):
        raise WrongPhase("This hand's cards were secret, so they weren't exported. Deal it again.")
    dealer = Dealer(match)
    for move in requested:
        _play_human_move(dealer, move)
    play_out(dealer, _bots(match))
    if not dealer.played:
        raise WrongPhase("It's your turn.")
    return RequestedStep(dealer.played)


def is_missing_shuffle(match: Match) -> bool:
    """Returns whether the hand lacks its shuffle, which happens if it was exported in play and imported."""
    return match.hand is not None and not match.hand.deck


def waits_for_bots(match: Match) -> bool:
    return bool(match.hand and match.hand.deck and next_move(Dealer(match), _bots(match)))


def _bots(match: Match) -> dict[int, bots.Strategy]:
    return {player: bots.choose_move for player in match.order if player != HUMAN}


def _play_human_move(dealer: Dealer, move: moves.Move) -> None:
    """Plays the human's move. This is stricter than a real table, because the dealer knows the cards."""
    hand = guards.require_hand(dealer.match, "playing")
    if isinstance(move, moves.OpeningTonk) and (tonk := opening_claims(dealer)):
        return dealer.play(tonk)
    if not isinstance(move, moves.TurnMove) or move.player != HUMAN:
        raise Forbidden("In practice you make only your own moves.")
    if (isinstance(move, moves.Draw) and move.card) or (isinstance(move, moves.Discard) and not move.card):
        raise Invalid("card", "Name the card that you discard, and not the one that you draw.")
    if isinstance(move, moves.LaySpread | moves.Hit | moves.Discard) and not hand.drawn:
        raise WrongPhase("Draw first: tap the deck or the discard pile.")
    if isinstance(move, moves.StockOut) and hand.stock:
        raise WrongPhase("There are still cards in the deck.")
    return dealer.play(move)
