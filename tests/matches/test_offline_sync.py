"""Syncing hands that a phone scored offline."""

from datetime import timedelta

import pytest


@pytest.fixture
def match(api):
    return api.new_match("Ana Ben Cy", target=3, stake=10)


@pytest.fixture
def sync(api, match):
    players = {each["name"]: {"id": each["id"], "name": each["name"]} for each in api.state(match)["players"]}

    def send(winners, to=match, ids="h", seconds_ago=0, **fields):
        hands = [
            {"id": f"{ids}{n}", "ending": "drop", "winner": players[name], "seconds_ago": seconds_ago}
            for n, name in enumerate(winners.split())
        ]
        return api.http.post(f"/matches/{to}/queued", json={"seen": 0, "hands": hands} | fields).json

    return send


def winners(api, match):
    return " ".join(api.names(match)[result["winners"][0]] for result in api.state(match)["results"])


def test_a_hand_counts_once_however_often_it_is_sent_and_even_if_its_tap_had_arrived(api, match, sync):
    api.tap(match, "Ana wins drop", request_id="h0")
    assert sync("Ana Ben")["entered"] == ["h0", "h1"]
    assert sync("Ana Ben Cy")["entered"] == ["h0", "h1", "h2"]
    assert winners(api, match) == "Ana Ben Cy"


@pytest.mark.parametrize(("choice", "after"), [("keep", "Cy Ana Ben"), ("undo", "Ana Ben")])
def test_hands_scored_meanwhile_are_shown_and_nothing_is_entered_until_the_players_choose(
    api, match, sync, choice, after
):
    api.step(match, "Cy wins drop")
    asked = sync("Ana Ben")
    assert (asked["theirs"], asked["entered"], winners(api, match)) == (["Cy dropped and won"], [], "Cy")
    sync("Ana Ben", theirs=choice, decided_at=asked["version"])
    assert winners(api, match) == after


def test_a_choice_does_not_cover_a_hand_that_was_scored_after_it_was_offered(api, match, sync):
    api.step(match, "Cy wins drop")
    asked = sync("Ana")
    api.step(match, "Ben wins drop")
    assert len(sync("Ana", theirs="undo", decided_at=asked["version"])["theirs"]) == 2


def test_a_hand_that_cannot_be_entered_stays_with_its_reason(api, match, sync):
    api.step(match, {"type": "seat", "order": [1, 0]})
    assert sync("Cy", seen=1)["problem"] == "Cy is sitting out."
    over = sync("Ana Ana Ana Ben", seen=1)
    assert (over["entered"], over["problem"], over["is_over"]) == (
        ["h0", "h1", "h2"],
        "The game is over.",
        True,
    )


def test_a_hand_that_was_undone_on_the_phone_but_had_arrived_is_undone_here(api, match, sync):
    sync("Ana Ben")
    assert sync("", withdrawn=["never arrived", "h1"])["notice"] is None
    api.step(match, "Cy wins drop")
    assert "still in the score" in sync("", withdrawn=["h0"])["notice"]
    assert winners(api, match) == "Ana Cy"


def test_an_undo_takes_back_its_own_step_once_and_never_a_later_one(api, match, sync):
    api.step(match, "Ana wins drop")
    api.step(match, "Ben wins drop")
    for _ in range(2):
        assert sync("Cy", seen=2, undone=[2])["notice"] is None
    assert "still in the score" in sync("", seen=2, undone=[1])["notice"]
    assert winners(api, match) == "Ana Cy"


def test_a_hand_replaces_the_refereed_result_that_its_phone_undid(api, match, sync):
    api.step(match, "deal")
    api.step(match, "Ana wins drop")
    assert sync("Ben", seen=2, undone=[2])["entered"] == ["h0"]
    assert (winners(api, match), api.state(match)["phase"]) == ("Ben", "between_hands")


