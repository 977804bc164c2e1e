"""A night for money, as the pages show it, and as the export and the spreadsheet carry it."""

import csv
import html
import io
import json
import re
from collections import Counter

import pytest

from referee.errors import BadArchive
from referee.history.csv_export import export_csv
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.rules.model.currencies import CURRENCIES
from support.page_text import text_of

QUARTERS = {"stake": 25, "stake_unit": "cents", "target": None}
FINISH = {"type": "finish"}


def mark(api, path, label):
    pattern = rf'data-post="([^"]+)" data-version data-label="{re.escape(label)}"'
    return api.http.post(html.unescape(re.search(pattern, api.page(path))[1]), json={})


def play_again(api, match):
    return api.http.post(f"/matches/{match}/rematch-with-debts", json={}).json["next"].rpartition("/")[2]


@pytest.fixture
def night(api, clock):
    """Cy cashes out of the first game. Ben's debt is carried into the second, where Dee pays."""
    first = api.new_match("Ana Ben Cy Dee", "Ana wins tonk_out", **QUARTERS, jokers=True, joker_value=5)
    clock.advance(minutes=1)
    mark(api, f"/matches/{first}/cash-out?player=2", "Mark paid: Cy pays Ana 50¢")
    clock.advance(minutes=1)
    api.step(first, {"type": "seat", "order": [0, 1, 3]}, "Dee wins drop", FINISH)
    second = play_again(api, first)
    clock.advance(minutes=1)
    api.step(second, {"type": "settle", "dropper": 0, "hands": ["JK JK", 30, 20]}, FINISH)
    mark(api, f"/matches/{second}", "Mark paid: Dee pays Ana 25¢")
    return first, second


def test_the_screen_the_tv_the_history_and_what_is_shared_give_the_same_payments(api, night):
    carried = "Ben owed Ana 75¢ from an earlier game"
    lines = [f"{carried} (already counted)", "Ben pays Ana $1.00", "Dee pays Ana 25¢ (paid)"]
    page = api.page(f"/matches/{night[1]}")
    rows = f"{lines[1]} Mark paid Dee pays Ana 25¢ Paid"
    assert f"Settle up · 1 still unpaid {rows} Already counted above: {carried}." in text_of(page)
    assert "only the earlier game's part is left" in text_of(page)
    shared = json.loads(re.search(r"data-share='([^']+)'", page)[1])
    assert shared["lines"] == shared["text"].splitlines()[-3:] == lines
    assert ". ".join(lines) in text_of(api.page("/watch"))
    assert " ".join(lines) in text_of(api.page(f"/matches/{night[1]}/record"))


def test_a_line_that_was_carried_over_says_so_and_cannot_be_marked(api, night):
    page = api.page(f"/matches/{night[0]}")
    assert "Ben pays Ana 75¢ Carried over Cy pays Ana 50¢ Paid" in text_of(page)
    assert "Mark paid" not in page
    assert "goes with it" in api.page(f"/matches/{night[1]}/record")


def test_a_line_can_be_unmarked(api, night):
    mark(api, f"/matches/{night[1]}", "Unmark: Dee pays Ana 25¢")
    assert "Dee pays Ana 25¢ Mark paid" in text_of(api.page(f"/matches/{night[1]}"))


def test_only_a_game_with_a_stake_offers_to_cash_out(api):
    assert "Cash out" not in api.page(f"/matches/{api.new_match()}")
    assert "Cash out" in api.page(f"/matches/{api.new_match(**QUARTERS)}")


def test_cashing_out_shows_only_that_players_lines(api):
    match = api.new_match("Ana Ben Cy", "Ana wins drop", **QUARTERS)
    assert "Ana Gets 50¢ B Ben Owes 25¢" in text_of(api.page(f"/matches/{match}/cash-out"))
    shown = text_of(api.page(f"/matches/{match}/cash-out?player=2"))
    assert "Cy Owes 25¢ Settle up Cy pays Ana 25¢ Mark paid This is the whole game's tab." in shown
    assert "Keep playing Leave the game" in shown
    assert api.http.get(f"/matches/{match}/cash-out?player=3").status_code == 404


@pytest.mark.parametrize("query", ["", "payer=1&payee=9&chips=25&seen=0", "payer=1&payee=0&chips=0&seen=0"])
def test_a_bad_payment_is_refused_and_changes_nothing(api, query):
    match = api.new_match("Ana Ben", "Ana wins drop", **QUARTERS)
    assert api.http.post(f"/matches/{match}/pay?{query}", json={}).status_code in (409, 422)
    assert api.state(match)["version"] == 1


def test_a_game_points_out_what_an_earlier_one_left_unpaid(api):
    first = api.new_match("Ana Ben", "Ana wins drop", FINISH, **QUARTERS)
    second = api.http.post(f"/matches/{first}/rematch").json["next"]
    api.step(second.rpartition("/")[2], "Ana wins drop", FINISH)
    assert "Unpaid from earlier games" in text_of(api.page(second))
    api.http.post(f"{second}/earlier-debts", json={})
    assert "Ben pays Ana 50¢" in text_of(api.page(second))
    assert "Unpaid from earlier games" not in api.page(second)


