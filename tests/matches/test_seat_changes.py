def change_seats(api, match, *names, answers=()):
    answer = api.http.post(
        f"/matches/{match}/seats", data={f"name{row}": name for row, name in enumerate(names)}
    )
    for label in answers:
        tap = next(
            option["tap"]
            for option in answer.json["error"]["objection"]["options"]
            if option["label"] == label
        )
        answer = api.http.post(f"/matches/{match}/moves", json=tap)
    assert answer.status_code == 200, answer.text
    state = api.state(match)
    return [(state["players"][seat]["name"], state["players"][seat]["points"]) for seat in state["order"]]


def test_a_corrected_name_keeps_its_wins_while_a_newcomer_takes_another_seat(api, household):
    match = api.new_match("Ana Bo Cy", "Bo wins tonk_out")
    answers = ("Dee is a new player", "Rename Bo to Bob")
    assert change_seats(api, match, "Dee", "Bob", "Cy", "Eli", answers=answers) == [
        ("Dee", 0), ("Bob", 2), ("Cy", 0), ("Eli", 0),
    ]  # fmt: skip
    assert [record.name for record in household.players.all()] == ["Ana", "Bob", "Cy", "Dee", "Eli"]


def test_someone_the_household_knows_is_seated_with_no_question(api):
    api.new_match("Dee Eli")
    assert change_seats(api, api.new_match("Ana Ben"), "ana", "dee") == [("Ana", 0), ("Dee", 0)]


def test_a_player_with_wins_is_still_shown_while_sitting_out(api):
    match = api.new_match("Ana Ben Cy Dee", "Ana wins tonk_out")
    change_seats(api, match, "Ben", "Cy")
    for page in (api.page(f"/matches/{match}"), api.page("/watch")):
        assert ("<bdi>Ana</bdi> <b>2</b>" in page, "<bdi>Dee</bdi>" in page) == (True, False)
    assert change_seats(api, match, "Ben", "Ana") == [("Ben", 0), ("Ana", 2)]
