import pytest

from referee.rules.messages.reasons import compare_presets
from support.table import play, seated

THREE = "Ana Ben Cy"
TONK, OTHER_TONK = "9C 10D JH QS KC", "10C JD QH KS KD"


def shown(totals, first="Ben drops", **settings):
    shows = [f"{name} shows {total}" for name, total in zip(THREE.split(), totals, strict=True)]
    return play("Ana discards", first, *shows, players=THREE, opening_wait=0, **settings)


@pytest.mark.parametrize(
    ("totals", "settings", "ending", "winners", "reason"),
    [
        ((9, 8, 9), {}, "drop", ["Ben"], "Ben dropped with 8, the lowest hand."),
        ((6, 8, 7), {}, "caught", ["Ana"], "Ben dropped with 8, but Ana has only 6."),
        ((9, 8, 8), {}, "caught", ["Cy"], "Ben dropped with 8. Cy has 8 too, and a tie is caught."),
        ((9, 8, 8), {"drop_tie": "dropper"}, "drop", ["Ben"], "House rule: a tie with the dropper."),
        ((7, 8, 9), {"drop_tie": "dropper"}, "caught", ["Ana"], "but Ana has only 7."),
        (
            (6, 8, 6),
            {},
            "caught",
            ["Ana", "Cy"],
            "they each win. House rule: tied winners.",
        ),
        (
            (6, 8, 6),
            {"tied_winners": "first"},
            "caught",
            ["Cy"],
            "Cy wins for being first on the dropper's left.",
        ),
        ((6, 8, 6), {"tied_winners": "redeal"}, "redeal", [], "They're tied, so nobody scores."),
    ],
)
def test_a_drop_is_ruled_on_when_the_last_hand_is_in(totals, settings, ending, winners, reason):
    table = shown(totals, **settings)
    assert (table.result.ending, table.winners, table.result.totals) == (ending, winners, totals)
    assert reason in table.reason
    assert table.match.points == tuple(int(name in winners) for name in THREE.split())


def test_when_the_stock_is_out_the_lowest_wins_and_a_tie_goes_by_turn_order():
    assert (
        shown((9, 7, 8), "Ben finds no stock").reason
        == "The deck ran out, and Ben has the lowest hand with 7."
    )
    table = shown((7, 9, 7), "Ben finds no stock", tied_winners="first")
    assert (table.result.ending, table.winners, table.result.dropper) == ("stock_out", ["Ana"], None)
    assert "Ana wins for being first in turn order" in table.reason
    assert table.result.house == ("tied_winners",)


def test_a_double_for_a_catch_says_that_it_is_a_house_rule():
    table = shown((6, 8, 7), catch_points=2)
    assert table.reason.endswith("2 wins. House rule: wins for a catch.")


def test_three_sevens_never_laid_down_count_21():
    table = play("Ana drops", "Ana shows 7C 7D 7H AC AD", "Ben shows 22", opening_wait=0)
    assert (table.result.totals, table.winners) == ((23, 22), ["Ben"])
    assert table.result.shown == (("7C", "7D", "7H", "AC", "AD"), None)


def test_hands_that_are_wholly_known_need_no_showing():
    hands = [["AC", "2C", "3D", "4D", "6H"], ["KS", "KH", "QS", "QH", "9C"]]
    assert seated(opening_wait=0).then({"type": "deal", "hands": hands}, "Ana drops").result.totals == (
        16,
        49,
    )


def test_a_total_must_be_one_that_the_known_and_unseen_cards_could_make():
    table = play("Ana draws stock KD", "Ana discards 2C", "Ben drops", opening_wait=0)
    assert [total for total in (13, 14, 50, 51) if table.allows(f"Ana shows {total}")] == [14, 50]
    assert (
        str(table.refuses("Ana shows 13")) == "Ana has 5 cards, so the count has to be from 14 to 50, not 13."
    )
    assert table.refuses("Ana shows AC AD AH AS 3C").code == "not_in_hand"
    assert table.refuses("Ana shows KD AC").code == "wrong_card_count"
    assert str(table.then("Ana shows 20").refuses("Ana shows 21")) == "Ana already showed 20."


def test_final_turns_go_around_once_and_only_the_dropper_may_show_meanwhile():
    table = play("Ana drops", players=THREE, preset="playmore")
    assert (table.turn, table.refuses("Ben shows 20").code) == ("Ben", "wrong_phase")
    table = table.then("Ana shows 9", "Ben discards", "Cy discards")
    assert table.match.phase == "showdown"
    assert table.then("Ben shows 9", "Cy shows 30").winners == ["Ana"]


