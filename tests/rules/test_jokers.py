import copy

import pytest

from referee.rules import (
    Card,
    HouseRules,
    Refusal,
    check_drop,
    check_hand,
    check_hit,
    check_spread,
    parse_cards,
)
from referee.rules.messages.reasons import compare_presets, explain
from referee.rules.messages.rule_summaries import describe_rules_briefly, summarize_rules
from referee.rules.model.cards import JOKER, labels
from referee.rules.model.moves import Deal, OpeningTonk, OpeningTonkClaim
from referee.rules.play.card_locations import known_locations, possible_hits
from referee.rules.play.showdown import possible_totals
from support.table import play, seated

JOKERS = HouseRules.of(jokers=True)


def cards(text):
    return parse_cards(text, jokers=True)


def with_jokers(*lines, **settings):
    return play(*lines, jokers=True, opening_wait=0, **settings)


def code_of(call, *args, **options):
    with pytest.raises(Refusal) as refused:
        call(*args, **options)
    return refused.value.code


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("JK4D", "JK 4D"),
        ("4djk", "4D JK"),
        ("JKJKAS", "JK JK AS"),
        ("A joker and the king of spades", "JK KS"),
        ("9H, a Joker, 9S", "9H JK 9S"),
        ("spades 2 3 A joker", "2S 3S AS JK"),
        ("J K of spades", "JS KS"),
        ("JS KS", "JS KS"),
    ],
)
def test_a_joker_can_be_typed_among_other_cards(typed, meant):
    assert " ".join(cards(typed)) == meant


@pytest.mark.parametrize("typed", ["JK of spades", "JKS", "JK♠ 4", "jokers 4", "two jokers", "4 JK"])
def test_text_that_may_not_mean_a_joker_is_refused(typed):
    assert code_of(cards, typed) == "bad_card"


def test_a_joker_is_a_bad_card_unless_the_rules_have_jokers():
    calls = [
        (Card, "JK"),
        (parse_cards, ["joker"]),
        (check_hand, [JOKER]),
        (check_hand, "JK JK JK"),
        (check_spread, "9H 9S JK"),
        (check_hit, "9H 9S 9D", "JK"),
        (check_drop, ["JK", 5], 0),
    ]
    assert {code_of(*call) for call in calls} == {"bad_card"}
    moves = [
        "Ana draws stock JK",
        "Ana spreads 9H 9S JK",
        "Ana discards JK",
        "Ana claims JK KS KH KD KC",
        {"type": "settle", "dropper": 0, "hands": [["JK"], 5]},
        {"type": "rewrite", "moves": [{"type": "deal", "upcard": "JK"}]},
    ]
    assert {play().refuses(move).code for move in moves} == {"bad_card"}


def test_a_deck_has_two_jokers_and_no_more():
    assert check_hit("9H 9S JK", "JK", rules=JOKERS).valid
    assert code_of(check_hit, "4S JK JK 7S", "JK", rules=JOKERS) == "duplicate_card"
    assert code_of(check_drop, ["JK JK", "JK"], 0, rules=JOKERS) == "duplicate_card"
    assert [with_jokers(deck=deck).hand.stock for deck in (52, 40)] == [43, 31]


def test_a_joker_can_be_copied():
    assert copy.deepcopy(JOKER) == "JK"


@pytest.mark.parametrize(
    ("typed", "wild_deuces", "reason"),
    [
        ("JH JK 9H", False, "9♥ Joker J♥ is a run: in order, in one suit, with jokers wild."),
        ("9H 9S JK JK", False, "is a set"),
        ("9H JK JK", False, "needs two natural cards"),
        ("9H 9S 9D JK JK", False, "can't have more than four"),
        ("4S JK 8S", False, "gaps that the jokers don't fill"),
        ("KS JK 2S", False, "can't wrap around"),
        ("4S 2H JK 7S", True, "with deuces and jokers wild"),
        ("2S 2H JK", True, "is a set"),
        ("2S JK JK", True, "needs two natural cards"),
        ("2S 2H 2D JK JK", True, "can't have more than four"),
    ],
)
def test_jokers_are_wild_under_the_same_limits_as_deuces(typed, wild_deuces, reason):
    assert reason in check_spread(typed, rules=HouseRules.of(jokers=True, wild_deuces=wild_deuces)).reason


def test_a_hand_with_two_jokers_lists_each_spread_once():
    found = check_hand("JK 9H JK 9S", rules=JOKERS).spreads
    assert [labels(spread.cards) for spread in found] == ["9♥ 9♠ Joker Joker", "9♥ 9♠ Joker"]


def test_a_refused_hit_says_that_a_joker_fits():
    assert check_hit("4S 5S 6S", "9H", rules=JOKERS).reason.endswith("Only 3♠, 7♠ or a joker fits.")


def test_playing_one_joker_leaves_the_other_in_the_hand():
    table = seated(jokers=True).then(Deal(hands=(cards("JK JK 9H 9S 4D"), None)), "Ana spreads 9H 9S JK")
    assert table.seat("Ana").known == ("JK", "4D")
    assert str(table.then("Ana discards 4D").refuses("Ben discards JK")) == (
        "One joker is in Ana's set, and the other is in Ana's hand."
    )


