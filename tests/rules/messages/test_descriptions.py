import pytest

from referee.rules.messages.descriptions import describe_step
from support.table import seated


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Ben is up", "Ben hits 7S", "Ben hits 8S"], "Ben hit 7♠ 8♠"),
        (["Ana discards", "Ben drops"], "Ben dropped"),
        (["Ana discards"], "Ana's turn ended"),
        (["Ana discards", "Ana is up"], "Play went around to Ana"),
        (["Ana draws discard KD"], "Ana drew K♦ from the discard pile"),
        (["Ana shows 5", "Ben shows AC 2C"], "Ana showed 5. Ben showed A♣ 2♣"),
        (["Ben wins tonk_out"], "Ben tonked out"),
        ([{"type": "amend", "hand": 2, "ending": "redeal", "winners": []}], "Hand 2 edited: Redeal"),
    ],
)
def test_a_step_is_described_by_its_main_move(lines, words):
    assert describe_step(seated().moves(*lines), ["Ana", "Ben"]) == words
