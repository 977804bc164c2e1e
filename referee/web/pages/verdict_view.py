"""Answers each question of the dispute form, as partials/verdict.html shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import request

from referee.assist import disputes
from referee.matches.loaded_match import LoadedMatch
from referee.rules import checks
from referee.rules.grammar import join_words, pluralize
from referee.rules.messages.reasons import explain, explain_total, explain_wait
from referee.rules.messages.share_text import summarize_ruling
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS
from referee.rules.model.cards import JOKER, Cards, without
from referee.rules.model.house_rules import MAX_HELD_CARDS, SETTINGS, HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE, is_spread
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.web.context import badges, currency
from referee.web.pages import form_fields

HIT_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
MAX_TURNS = 12
"""What the wait question offers when a hit costs one turn. It offers more turns when a hit costs more."""

TemplateContext = dict[str, Any]


@dataclass(frozen=True)
class Dispute:
    rules: HouseRules
    table: LoadedMatch | None = None
    hand: int | None = None
    """The number of the hand that the page was opened for."""
    match: Match | None = None
    """The match with that hand's seats and rules."""


@dataclass(frozen=True)
class ReplyButton:
    """A button that fills in a hidden field. The value encodes the question, so an edit asks again."""

    label: str
    field: str
    value: str

    @property
    def was_pressed(self) -> bool:
        return request.form.get(self.field) == self.value


class IncompleteDispute(Exception):
    """More input is needed for a ruling. The message says what is missing."""

    def __init__(self, message: str, reply: ReplyButton | None = None, *, is_question: bool = False) -> None:
        super().__init__(message)
        self.reply, self.is_question = reply, is_question


def _rule_on_drop(dispute: Dispute) -> TemplateContext:
    seats = form_fields.read_choice("seats", range(MIN_SEATS, MAX_SEATS + 1)) or MIN_SEATS
    table, match = dispute.table, dispute.match or disputes.nameless_match(seats, dispute.rules)
    hands, dropper = form_fields.read_hands(match), form_fields.read_choice("dropper", match.order)
    if len(hands) < len(match.order):
        only = ReplyButton("Rule on only the hands entered", "only", " ".join(map(str, hands)))
        could_rule = dropper in hands and len(hands) >= MIN_SEATS
        if not (could_rule and only.was_pressed):
            raise IncompleteDispute("Enter each hand's count or cards.", only if could_rule else None)
    if dropper is None:
        raise IncompleteDispute("Who dropped? Tap their name.")
    if warning := disputes.describe_missing_cards(match, hands):
        question = f"{warning} Is a card missing? If so, add it above."
        _require_reply(question, ReplyButton("No card is missing", "counted", warning))
    drop = disputes.rule_on_drop(match, dispute.hand, dropper, hands)
    if drop.left_out:
        who, total = join_words(map(match.name, drop.left_out)), disputes.total_to_exceed(drop.hand)
        answer = f"Yes, {who} had more than {total}"
        _require_reply(
            f"{explain(drop.hand.result, match.names, drop.left_out)} "
            f"Did {who} have more than {total}? If not, enter the count above.",
            ReplyButton(answer, "higher", answer),
        )
    scoring = disputes.ScoreRulingButtons()
    if table and not table.is_practice:
        scoring = disputes.scoring_options(table.match, dispute.hand, drop)
    return {
        "drop": drop,
        "players": badges(match.players),
        "table": table,
        "scoring": scoring,
        "is_scored": bool(table and dispute.hand and dispute.hand < table.match.hand_number),
        "shared": summarize_ruling(drop.hand, match.names, drop.left_out, currency()),
    }


def _require_reply(question: str, reply: ReplyButton) -> None:
    if not reply.was_pressed:
        raise IncompleteDispute(question, reply, is_question=True)


