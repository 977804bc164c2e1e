from contextlib import contextmanager

import pytest

from referee.history.standings import standings
from referee.rules import Refusal
from referee.serving.addresses import likeliest, origin
from referee.serving.chores import Chores
from referee.store.summary import Feats
from referee.web.access import join_link
from support.client import fault


def ids(household):
    return {member.name: member.id for member in household.players.everyone()}


def table(household):
    return {row.player.name: row for row in standings(household)}


def test_a_rename_reaches_old_rulings_but_cannot_take_anothers_name(api, household):
    match = api.new_match("Ana Ben", "Ana wins tonk_out")
    household.players.rename(ids(household)["Ana"], "Nana")
    assert api.state(match)["results"][0]["reason"] == "The table's word: Nana tonked out."
    with pytest.raises(Refusal, match="already a player called Ben"):
        household.players.rename(ids(household)["Nana"], "BEN")


def test_a_merge_joins_two_records_and_can_be_taken_back(api, household):
    api.new_match("Ana Ben", "Ana wins drop", target=1)
    second = api.new_match("Anna Ben", "Anna wins drop", target=1)
    who = ids(household)
    household.players.merge(who["Anna"], who["Ana"])
    assert (table(household)["Ana"].won, api.names(second)) == (2, ["Ana", "Ben"])
    api.new_match("Anna Ben")
    household.players.unmerge(who["Anna"])
    assert (table(household)["Ana"].won, api.names(second)) == (1, ["Anna (2)", "Ben"])


def test_players_who_shared_a_match_cannot_be_merged_even_by_way_of_a_third(api, household):
    api.new_match("Ana Ben", {"type": "seat", "order": [0, 2], "add": ["Dee"]})
    api.new_match("Anna Cy")
    who = ids(household)
    household.players.merge(who["Ana"], who["Anna"])
    for rival in ("Ben", "Dee", "Cy"):
        with pytest.raises(Refusal, match="played in the same match"):
            household.players.merge(who[rival], who["Anna"])
    with pytest.raises(Refusal, match="two different players"):
        household.players.merge(who["Anna"], who["Ana"])


def test_a_deleted_match_is_gone_from_everywhere_until_it_is_brought_back(api, household):
    match = api.new_match("Ana Ben", "Ana wins drop")
    before = api.state(match)
    household.matches.set_deleted(match, True)
    assert (household.matches.live(), household.matches.page()[0], table(household)) == (None, [], {})
    assert fault(api.get(f"/matches/{match}")) == (404, "not_found")
    household.matches.set_deleted(match, False)
    assert api.state(match) == before


def test_a_note_that_is_too_long_is_refused_whole(api, household):
    with pytest.raises(Refusal, match="at most 500 characters, and this has 501"):
        household.matches.set_note(api.new_match(), "x" * 501)


def test_the_standings_count_matches_hands_drops_tonks_streaks_and_rivals(api, household, clock):
    caught = {"type": "settle", "dropper": 0, "hands": [9, 5]}
    for hands in (
        ["Ana wins tonk_out"],
        ["Ana wins drop", caught, "Ana wins last_card"],
        ["Ben wins opening_tonk"],
        [],
    ):
        clock.advance(hours=1)
        api.new_match("Ana Ben", *hands, target=2)
    ana, ben = table(household).values()
    assert (ana.played, ana.won, ana.streak, ana.best_streak, ben.streak) == (3, 2, 0, 2, 1)
    assert ana.feats == Feats(hands_won=3, drops=2, drops_caught=1, catches=0, tonks=1)
    assert ben.feats == Feats(hands_won=2, drops=0, drops_caught=0, catches=1, tonks=1)
    assert ana.head_to_head() == [(ben.player, 2, 1)]


def test_the_laptop_is_kept_awake_only_while_a_match_is_live(api, household, clock):
    events = []

    @contextmanager
    def stay_awake():
        events.append("awake")
        yield
        events.append("may sleep")

    keeper = Chores(household, stay_awake)
    keeper.do_round()
    api.new_match()
    keeper.do_round()
    keeper.do_round()
    assert events == ["awake"]
    clock.advance(minutes=61)
    keeper.do_round()
    assert events == ["awake", "may sleep"]


@pytest.mark.parametrize(
    ("adapters", "chosen"),
    [
        ({"lo": "127.0.0.1", "utun3": "192.168.9.2", "en0": "10.0.0.7"}, "10.0.0.7"),
        ({"docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.20"}, "192.168.1.20"),
        ({"VirtualBox Host-Only": "192.168.56.1", "Intel Wi-Fi": "192.168.0.5"}, "192.168.0.5"),
        ({"lo": "127.0.0.1"}, "127.0.0.1"),
    ],
)
def test_the_link_uses_the_home_network_and_not_a_vpn(adapters, chosen):
    assert likeliest(adapters.items()) == chosen


def test_any_key_survives_being_put_in_a_link():
    assert join_link(origin("::1", 80), "a b&c") == "http://[::1]:80/join?key=a%20b%26c"
