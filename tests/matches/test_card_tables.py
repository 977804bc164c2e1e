"""Which matches count as one table, and which table a screen stays with."""

import pytest

from referee.matches.card_tables import MAX_RECENT_MATCHES

AMEND_TO_REDEAL = {"type": "amend", "hand": 1, "ending": "redeal", "winners": []}


@pytest.fixture
def start(api, clock):
    """Starts a match a minute after whatever came before."""

    def start_match(*players_and_moves, **rules):
        clock.advance(minutes=1)
        return api.new_match(*players_and_moves, **rules)

    return start_match


def open_tables(household):
    return [table.match_ids for table in household.matches.tables.overview().open]


def seen_from(household, match):
    """Returns the match that a screen at this match's table shows."""
    table = household.matches.tables.overview(match).default
    return table and table.current.id


def shown(household):
    """Returns the match played last: in any case, if it is live, and if it has just finished."""
    table = household.matches.tables.overview().last_played
    match = table and table.current.id
    return [
        match,
        match if table and table.is_live else None,
        match if table and table.is_open and table.current.is_over else None,
    ]


def test_each_table_follows_only_its_own_rematches(api, household, start):
    adults, kids = start("Ana Ben", "Ana wins drop", target=1), start("Cy Dee", "Cy wins drop", target=1)
    kids_again = api.rematch(kids)
    assert (seen_from(household, adults), seen_from(household, kids)) == (adults, kids_again)
    adults_again = api.rematch(adults)
    assert open_tables(household) == [[adults, adults_again], [kids, kids_again]]
    assert seen_from(household, None) is None


@pytest.mark.parametrize(
    ("target", "players", "is_same_table"),
    [
        (1, "Dee Cy Ben Ana", True),
        (1, "Ana Ben Eve Flo", True),
        (1, "Ana Eve Flo", False),
        (1, "Eve Flo", False),
        (5, "Ana Ben Cy", True),
        (5, "Ana Ben Eve Flo", False),
    ],
)
def test_a_new_game_is_the_same_table_with_half_of_a_finished_game_or_most_of_an_unfinished_one(
    household, start, target, players, is_same_table
):
    old, new = start("Ana Ben Cy Dee", "Ana wins drop", target=target), start(players)
    assert open_tables(household) == ([[old, new]] if is_same_table else [[old], [new]])


def test_players_who_left_a_game_start_a_table_of_their_own(household, start):
    old = start("Ana Ben Cy Dee Eve Flo", "Ana wins drop", {"type": "seat", "order": [0, 1]})
    new = start("Cy Dee Eve Flo")
    assert open_tables(household) == [[old], [new]]


def test_a_new_game_continues_the_table_that_most_of_its_players_came_from(household, start):
    three, two = start("Cy Dee Eve", "Cy wins drop", target=1), start("Ana Ben", "Ana wins drop", target=1)
    new = start("Ana Cy Dee Eve")
    assert open_tables(household) == [[three, new], [two]]


def test_two_games_that_are_both_being_played_are_two_tables_whoever_is_in_them(api, household, start, clock):
    first, second = start("Ana Ben", "Ana wins drop"), start("Ana Ben")
    assert open_tables(household) == [[first, second]]
    clock.advance(minutes=1)
    api.step(first, "Ben wins drop")
    assert open_tables(household) == [[first], [second]]


def test_two_phones_that_play_again_get_one_game_while_another_table_is_playing(api, start):
    adults = start("Ana Ben", "Ana wins drop", target=1)
    again = api.rematch(adults)
    start("Cy Dee", "Cy wins drop")
    assert api.rematch(adults) == again


def test_play_again_joins_the_new_game_that_the_same_players_have_started(api, start):
    old, new = start("Ana Ben", "Ana wins drop", target=1), start("Ana Ben")
    start("Cy Dee", "Cy wins drop")
    assert api.rematch(old) == new


