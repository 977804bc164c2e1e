"""An import may bring one side of a carried-over debt without the other."""

import pytest

from referee.errors import StateConflict
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.matches import settling
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.moves import DeclareResult, Pay

PHONE = Submission("phone")
OWED, SQUARE = (25, -25), (0, 0)
WARNING = "Money that was carried over doesn't match the other game"


@pytest.fixture
def old(api):
    return api.new_match("Ana Ben", "Ana wins drop", {"type": "finish"}, stake=25, target=None)


@pytest.fixture
def there(new_household):
    return new_household("other_laptop")


def send(source, destination, **options):
    return import_json(destination, export_json(source), **options).describe("")


def unpaid(household, *games):
    return [household.match_service.table(game).match.unpaid for game in games]


def play(household, game, *moves):
    household.match_service.step(game, RequestedStep(moves), PHONE)


def copy_of(household, there, game):
    """Makes `game` differ between the two households with no change to its money, and returns its copy."""
    known = {each.id for each in household.matches.page()[0]}
    play(household, game, Pay(0, 1, 1), Pay(1, 0, 1))
    there.match_service.undo(game, PHONE)
    there.match_service.redo(game, PHONE)
    send(there, household, keep_both=True)
    return next(each.id for each in household.matches.page()[0] if each.id not in known)


@pytest.mark.parametrize("side", [0, 1])
def test_a_copy_cannot_undo_the_carry_of_its_original(household, there, old, side):
    games = old, settling.rematch_with_debts(household, old, PHONE)
    send(household, there)
    copy = copy_of(household, there, games[side])
    with pytest.raises(StateConflict, match="only one side"):
        household.match_service.undo(copy, PHONE)
    assert unpaid(household, *games, copy) == [SQUARE, OWED, [SQUARE, OWED][side]]


def test_a_copy_cannot_redo_a_carry_that_its_original_has_made(household, there, old):
    new = settling.rematch_with_debts(household, old, PHONE)
    send(household, there)
    copy = copy_of(household, there, old)
    household.matches.set_deleted(new, True)
    household.match_service.undo(copy, PHONE)
    household.matches.set_deleted(new, False)
    with pytest.raises(StateConflict, match="only one side"):
        household.match_service.redo(copy, PHONE)
    assert unpaid(household, new) == [OWED]


def test_a_debt_that_was_imported_into_a_rematch_is_not_carried_into_it_again(household, there, old):
    send(household, there)
    new = settling.rematch_with_debts(there, old, PHONE)
    play(household, old, Pay(1, 0, 5))
    assert WARNING in send(there, household)
    with pytest.raises(StateConflict, match="only one side"):
        settling.carry_earlier_debts(household, new, PHONE)
    assert unpaid(household, new) == [OWED]


def test_an_undo_that_is_imported_for_one_side_is_reported_and_redo_repairs_it(household, there, old):
    new = settling.rematch_with_debts(household, old, PHONE)
    send(household, there)
    there.match_service.undo(old, PHONE)
    play(household, new, DeclareResult("redeal", ()))
    assert WARNING in send(there, household)
    household.match_service.redo(old, PHONE)
    assert unpaid(household, old, new) == [SQUARE, OWED]


def test_a_copy_is_reported_although_the_game_that_it_carried_into_comes_later_in_the_file(
    household, there, old, clock
):
    send(household, there)
    clock.advance(minutes=1)
    new = settling.rematch_with_debts(there, old, PHONE)
    play(household, old, Pay(1, 0, 25))
    assert import_json(household, export_json(there), keep_both=True).uneven_carries.keys() == {
        frozenset((each.id, new)) for each in household.matches.page()[0] if each.id != new
    }


def test_an_import_that_brings_both_sides_reports_nothing(household, there, old):
    settling.rematch_with_debts(household, old, PHONE)
    assert send(household, there) == "Added 2 games."
    household.match_service.undo(old, PHONE)
    assert send(household, there) == "No new games. Updated 2 games."
