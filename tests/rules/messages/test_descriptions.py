import pytest

from referee.rules import HouseRules
from referee.rules.messages.descriptions import describe_step, summarize_rules
from support.table import seated


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Ben is up", "Ben hits 7S", "Ben hits 8S"], "Ben hit 7♠ 8♠"),
        (["Ana discards", "Ben drops"], "Ben dropped"),
        (["Ana discards"], "Ana's turn ended"),
        (["Ana discards", "Ana is up"], "Play went round to Ana"),
        (["Ana draws discard KD"], "Ana drew K♦ from the discards"),
        (["Ana shows 5", "Ben shows AC 2C"], "Ben showed A♣ 2♣, after 1 other move"),
        (["Ben wins tonk_out"], "Ben: tonked out"),
        ([{"type": "amend", "hand": 2, "ending": "redeal", "winners": []}], "Hand 2 amended (redeal)"),
    ],
)
def test_a_step_is_described_by_its_main_move(lines, words):
    assert describe_step(seated().moves(*lines), ["Ana", "Ben"]) == words


def test_the_rules_read_aloud_follow_the_settings_and_mark_house_rules():
    assert "house" not in " ".join(summarize_rules(HouseRules.of()))
    aloud = " ".join(summarize_rules(HouseRules.of("playmore", hand_size=7, turn_seconds=15)))
    for words in ("7 cards each (house rule)", "one more turn", "no wait", "no opening tonk", "15 seconds"):
        assert words in aloud
