import pytest

from referee.rules import HouseRules, Refusal
from referee.rules.model.house_rules import PRESETS, SETTINGS, is_house_rule, preset_overrides

PRESET_VALUES = {
    "target": (5, 5, None),
    "hand_size": (5, 5, 5),
    "opening_wait": (2, 0, 0),
    "hit_wait": ("stack", "off", "off"),
    "hit_turns": (1, 1, 1),
    "spread_wait": (0, 0, 0),
    "final_turns": (False, True, False),
    "drop_tie": ("caught", "dropper", "caught"),
    "tied_winners": ("share", "share", "share"),
    "opening_totals": ((49, 50), (49, 50), (49, 50)),
    "opening_tie": ("first", "redeal", "redeal"),
    "opening_points": (2, 1, 2),
    "tonk_out_points": (2, 2, 2),
    "catch_points": (1, 1, 1),
    "ace_high": (False, False, False),
    "turn_seconds": (None, None, None),
    "stake": (None, None, 1),
    "stake_unit": ("chips", "chips", "chips"),
    "catch_pays": ("plain", "plain", "each_lower"),
    "deck": (52, 52, 52),
    "wild_deuces": (False, False, False),
    "jokers": (False, False, False),
    "joker_value": (0, 0, 0),
    "drop_limit": (None, None, None),
    "empty_stock": ("lowest", "lowest", "lowest"),
    "next_dealer": ("left", "left", "left"),
}


def test_the_presets_match_the_three_rule_books():
    assert {
        name: tuple(getattr(book, name) for book in PRESETS.values()) for name in SETTINGS
    } == PRESET_VALUES


def test_seven_cards_have_no_opening_tonk_unless_totals_are_set():
    assert HouseRules.of(hand_size=7).opening_totals == ()
    assert HouseRules.of(hand_size=7, opening_totals=[70]).opening_totals == (70,)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "vegas"}, "rules.preset: must be pull-up, playmore or classic"),
        ({"wild_kings": 2}, "there is no setting “wild_kings”"),
        ({"jokers": 2}, "must be false or true"),
        ({"joker_value": 51}, "from 0 to 50"),
        ({"target": 0}, "rules.target: must be a whole number from 1 to 99, or null, not “0”"),
        ({"target": True}, "rules.target"),
        ({"target": 5.0}, "rules.target"),
        ({"catch_points": None}, "rules.catch_points"),
        ({"hand_size": 6}, "must be 5, 7 or 9"),
        ({"final_turns": 1}, "must be false or true"),
        ({"hit_wait": ["off"]}, "must be stack, once or off"),
        ({"opening_totals": [49, 91]}, "a list of whole numbers from 1 to 90"),
        ({"opening_totals": 49}, "a list of whole numbers"),
        ({"opening_totals": [49] * 91}, "a list of whole numbers"),
        ({"turn_seconds": 4}, "from 5 to 600, or null"),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, message):
    with pytest.raises(Refusal, match=message):
        HouseRules.of(**settings)


@pytest.mark.parametrize(
    ("name", "value", "is_house"),
    [
        ("tied_winners", "share", True),
        ("drop_tie", "dropper", True),
        ("drop_tie", "caught", False),
        ("catch_points", 2, True),
        ("opening_wait", 1, True),
        ("hit_wait", "off", False),
        ("opening_totals", [], False),
        ("opening_totals", [50], True),
        ("tonk_out_points", 1, False),
        ("tonk_out_points", 3, True),
        ("turn_seconds", 30, False),
    ],
)
def test_a_value_in_no_rule_book_is_a_house_rule(name, value, is_house):
    assert is_house_rule(HouseRules.of(**{name: value}), name) is is_house


def test_preset_overrides_list_only_what_the_preset_does_not_supply():
    assert preset_overrides(HouseRules.of("playmore")) == {}
    assert preset_overrides(HouseRules.of("playmore", target=10, hand_size=7)) == {
        "target": 10,
        "hand_size": 7,
    }
    seven = {"hand_size": 7, "opening_totals": (49, 50)}
    assert preset_overrides(HouseRules.of(**seven)) == seven
