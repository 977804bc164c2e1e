import pytest

from referee.rules import HouseRules, Payment, check_drop
from support.table import seated

FOUR = "Ray Dee Mama Marcus"
CAUGHT = {"type": "settle", "dropper": 0, "hands": [9, 7, 9, 24]}
DECLARED = {"type": "result", "ending": "caught", "winners": [1]}


@pytest.mark.parametrize(
    ("catch_pays", "balances"),
    [
        ("plain", (-3, 9, -3, -3)),
        ("each_lower", (-4, 4, 1, -1)),
        ("double", (-2, 4, -1, -1)),
        ("covers", (-3, 3, 0, 0)),
    ],
)
def test_a_catch_is_paid_by_the_catch_pays_setting(catch_pays, balances):
    assert seated(FOUR, stake=1, catch_points=3, catch_pays=catch_pays).then(CAUGHT).match.chips == balances


def test_a_declared_catch_needs_its_dropper_only_where_the_payments_do():
    assert seated(FOUR, preset="classic").refuses(DECLARED).field == "dropper"
    assert seated(FOUR, stake=1).then(DECLARED).match.chips == (-1, 3, -1, -1)
    assert seated(preset="classic").then(DECLARED).match.chips == (-2, 2)


@pytest.mark.parametrize("also_lower", [[0], [1], [2, 2], [7]])
def test_also_lower_names_only_bystanders(also_lower):
    assert (
        seated(FOUR, preset="classic").refuses(DECLARED | {"dropper": 0, "also_lower": also_lower}).field
        == "also_lower"
    )


def test_an_amendment_pays_by_that_hands_rules_and_seats_and_inherits_nothing():
    later = ({"type": "seat", "order": [0, 1]}, {"type": "set_rules", "rules": {"stake": 50}})
    table = seated(FOUR, preset="classic").then(CAUGHT, *later)
    amend = DECLARED | {"type": "amend", "hand": 1}
    assert table.refuses(amend).field == "dropper"
    assert table.then(amend | {"dropper": 0}).match.chips == (-2, 4, -1, -1)


@pytest.mark.parametrize(
    ("rules", "field"), [({}, "stake"), ({"stake": 1, "stake_unit": "cents"}, "stake_unit")]
)
def test_the_stake_and_its_unit_stay_while_anyone_has_a_balance(rules, field):
    table, change = seated(stake=1).then("Ana wins drop"), {"type": "set_rules", "rules": rules}
    assert table.refuses(change).field == field
    assert table.then("Ben wins drop").allows(change)


@pytest.mark.parametrize(
    "change",
    [{"type": "amend", "hand": 1, "ending": "drop", "winners": [1]}, {"type": "remove_hand", "hand": 1}],
)
def test_a_hand_played_for_money_never_changes_balances_that_are_now_chips(change):
    for_chips = {"type": "set_rules", "rules": {"stake": 1}}
    table = seated(stake=100, stake_unit="cents").then("Ana wins drop", "Ben wins drop", for_chips)
    assert "played for money" in table.refuses(change).problem
    assert table.allows({"type": "amend", "hand": 1, "ending": "last_card", "winners": [0]})


def test_a_checked_drop_gives_its_payments():
    assert check_drop([5, 9], 0, rules=HouseRules.of(stake=25)).payments == (
        Payment(payer=1, payee=0, chips=25),
    )


def test_with_two_players_the_loser_of_a_catch_is_the_dropper_and_cannot_be_also_lower():
    assert seated(preset="classic").refuses(DECLARED | {"also_lower": [0]}).field == "also_lower"
