from card_vision import Group, Reading, SeenCard
from referee.assist.reading_checks import (
    NOT_A_HAND,
    assign_owners,
    flag_impossible_cards,
    impossible_cards,
    impossible_cards_on_table,
)
from support.table import play

SHOWDOWN = play(
    *("Ana spreads 7C 7D 7H", "Ana discards 9S", "Ben draws stock KH", "Ben discards 2C"),
    *("Cy draws stock", "Cy discards QD", "Ana drops"),
    players="Ana Ben Cy",
    opening_wait=0,
)


def reading(*groups, alternatives=()):
    cards = [
        SeenCard(card, 0.99, alternatives, ((0.5, 0.5),), False) for group in groups for card in group.split()
    ]
    return Reading(
        True, None, tuple(cards), tuple(Group(tuple(group.split()), (0, 0, 1, 1)) for group in groups)
    )


def test_a_card_known_to_be_elsewhere_is_doubted_and_never_swapped():
    weighed = flag_impossible_cards(
        reading("AC 7H", alternatives=("7D", "2H")), impossible_cards(SHOWDOWN.match, 0)
    )
    assert [(seen.card, seen.doubtful) for seen in weighed.cards] == [("AC", False), ("7H", True)]
    assert (weighed.sure, weighed.advice) == (False, "7♥ is in Ana's set, so check that card.")
    assert weighed.cards[1].alternatives == ("2H", "7D")


def test_a_players_own_known_card_raises_no_doubt():
    assert flag_impossible_cards(reading("KH"), impossible_cards(SHOWDOWN.match, 1)).sure
    assert not flag_impossible_cards(reading("KH"), impossible_cards(SHOWDOWN.match, 2)).sure


def test_the_photo_of_a_hit_may_show_the_spread():
    assert flag_impossible_cards(
        reading("4S 5S 6S 7S"), impossible_cards(play("Ana spreads 4S 5S 6S").match, 1)
    ).sure


def test_a_photo_of_the_table_should_show_everything_but_what_is_buried():
    assert set(impossible_cards_on_table(SHOWDOWN.match)) == {"9S", "2C"}


def test_groups_are_given_to_players_by_spreads_discard_known_cards_and_size():
    groups = reading("AC 4D", "2H 3S 8D 9C KH", "AD AH 2D 3D 5H", "7C 7D 7H", "QD")
    assert assign_owners(groups, SHOWDOWN.hand) == [0, 1, 2, NOT_A_HAND, NOT_A_HAND]


def test_two_hands_of_one_size_are_left_for_the_players_to_tell_apart():
    hand = play("Ana drops", opening_wait=0).hand
    assert assign_owners(reading("AC 2C 3C 4C 6C", "AD 2D 3D 4D 6D", "QD"), hand) == [None, None, NOT_A_HAND]
    assert assign_owners(reading("AC 2C"), None) == [None]
