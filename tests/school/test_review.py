import html

HAND = (
    *("deal", "Ana spreads 4S 5S 6S", "Ana hits 3S", "Ana discards", "Ben hits 7S", "Ben discards"),
    *("Ana discards", "Ben drops", "Ana shows 8S", "Ben shows 9C 9D 9H AC"),
)


def review(api, match, number=1):
    return html.unescape(api.page(f"/matches/{match}/hands/{number}/review"))


def test_the_review_says_what_hits_cost_what_was_left_and_how_good_the_drop_was(api):
    page = review(api, api.new_match("Ana Ben", *HAND, opening_wait=0))
    assert "Ana hit their own run with 3♠. Nobody had to wait." in page
    assert "Ben hit Ana's run with 7♠. Ana then had to wait 1 turn." in page
    assert "Ben held the set 9♣ 9♦ 9♥. Spreading it would have left 1." in page
    assert "Ana held 8♠, which fit Ana's run." in page
    assert "From what Ben could see, a drop on 28 was very likely to be caught" in page


def test_a_hit_that_was_rewritten_away_is_not_reviewed(api):
    match = api.new_match(
        "Ana Ben", *HAND[:5], {"type": "rewrite", "moves": [{"type": "deal"}]}, "Ana wins drop"
    )
    assert "7♠" not in review(api, match)


def test_a_hand_that_an_amendment_cut_short_is_not_reviewed_as_the_next(api):
    amendments = [
        {"type": "amend", "hand": 1, "ending": ending, "winners": [1]} for ending in ("tonk_out", "drop")
    ]
    abandoned = ({"type": "deal", "dealer": 1}, *HAND[1:5])
    match = api.new_match("Ana Ben", "Ben wins drop", *abandoned, *amendments, "Ana wins drop", target=2)
    assert "Only the result was entered" in review(api, match, 2)


def test_a_hand_that_was_only_settled_gets_no_odds(api):
    page = review(api, api.new_match("Ana Ben", {"type": "settle", "dropper": 0, "hands": [5, "7C 7D 7H"]}))
    assert "Spreading it would have emptied the hand" in page
    assert "good bet" not in page


def test_the_review_finds_two_spreads_where_the_largest_would_spoil_the_second(api):
    settle = {"type": "settle", "dropper": 0, "hands": [5, "7H 8H 9H 10H 10S 10D 2C"]}
    page = review(api, api.new_match("Ana Ben", settle, hand_size=7))
    assert "Ben held the set 10♥ 10♠ 10♦. Spreading it would have left 26." in page
    assert "Ben held the run 7♥ 8♥ 9♥. Spreading it would have left 2." in page


def test_an_amended_hand_keeps_the_odds_of_its_drop(api):
    amend = {"type": "amend", "hand": 1, "ending": "drop", "winners": [1]}
    page = review(api, api.new_match("Ana Ben", *HAND, amend, opening_wait=0))
    assert "From what Ben could see, a drop on 28 was very likely to be caught" in page