def test_going_out_in_a_final_turn_beats_the_drop():
    assert play("Ana drops", "Ben spreads 4S 5S 6S", "Ben spreads 9C 9D 9H", preset="playmore").winners == [
        "Ben"
    ]


def test_the_stock_running_out_in_a_final_turn_judges_the_drop_by_a_house_rule():
    table = play("Ana drops", "Ben finds no stock", "Ana shows 10", "Ben shows 9", preset="playmore")
    assert table.result.ending == "caught"
    assert table.reason.endswith("House rule: the deck running out after a drop.")


def test_an_opening_tonk_is_claimed_by_anyone_before_the_first_draw():
    table = play(f"Ben claims {TONK}")
    assert (table.match.points, table.reason) == ((0, 2), "Ben tonked on the deal with 49. 2 wins.")
    for begun in ("Ana draws stock", "Ana discards", "Ana drops"):
        assert play(begun, opening_wait=0).refuses(f"Ben claims {TONK}").code == "too_late"


def test_a_claim_that_is_no_tonk_says_what_one_needs():
    assert str(play().refuses("Ben claims 9C 9D JH QS KC")).endswith(
        "adds up to 48. A tonk on the deal takes 49 or 50."
    )
    assert "without tonks on the deal" in str(play(opening_totals=[]).refuses(f"Ben claims {TONK}"))
    assert play().refuses("Ben claims KC KD").code == "wrong_card_count"
    assert (
        seated().then({"type": "deal", "upcard": "KC"}).refuses(f"Ben claims {TONK}").code == "card_elsewhere"
    )


def claims(*pairs):
    return {
        "type": "opening_tonk",
        "claims": [{"player": player, "cards": cards.split()} for player, cards in pairs],
    }


def test_two_opening_tonks_go_to_the_first_or_are_redealt():
    both = claims((2, TONK), (1, OTHER_TONK))
    assert play(both, players=THREE).winners == ["Ben"]
    assert play(both, players=THREE, preset="playmore").result.ending == "redeal"
    assert play().refuses(claims((0, TONK), (1, TONK))).code == "duplicate_card"
    assert play().refuses(claims((0, TONK), (0, OTHER_TONK))).code == "invalid"
    assert play().refuses(claims((2, TONK))).code == "invalid"


SAME = "Classic gives the same result."


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (
            play({"type": "settle", "dropper": 0, "hands": [5, 5]}),
            ["Playmore is different: 1 win for Ana. It gives the others a last turn after a drop.", SAME],
        ),
        (
            play({"type": "settle", "dropper": 0, "hands": [4, 5]}, preset="playmore"),
            [
                "Pull Up & Deal gives the same result. It gives the others no last turn after a drop.",
                f"{SAME} It gives the others no last turn after a drop.",
            ],
        ),
        (play(f"Ben claims {TONK}"), ["Playmore is different: 1 win for Ben.", SAME]),
        (
            play(f"Ben claims {TONK}", preset="playmore"),
            ["Pull Up & Deal is different: 2 wins for Ben.", "Classic is different: 2 wins for Ben."],
        ),
        (
            play(claims((0, TONK), (1, OTHER_TONK))),
            ["Playmore is different: nobody would score.", "Classic is different: nobody would score."],
        ),
        (
            play("Ana wins tonk_out", tonk_out_points=3),
            [f"{book} is different: 2 wins for Ana." for book in ("Pull Up & Deal", "Playmore", "Classic")],
        ),
    ],
)
def test_a_ruling_says_whether_each_other_preset_differs(table, said):
    assert compare_presets(table.match.finished[-1], table.match.names) == said


def test_tied_opening_tonks_are_explained_and_custom_totals_are_a_house_rule():
    both = claims((0, TONK), (1, OTHER_TONK))
    assert play(both).reason == (
        "Ana and Ben tonked on the deal with 49 and 50. "
        "They're tied, and Ana wins for being first in turn order. 2 wins."
    )
    for tie in ("first", "redeal"):
        table = play(both, opening_totals=[15, 49, 50], opening_tie=tie)
        assert table.reason.endswith("House rule: tonk on the deal.")


def test_an_opening_tonk_cannot_use_a_card_that_is_not_in_the_deck():
    assert play(deck=40).refuses("Ana claims 10C JC QC KC KH").code == "bad_card"
