import pytest

from referee.rules.play.card_locations import possible_hits, reachable_cards
from support.table import play, seated


def open_deal(ana=None, upcard="KD", **settings):
    deal = {"type": "deal", "upcard": upcard, "hands": [ana and ana.split(), None]}
    return seated(opening_wait=0, **settings).then(deal)


def test_a_card_taken_from_the_discard_pile_is_known_until_an_unnamed_discard():
    table = open_deal().then("Ana draws discard")
    assert (table.seat("Ana").known, table.hand.stock) == (("KD",), 41)
    assert table.then("Ana discards 2C").seat("Ana").known == ("KD",)
    assert table.then("Ana discards").seat("Ana").known == ()


def test_after_an_implied_draw_the_top_discard_may_be_anywhere_and_the_stock_is_uncounted():
    table = open_deal().then("Ana spreads KD KC KH")
    assert (table.hand.stock, table.hand.top, table.hand.buried) == (None, None, ())
    assert table.then("Ana discards", "Ben draws stock").hand.stock is None


@pytest.mark.parametrize(
    ("before", "move", "message"),
    [
        (["Ana draws stock"], "Ana discards KD", "K♦ is buried in the discard pile."),
        ([], "Ana draws stock KD", "K♦ is on top of the discard pile."),
        ([], "Ana draws discard QD", "The top discard is K♦, not Q♦."),
        (["Ana draws discard KD", "Ana discards 2C"], "Ben discards KD", "K♦ is in Ana's hand."),
        (
            ["Ana draws stock 9H", "Ana discards 2C", "Ben discards"],
            "Ana draws discard 9H",
            "9♥ is in Ana's hand.",
        ),
        (["Ana spreads 7C 7D 7H", "Ana discards"], "Ben spreads 6H 7H 8H", "7♥ is in Ana's set."),
        (
            ["Ana spreads 7C 7D 7H", "Ana discards 7S", "Ben draws stock"],
            "Ben hits 7S",
            "7♠ is buried in the discard pile.",
        ),
        (["Ana drops"], "Ana shows KD AC 2C 3C 4C", "K♦ is on top of the discard pile."),
    ],
)
def test_a_card_known_to_be_elsewhere_is_refused_with_its_place(before, move, message):
    refusal = open_deal().then(*before).refuses(move)
    assert (refusal.code, str(refusal)) == ("card_elsewhere", message)


def test_a_player_can_play_only_as_many_unknown_cards_as_they_have_unseen():
    table = open_deal("AC 4D 6H JS KC")
    assert table.allows("Ana spreads JS JC JD") is False
    assert table.allows("Ana discards QD")
    refusal = table.then("Ana draws stock AH").refuses("Ana discards QD")
    assert (refusal.code, str(refusal)) == (
        "not_in_hand",
        "Ana has A♣ 4♦ 6♥ J♠ K♣ A♥, and can't also have Q♦.",
    )
    assert "and 1 other card, and can't also have J♣ J♦" in str(table.refuses("Ana spreads JS JC JD"))


def test_a_spread_accepts_what_fits_less_what_is_in_another():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 7S 7C 7D")
    assert [possible_hits(table.match, laid) for laid in table.hand.spreads] == [("3S",), ("7H",)]


def test_the_top_discard_is_within_reach_only_while_it_can_be_drawn():
    table = open_deal("AC 4D 6H JS KC")
    assert reachable_cards(table.match, 1) == ("KD",)
    assert "KD" not in reachable_cards(table.then("Ana drops").match, 1)
    assert (
        reachable_cards(open_deal("AC 4D 6H JS KC", final_turns=True).then("Ana drops").match, 0)
        == table.seat("Ana").known
    )


@pytest.mark.parametrize(
    ("deal", "code"),
    [
        ({"hands": [["AC"], None]}, "wrong_card_count"),
        ({"hands": [None]}, "invalid"),
        ({"dealer": 2}, "invalid"),
        ({"upcard": "AC", "hands": [["AC", "2C", "3C", "4C", "5C"], None]}, "duplicate_card"),
    ],
)
def test_an_impossible_deal_is_refused(deal, code):
    assert seated().refuses({"type": "deal", **deal}).code == code
