import pytest

from support.table import play, seated


@pytest.mark.parametrize(("order", "dealer"), [([1, 2, 3], 1), ([3, 2], 2), ([3, 0], 0)])
def test_when_the_player_due_to_deal_leaves_the_next_to_their_left_who_stays_deals(order, dealer):
    table = seated("Ana Ben Cy Dee").then("Ana wins drop")
    assert table.then({"type": "seat", "order": order}).match.dealer == dealer


def test_an_abandoned_hand_scores_nothing_and_the_deal_stays():
    assert play("Ana spreads 4S 5S 6S", {"type": "abandon"}).match == seated().match
    assert seated().refuses({"type": "abandon"}).code == "wrong_phase"
