"""Forms that change a match's players or house rules."""

from dataclasses import replace

from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.matches.seat_changes import build_reseat, changes_nothing
from referee.rules.model import moves
from referee.rules.play.hand_setup import stock_after_deal
from referee.web.context import household
from referee.web.pages import rules_form, seats_form
from referee.web.pages.move_form import MoveForm


def _read_seats(table: LoadedMatch) -> Tap | str:
    names, dealer = seats_form.read_seats()
    tap = build_reseat(household(), table, names, dealer, seats_form.read_renamed(table))
    stock_after_deal(len(names), table.match.rules)
    return "Nothing changed." if changes_nothing(table.match, tap.moves[0]) else tap


def _read_house_rules(table: LoadedMatch) -> Tap | str:
    rules = rules_form.read_rules(table.match.rules)
    save_as = rules_form.read_save_name(rules)
    if rules == table.match.rules:
        return rules_form.save_rules(save_as, rules) if save_as else "Nothing changed."
    stock_after_deal(len(table.match.order), rules)
    return Tap((moves.SetRules(rules),), save_as=save_as)


FORMS = {
    "seats": MoveForm(
        _read_seats,
        lambda match: moves.Reseat(match.order),
        "between_hands",
        lambda table: {"seats": seats_form.editor_for_match(table)},
    ),
    "house_rules": MoveForm(
        _read_house_rules,
        # A match that has been won takes only rules that reopen it.
        lambda match: moves.SetRules(replace(match.rules, target=None)),
        "between_hands",
        lambda table: {"rules": rules_form.editor_for(table.match.rules)},
    ),
}
