import pytest

from referee.rules.model.house_rules import HouseRules
from tonk_school.lesson import build_lesson


def text_of(**settings):
    return " ".join(" ".join(step.sentences) for step in build_lesson(HouseRules.of("pull-up", **settings)))


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        ({"hand_size": 7}, "Everyone gets 7 cards"),
        ({"wild_deuces": True}, "A deuce can stand in"),
        ({"deck": 40}, "a jack follows a 7"),
        ({"opening_wait": 1}, "until your second turn"),
        ({"final_turns": True}, "one last turn"),
        ({"drop_tie": "dropper"}, "If anyone is lower"),
        ({"drop_limit": 9}, "more than 9"),
        ({"target": 7}, "first to 7 wins"),
    ],
)
def test_the_lesson_teaches_the_familys_own_rules(settings, sentence):
    assert sentence in text_of(**settings)
    assert sentence not in text_of()


def test_the_lesson_leaves_out_a_rule_that_the_family_does_not_play():
    assert "have to wait" in text_of()
    assert "have to wait" not in text_of(hit_wait="off")
    assert "wait 2 turns for each hit" in text_of(hit_turns=2)


def test_every_card_in_the_lesson_is_in_the_short_deck():
    steps = build_lesson(HouseRules.of("pull-up", deck=40, hand_size=9))
    cards = {card for step in steps for example in step.examples for card in (*example.cards, *example.added)}
    assert cards and cards <= set(HouseRules.of(deck=40).cards)


def test_the_learn_page_uses_the_rules_of_the_last_game_and_takes_any_step_number(api):
    api.new_match(hand_size=7)
    assert "Everyone gets 7 cards" in api.page("/learn?step=x")
    assert "Step 6 of 6" in api.page("/learn?step=99")


def test_the_lesson_teaches_jokers_only_to_a_family_that_plays_with_them():
    assert "each counts 15" in text_of(jokers=True, joker_value=15)
    assert "A deuce or a joker can stand in" in text_of(jokers=True, wild_deuces=True)
    assert "joker" not in text_of()
