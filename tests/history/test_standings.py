from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from random import Random
from zoneinfo import ZoneInfo

import pytest

from referee.history import standings
from referee.history.periods import find_period, years_with_matches
from referee.history.standings import compute_standings
from referee.history.tallies import WINS, tally_matches
from referee.store.summary import PlayerStats

CHICAGO = ZoneInfo("America/Chicago")


def by_name(household):
    return {row.player.name: row for row in compute_standings(household)}


def test_the_standings_count_matches_hands_drops_tonks_streaks_and_opponents(api, household, clock):
    caught = {"type": "settle", "dropper": 0, "hands": [9, 5]}
    for hands in (
        ["Ana wins tonk_out"],
        ["Ana wins drop", caught, "Ana wins last_card"],
        ["Ben wins opening_tonk"],
        [],
    ):
        clock.advance(hours=1)
        api.new_match("Ana Ben", *hands, target=2)
    ana, ben = by_name(household).values()
    assert (ana.played, ana.won, ana.streak, ana.best_streak, ben.streak) == (3, 2, 0, 2, 1)
    assert ana.stats == PlayerStats(hands_won=3, drops=2, drops_caught=1, catches=0, tonks=1)
    assert ben.stats == PlayerStats(hands_won=2, drops=0, drops_caught=0, catches=1, tonks=1)
    assert ana.head_to_head() == [(ben.player, 2, 1)]


@pytest.mark.parametrize(("ending", "winners"), [("tonk_out", [1]), ("redeal", []), ("stock_out", [1])])
def test_only_the_ending_caught_is_a_catch(api, household, ending, winners):
    match = api.new_match("Ana Ben", {"type": "settle", "dropper": 0, "hands": [9, 5]})
    assert (by_name(household)["Ana"].stats.drops_caught, by_name(household)["Ben"].stats.catches) == (1, 1)
    api.step(match, {"type": "amend", "hand": 1, "ending": ending, "winners": winners, "dropper": 0})
    assert (by_name(household)["Ana"].stats.drops_caught, by_name(household)["Ben"].stats.catches) == (0, 0)


@pytest.mark.parametrize(
    ("key", "first", "end"),
    [
        ("tonight", "2025-12-31", "2026-01-01"),
        ("month", "2025-12-01", "2026-01-01"),
        ("year", "2025-01-01", "2026-01-01"),
        ("2019", "2019-01-01", "2020-01-01"),
    ],
)
def test_play_after_midnight_counts_as_the_day_before(key, first, end):
    period = find_period(key, datetime(2026, 1, 1, 2, 30, tzinfo=CHICAGO), CHICAGO)
    assert period.stored_bounds() == (f"{first}T12:00:00.000000+00:00", f"{end}T12:00:00.000000+00:00")


def test_a_tap_recounts_only_its_own_month(api, household, clock, monkeypatch):
    for _ in range(3):
        clock.advance(days=40)
        live = api.new_match("Ana Ben", "Ana wins drop")
    compute_standings(household)
    api.step(live, "Ana wins drop")
    recounts = []
    monkeypatch.setattr(
        standings, "tally_matches", lambda *args: recounts.append(args) or tally_matches(*args)
    )
    assert (by_name(household)["Ana"].stats.hands_won, len(recounts)) == (4, 1)


@pytest.mark.parametrize(
    "damage",
    [
        "summary = NULL",
        "summary = '{' || char(10) || char(9)",
        "summary = CAST(x'7bff00' AS TEXT)",
        "summary = json_set(summary, '$.winner', 7)",
        "summary = json_set(summary, '$.feats', json('[]'))",
        "summary = json_set(summary, '$.chips', json('[1]'))",
        "played_at = '2026-03-14T1x'",
    ],
)
def test_a_match_that_is_damaged_after_it_was_counted_stops_counting(api, household, damage):
    api.new_match("Ana Ben", "Ana wins drop", target=1)
    match = api.new_match("Cy Ana", "Cy wins drop", target=1)
    assert set(by_name(household)) == {"Ana", "Ben", "Cy"}
    with household.database.transaction() as db:
        db.execute(f"UPDATE matches SET {damage} WHERE id = ?", (match,))
    assert (set(by_name(household)), set(household.matches.damaged())) == ({"Ana", "Ben"}, {match})


def test_a_match_with_a_damaged_log_stops_counting_once_that_is_known(
    api, household, new_household, new_client
):
    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    with household.database.transaction() as db:
        db.execute("UPDATE entries SET facts = '[{'")
    restarted = new_household()
    compute_standings(restarted)
    new_client(restarted).get(f"/matches/{match}")
    assert (compute_standings(restarted), years_with_matches(restarted, UTC)) == ([], [])


def night(moment):
    return (moment.astimezone(CHICAGO) - timedelta(hours=6)).date()


