from itertools import combinations, product
from random import Random

import pytest

from referee.rules import HouseRules, Refusal, check_hand, check_hit, check_spread, parse_cards
from referee.rules.model.cards import DECK, build_deck, labels
from referee.rules.model.spreads import make_spread

WILD = HouseRules.of(wild_deuces=True)


@pytest.mark.parametrize(
    ("cards", "shown"),
    [("5S 6S 2H", "2♥ 5♠ 6♠"), ("JH 2C 9H", "9♥ 2♣ J♥"), ("3H 2H 2C", "2♣ 2♥ 3♥"), ("AS 2S 2D", "A♠ 2♠ 2♦")],
)
def test_a_run_with_a_wild_card_is_shown_in_its_lowest_reading(cards, shown):
    assert labels(make_spread(parse_cards(cards), WILD).cards) == shown


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("9H 2S 2C", "two natural cards"),
        ("9H 9S 9D 9C 2C", "more than four cards"),
        ("5H 9H 2C", "deuces don't fill"),
    ],
)
def test_an_invalid_spread_with_wild_cards_is_explained(cards, reason):
    assert reason in check_spread(cards, rules=WILD).reason


def test_a_wild_card_can_change_rank_to_allow_a_hit():
    assert check_hit("5S 6S 2H", "8S", rules=WILD).valid
    assert check_hit("5S 6S 2H", "9S", rules=WILD).reason.endswith("Only 3♠, 4♠, 7♠, 8♠ or a deuce fits.")


def test_with_forty_cards_a_run_goes_from_seven_to_jack_and_there_is_no_nine():
    forty = HouseRules.of(deck=40)
    assert check_spread("6H 7H JH", rules=forty).valid
    with pytest.raises(Refusal, match="9♥ isn't in a 40-card deck"):
        check_hand("9H", rules=forty)


@pytest.mark.parametrize(("deck", "ace_high"), [(52, False), (40, True)])
def test_cards_with_deuces_are_a_spread_exactly_when_some_reading_of_them_is(deck, ace_high):
    plain, wild = (HouseRules.of(deck=deck, ace_high=ace_high, wild_deuces=each) for each in (False, True))
    hearts, deuces = (
        [card for card in build_deck(deck, False) if card.suit == "H" and card.rank != 2],
        [card for card in DECK if card.rank == 2],
    )
    hands = [
        (*naturals, *twos)
        for size in (1, 2, 3)
        for naturals in combinations(hearts, size)
        for twos in combinations(deuces, 2)
    ]
    for hand in Random(1).sample(hands, 60):
        readings = ((*hand[:-2], *stand_ins) for stand_ins in product([*hearts, "2H"], repeat=2))
        fits = (
            cards
            for cards in readings
            if len(set(cards)) == len(cards) and sum(map(str.__eq__, cards, hand)) >= 2
        )
        assert check_spread(hand, rules=wild).valid == any(
            check_spread(cards, rules=plain).valid for cards in fits
        ), hand
