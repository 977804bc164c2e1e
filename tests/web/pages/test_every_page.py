"""Checks that apply to every page and every form."""

import pytest

from support.client import every_route

NAME, NOTE = "<b>=1+1", "</textarea><script>x</script>"
QUOTED = "'\"}</script><i>"


@pytest.mark.parametrize("ending", [[], ["Cy drops"], [{"type": "end"}]], ids=["playing", "showdown", "over"])
def test_names_and_notes_are_escaped_on_every_page(api, household, ending):
    match = api.new_match(
        "Ana Ben Cy",
        {"type": "settle", "dropper": 0, "hands": ["AC 4D", 5, 9]},
        "deal",
        "Ben spreads 4S 5S 6S",
        "Cy is up",
        *ending,
        opening_wait=0,
    )
    household.matches.set_note(match, NOTE)
    for player, name in zip(api.state(match)["players"], (NAME, QUOTED), strict=False):
        household.players.rename(player["id"], name)
    paths = [path for _, method, path in every_route(api.app, match) if method == "GET" and "." not in path]
    paths += [f"/matches/{match}/{form}" for form in ("claims", "result", "correct", "seats", "house_rules")]
    paths += [f"/dispute/{question}?match={match}" for question in ("drop", "wait")]
    responses = [api.http.get(path, headers={"Accept": "text/html"}, follow_redirects=True) for path in paths]
    pages = [response.text for response in responses if response.mimetype == "text/html"]
    assert all(response.status_code < 500 for response in responses)
    assert sum("&lt;b&gt;=1+1" in page for page in pages) >= 15
    assert not any(raw in page for page in pages for raw in (NAME, NOTE, QUOTED))


def test_no_form_causes_a_server_error_when_empty_or_full_of_nonsense(api):
    match = api.new_match("Ana Ben", "Ana wins drop", "deal")
    names = (
        "name name0 name1 own target opening_totals hand winners sharing count0 version "
        "dealer seats dropper hand0 hand1 cards card turn "
        "ending winner note player into bots replace wait0"
    )
    routes = [
        path for _, method, path in every_route(api.app, match) if method == "POST" and "delete" not in path
    ]
    routes += [f"/matches/{match}/{form}" for form in ("claims", "result", "correct", "seats", "house_rules")]
    routes += [f"/dispute/{question}" for question in ("wait", "spread", "hit", "count")]
    for value in (None, "", "-1", "0", "3", "9" * 5000, "²", "\x00", "AS"):
        for path in routes:
            form = {} if value is None else dict.fromkeys(names.split(), value)
            assert api.http.post(path, data=form).status_code < 500, (path, value)