def _rule_on_wait(dispute: Dispute) -> TemplateContext:
    """Asks only for what the players saw. In a refereed hand there is nothing to ask."""
    rules, match = dispute.rules, dispute.match
    if match and match.phase == "playing":
        return {"table": dispute.table, "waits": [explain_wait(match, player) for player in match.order]}
    # The form is shared by every choice of rules, so it may offer more turns than these rules need.
    turns = range(MAX_TURNS * max(SETTINGS["hit_turns"].values) + 1)
    turn = _require_answer("turn", turns[1:]) if rules.opening_wait else None
    hits = _require_answer("hits", range(len(HIT_ORDINALS) + 1)) if rules.hit_wait != "off" else 0
    since = [
        _require_answer("since" if rules.hit_wait == "once" else f"since{hit}", turns) for hit in range(hits)
    ]
    spread = _require_answer("spread", turns) if rules.spread_wait else 0
    # They laid the spread on a turn before it was hit.
    earliest = max([spread + 1, *(each + 2 for each in since)])
    if turn is not None and turn < earliest:
        finished = pluralize(earliest - 1, "turn")
        raise Invalid("turn", f"for all that to have happened, they must have finished at least {finished}.")
    now = turn or earliest
    hit_after = [now - 1 - each for each in since]
    check = checks.check_wait(now, hit_after, spreads=[now - spread] if spread else [], rules=rules)
    if turn is None:  # The usual reason would mention a turn that the user never entered.
        must_wait = f"They have to wait {pluralize(check.wait, 'more turn')}."
        reason = must_wait if check.wait else "Nothing makes them wait."
        check = checks.WaitCheck(check.may_drop, check.wait, reason)
    return {"check": check}


def _require_answer(field: str, options: range) -> int:
    answer = form_fields.read_choice(field, options)
    if answer is None:
        raise IncompleteDispute("Answer each question to find out.")
    return answer


def _rule_on_spread(dispute: Dispute) -> TemplateContext:
    return {
        "check": checks.check_spread(
            _require_cards("spread_cards", "Tap the cards that were laid down.", dispute.rules),
            rules=dispute.rules,
        )
    }


def _rule_on_hit(dispute: Dispute) -> TemplateContext:
    spread = _require_cards("hit_cards", "Tap the cards in the spread.", dispute.rules)
    card = form_fields.read_card("card", dispute.rules)
    may_hold_the_hit = len(spread) > MIN_SPREAD_SIZE
    if card is None and may_hold_the_hit:
        return {"check": None, "held": spread}
    if card is None:
        raise IncompleteDispute("Tap the card that hits it.")
    rest = without(spread, [card])
    is_needed = is_spread(spread, dispute.rules) and not is_spread(rest, dispute.rules)
    if card in spread and (is_needed or not may_hold_the_hit):
        if card != JOKER:
            raise Invalid("card", f"{card.label} is already in the spread.")
        rest = spread  # The hit is the other joker.
    return {"check": checks.check_hit(rest, card, rules=dispute.rules)}


def _count_hand(dispute: Dispute) -> TemplateContext:
    cards, max_cards = (
        _require_cards("count_cards", "Tap the cards in the hand.", dispute.rules),
        dispute.rules.hand_size + 1,
    )
    too_many = f"{len(cards)} cards are too many for one hand, which holds at most {max_cards} after a draw."
    if len(cards) > MAX_HELD_CARDS:
        raise Invalid("count_cards", f"{too_many} Enter one hand at a time.")
    warning = too_many if len(cards) > max_cards else ""  # Not a refusal: the family may deal seven or nine.
    check = checks.check_hand(cards, rules=dispute.rules)
    return {"check": check, "sum": explain_total(cards, dispute.rules), "warning": warning}


def _require_cards(field: str, if_missing: str, rules: HouseRules) -> Cards:
    if cards := form_fields.read_cards(field, rules):
        return cards
    raise IncompleteDispute(if_missing)


QUESTIONS: dict[str, Callable[[Dispute], TemplateContext]] = {
    "drop": _rule_on_drop,
    "wait": _rule_on_wait,
    "spread": _rule_on_spread,
    "hit": _rule_on_hit,
    "count": _count_hand,
}
