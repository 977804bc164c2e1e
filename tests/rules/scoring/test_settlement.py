from random import Random

import pytest

from referee.rules import Payment
from referee.rules.scoring.payments import apply_payments
from referee.rules.scoring.settlement import fewest_payments, settle_up, settlement_lines
from support.table import seated

SIX = "Ana Ben Cy Dee Eve Flo"


def brute_force(balances):
    """Counts the fewest payments, by handing the first balance to each of the others in turn."""
    first, *rest = [each for each in balances if each] or [0]
    options = (
        [*rest[:index], other + first, *rest[index + 1 :]]
        for index, other in enumerate(rest)
        if other * first < 0
    )
    return min((1 + brute_force(option) for option in options), default=0)


def random_balances(random, count, size=6):
    balances = [random.randint(-size, size) for _ in range(count - 1)]
    return (*balances, -sum(balances))


def pay(payment):
    return {"type": "pay", "from": payment.payer, "to": payment.payee, "chips": payment.chips}


def assert_settles(balances):
    payments = fewest_payments(balances)
    assert apply_payments([0] * len(balances), payments) == balances
    assert all(balances[each.payer] < 0 < balances[each.payee] for each in payments)
    return payments


def test_five_balances_take_three_payments_where_largest_first_takes_four():
    assert set(fewest_payments((5, 4, -3, -2, -4))) == {Payment(2, 0, 3), Payment(3, 0, 2), Payment(4, 1, 4)}


def test_the_number_of_payments_matches_a_brute_force_search():
    random = Random(1)
    for count in [*range(2, 9)] * 30 + [9, 10] * 3:
        balances = random_balances(random, count)
        assert len(assert_settles(balances)) == brute_force(balances), balances


def test_twelve_balances_are_settled_exactly_among_any_number_of_players():
    four_trios = (7, 11, 19, 40, -3, -4, -5, -6, -9, -10, -17, -23)
    assert len(assert_settles((0,) * 50 + four_trios)) == 8


def test_a_hundred_balances_still_settle():
    assert len(assert_settles(random_balances(Random(2), 100, 500))) < 100


@pytest.mark.parametrize("seed", range(4))
def test_marking_and_unmarking_lines_in_any_order_moves_no_line(seed):
    random = Random(seed)
    for _ in range(50):
        adjust = {"type": "adjust", "points": [1, 0, 0, 0, 0, 0], "chips": random_balances(random, 6, 4)}
        table = seated(SIX, stake=1).then(adjust)
        plan = settle_up(table.match)
        for payment in random.choices(plan, k=8) if plan else ():
            paid = [record.payment for record in table.match.paid]
            table = table.then(
                {"type": "unpay", "payment": paid.index(payment)} if payment in paid else pay(payment)
            )
            assert tuple(line.payment for line in settlement_lines(table.match)) == plan
            assert len(settle_up(table.match)) == brute_force(table.match.unpaid)


def test_a_payment_from_earlier_in_the_game_is_listed_before_what_is_due():
    table = seated(stake=5).then("Ana wins drop", pay(Payment(1, 0, 5)), "Ben wins drop")
    assert [(line.payment, bool(line.record)) for line in settlement_lines(table.match)] == [
        (Payment(1, 0, 5), True),
        (Payment(0, 1, 5), False),
    ]
