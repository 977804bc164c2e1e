from referee.rules import parse_cards
from referee.rules.model.moves import Discard
from referee.rules.play.decide import legal_moves
from support.table import play, seated


def test_a_player_with_a_wait_may_draw_but_not_drop():
    table = play()
    expected = table.moves("Ana draws stock", "Ana draws discard", "Ana finds no stock", "Ana discards")
    assert legal_moves(table.match, 0) == list(expected)
    assert table.moves("Ana drops")[0] in legal_moves(play(opening_wait=0).match, 0)


def test_the_cards_given_are_spread_hit_or_discarded():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben draws stock")
    cards = parse_cards("7S 7H 7D 9S KC 2C")
    assert legal_moves(table.match, 1, cards) == [
        *table.moves("Ben spreads 7S 7H 7D", "Ben hits 7S"),
        *(Discard(1, card) for card in (*cards, None)),
    ]


def test_out_of_turn_there_is_only_an_opening_tonk_and_between_hands_nothing():
    table = play()
    assert legal_moves(table.match, 1, parse_cards("9C 10D JH QS KC")) == [
        *table.moves("Ben claims 9C 10D JH QS KC")
    ]
    assert legal_moves(table.match, 1) == legal_moves(seated().match, 0) == []
