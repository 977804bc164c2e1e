"""What the table page shows between hands and when the game is over."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from referee.assist.tap_moves import Tap, take_back_going_out
from referee.matches.loaded_match import LoadedMatch
from referee.rules.grammar import join_words, pluralize
from referee.rules.messages import amounts, reasons
from referee.rules.messages.descriptions import describe_result, describe_step
from referee.rules.model.house_rules import SETTINGS
from referee.rules.model.moves import (
    AmendResult,
    AwardToLeader,
    BackdatedResult,
    CancelMatch,
    Pay,
    Reseat,
    SetRules,
    Unpay,
)
from referee.rules.model.results import Payment
from referee.rules.model.state import FinishedHand, Match
from referee.rules.refusals import WrongPhase
from referee.rules.scoring.match_winner import lead_is_shared, leader
from referee.rules.scoring.payments import apply_payments
from referee.web.pages.settle_view import build_settle_up, describe_debts, describe_unpaid

MAX_PAYMENTS_LENGTH = 70
"""The banner has a fixed height, which holds about this many characters on a small phone."""
EXTRA_WINS = (1, 2, 5)
"""How far past the winner's score a won game can be continued, with one tap."""


@dataclass(frozen=True)
class Banner:
    """The step that Undo would take back."""

    headline: str
    text: str = ""
    hand: int | None = None
    """The number of the hand that the step scored or edited."""
    scored: FinishedHand | None = None
    """The hand that the step ended."""


@dataclass(frozen=True)
class Score:
    player: int
    wins: int
    figure: str
    """What the game is played for: the balance if there is one, and otherwise the wins."""
    note: str = ""
    """What the player still owes or gets."""


def score_values(table: LoadedMatch) -> dict[str, Any]:
    match, shared = table.match, _shared_values(table)
    # A balance includes what has been paid. A note says what is left, wherever it could be taken for that.
    has_paid = [unpaid != chips for unpaid, chips in zip(match.unpaid, match.chips, strict=True)]
    return shared | {
        "goal": _describe_goal(match),
        "scores": [_score(match, player, with_note=has_paid[player]) for player in match.order],
        "changes": _describe_changes(shared["banner"], match),
        "sitting_out": [_score(match, player, with_note=match.has_chips) for player in _sitting_out(match)],
        "lead_is_shared": lead_is_shared(match),
    }


def game_over_values(table: LoadedMatch) -> dict[str, Any]:
    match, settle_up = table.match, build_settle_up(table)
    figures = match.chips if match.has_chips else match.points
    ranked = sorted([*match.order, *_sitting_out(match)], key=lambda p: (p != match.winner, -figures[p]))
    can_carry = set(match.order if match.rules.stake else ())
    debts = [debt for debt in settle_up.debts if {debt.payer, debt.payee} <= can_carry]
    return _shared_values(table) | {
        "scores": [_score(match, player) for player in ranked],
        "why": explain_outcome(table),
        "totals": _last_totals(table),
        "settle_up": settle_up,
        "debts": [amounts.describe_payment(debt, match, "owes") for debt in debts],
        "debts_left_behind": describe_debts(match, [debt for debt in settle_up.debts if debt not in debts]),
        "ways_to_play_on": _ways_to_play_on(match),
    }


def _shared_values(table: LoadedMatch) -> dict[str, Any]:
    banner = _banner(table)
    return {
        "banner": banner,
        "can_take_back_win": bool(banner and banner.scored) and _can_take_back_win(table),
    }


def _banner(table: LoadedMatch) -> Banner | None:
    match, names, steps = table.match, table.match.names, table.timeline.active_steps
    if not steps:
        return None
    if steps[-1].ends_hand and match.finished:
        return _hand_banner(match)
    if isinstance(edit := steps[-1].moves[-1], AmendResult):
        return Banner(f"Hand {edit.hand} edited", f"{describe_result(edit, names)}.", edit.hand)
    if isinstance(last := steps[-1].moves[-1], Pay) and last.carried_from:
        debts = (
            Payment(each.payee, each.payer, each.chips) for each in steps[-1].moves if isinstance(each, Pay)
        )
        text = " ".join(f"{amounts.describe_payment(debt, match, 'owes')}." for debt in debts)
        return Banner(
            "Carried over", text if len(text) <= MAX_PAYMENTS_LENGTH else "Cash out shows who owes what."
        )
    if isinstance(last, Pay) and not last.carried_to:
        return Banner(amounts.describe_payment(Payment(last.payer, last.payee, last.chips), match, "paid"))
    if isinstance(last, SetRules) and table.timeline.previous.over:
        if last.rules == table.timeline.previous.rules:
            return Banner("The game is back on")
        return Banner(f"Playing to {last.rules.target}" if last.rules.target else "Playing with no limit")
    if isinstance(last, Reseat) and (changes := _describe_seat_changes(table.timeline.previous, match)):
        return Banner(changes)
    return Banner(describe_step(steps[-1].moves, names))