def recount(games):
    """Counts each player's figures from (night, replayed match) pairs, in the plainest way."""
    found = {}
    for name in {name for _, match in games for name in match.names}:
        own = [(night, match, match.names.index(name)) for night, match in games if name in match.names]
        wins = [match.winner == seat for _, match, seat in own if match.winner is not None]
        hands = [(hand.result, seat) for _, match, seat in own for hand in match.finished]
        won = [result.ending for result, seat in hands if seat in result.winners]
        dropped = [result.ending for result, seat in hands if result.who_dropped == seat]
        nights, beat, lost_to = defaultdict(Counter), Counter(), Counter()
        for night, match, seat in own:
            if match.has_chips:
                nights[match.rules.stake_unit][night] += match.chips[seat]
            if match.winner == seat:
                nights[WINS][night] += 1
                beat.update(set(match.names) - {name})
            elif match.winner is not None:
                lost_to[match.names[match.winner]] += 1
        tonks = won.count("tonk_out") + won.count("opening_tonk")
        best = {unit: totals.most_common(1)[0] for unit, totals in nights.items()}
        found[name] = (
            (len(wins), sum(wins)),
            [*wins[::-1], False].index(False),
            max(sum(run) for _, run in groupby([*wins, False])),
            PlayerStats(len(won), len(dropped), dropped.count("caught"), won.count("caught"), tonks),
            {unit: totals.total() for unit, totals in nights.items() if unit != WINS},
            {unit: (total, night) for unit, (night, total) in best.items() if total > 0},
            {other: (beat[other], lost_to[other]) for other in beat | lost_to},
        )
    return found


def figures(row):
    opponents = {opponent.name: (won, lost) for opponent, won, lost in row.head_to_head()}
    return (
        (row.played, row.won),
        row.streak,
        row.best_streak,
        row.stats,
        dict(row.chips),
        row.best_nights,
        opponents,
    )


@pytest.mark.parametrize("seed", range(4))
def test_after_every_change_each_periods_figures_match_a_plain_recount(api, household, clock, seed):
    random, last_play, deleted = Random(seed), {}, set()
    clock.now = datetime(2026, 11, 20, tzinfo=UTC)
    api.http.post("/sample")
    ana, anna = (
        api.state(match)["players"][0]["id"] for match in map(api.new_match, ("Ana Ben", "Anna Ben"))
    )
    for match in household.matches.page()[0]:
        household.matches.set_deleted(match.id, True)

    def replayed(match):
        return household.match_service.table(match).match

    def play(match):
        while not replayed(match).over and random.random() < 0.85:
            winner, dropper = random.sample(range(len(replayed(match).players)), 2)
            ending = random.choice(["drop", "caught", "tonk_out", "opening_tonk", "last_card"])
            extra = {"dropper": dropper, "also_lower": []} if ending == "caught" else {}
            api.step(match, {"type": "result", "ending": ending, "winners": [winner], **extra})
            last_play[match] = clock.now

    for _ in range(40):
        clock.advance(hours=random.choice([1, 1, 1, 5, 24 * 9]))
        action = random.choice(["start"] * 5 + ["resume", "delete", "merge"]) if last_play else "start"
        if action == "start":
            names = random.sample([random.choice(["Ana", "Anna"]), "Ben", "Cy", "Dee"], random.randint(2, 4))
            stake = random.choice([{}, {"stake": 2}, {"stake": 25, "stake_unit": "cents"}])
            match = api.new_match(names, target=2, **stake)
            last_play[match] = clock.now
            play(match)
        elif action == "resume":
            unfinished = [match for match in last_play if match not in deleted and not replayed(match).over]
            for match in unfinished[:1]:
                play(match)
        elif action == "delete":
            match = random.choice(list(last_play))
            deleted ^= {match}
            household.matches.set_deleted(match, match in deleted)
        elif household.players.merged([anna]):
            household.players.unmerge(anna)
        else:
            household.players.merge(anna, ana)

        counted = sorted(last_play.keys() - deleted, key=last_play.get)
        games, today = [(night(last_play[match]), replayed(match)) for match in counted], night(clock.now)
        spans = {
            "all": (date.min, date.max),
            "tonight": (today, today),
            "month": (today.replace(day=1), today),
            **{str(year): (date(year, 1, 1), date(year, 12, 31)) for year in (2026, 2027)},
        }
        for key, (first, last) in spans.items():
            rows = compute_standings(household, find_period(key, clock.now, CHICAGO))
            expected = recount([game for game in games if first <= game[0] <= last])
            assert {row.player.name: figures(row) for row in rows} == expected, key
        years = sorted({str(each.year) for each, _ in games}, reverse=True)
        assert [year.key for year in years_with_matches(household, CHICAGO)] == years