def test_a_winner_who_is_down_on_money_is_not_shown_in_red(api):
    down = {"type": "adjust", "chips": [-200, 200]}
    match = api.new_match("Ana Ben", down, "Ana wins drop", **QUARTERS | {"target": 1})
    for path in ("/", "/matches", f"/matches/{match}", f"/matches/{match}/record"):
        classes = re.findall(r'class="([^"]*)">\N{MINUS SIGN}\$1\.75<', api.page(path))
        assert classes, path
        assert not any("loss" in each for each in classes), path


def test_fix_the_score_says_how_each_changed_balance_is_read(api):
    match = api.new_match("Ana Ben Cy Dee", **QUARTERS)
    typed = {"chips0": "2", "chips1": "-25c", "chips2": "25", "chips3": ""}
    assert api.http.post(f"/matches/{match}/scores/read", data=typed).json == {
        "chips0": "Ana is up $2.00.",
        "chips1": "Ben is down 25¢.",
        "chips2": "Is that 25¢ or $25? Type 0.25 or 25.00.",
    }


def test_every_page_uses_the_familys_currency_and_the_api_does_not_change(api, night):
    before = list(map(api.state, night))
    assert api.http.post("/settings/currency", data={"currency": "EUR"}).status_code == 200
    assert list(map(api.state, night)) == before
    playing = api.new_match("Ana Ben", "Ana wins drop", **QUARTERS)
    pages = ["", "/record", "/hands/1", "/rules", "/cash-out?player=0"]
    paths = [f"/matches/{match}{page}" for match in (*night, playing) for page in pages]
    paths += [f"/matches/{playing}/{form}" for form in ("scores", "house_rules")]
    for path in (*paths, "/", "/new", "/rules", "/watch", "/matches", "/standings"):
        page = api.page(path).replace(r"\u00a2", "¢")
        assert "€" in page, path
        assert not re.findall(r".{20}[$¢].{20}", page, flags=re.S), path
    refusal = api.http.post(f"/matches/{playing}/scores", data={"chips0": "0,50 €"}).json["error"]
    assert "€0.25 over" in refusal["message"]


def test_an_unknown_currency_is_refused(api, household):
    assert api.http.post("/settings/currency", data={"currency": "XXX"}).status_code == 422
    assert household.currency.code == "USD"


def test_a_night_with_payments_and_jokers_survives_an_export_and_an_import(
    api, household, night, new_household, new_client
):
    household.set_currency(CURRENCIES["GBP"])
    other = new_household("other")
    import_json(other, export_json(household))
    copy = new_client(other)
    assert list(map(copy.state, night)) == list(map(api.state, night))
    assert (other.currency.code, export_csv(other)) == ("GBP", export_csv(household))
    copy.post(f"/matches/{night[0]}/undo")
    assert copy.state(night[1])["settle_up"] == [{"from": 1, "to": 0, "chips": 25}]


def test_an_import_does_not_change_the_currency_of_a_family_with_games(household, night, new_household):
    other = new_household("other")
    other.set_currency(CURRENCIES["EUR"])
    report = import_json(household, export_json(other))
    assert household.currency.code == "USD"
    assert "The file's money is in euros, and shows here as dollars." in report.describe("")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (b'"payment":{"from":2', b'"payment":{"from":9', "a payment names a missing player"),
        (b'"USD"', b'"XXX"', "the currency “XXX”"),
    ],
)
def test_an_export_with_a_bad_payment_or_currency_is_refused(
    household, night, new_household, old, new, problem
):
    with pytest.raises(BadArchive, match=problem):
        import_json(new_household("other"), export_json(household).replace(old, new))


def test_the_spreadsheet_adds_up_to_the_screen(api, household, night):
    rows = list(csv.DictReader(io.StringIO(export_csv(household).decode("utf-8-sig"))))
    chips, paid = Counter(), Counter()
    for row in rows:
        chips[row["match"], row["player"]] += int(row["chips"])
        paid[row["match"], row["player"]] += int(row["paid"] or 0)
        assert int(row["balance"]) == chips[row["match"], row["player"]]
    for match in night:
        for player in api.state(match)["players"]:
            key = f"match-{match}", player["name"]
            assert (chips[key], chips[key] + paid[key]) == (player["chips"], player["unpaid"])
    assert list(rows[0])[-1] == "paid"
    assert [(row["hand"], row["player"], row["chips"], row["paid"]) for row in rows[4:6]] == [
        ("", "Cy", "0", "50"),
        ("", "Ana", "0", "-50"),
    ]