def test_hands_with_the_same_result_in_the_same_place_are_pointed_out(api, match, sync):
    for result in ("Cy wins drop", "Ana wins tonk_out", "Ben wins drop"):
        api.step(match, result)
    assert sync("Cy Ana Ben Cy")["same"] == ["h0", "h2"]


def chips(api, match):
    return [player["chips"] for player in api.state(match)["players"]]


def set_rules(**settings):
    return {"type": "set_rules", "rules": {"target": 3} | settings}


@pytest.mark.parametrize(
    ("change", "after"),
    [
        ({"type": "seat", "order": [0, 1, 2, 3], "add": ["Dee"]}, [10, -20, 10, 0]),
        ({"type": "seat", "order": [0, 1]}, [10, -20, 10]),
        (set_rules(stake=100), [10, -20, 10]),
        (set_rules(), [10, -20, 10]),
    ],
)
def test_hands_are_scored_with_the_seats_and_rules_that_their_phone_saw(api, match, sync, change, after):
    before = api.step(match, change)
    assert sync("Ana Cy")["entered"] == ["h0", "h1"]
    assert chips(api, match) == after
    assert [api.state(match)[key] for key in ("order", "rules")] == [before["order"], before["rules"]]


def test_hands_played_for_chips_are_not_counted_as_cents(api, match, sync):
    api.step(match, set_rules(stake=10, stake_unit="cents"))
    assert "played for chips" in sync("Ana")["problem"]
    assert chips(api, match) == [0, 0, 0]


def test_keeping_only_this_phones_hands_replaces_only_those_listed(api, match, sync):
    api.step(match, "Ana wins drop")
    api.step(match, "Cy wins drop")
    api.step(match, {"type": "amend", "hand": 1, "ending": "drop", "winners": [1]})
    api.step(match, {"type": "adjust", "chips": [5, -5, 0]})
    api.step(match, {"type": "seat", "order": [2, 1, 0]})
    asked = sync("Ana", seen=1)
    assert asked["theirs"] == ["Cy dropped and won"]
    sync("Ana", seen=1, theirs="undo", decided_at=asked["version"])
    assert (winners(api, match), chips(api, match), api.state(match)["order"]) == (
        "Ben Ana",
        [15, 5, -20],
        [2, 1, 0],
    )
    assert "Hand 2" in api.page(f"/matches/{match}/record")
    assert api.post(f"/matches/{match}/undo").status_code == 200
    assert winners(api, match) == "Ben Cy"


def test_the_deal_passes_once_for_a_hand_that_replaces_another(api, match, sync):
    dealer = api.step(match, "Cy wins drop")["dealer"]
    sync("Ana", theirs="undo", decided_at=1)
    assert api.state(match)["dealer"] == dealer


@pytest.mark.parametrize("mine", ["Cy", "Ana Cy"])
def test_nothing_is_replaced_if_one_of_this_phones_hands_is_refused(api, match, sync, mine):
    api.step(match, {"type": "seat", "order": [0, 1]})
    api.step(match, "Ben wins drop")
    outcome = sync(mine, seen=1, theirs="undo", decided_at=2)
    assert (outcome["problem"], outcome["entered"], winners(api, match)) == ("Cy is sitting out.", [], "Ben")


def test_a_phones_own_hand_that_had_arrived_is_not_replaced(api, match, sync):
    api.tap(match, "Ana wins drop", request_id="h0")
    api.step(match, "Cy wins drop")
    asked = sync("Ana Ben")
    sync("Ben", ids="next", seen=asked["seen"], theirs="undo", decided_at=asked["version"])
    assert winners(api, match) == "Ana Ben"


@pytest.mark.parametrize(("choice", "spreads"), [("keep", 1), ("undo", 0)])
def test_a_hand_in_play_on_another_phone_is_a_conflict_for_the_players_to_resolve(
    api, match, sync, choice, spreads
):
    api.step(match, "deal", "Ana spreads 4S 5S 6S")
    assert sync("Ben Cy")["theirs"] == ["A hand that is still being played"]
    sync("Ben Cy", theirs=choice, decided_at=1)
    assert (winners(api, match), len(api.state(match)["spreads"])) == ("Ben Cy", spreads)