def test_a_finished_tables_screen_stays_put_all_night_while_the_other_table_plays(
    api, household, start, clock
):
    adults, kids = start("Ana Ben", "Ana wins drop", target=1), start("Cy Dee", target=4)
    for _ in range(4):
        clock.advance(minutes=45)
        api.step(kids, "Cy wins drop")
    again = api.rematch(kids)
    assert (seen_from(household, adults), open_tables(household)) == (adults, [[kids, again]])


@pytest.mark.parametrize(("target", "hours", "moves_on"), [(1, 2, True), (5, 2, False), (5, 5, True)])
def test_a_screen_moves_on_to_other_players_who_start_after_its_own_have_gone(
    household, start, clock, target, hours, moves_on
):
    afternoon = start("Ana Ben", "Ana wins drop", target=target)
    clock.advance(hours=hours)
    evening = start("Cy Dee")
    assert seen_from(household, afternoon) == (evening if moves_on else afternoon)


def test_a_screen_from_last_week_finds_its_players_among_tonights_tables(household, start, clock):
    adults, strangers = (start(players, {"type": "finish"}) for players in ("Ana Ben", "Eve Flo"))
    clock.advance(days=7)
    start("Cy Dee")
    tonight = start("Ana Ben")
    assert (seen_from(household, adults), seen_from(household, strangers)) == (tonight, None)


def test_a_screen_stays_with_its_table_through_more_rematches_than_are_looked_at(
    api, household, start, clock
):
    first = match = start("Ana Ben", target=1)
    for _ in range(MAX_RECENT_MATCHES + 2):
        clock.advance(minutes=1)
        api.step(match, "Ana wins drop")
        match = api.rematch(match)
    start("Cy Dee")
    assert seen_from(household, first) == match


def test_a_deleted_match_a_sample_or_an_unknown_id_names_no_table(api, household, start):
    deleted, match = start("Cy Dee"), start("Ana Ben")
    household.matches.set_deleted(deleted, True)
    sample = api.http.post("/sample").json["next"].rpartition("/")[2]
    assert [seen_from(household, each) for each in (deleted, sample, "nonsense")] == [match] * 3


def test_a_match_that_is_won_stays_current_over_an_abandoned_rematch(api, household, clock):
    first = api.new_match("Ana Ben", "Ana wins drop", target=1)
    clock.advance(minutes=1)
    api.http.post(f"/matches/{first}/rematch")
    clock.advance(minutes=1)
    played = api.new_match("Ana Cy", target=1)
    assert shown(household) == [played, played, None]
    clock.advance(minutes=1)
    api.step(played, "Cy wins drop")
    assert shown(household) == [played, None, played]
    clock.advance(minutes=61)
    assert shown(household) == [played, None, None]


def test_an_old_match_reopened_by_an_amendment_is_not_current_until_it_is_played(
    api, household, clock, new_household
):
    old = api.new_match("Ana Ben", "Ana wins drop", target=1)
    clock.advance(days=1)
    tonight = api.new_match("Ana Cy")
    clock.advance(minutes=1)
    assert api.step(old, AMEND_TO_REDEAL)["phase"] == "between_hands"
    for change in ("undo", "redo"):
        assert shown(household) == [tonight, tonight, None]
        assert api.post(f"/matches/{old}/{change}").status_code == 200
    with household.database.transaction() as db:
        db.execute("UPDATE matches SET summary = NULL, played_at = '2026'")
    assert shown(new_household()) == [tonight, tonight, None]
    api.step(old, "deal")
    assert shown(household) == [old, old, None]


def test_an_unfinished_match_stops_being_live_after_an_hour_but_stays_current(api, household, clock):
    assert shown(household) == [None, None, None]
    match = api.new_match()
    clock.advance(minutes=61)
    assert shown(household) == [match, None, None]


def test_a_match_dated_far_ahead_does_not_outrank_the_one_being_played(api, household, clock):
    clock.advance(days=400)
    ahead = api.new_match()
    clock.advance(days=-400)
    assert shown(household) == [ahead, None, None]
    tonight = api.new_match()
    assert shown(household) == [tonight, tonight, None]
