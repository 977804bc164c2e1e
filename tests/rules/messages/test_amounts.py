import pytest

from referee.rules import HouseRules, Payment
from referee.rules.messages.amounts import describe_payment, describe_payments, format_amount, format_balance
from referee.rules.messages.share_text import summarize_ruling
from support.table import seated

NAMES = ["Pearl", "Ray", "Keisha", "Dre"]
CHIPS, MONEY = HouseRules.of(), HouseRules.of(stake_unit="cents")


@pytest.mark.parametrize(
    ("chips", "rules", "text"),
    [
        (175, CHIPS, "+175"),
        (0, CHIPS, "0"),
        (275, MONEY, "+$2.75"),
        (100, MONEY, "+$1.00"),
        (99, MONEY, "+99¢"),
        (-50, MONEY, "\N{MINUS SIGN}50¢"),
        (-120_005, MONEY, "\N{MINUS SIGN}$1,200.05"),
        (0, MONEY, "$0"),
    ],
)
def test_a_balance_is_signed_and_in_the_stake_unit(chips, rules, text):
    assert format_balance(chips, rules) == text


def test_an_amount_in_a_sentence_names_its_unit():
    assert [format_amount(1, CHIPS), format_amount(3, CHIPS), format_amount(175, MONEY)] == [
        "1 chip",
        "3 chips",
        "$1.75",
    ]


def test_a_hand_has_one_sentence_for_each_amount_with_the_largest_first():
    payments = [Payment(0, 2, 25), Payment(1, 2, 50), Payment(3, 2, 25), Payment(1, 3, 50)]
    assert describe_payments(payments, NAMES, MONEY) == [
        "Ray owes Keisha and Dre 50¢ each.",
        "Pearl and Dre each owe Keisha 25¢.",
    ]


def test_a_ruling_says_why_a_player_who_only_tied_the_dropper_is_paid():
    table = seated("Ray Dee Cy", stake=1, catch_pays="each_lower", drop_tie="dropper")
    match = table.then({"type": "settle", "dropper": 0, "hands": [9, 7, 9]}).match
    assert (
        summarize_ruling(match.finished[0], match.names)
        .lines[-1]
        .endswith("tied or lower, so that includes Cy.")
    )


def test_settling_up_says_who_pays_whom_and_keeps_a_number_in_a_name_apart_from_the_amount():
    assert (
        describe_payment(Payment(3, 0, 175), seated(" ".join(NAMES), stake=25, stake_unit="cents").match)
        == "Dre pays Pearl $1.75"
    )
    assert describe_payment(Payment(0, 1, 3), seated("Ray P2", stake=1).match) == "Ray pays 3 chips to P2"
