from referee.rules.messages import share_text
from support.table import seated


def test_a_shared_match_lists_the_leader_first_and_the_payments_that_settle_it():
    match = seated(target=2, stake=3).then("Ben wins tonk_out").match
    assert share_text.summarize_match(match).text.splitlines() == [
        "Tonk: Ben wins the game!",
        "Ben: +6 (2 wins)",
        "Ana: \N{MINUS SIGN}6 (0 wins)",
        "Ana pays Ben 6 chips",
    ]


def test_a_shared_ruling_lists_the_totals_from_the_lowest_with_the_cards_that_were_shown():
    match = seated().then({"type": "settle", "dropper": 0, "hands": [9, ["2C", "3C"]]}).match
    assert share_text.summarize_ruling(match.finished[0], match.names).text.splitlines() == [
        "Tonk: Ben wins the hand.",
        "Ben: 5 (2♣ 3♣)",
        "Ana: 9",
        "Ana dropped with 9, but Ben has only 5.",
    ]
