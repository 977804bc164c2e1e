from typing import get_args

import pytest

from referee.rules.messages.reasons import announce, explain, headline, short_label, winner_line
from referee.rules.model.base_types import Ending
from referee.rules.model.moves import DeclareResult
from support.table import seated

NAMES = ["Pearl", "Ray", "Keisha"]


def result_of(*lines, **settings):
    return seated(" ".join(NAMES), **settings).then(*lines).result


def ray_drops(*totals):
    return {"type": "settle", "dropper": 1, "hands": totals}


@pytest.mark.parametrize(
    ("line", "event", "why", "label"),
    [
        ("Pearl wins tonk_out", "TONK!", "Pearl tonked out. 2 wins.", "Tonk!"),
        ("Pearl wins opening_tonk", "TONK!", "Pearl tonked on the deal. 2 wins.", "Dealt tonk!"),
        ("Pearl wins last_card", "Pearl wins!", "Pearl discarded the last card.", "Last card"),
        ("Keisha wins caught", "Keisha caught the drop!", "Keisha beat the dropper.", "Catch"),
        (DeclareResult("redeal", ()), "Redeal", "Nobody scores this hand.", "Redeal"),
        (ray_drops(22, 8, 9), "Ray wins!", "Ray dropped with 8, the lowest hand.", "Drop"),
        (
            ray_drops(22, 9, 9),
            "Ray's caught!",
            "Ray dropped with 9. Keisha has 9 too, and a tie is caught.",
            "Caught Ray",
        ),
    ],
)
def test_a_result_has_a_headline_a_reason_and_a_label_for_the_score_sheet(line, event, why, label):
    result = result_of(line)
    assert (headline(result, NAMES), explain(result, NAMES), short_label(result, NAMES)) == (
        event,
        why,
        label,
    )


@pytest.mark.parametrize("ending", [ending for ending in get_args(Ending) if ending != "redeal"])
def test_the_reason_names_the_winner_of_a_scored_or_edited_hand(ending):
    edit = {"type": "amend", "hand": 1, "ending": ending, "winners": [2]}
    for result in (result_of(f"Keisha wins {ending}"), result_of("Ray wins drop", edit)):
        assert "Keisha" in explain(result, NAMES)


def test_the_winner_line_names_every_winner_or_nobody():
    ties = [result_of(ray_drops(5, 9, 5), tied_winners=rule) for rule in ("first", "share", "redeal")]
    assert [winner_line(tie, NAMES) for tie in ties] == ["Keisha wins", "Pearl and Keisha win", "Nobody wins"]


def test_a_spoken_result_is_whole_sentences_with_no_word_in_capitals():
    assert announce(result_of("Pearl wins tonk_out"), NAMES) == "Tonk! Pearl tonked out. 2 wins."
    assert announce(result_of(DeclareResult("redeal", ())), NAMES) == "Redeal. Nobody scores this hand."


def test_a_caught_dropper_whose_name_ends_in_s_is_easy_to_say():
    assert headline(result_of(ray_drops(22, 9, 9)), ("Pearl", "Marcus", "Keisha")) == "Marcus is caught!"
