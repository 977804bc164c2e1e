import html
import json
import re
from random import Random

import pytest

from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.history.standings import compute_standings
from referee.matches.steps import Submission
from referee.rules.model.cards import DECK, spell_card
from support.client import status_and_code
from tonk_school import practice
from tonk_school.dealer import Dealer


@pytest.fixture
def start_practice(api, monkeypatch):
    def start(seed=1, bots=2):
        monkeypatch.setattr(practice, "_random", Random(seed))
        url = api.http.post("/practice", data={"name": "Kit", "bots": bots}).json["next"]
        return url.rpartition("/")[2], api.http.get(url)

    return start


def send(api, match, *moves):
    return api.http.post(f"/practice/{match}/moves", json={"moves": moves})


def advised_moves(page):
    return [json.loads(html.unescape(re.search(r"data-move='([^']*)'>(Do it|Call tonk)", page)[1]))]


def cards_in(text):
    text = re.sub(r'"accepts": ?\[.*?\]', "", html.unescape(text))  # The cards that fit a spread are public.
    text = text.replace(json.dumps(DECK), "")  # So is the card pad's list of the whole deck, in order.
    spelled = lambda card: rf'"{card}"|(?<!\d){card.label}|{spell_card(card)}'  # noqa: E731
    return {card for card in DECK if re.search(spelled(card), text)}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.sampled
def test_no_response_reveals_a_hidden_card_while_the_hand_is_in_play(api, household, start_practice, seed):
    match, response = start_practice(seed)
    seen, turns = set(), 0
    while (state := household.match_service.table(match).match).hand:
        seen |= {*Dealer(state).view_for(0).cards, *cards_in(json.dumps(api.state(match)["moves"]))}
        public = {card for move in state.hand.moves for card in getattr(move, "cards", None) or ()}
        public |= {move.card for move in state.hand.moves if type(move).__name__ in ("Hit", "Discard")}
        assert seen <= {*public, *Dealer(state).view_for(0).cards, state.hand.moves[0].upcard}
        paths = [
            f"/api/v1/matches/{match}",
            f"/api/v1/matches/{match}/log",
            f"/practice/{match}",
            "/practice",
        ]
        paths += [
            f"/matches/{match}/{page}" for page in ("now", "record", "steps", "hand", "deal", "correct")
        ]
        paths += ["/data/export.json", "/data/results.csv", "/watch", f"/dispute/drop?match={match}"]
        shown = cards_in(response.text + "".join(api.http.get(path).text for path in paths))
        assert set(Dealer(state).view_for(0).cards) <= shown <= seen
        response, turns = send(api, match, *advised_moves(response.text)), turns + 1
    assert turns > 3
    assert cards_in(api.http.get("/data/export.json").text) == set(DECK)


def test_practice_has_no_undo_or_overrides_and_leaves_no_mark_on_the_household(
    api, household, start_practice
):
    match, _ = start_practice()
    for refused in (
        api.post(f"/matches/{match}/undo"),
        api.send(match, "Kit wins drop"),
        api.tap(match, "Kit wins drop"),
        send(api, match, {"type": "result", "ending": "drop", "winners": [0]}),
        send(api, match, {"type": "discard", "player": 1, "card": "AS"}),
        send(api, api.http.post("/sample").json["next"].rpartition("/")[2], {"type": "deal"}),
    ):
        assert status_and_code(refused) == (403, "forbidden")
    assert (
        household.matches.tables.overview().default,
        household.players.all(),
        compute_standings(household),
    ) == (
        None,
        [],
        [],
    )


def test_the_human_can_play_only_their_real_cards_and_must_draw_first(api, household, start_practice):
    match, _ = start_practice()
    mine = Dealer(household.match_service.table(match).match).view_for(0).cards
    assert "Draw first" in send(api, match, {"type": "discard", "player": 0, "card": mine[0]}).text
    assert "still cards in the deck" in send(api, match, {"type": "stock_out", "player": 0}).text
    assert status_and_code(
        send(api, match, {"type": "draw", "player": 0, "source": "stock", "card": "AS"})
    ) == (
        422,
        "invalid",
    )
    assert status_and_code(send(api, match, {"type": "deal"})) == (422, "wrong_phase")
    send(api, match, {"type": "draw", "player": 0, "source": "stock"})
    other = next(
        card
        for card in DECK
        if card not in Dealer(household.match_service.table(match).match).view_for(0).cards
    )
    assert status_and_code(send(api, match, {"type": "discard", "player": 0, "card": other})) == (
        422,
        "not_in_hand",
    )
    assert status_and_code(send(api, match, {"type": "discard", "player": 0})) == (422, "invalid")


def test_a_whole_match_is_played_under_the_households_rules(api, start_practice):
    api.new_match(preset="playmore", target=3, opening_totals=list(range(44, 51)))
    match, response = start_practice(bots=3)
    while (state := api.state(match))["phase"] != "over":
        response = send(
            api,
            match,
            *([{"type": "deal"}] if state["phase"] == "between_hands" else advised_moves(response.text)),
        )
    assert (state["rules"]["preset"], "wins the game" in response.text) == ("playmore", True)


def test_the_review_of_a_hand_that_somebody_went_out_of_shows_the_cards_that_were_left(
    api, household, start_practice
):
    api.new_match(opening_wait=9, target=99)  # Nobody drops for a long time.
    match, response = start_practice()
    while not any(result["ending"] in ("tonk_out", "last_card") for result in api.state(match)["results"]):
        moves = advised_moves(response.text) if api.state(match)["phase"] == "playing" else [{"type": "deal"}]
        response = send(api, match, *moves)
    finished = household.match_service.table(match).match.finished
    page = api.page(f"/matches/{match}/hands/{len(finished)}/review")
    left = page.partition("Left in hand")[2].partition("</ul>")[0]
    assert len(cards_in(left)) == sum(seat.count for seat in finished[-1].play.seats.values()) > 0


def test_a_hand_exported_in_play_is_dealt_again_where_it_is_imported(
    api, household, start_practice, new_household, new_client
):
    match, _ = start_practice()
    copy = new_household("copy")
    assert import_json(household, export_json(household)).unchanged == 1
    import_json(copy, export_json(household))
    there = new_client(copy)
    assert there.state(match) == api.state(match)
    assert "Deal it again" in there.page(f"/practice/{match}")
    assert advised_moves(send(there, match, {"type": "deal"}).text)


@pytest.mark.parametrize(
    ("name", "bots"), [("Bolt", ["Gizmo", "Cog", "Dot"]), ("DOT", ["Bolt", "Cog", "Gizmo"])]
)
def test_a_player_never_meets_a_bot_of_the_same_name(household, name, bots):
    assert list(practice.start(household, name, 3, Submission("phone")).match.names) == [name, *bots]


def test_practice_has_the_familys_jokers_and_never_its_stake(api, household, start_practice):
    api.new_match(jokers=True, stake=25, stake_unit="cents")
    match = household.match_service.table(start_practice()[0]).match
    assert (match.hand.deck.count("JK"), match.rules.stake) == (2, None)