def test_a_joker_is_ruled_out_only_once_both_are_located():
    one = with_jokers("Ana discards JK", "Ben draws stock")
    assert JOKER not in known_locations(one.match)
    assert str(one.refuses("Ben spreads 4S JK JK 7S")).endswith("pile, so there's only one more.")
    both = one.then("Ben discards JK", "Ana draws stock")
    assert known_locations(both.match)[JOKER] == "buried in the discard pile, and so is the other"
    assert both.refuses("Ana discards JK").code == "card_elsewhere"


def test_a_hand_that_is_known_to_hold_one_joker_cannot_play_two():
    table = seated(jokers=True).then(Deal(hands=(cards("JK 3C 9H 9S 4D"), None)), "Ana draws stock KD")
    assert table.refuses("Ana spreads 9H 9S JK JK").code == "not_in_hand"


def test_a_spread_takes_a_joker_until_both_are_on_the_table():
    table = with_jokers("Ana spreads 4S JK 6S", "Ana discards")
    assert JOKER in possible_hits(table.match, table.hand.spreads[0])
    table = table.then("Ben spreads 9H 9S JK")
    assert possible_hits(table.match, table.hand.spreads[1]) == ("9C", "9D")


@pytest.mark.parametrize(
    ("value", "upcard", "lowest", "highest"),
    [(0, None, 3, 50), (0, JOKER, 4, 50), (5, None, 5, 50), (50, None, 5, 130), (50, JOKER, 5, 90)],
)
def test_possible_totals_allow_for_the_jokers_that_are_not_located(value, upcard, lowest, highest):
    table = seated(jokers=True, joker_value=value, opening_wait=0).then(Deal(upcard=upcard), "Ana drops")
    assert possible_totals(table.match, 0) == range(lowest, highest + 1)
    assert table.allows(f"Ana shows {lowest}") and table.allows(f"Ana shows {highest}")
    assert not table.allows(f"Ana shows {lowest - 1}") and not table.allows(f"Ana shows {highest + 1}")


@pytest.mark.parametrize(
    ("settings", "lowest", "highest"),
    [
        ({}, 1, 90),
        ({"joker_value": 50}, 1, 90),
        ({"jokers": True}, 0, 90),
        ({"jokers": True, "joker_value": 50}, 1, 170),
    ],
)
def test_the_limits_on_a_typed_total_follow_the_rules(settings, lowest, highest):
    assert check_drop([lowest, highest], 0, rules=HouseRules.of(**settings)).ending == "drop"
    for total in (lowest - 1, highest + 1):
        assert code_of(check_drop, [total, 5], 0, rules=HouseRules.of(**settings)) == "invalid"
    settle = {"type": "settle", "dropper": 0, "hands": [highest + 1, 5]}
    assert seated(**settings).refuses(settle).code == "invalid"


def test_a_drop_over_ninety_is_not_over_a_limit_that_nobody_set():
    assert check_drop([100, 120], 0, rules=HouseRules.of(jokers=True, joker_value=50)).ending == "drop"


def test_a_total_of_zero_counts_as_shown():
    table = with_jokers("Ana spreads 4S 5S 6S 7S", "Ana discards", "Ben drops", "Ana shows 0", "Ben shows 20")
    assert table.reason == "Ben dropped with 20, but Ana has only 0."
    assert "Only Ana's and Ben's hands" in explain(table.result, ["Ana", "Ben", "Cy"], left_out=[2])


def test_a_ruling_that_counted_a_joker_rests_on_a_house_rule():
    assert check_drop(["AC", "JK"], 0, rules=JOKERS).reason.endswith("House rule: what a joker counts.")
    assert not check_drop(["AC", "2C"], 0, rules=JOKERS).house


def test_a_joker_counts_toward_a_tonk_on_the_deal():
    assert "adds up to 40" in str(with_jokers().refuses("Ana claims JK KS KH KD KC"))
    table = with_jokers("Ana claims JK KS KH KD 5C", joker_value=15)
    assert table.reason.startswith("Ana tonked on the deal with 50.")
    assert compare_presets(table.match.finished[0], table.match.names)[0].endswith("the same result.")


def test_two_tonks_cannot_share_the_one_joker_that_was_not_turned_up():
    table = seated(jokers=True, joker_value=10).then(Deal(upcard=JOKER))
    claims = OpeningTonkClaim(0, cards("JK KS KH KD KC")), OpeningTonkClaim(1, cards("JK QS QH QD QC"))
    assert table.refuses(OpeningTonk(claims)).code == "card_elsewhere"


def test_the_rules_are_described_with_their_jokers():
    rules = HouseRules.of(jokers=True, joker_value=15, wild_deuces=True)
    assert "A joker counts 15." in summarize_rules(rules)
    assert describe_rules_briefly(rules).startswith("Jokers and deuces are wild.")
    assert "joker" not in " ".join(summarize_rules(HouseRules.of(joker_value=15)))
