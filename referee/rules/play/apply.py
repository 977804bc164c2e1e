"""Folds facts into state. This is bookkeeping only: it holds no rules and never refuses."""

from collections.abc import Iterable
from typing import Any, assert_never

from msgspec.structs import replace

from referee.rules.model import facts, moves
from referee.rules.model.cards import Cards, without
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Result
from referee.rules.model.state import Adjustment, FinishedHand, Hand, LaidSpread, Match, RecordedPayment, Seat
from referee.rules.model.waits import WaitCause
from referee.rules.scoring.payments import apply_payments
from referee.rules.scoring.running_totals import add_points, add_scores


def replay(match: Match, history: Iterable[facts.Fact]) -> Match:
    for fact in history:
        match = apply(match, fact)
    return match


def apply(match: Match, fact: facts.Fact) -> Match:  # noqa: C901 - one flat case for each fact
    match fact:
        case facts.Dealt():
            return replace(match, dealer=fact.dealer, hand=_new_hand(match, fact))
        case facts.HandAbandoned():
            return replace(match, hand=None)
        case facts.BackdatedHandAdded():
            finished = FinishedHand(fact.result, fact.rules, fact.order, fact.dealer, None)
            match = _add_result(match, fact.result)
            return replace(match, finished=(*match.finished, finished), dealer=fact.next_dealer)
        case facts.HandRemoved():
            return _remove_hand(match, fact)
        case facts.HandEnded():
            finished = FinishedHand(fact.result, match.rules, match.order, match.dealer, match.hand)
            match = _add_result(match, fact.result)
            return replace(match, hand=None, finished=(*match.finished, finished), dealer=fact.next_dealer)
        case facts.ResultAmended():
            old = match.finished[fact.hand - 1]
            hands = _replace_at(match.finished, fact.hand - 1, replace(old, result=fact.result))
            return replace(_add_result(_add_result(match, old.result, -1), fact.result), finished=hands)
        case facts.MatchWon():
            return replace(match, hand=None, over=True, winner=fact.winner)
        case facts.MatchReopened():
            return replace(match, over=False, winner=None, went_to_leader=False)
        case facts.MatchCanceled():
            return replace(match, hand=None, over=True, winner=None)
        case facts.MatchAwardedToLeader():
            return replace(match, hand=None, over=True, winner=fact.winner, went_to_leader=True)
        case facts.Adjusted():
            adjustment = Adjustment(len(match.finished), fact.points, fact.chips, match.rules)
            points, chips = add_scores(match.points, fact.points), add_scores(match.chips, fact.chips)
            return replace(match, points=points, chips=chips, adjustments=(*match.adjustments, adjustment))
        case facts.PaymentRecorded():
            record = RecordedPayment(fact.payment, match.rules, fact.carried_to, fact.carried_from)
            return replace(match, paid=(*match.paid, record))
        case facts.PaymentRemoved():
            return replace(match, paid=match.paid[: fact.index] + match.paid[fact.index + 1 :])
        case facts.Seated():
            zeros = (0,) * len(fact.added)
            match = replace(match, points=match.points + zeros, chips=match.chips + zeros)
            return replace(match, players=match.players + fact.added, order=fact.order, dealer=fact.dealer)
        case facts.RulesSet():
            return _set_rules(match, fact.rules)
        case _:
            return replace(match, hand=_apply_to_hand(match.current_hand, fact))


def _apply_to_hand(hand: Hand, fact: facts.HandFact) -> Hand:  # noqa: C901 - one flat case for each fact
    match fact:
        case facts.Shuffled():
            return replace(hand, deck=fact.deck)
        case facts.Drew():
            return _apply_draw(hand, fact)
        case facts.SpreadLaid():
            spreads = (*hand.spreads, LaidSpread(fact.player, fact.spread))
            hand = _append_move(hand, moves.LaySpread(fact.player, fact.spread.cards), spreads=spreads)
            return _remove_cards(hand, fact.player, fact.spread.cards)
        case facts.SpreadHit():
            laid = replace(hand.spreads[fact.index], spread=fact.spread)
            spreads = _replace_at(hand.spreads, fact.index, laid)
            hand = _append_move(hand, moves.Hit(fact.player, fact.index, fact.card), spreads=spreads)
            return _remove_cards(hand, fact.player, (fact.card,))
        case facts.WaitRaised():
            seat = hand.seats[fact.player]
            return _update_seat(hand, fact.player, waits=seat.waits + (fact.cause,) * (fact.wait - seat.wait))
        case facts.Discarded():
            hand = _append_move(hand, moves.Discard(fact.player, fact.card), top=fact.card)
            if fact.card:
                return _remove_cards(hand, fact.player, (fact.card,))
            return _update_seat(hand, fact.player, count=hand.seats[fact.player].count - 1, known=())
        case facts.TurnPassed():
            return replace(hand, turn=fact.to, drawn=False, turns_passed=hand.turns_passed + 1)
        case facts.Dropped():
            return _append_move(hand, moves.Drop(fact.player), dropper=fact.player)
        case facts.StockRanOut():
            return _append_move(hand, moves.StockOut(fact.player))
        case facts.Revealed():
            hand = _append_move(hand, moves.Reveal(fact.player, fact.cards, fact.total))
            known = fact.cards or hand.seats[fact.player].known
            return _update_seat(hand, fact.player, known=known, stated_total=fact.total)
        case facts.TrackingCorrected():
            return _apply_correction(hand, fact)
        case _:
            assert_never(fact)


