from support.camera_game import CameraGame
from support.simulated_table import CameraErrors, SimulatedTable


def test_a_bad_spread_is_called_without_naming_it_and_is_not_entered():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 7S", lies_for=2)
    assert game.output.foul.message == "Ana can't lay that down. Those cards aren't a spread."
    game.table.takes_back(0, row=0, cards=3).discards(0, "KD")
    assert (game.log, game.output.foul, len(game.fouls)) == (["Ana discarded K♦"], None, 1)


def test_a_second_bad_spread_is_called_too_though_its_words_are_the_same():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 7S", lies_for=2).takes_back(0, row=0, cards=3)
    game.table.lays(0, "9H 9D JC", lies_for=2)
    assert list(game.update().fouls.values()) == ["Ana can't lay that down. Those cards aren't a spread."] * 2


def test_a_bad_hit_is_called_without_naming_a_card():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "8S", on=0, lies_for=2)
    assert game.output.foul.message == "Ben can't hit with that. It doesn't fit Ana's run."


def test_an_early_drop_is_called_without_naming_the_hand():
    game = CameraGame()
    game.table.lays(0, "AS 2H 4C 6D 9S", lies_for=2)
    assert game.output.foul.message == (
        "Too early to drop. Ana has to wait 2 more turns. Nobody can drop until their third turn."
    )
    assert (game.log, game.output.offer) == ([], None)


def test_a_hand_put_down_out_of_turn_is_never_named():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").lays(0, "AS 9H", lies_for=12)
    said = " ".join([*game.log, *game.fouls.values(), *game.questions.values()])
    assert "A♠" not in said and "9♥" not in said


def test_a_bad_hit_that_is_picked_up_at_once_is_not_called():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "9S", on=0, lies_for=0.5)
    game.table.takes_back(1, row=0, cards=1).wait(3)
    assert game.update().fouls == {}


def test_a_foul_is_called_only_after_its_cards_have_lain_for_a_moment():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 7S", lies_for=1.25)
    assert game.output.foul is None
    game.table.wait(1)
    assert game.output.foul is not None


def test_a_spread_with_one_doubtful_card_too_many_is_no_foul():
    game = CameraGame()
    game.table.draws(0).lays(0, "7S 8S 9S 3S", lies_for=0)
    game.table.reads_as(game.table.rows[0], {"3S": 0.92, "3C": 0.08}, whole=False).wait(3)
    assert (game.log, game.fouls) == (["Ana spread 7♠ 8♠ 9♠"], {})


def test_a_fan_that_no_arm_brought_and_whose_top_card_is_covered_is_never_entered_or_called():
    game = CameraGame(table=SimulatedTable(2, CameraErrors(arms_missed=1)), opening_wait=0)
    for row, names in enumerate(["4S 5S 6S", "AS 9H 2C"]):
        game.table.lays(0, names, lies_for=0).reads_as(game.table.rows[row], {names[-2:]: 1}, whole=False)
    game.table.wait(12)
    assert (game.log, game.fouls, game.questions, game.output.offer) == ([], {}, {}, None)
