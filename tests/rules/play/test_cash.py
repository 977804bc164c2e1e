import pytest

from referee.rules import Payment
from referee.rules.scoring.settlement import settle_up
from support.table import seated

BEN_PAYS_ANA = {"type": "pay", "from": 1, "to": 0, "chips": 25}
ANA_PAYS_BEN = BEN_PAYS_ANA | {"from": 0, "to": 1}
UNPAY = {"type": "unpay", "payment": 0}


def test_a_payment_clears_a_debt_and_leaves_the_winnings_and_the_winner():
    match = seated(stake=25, target=1).then("Ana wins drop", BEN_PAYS_ANA).match
    assert (match.chips, match.unpaid, match.winner, settle_up(match)) == ((25, -25), (0, 0), 0, ())


def test_paying_too_much_makes_change_due():
    match = seated(stake=25).then("Ana wins drop", BEN_PAYS_ANA | {"chips": 100}).match
    assert settle_up(match) == (Payment(0, 1, 75),)


def test_a_player_who_has_left_can_pay():
    table = seated("Ana Ben Cy", stake=25).then("Ana wins drop", {"type": "seat", "order": [0, 2]})
    assert table.then(BEN_PAYS_ANA).match.unpaid == (25, 0, -25)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"to": 1}, "to"),
        ({"to": 7}, "to"),
        ({"from": 7}, "from"),
        ({"chips": 0}, "chips"),
        ({"chips": 10**8 + 1}, "chips"),
    ],
)
def test_an_impossible_payment_names_its_field(change, field):
    assert seated(stake=25).refuses(BEN_PAYS_ANA | change).field == field


def test_a_payment_needs_a_stake_and_a_pause_between_hands():
    assert seated().refuses(BEN_PAYS_ANA).code == "invalid"
    table = seated(stake=25).then(BEN_PAYS_ANA, "deal")
    assert table.refuses(BEN_PAYS_ANA).code == table.refuses(UNPAY).code == "wrong_phase"


def test_a_debt_from_an_edit_can_be_paid_although_the_stake_was_removed():
    table = seated(stake=25).then("Ana wins drop", "Ben wins drop", {"type": "set_rules", "rules": {}})
    table = table.then({"type": "amend", "hand": 2, "ending": "redeal", "winners": []})
    assert table.then(BEN_PAYS_ANA).match.unpaid == (0, 0)


def test_removing_one_payment_keeps_a_later_one():
    table = seated(stake=25).then(BEN_PAYS_ANA, ANA_PAYS_BEN, UNPAY)
    assert [record.payment for record in table.match.paid] == [Payment(0, 1, 25)]
    assert table.refuses(UNPAY | {"payment": 1}).field == "payment"


@pytest.mark.parametrize(
    ("rules", "field"), [({}, "stake"), ({"stake": 1, "stake_unit": "cents"}, "stake_unit")]
)
def test_the_stake_and_its_unit_stay_until_winnings_and_unpaid_are_both_zero(rules, field):
    change, paid_up = (
        {"type": "set_rules", "rules": rules},
        seated(stake=25).then("Ana wins drop", BEN_PAYS_ANA),
    )
    assert paid_up.refuses(change).field == field
    assert paid_up.then("Ben wins drop").refuses(change).field == field
    changed = paid_up.then("Ben wins drop", ANA_PAYS_BEN, change)
    assert changed.refuses(UNPAY).field == "payment"
