import pytest

from referee.rules import HouseRules
from referee.rules.messages.rule_summaries import describe_rules_briefly, summarize_rules
from referee.rules.model.house_rules import PRESETS


def test_the_rules_read_aloud_follow_the_settings_and_mark_house_rules():
    assert "house" not in " ".join(summarize_rules(HouseRules.of()))
    aloud = " ".join(summarize_rules(HouseRules.of("playmore", hand_size=7, turn_seconds=15)))
    for words in (
        "7 cards each (house rule)",
        "one more turn",
        "doesn't make you wait",
        "no tonk on the deal",
        "15 seconds",
    ):
        assert words in aloud


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("target", 7),
        ("hand_size", 7),
        ("opening_wait", 1),
        ("hit_wait", "once"),
        ("hit_turns", 2),
        ("spread_wait", 1),
        ("drop_tie", "dropper"),
        ("opening_totals", (50,)),
        ("opening_points", 3),
        ("tonk_out_points", 3),
        ("catch_points", 2),
        ("ace_high", True),
        ("catch_pays", "covers"),
        ("deck", 40),
        ("wild_deuces", True),
        ("jokers", True),
        ("drop_limit", 10),
        ("empty_stock", "redeal"),
        ("next_dealer", "winner"),
    ],
)
def test_every_house_rule_that_is_read_aloud_is_marked_once(name, value):
    assert " ".join(summarize_rules(HouseRules.of(stake=1, **{name: value}))).count("(house rule)") == 1


def test_each_preset_has_its_own_brief_description():
    assert [describe_rules_briefly(rules) for rules in PRESETS.values()] == [
        "No drop until turn 3. Get hit, wait a turn. Dropper loses ties.",
        "Drop on any turn. The others get a last turn. Dropper wins ties.",
        "Drop on any turn. Dropper loses ties. A caught dropper pays double.",
    ]


def test_the_brief_default_rules_have_room_for_what_a_caught_dropper_pays():
    rules = HouseRules.of(stake=25, catch_pays="double")
    assert describe_rules_briefly(rules).endswith("A caught dropper pays double.")


def test_a_brief_description_keeps_the_most_noticeable_rules_that_fit_on_a_line():
    rules = HouseRules.of(wild_deuces=True, deck=40, drop_limit=10, spread_wait=1, ace_high=True)
    assert describe_rules_briefly(rules) == (
        "Deuces are wild. No 8s, 9s or 10s. No drop until turn 3, and only with 10 or less."
    )


@pytest.mark.parametrize(
    ("hit_wait", "aloud", "brief"),
    [
        ("stack", "wait another 3 turns to drop", "Get hit, wait 3 turns."),
        ("once", "wait 3 turns to drop, however many", "Getting hit costs 3 turns."),
        ("off", "doesn't make you wait.", "turn 3. Dropper"),
    ],
)
def test_the_descriptions_say_how_many_turns_a_hit_costs(hit_wait, aloud, brief):
    rules = HouseRules.of(hit_wait=hit_wait, hit_turns=3)
    assert aloud in " ".join(summarize_rules(rules))
    assert brief in describe_rules_briefly(rules)