def _new_hand(match: Match, fact: facts.Dealt) -> Hand:
    hands = fact.hands or (None,) * len(match.players)
    waits = (WaitCause("opening"),) * fact.wait
    seats = {player: Seat(fact.card_count, hands[player] or (), waits) for player in match.order}
    move = moves.Deal(None if fact.dealer == match.dealer else fact.dealer, fact.upcard, fact.hands)
    return Hand(seats, fact.turn, fact.stock, (move,), top=fact.upcard)


def _apply_draw(hand: Hand, fact: facts.Drew) -> Hand:
    seat = hand.seats[fact.player]
    card = fact.card or (hand.top if fact.source == "discard" else None)
    buried = tuple(sorted((*hand.buried, hand.top))) if fact.source == "stock" and hand.top else hand.buried
    if fact.source:
        hand = _append_move(hand, moves.Draw(fact.player, fact.source, fact.card))
    return _update_seat(
        replace(hand, drawn=True, stock=fact.stock, top=None, buried=buried),
        fact.player,
        count=seat.count + 1,
        known=(*seat.known, card) if card else seat.known,
        waits=seat.waits[seat.wait - fact.wait :],
    )


def _apply_correction(hand: Hand, fact: facts.TrackingCorrected) -> Hand:
    hand = _append_move(hand, moves.CorrectTracking(fact.turn, fact.waits, fact.card_counts))
    for player, seat in hand.seats.items():
        if fact.waits and (wait := fact.waits[player]) is not None and wait != seat.wait:
            hand = _update_seat(hand, player, waits=(WaitCause("table"),) * wait)
        if fact.card_counts and (count := fact.card_counts[player]) and count != seat.count:
            hand = _update_seat(hand, player, count=count, known=(), stated_total=None)
    if fact.turn is not None:
        hand = replace(hand, turn=fact.turn)
    if fact.turn is not None or fact.card_counts:
        hand = replace(hand, stock=None, top=None, buried=())
    return hand


def _set_rules(match: Match, rules: HouseRules) -> Match:
    if match.over:
        lines = len(match.finished) + len(match.adjustments)
        earlier = match.rules_before_reopening or match.rules
        match = replace(match, reopened_at=lines, rules_before_reopening=earlier)
    elif rules.target != match.rules.target:
        match = replace(match, rules_before_reopening=None)
    return replace(match, rules=rules)


def _remove_hand(match: Match, fact: facts.HandRemoved) -> Match:
    match = _add_result(match, match.finished[fact.hand - 1].result, -1)
    finished = match.finished[: fact.hand - 1] + match.finished[fact.hand :]
    adjustments = tuple(
        replace(each, after_hands=each.after_hands - 1) if each.after_hands >= fact.hand else each
        for each in match.adjustments
    )
    match = replace(match, reopened_at=min(match.reopened_at, len(finished) + len(adjustments)))
    return replace(match, finished=finished, adjustments=adjustments, dealer=fact.next_dealer)


def _add_result(match: Match, result: Result, sign: int = 1) -> Match:
    points, chips = add_points(match.points, result, sign), apply_payments(match.chips, result.payments, sign)
    return replace(match, points=points, chips=chips)


def _append_move(hand: Hand, move: moves.HandMove, **changes: object) -> Hand:
    return replace(hand, moves=(*hand.moves, move), **changes)


def _update_seat(hand: Hand, player: int, **changes: object) -> Hand:
    return replace(hand, seats={**hand.seats, player: replace(hand.seats[player], **changes)})


def _remove_cards(hand: Hand, player: int, cards: Cards) -> Hand:
    seat = hand.seats[player]
    return _update_seat(hand, player, count=seat.count - len(cards), known=without(seat.known, cards))


def _replace_at(items: tuple[Any, ...], index: int, item: object) -> tuple[Any, ...]:
    return (*items[:index], item, *items[index + 1 :])