def test_a_queued_hand_ends_the_hand_that_its_phone_saw_in_play(api, match, sync):
    api.step(match, "deal")
    api.step(match, "Ana discards")
    assert sync("Ben", seen=1)["entered"] == ["h0"]
    assert api.state(match)["phase"] == "between_hands"


def test_a_hand_does_not_count_if_its_withdrawal_came_first(api, match, sync):
    sync("", withdrawn=["h0", "tapped"])
    sync("Ana Ben")
    api.tap(match, "Cy wins drop", request_id="tapped")
    assert winners(api, match) == "Ben"


def test_hands_are_dated_when_they_were_played(api, match, sync, clock):
    played = clock() + timedelta(hours=1)
    clock.advance(hours=13)
    sync("Ana", seconds_ago=12 * 3600)
    sync("Ben", ids="later", seen=1, seconds_ago=-1e300)
    times = [entry["at"] for entry in api.get(f"/matches/{match}/log").json["entries"]]
    assert times == [f"{moment:%Y-%m-%dT%H:%M:%S}Z" for moment in (played, clock())]


@pytest.mark.parametrize(("ending", "winner"), [("finish", 1), ("end", None)])
def test_hands_played_before_another_phone_ended_the_game_count_in_it(
    api, match, sync, clock, ending, winner
):
    api.step(match, "Ana wins drop")
    clock.advance(minutes=10)
    api.step(match, {"type": ending})
    api.step(match, {"type": "pay", "from": 1, "to": 0, "chips": 10})
    clock.advance(minutes=10)
    outcome = sync("Ben Ben", seen=1, seconds_ago=15 * 60)
    assert (outcome["entered"], outcome["problem"]) == (["h0", "h1"], None)
    state = api.state(match)
    assert (state["phase"], state["winner"], chips(api, match)) == ("over", winner, [0, 30, -30])


def test_a_game_that_was_ended_in_mid_hand_is_reopened_with_a_late_hand_and_without_the_unfinished_one(
    api, household, match, sync, clock
):
    api.step(match, "deal")
    clock.advance(minutes=10)
    api.step(match, {"type": "end"})
    sync("Ben", seconds_ago=60)
    same_rules = {"type": "set_rules", "rules": {"target": 3, "stake": 10}}
    assert api.tap(match, same_rules).json["error"]["prompt"]["title"] == "Reopen the game?"
    api.step(match, same_rules)
    api.step(match, "Ana wins drop")
    assert winners(api, match) == "Ben Ana"
    last_hand = household.match_service.table(match).timeline.steps_by_hand[-1]
    assert 1 not in [step.version for step in last_hand]


@pytest.mark.parametrize("change", [[], [{"type": "seat", "order": [2, 1, 0]}]])
def test_a_hand_played_after_another_phone_ended_the_game_is_not_entered(api, match, sync, clock, change):
    api.step(match, *change, {"type": "finish"})
    clock.advance(minutes=10)
    outcome = sync("Ben", seconds_ago=5 * 60)
    assert (outcome["entered"], outcome["is_over"], winners(api, match)) == ([], True, "")


def test_a_rematch_that_two_offline_phones_played_is_stored_once(api, match, sync, clock):
    sync("Ana Ana Ana")
    first = api.rematch(match, queued_as="a")
    sync("Ben Ben Ben", to=first)
    clock.advance(hours=13)
    assert api.rematch(match, queued_as="b") == api.rematch(match, queued_as="c", seconds_ago=45_000) == first
    assert len(sync("Ben Ben Ben", to=first, ids="b")["theirs"]) == 3
    assert api.rematch(match, queued_as="next day", seconds_ago=60) != first
