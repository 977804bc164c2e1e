import pytest

from referee.rules import HouseRules, Payment
from referee.rules.messages.amounts import describe_payments, format_balance


@pytest.mark.parametrize(
    ("chips", "unit", "text"),
    [(175, "chips", "+175"), (105, "cents", "+1.05"), (-5, "cents", "\N{MINUS SIGN}0.05"), (0, "chips", "0")],
)
def test_a_balance_is_signed_and_in_the_stake_unit(chips, unit, text):
    assert format_balance(chips, HouseRules.of(stake_unit=unit)) == text


def test_players_who_pay_the_same_amount_share_a_sentence():
    payments = [Payment(1, 0, 2), Payment(2, 0, 2), Payment(3, 0, 4)]
    assert describe_payments(payments, ["Ana", "Ben", "Cy", "Dee"], HouseRules.of()) == [
        "Ben and Cy each pay Ana 2.",
        "Dee pays Ana 4.",
    ]