@pytest.mark.parametrize("stayers_owe", [True, False])
def test_play_again_names_the_debt_of_a_player_who_left(api, stayers_owe):
    match = api.new_match(
        "Ana Ben Cy", "Ana wins drop", {"type": "seat", "order": [0, 1]}, FINISH, **QUARTERS
    )
    if not stayers_owe:
        mark(api, f"/matches/{match}", "Mark paid: Ben pays Ana 25¢")
    page = api.page(f"/matches/{match}")
    assert "data-sheet=carry-over" in page
    assert "<p>Cy still owes Ana 25¢. That stays with this game.</p>" in page
    assert ("Carry it over" in page) == stayers_owe


def test_past_games_marks_a_finished_game_until_it_is_paid(api):
    match = api.new_match("Ana Ben", "Ana wins drop", **QUARTERS)
    assert "Unpaid" not in api.page("/matches")
    api.step(match, FINISH)
    assert "Ana won Unpaid" in text_of(api.page("/matches"))
    mark(api, f"/matches/{match}", "Mark paid: Ben pays Ana 25¢")
    assert "Unpaid" not in api.page("/matches")


def test_a_player_who_sits_out_is_shown_with_what_is_still_owed(api):
    match = api.new_match("Ana Ben Cy Dee", "Ana wins drop", {"type": "seat", "order": [1, 2]}, **QUARTERS)
    shown = "Not playing: Ana +75¢ (Gets {}), Dee \N{MINUS SIGN}25¢ ({})"
    for path in (f"/matches/{match}", "/watch"):
        assert shown.format("75¢", "Owes 25¢") in text_of(api.page(path))
    mark(api, f"/matches/{match}/cash-out?player=3", "Mark paid: Dee pays Ana 25¢")
    assert shown.format("50¢", "All square") in text_of(api.page(f"/matches/{match}"))


def test_a_payment_is_announced_with_its_amount_and_explains_the_balance_in_cash_out(api, night):
    match = api.new_match("Ana Ben", "Ana wins tonk_out", **QUARTERS)
    mark(api, f"/matches/{match}/cash-out?player=1", "Mark paid: Ben pays Ana 50¢")
    assert "Ben paid Ana 50¢" in text_of(api.page(f"/matches/{match}"))
    api.step(match, "Ben wins drop")
    for game, player, expected in (
        (match, 0, "Owes 25¢ Won 25¢, already got 50¢"),
        (match, 1, "Gets 25¢ Lost 25¢, already paid 50¢"),
        (night[0], 1, "Lost 75¢, owes 75¢ in the next game"),
        (night[1], 1, "Owes $1.00 Lost 25¢, owed 75¢ from earlier"),
    ):
        assert expected in text_of(api.page(f"/matches/{game}/cash-out?player={player}"))


def test_after_a_payment_a_tile_keeps_its_winnings_and_says_what_is_left(api):
    match = api.new_match("Ana Ben Cy", "Ana wins drop", **QUARTERS)
    mark(api, f"/matches/{match}/cash-out?player=1", "Mark paid: Ben pays Ana 25¢")
    for path in (f"/matches/{match}", "/watch"):
        shown = text_of(api.page(path)).replace("\N{MINUS SIGN}", "-")
        assert all(tile in shown for tile in ("+50¢ Gets 25¢", "-25¢ All square", "-25¢ 0 wins"))


def test_a_tonk_is_offered_as_paying_double_in_a_game_for_money(api):
    assert "Pays double" in api.page(f"/matches/{api.new_match('Ana Ben', **QUARTERS)}")
    assert "Pays double" not in api.page(f"/matches/{api.new_match('Ana Ben')}")


def test_game_over_leads_to_a_part_payment_until_everything_is_paid(api):
    match = api.new_match("Ana Ben", "Ana wins drop", FINISH, **QUARTERS)
    assert f'href="/matches/{match}/cash-out">Only paid part' in api.page(f"/matches/{match}")
    api.http.post(f"/matches/{match}/pay-part?payer=1&payee=0", data={"amount": "10c"})
    mark(api, f"/matches/{match}", "Mark paid: Ben pays Ana 15¢")
    assert "Only paid part" not in api.page(f"/matches/{match}")


def test_a_debt_that_an_edit_makes_after_the_stake_was_removed_can_be_marked_paid(api):
    no_stake = {"type": "set_rules", "rules": {"stake": None, "stake_unit": "cents", "target": None}}
    match = api.new_match("Ana Ben", "Ana wins drop", "Ben wins drop", no_stake, **QUARTERS)
    api.step(match, {"type": "amend", "hand": 2, "ending": "drop", "winners": [0]})
    assert "Cash out" in api.page(f"/matches/{match}")
    api.step(match, FINISH)
    assert "Ben still owes Ana 50¢. That stays with this game." in api.page(f"/matches/{match}")
    mark(api, f"/matches/{match}", "Mark paid: Ben pays Ana 50¢")
    assert api.state(match)["settle_up"] == []