def _hand_banner(match: Match) -> Banner:
    hand, number, names = match.finished[-1], len(match.finished), match.names
    result = hand.result
    won = f"{join_words(names[player] for player in result.winners)} won hand {number}"
    headline, reason = reasons.headline(result, names), reasons.explain(result, names)
    if result.winners and result.ending in ("drop", "last_card", "stock_out"):
        headline = won  # Beside the score, `Ray wins!` would read as the end of the game.
    elif result.winners and result.totals:  # Nobody tapped the winner of this catch, so someone may try to.
        reason = f"{won}. {reason}"
    return Banner(headline, _describe_payments(hand, match) or reason, number, hand)


def _describe_seat_changes(before: Match, after: Match) -> str:
    """Returns `Dre joined, Ray left`, `Mae deals`, or "" if the same players only changed seats."""
    if before.order == after.order:
        return f"{after.name(after.dealer)} deals"
    joined = [after.name(player) for player in after.order if player not in before.order]
    left = [after.name(player) for player in before.order if player not in after.order]
    return ", ".join(f"{join_words(who)} {verb}" for who, verb in ((joined, "joined"), (left, "left")) if who)


def _last_totals(table: LoadedMatch) -> Sequence[int | None] | None:
    """Returns the totals of the hand that ended the game. They stay, so that a payment moves no row."""
    steps = reversed(table.timeline.active_steps)
    last = next((step for step in steps if not isinstance(step.moves[-1], Pay | Unpay)), None)
    return (
        table.match.finished[-1].result.totals if last and last.ends_hand and table.match.finished else None
    )


def _describe_payments(hand: FinishedHand, match: Match) -> str:
    """Says who owes whom, or where to look if that would be cut off."""
    result, names = hand.result, match.names
    text = " ".join(amounts.describe_payments(result.payments, names, hand.rules, match.currency))
    losers = [player for player in hand.order if player not in result.winners]
    others = [player for player in losers if player != result.dropper]
    for payers, shorter in ((losers, "Everyone"), (others, "Everyone else")):
        if len(payers) > 2 and len(result.winners) == 1:
            text = text.replace(f"{join_words(names[each] for each in payers)} each owe ", f"{shorter} owes ")
    return text if len(text) <= MAX_PAYMENTS_LENGTH else "Tap here to see who owes what."


def _can_take_back_win(table: LoadedMatch) -> bool:
    try:
        return bool(take_back_going_out(table.timeline.previous, table.match))
    except WrongPhase:
        return False


def _describe_goal(match: Match) -> str:
    rules = match.rules
    stake = rules.stake and f"{amounts.format_amount(rules.stake, rules, match.currency)} a hand"
    target = rules.target and f"First to {rules.target}"
    return " · ".join(part for part in (stake, target) if part) or "Play until you stop"


def _score(match: Match, player: int, *, with_note: bool = False) -> Score:
    wins = match.points[player]
    figure = (
        amounts.format_balance(match.chips[player], match.rules, match.currency)
        if match.has_chips
        else str(wins)
    )
    return Score(player, wins, figure, describe_unpaid(match, player) if with_note else "")


def _describe_changes(banner: Banner | None, match: Match) -> dict[int, str]:
    """Returns what each player won or lost in the banner's hand. Those who broke even are left out."""
    if not (hand := banner and banner.scored):
        return {}
    changes = apply_payments((0,) * len(match.players), hand.result.payments)
    return {
        player: amounts.format_balance(change, hand.rules, match.currency)
        for player, change in enumerate(changes)
        if change
    }


def _sitting_out(match: Match) -> list[int]:
    """Returns the players who have no seat, but have wins or a balance."""
    players = range(len(match.players))
    return [each for each in players if each not in match.order and (match.points[each] or match.chips[each])]


def explain_outcome(table: LoadedMatch) -> str:
    """Explains a finished game's outcome, where the scores alone do not."""
    match = table.match
    if late := _count_late_hands(table):
        return f"Includes {pluralize(late, 'hand')} that came in after the game ended."
    if match.winner is None:
        return "" if match.went_to_leader or match.rules.target is None else "The game ended early."
    if match.went_to_leader:
        return ""
    name, wins = match.name(match.winner), match.points[match.winner]
    if sum(each >= wins for each in match.points) > 1:
        return f"{name} got there first."
    return "" if leader(match) == match.winner else f"{name} was first to {pluralize(wins, 'win')}."


def _count_late_hands(table: LoadedMatch) -> int:
    """Counts the hands that a phone with no connection has sent since the players ended the game."""
    if not table.match.was_ended_by_players:
        return 0
    moves = (move for step in reversed(table.timeline.active_steps) for move in step.moves)
    since_ending = takewhile(lambda move: not isinstance(move, AwardToLeader | CancelMatch), moves)
    return sum(isinstance(move, BackdatedResult) for move in since_ending)


def _ways_to_play_on(match: Match) -> list[tuple[int | None, Tap]]:
    """Returns each target that a finished game can be continued to, with the tap that reopens it.

    One that the players ended goes on as it was, unless someone has reached its target.
    """
    target, most = match.rules.target, max(match.points)
    if match.was_ended_by_players and (target is None or target > most):
        targets = [target]
    else:
        targets = [*(most + extra for extra in EXTRA_WINS if most + extra in SETTINGS["target"].values), None]
    changes = (SetRules(dataclasses.replace(match.rules, target=target)) for target in targets)
    return [(change.rules.target, Tap((change,), answered=("match_winner",))) for change in changes]
