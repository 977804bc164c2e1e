"""Hands tallied with no signal, as a phone hands them in."""

import pytest


@pytest.fixture
def match(api):
    return api.new_match("Ana Ben Cy", target=3)


@pytest.fixture
def hand_in(api, match):
    players = {each["name"]: {"id": each["id"], "name": each["name"]} for each in api.state(match)["players"]}

    def send(winners, **fields):
        hands = [
            {"id": f"h{n}", "ending": "drop", "winner": players[name]}
            for n, name in enumerate(winners.split())
        ]
        return api.http.post(f"/matches/{match}/queued", json={"seen": 0, "hands": hands} | fields).json

    return send


def winners(api, match):
    return " ".join(api.names(match)[result["winners"][0]] for result in api.state(match)["results"])


def test_each_counts_once_however_often_it_is_sent_and_even_if_its_own_tap_had_arrived(api, match, hand_in):
    api.tap(match, "Ana wins drop", request_id="h0")
    assert hand_in("Ana Ben")["entered"] == ["h0", "h1"]
    assert hand_in("Ana Ben Cy")["entered"] == ["h0", "h1", "h2"]
    assert winners(api, match) == "Ana Ben Cy"


@pytest.mark.parametrize(("choice", "after"), [("keep", "Cy Ana Ben"), ("undo", "Ana Ben")])
def test_hands_scored_meanwhile_are_shown_and_nothing_is_entered_until_the_table_chooses(
    api, match, hand_in, choice, after
):
    api.step(match, "Cy wins drop")
    asked = hand_in("Ana Ben")
    assert (asked["theirs"], asked["entered"], winners(api, match)) == (["Cy: dropped lowest"], [], "Cy")
    hand_in("Ana Ben", theirs=choice, decided_at=asked["version"])
    assert winners(api, match) == after


def test_a_choice_does_not_cover_a_hand_that_was_scored_after_it_was_offered(api, match, hand_in):
    api.step(match, "Cy wins drop")
    asked = hand_in("Ana")
    api.step(match, "Ben wins drop")
    assert len(hand_in("Ana", theirs="undo", decided_at=asked["version"])["theirs"]) == 2


def test_a_hand_that_cannot_be_entered_stays_with_its_reason(api, match, hand_in):
    api.step(match, {"type": "seat", "order": [1, 0]})
    assert hand_in("Ana Cy")["problem"] == "Cy is sitting out."
    over = hand_in("Ana Ana Ana Ben")
    assert (over["entered"], over["problem"], over["is_over"]) == (
        ["h0", "h1", "h2"],
        "The match is over.",
        True,
    )


def test_a_hand_that_was_undone_on_the_phone_but_had_arrived_is_undone_here(api, match, hand_in):
    hand_in("Ana Ben")
    assert hand_in("", withdrawn=["never arrived", "h1"])["notice"] is None
    api.step(match, "Cy wins drop")
    assert "had already counted" in hand_in("", withdrawn=["h0"])["notice"]
    assert winners(api, match) == "Ana Cy"
