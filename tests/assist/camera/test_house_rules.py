import pytest

from support.camera_game import CameraGame


def test_on_a_40_card_table_a_nine_takes_its_next_name():
    game = CameraGame(deck=40)
    game.table.draws(0).discards(0, "9D", lies_for=0).reads_as(game.table.pile, {"9D": 0.98, "6D": 0.015})
    game.table.wait(2)
    assert game.log == ["Ana discarded 6♦"]


def test_on_a_40_card_table_a_card_that_reads_only_as_an_eight_still_deals_and_ends_a_turn():
    game = CameraGame(upcard="8H", deck=40)
    game.table.turn(0, "8D").turn(1, "KC")
    assert game.log == ["Ana's turn ended", "Ben discarded K♣"]


def test_a_card_that_was_left_in_a_40_card_deck_is_called_when_it_is_laid():
    game = CameraGame(deck=40)
    game.table.draws(0).lays(0, "5S 6S 7S").discards(0, "KD").draws(1).lays(1, "8S", on=0, lies_for=2)
    assert game.output.foul.message == "Ben can't hit with that. One of those cards isn't in a 40-card deck."


def test_a_wild_deuce_hits_the_spread_that_it_lies_on():
    game = CameraGame("Ana Ben Cy", wild_deuces=True)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "9H 2C 9D").discards(1, "KC")
    game.table.draws(2).lays(2, "2H", on=1)
    assert [len(laid.spread.cards) for laid in game.now.hand.spreads] == [3, 4]


def test_the_player_left_of_the_winner_leads_when_the_winner_deals():
    game = CameraGame("Ana Ben Cy", next_dealer="winner")
    game.table.turn(0, "KD").draws(1).lays(1, "4S 5S 6S").lays(1, "9H 9C 9D").wait(1)
    game.confirms()
    game.table.clears().discards(1, "3C").turn(2, "JD")
    assert (game.now.winners, game.log) == (["Ben"], ["Cy discarded J♦"])


def test_a_deal_that_would_leave_no_stock_is_refused_with_a_reason():
    game = CameraGame("Ana Ben Cy Dee Eve", deck=40, hand_size=9)
    assert game.output.waiting.startswith("5 hands of 9 leave nothing to draw")


def test_a_catch_that_was_not_seen_is_paid_for_once_the_players_report_it():
    game = CameraGame(preset="classic")
    game.table.lays(0, "AS 2H 4C 6D 9S", lies_for=3)
    game.confirms()
    game.table.clears().discards(0, "3C")
    game.answers("Ben caught the drop")
    assert [payment.chips for payment in game.now.result.payments] == [2]


JOKER_QUESTION = "Is there a joker in the cards that Ana put down?"


def test_cards_that_need_a_joker_are_asked_about_and_entered_with_it():
    game = CameraGame(jokers=True)
    game.table.draws(0).lays(0, "4S 6S")
    assert (game.log, game.questions) == ([], {})
    game.table.wait(3)
    assert game.output.question.text == JOKER_QUESTION
    game.answers("Yes")
    game.table.discards(0, "KD").draws(1).lays(1, "7S", on=0).discards(1, "QC")
    assert game.log == ["Ana spread 4♠ Joker 6♠", "Ana discarded K♦", "Ben hit 7♠", "Ben discarded Q♣"]


def test_with_no_joker_after_all_the_cards_are_a_foul():
    game = CameraGame(jokers=True)
    game.table.draws(0).lays(0, "4S 5S 7S", lies_for=5)
    assert (game.output.question.text, game.fouls) == (JOKER_QUESTION, {})
    game.answers("No")
    game.table.wait(1)
    assert (game.log, game.output.foul.message) == (
        [],
        "Ana can't lay that down. Those cards aren't a spread.",
    )


def test_a_spread_that_is_laid_card_by_card_is_given_no_joker():
    game = CameraGame(jokers=True)
    game.table.draws(0).lays(0, "4S 5S").lays(0, "6S", on=0).discards(0, "KD")
    assert (game.log, game.questions, len(game.steps)) == (["Ana spread 4♠ 5♠ 6♠", "Ana discarded K♦"], {}, 3)


@pytest.mark.parametrize("dropped", ["AD 2D 2C 4D 5D", "AD 2D 2C AH 2S"])
def test_a_drop_whose_wild_deuces_make_a_spread_never_shows_as_one(dropped):
    game = CameraGame(opening_wait=0, wild_deuces=True, upcard="8S")
    game.table.lays(0, dropped, lies_for=4).lays(1, "KH QC 9D 7H 3C")
    assert game.output.offer.ruling.startswith("Ana wins! Ana dropped")
    assert not any(state.hand and state.hand.spreads for state in game.states)


def test_nor_does_one_that_is_laid_a_few_cards_at_a_time():
    game = CameraGame(opening_wait=0, wild_deuces=True, upcard="8S")
    game.table.turn(0, "KS").turn(1, "QS").lays(0, "AD 2D 2C", lies_for=2).lays(0, "9S 6H", on=0, lies_for=4)
    assert game.log[2:] == ["Ana dropped"]
    assert not any(state.hand and state.hand.spreads for state in game.states)


def test_a_joker_that_is_recognized_is_entered_with_no_question():
    game = CameraGame(jokers=True)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays_unread(1, on=0, may_be_joker=True)
    game.table.discards(1, "QC").draws(0).lays(0, "8S", on=0).discards(0, "JC").wait(9)
    assert game.log[2:] == ["Ben hit Joker", "Ben discarded Q♣", "Ana hit 8♠", "Ana discarded J♣"]
    assert (game.questions, game.warnings) == ({}, {})


def test_a_shown_hand_that_is_a_card_short_is_asked_whether_it_has_a_joker():
    game = CameraGame(jokers=True, opening_wait=0)
    game.table.lays(0, "AS 2H 4C 6D", lies_for=3).lays(1, "KH QC 9D 7H 3C").wait(1)
    assert game.output.question.text == JOKER_QUESTION
    game.answers("Yes")
    assert "Joker" in game.output.offer.lines[1]
