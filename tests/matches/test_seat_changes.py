import pytest

from referee.matches.badges import assign_badges


def seats_form(*names, **fields):
    return {f"name{row}": name for row, name in enumerate(names)} | fields


def change_seats(api, match, *names, answer=None, **fields):
    response = api.http.post(f"/matches/{match}/seats", data=seats_form(*names, **fields))
    if answer:
        (option,) = (each for each in response.json["error"]["prompt"]["options"] if each["label"] == answer)
        response = api.http.post(f"/matches/{match}/moves", json=option["tap"])
    assert response.status_code == 200, response.text
    state = api.state(match)
    return [(state["players"][seat]["name"], state["players"][seat]["points"]) for seat in state["order"]]


def test_a_fixed_name_keeps_its_wins_while_it_moves_and_newcomers_take_other_seats(api, household):
    match = api.new_match("Ana Bo Cy", "Bo wins tonk_out")
    seats = change_seats(api, match, "Dee", "Cy", "Bob", "Eli", renamed2="1", dealer="2")
    assert (seats, api.state(match)["dealer"]) == ([("Dee", 0), ("Cy", 0), ("Bob", 2), ("Eli", 0)], 1)
    assert [record.name for record in household.players.all()] == ["Ana", "Bob", "Cy", "Dee", "Eli"]


def test_fixing_a_name_in_mid_hand_keeps_the_hand(api):
    match = api.new_match("Ana bo", "deal")
    assert change_seats(api, match, "Ana", "Bo", renamed1="1") == [("Ana", 0), ("Bo", 0)]
    assert api.state(match)["phase"] == "playing"


def test_a_fixed_name_survives_the_question_about_throwing_in_the_hand(api):
    match = api.new_match("Ana Bo", "Bo wins drop", "deal")
    seats = change_seats(api, match, "Bob", "Ana", "Cy", renamed0="1", answer="Throw it in")
    assert seats == [("Bob", 1), ("Ana", 0), ("Cy", 0)]


@pytest.mark.parametrize(
    ("names", "message"),
    [(("Ana", "dee"), "There's already a player called dee."), (("Bo", "Bob"), "Bo is listed twice.")],
)
def test_a_fixed_name_cannot_make_two_players_of_one_or_one_of_two(api, names, message):
    api.new_match("Dee Eli")
    match = api.new_match("Ana Bo")
    error = api.http.post(f"/matches/{match}/seats", data=seats_form(*names, renamed1="1")).json["error"]
    assert (error["message"][: len(message)], api.names(match)) == (message, ["Ana", "Bo"])


def test_someone_the_household_knows_is_seated_with_no_question(api):
    api.new_match("Dee Eli")
    assert change_seats(api, api.new_match("Ana Ben"), "ana", "dee") == [("Ana", 0), ("Dee", 0)]


def test_a_player_who_sits_out_comes_back_with_their_wins(api):
    match = api.new_match("Ana Ben Cy Dee", "Ana wins tonk_out")
    change_seats(api, match, "Ben", "Cy")
    assert change_seats(api, match, "Ben", "Ana") == [("Ben", 0), ("Ana", 2)]


def test_the_deal_stays_where_it_is_unless_a_dealer_is_chosen(api):
    match = api.new_match("Ana Ben Cy", "Ana wins drop")
    change_seats(api, match, "Cy", "Ben", "Ana", dealer="")
    assert api.state(match)["dealer"] == 0


@pytest.mark.parametrize("is_new_match", [True, False])
def test_the_seat_editor_shows_the_colors_and_initials_that_the_players_get(api, household, is_new_match):
    api.new_match("Ana Ben Cy")
    match, form = api.new_match("Ray Cy"), seats_form("Ruth", "cy", "Ana", "Ray", "Zed")
    shown = api.http.post("/seats/badges" + ("" if is_new_match else f"?match={match}"), data=form).json
    match = (
        api.http.post("/new" if is_new_match else f"/matches/{match}/seats", data=form)
        .json["next"]
        .split("/")[2]
    )
    seated = household.match_service.table(match).match
    badges = assign_badges(seated.players, household.players.join_order())
    assert [(each["initial"], each["color"]) for each in shown] == [
        (badges[player].initial, badges[player].color) for player in seated.order
    ]
