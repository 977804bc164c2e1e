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


def test_cards_that_an_unseen_joker_could_join_are_not_called_a_foul():
    game = CameraGame(jokers=True)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "8S", on=0, lies_for=2)
    assert game.output.foul.message.startswith("Ben's cards don't fit without a joker.")


def test_the_camera_guesses_no_card_for_a_joker_and_follows_on_once_it_is_tapped_in():
    game = CameraGame(jokers=True)
    game.table.draws(0).lays(0, "4S 6S")
    assert game.log == []
    game.taps("Ana spreads 4S JK 6S")
    game.table.discards(0, "KD").draws(1).lays(1, "7S", on=0).discards(1, "QC")
    assert game.log == ["Ana spread 4♠ Joker 6♠", "Ana discarded K♦", "Ben hit 7♠", "Ben discarded Q♣"]
