def timer(api, match):
    return api.state(match)["timer"]


def due(second):
    return {"deadline": f"2026-03-14T19:00:{second}Z", "paused_seconds": None}


def test_the_timer_covers_a_whole_turn_and_starts_again_with_the_next(api, clock):
    match = api.new_match("Ana Ben", "deal", turn_seconds=15)
    clock.advance(seconds=10)
    api.step(match, "Ana draws stock", "Ana spreads 4S 5S 6S", "Ana hits 7S")
    assert timer(api, match) == due(15)
    api.step(match, "Ana is up")
    assert timer(api, match) == due(25)


def test_running_out_of_time_plays_no_card(api, clock):
    match = api.new_match("Ana Ben", "deal", turn_seconds=15)
    before = api.state(match)
    clock.advance(minutes=5)
    assert api.state(match) == before


def test_a_pause_keeps_what_was_left_through_a_restart(api, clock, household, new_household, new_client):
    match = api.new_match("Ana Ben", "deal", turn_seconds=15)
    for _ in range(2):
        clock.advance(seconds=5)
        household.match_service.pause(match, True)
    restarted = new_household()
    assert timer(new_client(restarted), match) == {"deadline": None, "paused_seconds": 10}
    for _ in range(2):
        clock.advance(seconds=20)
        restarted.match_service.pause(match, False)
    assert timer(api, match) == due(40)


def test_pausing_after_the_clock_was_set_back_leaves_the_match_readable(api, clock, household):
    match = api.new_match("Ana Ben", "deal", turn_seconds=15)
    clock.advance(days=-400)
    household.match_service.pause(match, True)
    assert api.step(match, "Ana discards")["turn"] == 1


def test_there_is_no_timer_unless_it_is_set_and_a_turn_is_being_played(api):
    assert timer(api, api.new_match("Ana Ben", "deal")) is None
    assert timer(api, api.new_match("Ana Ben", "deal", "Ana finds no stock", turn_seconds=15)) is None


def test_an_undo_a_redo_or_a_correction_leaves_a_paused_timer_paused_until_play_goes_on(
    api, clock, household
):
    match = api.new_match("Ana Ben", "deal", "Ana discards", turn_seconds=15)
    clock.advance(seconds=5)
    household.match_service.pause(match, True)
    for change in ("undo", "redo"):
        assert api.post(f"/matches/{match}/{change}").json["timer"] == {
            "deadline": None,
            "paused_seconds": 15,
        }
    assert api.step(match, {"type": "correct", "turn": 0})["timer"]["paused_seconds"] == 15
    assert api.step(match, "Ana discards")["timer"] == due(20)
