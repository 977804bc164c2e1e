"""Forms that change a match's players or house rules."""

from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.matches.seat_changes import build_reseat, changes_nothing
from referee.rules.model import moves
from referee.rules.play.hand_setup import stock_after_deal
from referee.rules.refusals import Invalid
from referee.web.context import household
from referee.web.pages import form_fields
from referee.web.pages.move_form import MoveForm
from referee.web.pages.rules_form import read_rules


def _read_seats(table: LoadedMatch) -> Tap:
    move = build_reseat(household(), table, *form_fields.read_seats())
    stock_after_deal(len(move.order), table.match.rules)
    if changes_nothing(table.match, move):
        raise Invalid("players", "nothing has been changed.")
    return Tap((move,))


def _read_house_rules(table: LoadedMatch) -> Tap:
    rules, save_as = read_rules()
    stock_after_deal(len(table.match.order), rules)
    if rules == table.match.rules:
        if not save_as:
            raise Invalid("rule_book", "nothing has been changed.")
        household().rule_books.save(save_as, rules)
        raise Invalid("rule_book", "they are saved, and are the rules already.")
    return Tap((moves.SetRules(rules),), save_as=save_as)


FORMS = {
    "seats": MoveForm(
        _read_seats,
        lambda match: moves.Reseat(match.order),
        "between_hands",
        lambda _: {"members": household().players.all()},
    ),
    "house_rules": MoveForm(
        _read_house_rules,
        lambda match: moves.SetRules(match.rules),
        "between_hands",
        lambda _: {"books": household().rule_books.all()},
    ),
}
