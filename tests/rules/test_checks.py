import pytest

from referee.rules import HouseRules, Refusal, check_drop, check_hand, check_hit, check_spread, check_wait

ACE_HIGH = HouseRules.of(ace_high=True)


@pytest.mark.parametrize(
    ("cards", "kind", "why"),
    [
        ("7C 7D 7H", "set", "7♣ 7♦ 7♥ is a set: all the same rank."),
        ("7C 7D 7H 7S", "set", "all the same rank"),
        ("6S 4S 5S", "run", "4♠ 5♠ 6♠ is a run: in order, in one suit."),
        ("AH 2H 3H", "run", "A♥ 2♥ 3♥"),
        ("7C 7D", None, "at least three cards"),
        ("4S 5H 6S", None, "in a row in one suit"),
        ("10C JD QH", None, "three or four of a kind"),
        ("4S 5S 7S", None, "can't have gaps"),
        ("QH KH AH", None, "Aces are low"),
        ("KH AH 2H", None, "can't wrap around"),
    ],
)
def test_a_spread_is_judged_with_its_reason(cards, kind, why):
    check = check_spread(cards)
    assert (check.valid, check.kind) == (kind is not None, kind)
    assert why in check.reason


def test_a_high_ace_follows_the_king_but_never_joins_it_to_the_two():
    assert check_spread("AH QH KH", rules=ACE_HIGH).reason.startswith("Q♥ K♥ A♥ is a run")
    assert "house rule" in check_hit("JH QH KH", "AH", rules=ACE_HIGH).reason
    assert "house rule" not in check_spread("AH 2H 3H", rules=ACE_HIGH).reason
    assert "can't wrap around" in check_spread("KH AH 2H", rules=ACE_HIGH).reason
    assert not check_hit("QH KH AH", "2H", rules=ACE_HIGH).valid


def test_a_run_of_all_thirteen_lists_its_ace_first():
    hit = check_hit("3S 4S 5S 6S 7S 8S 9S 10S JS QS KS AS", "2S", rules=ACE_HIGH)
    assert hit.reason.startswith("2♠ fits: A♠ 2♠ 3♠")


@pytest.mark.parametrize(
    ("spread", "card", "valid", "reason"),
    [
        ("4S 5S 6S", "3S", True, "3♠ fits: 3♠ 4♠ 5♠ 6♠ is still a run."),
        ("4S 5S 6S", "8S", False, "You can't hit 4♠ 5♠ 6♠ with 8♠. Only 3♠ or 7♠ fits."),
        ("7C 7D 7H 7S", "8S", False, "You can't hit 7♣ 7♦ 7♥ 7♠ with 8♠. That spread is full."),
        ("4S 5S", "6S", False, "You can't spread 4♠ 5♠. A spread needs at least three cards."),
    ],
)
def test_a_hit_is_judged_with_its_reason(spread, card, valid, reason):
    check = check_hit(spread, card)
    assert (check.valid, check.reason) == (valid, reason)


def test_a_hand_lists_every_spread_in_it_longest_first_and_still_counts_them():
    check = check_hand("7C 7D 7H 8H 9H 10H")
    assert check.total == 48
    assert [" ".join(spread.cards) for spread in check.spreads] == [
        "7H 8H 9H 10H",
        "7C 7D 7H",
        "7H 8H 9H",
        "8H 9H 10H",
    ]
    assert len(check_hand("7C 7D 7H 7S").spreads) == 5
    assert [spread.cards for spread in check_hand("AH 2H QH KH", rules=ACE_HIGH).spreads] == [
        ("QH", "KH", "AH")
    ]


@pytest.mark.parametrize(
    ("cards", "is_tonk"),
    [
        ("9C 10D JH QS KC", True),
        ("10C 10D JH QS KC", True),
        ("9C 9D JH QS KC", False),
        ("5C 5D 10H JH QS KC", False),
    ],
)
def test_an_opening_tonk_is_a_dealt_49_or_50(cards, is_tonk):
    assert check_hand(cards).opening_tonk is is_tonk


@pytest.mark.parametrize(
    ("turn", "hits", "spreads", "settings", "wait"),
    [
        (1, [], [], {}, 2),
        (3, [], [], {}, 0),
        (4, [1, 1], [], {}, 1),
        (5, [1, 1], [], {}, 0),
        (6, [5], [], {}, 1),
        (6, [5, 2], [], {}, 1),
        (6, [5, 5], [], {"hit_wait": "once"}, 1),
        (6, [5], [], {"hit_wait": "off"}, 0),
        (6, [4, 5], [], {"hit_turns": 3}, 5),
        (6, [4, 5], [], {"hit_turns": 3, "hit_wait": "once"}, 3),
        (4, [3], [3], {"spread_wait": 2}, 3),
    ],
)
def test_a_wait_is_worked_out_from_turns_and_hits(turn, hits, spreads, settings, wait):
    check = check_wait(turn, hits, spreads=spreads, rules=HouseRules.of(**settings))
    assert (check.wait, check.may_drop) == (wait, wait == 0)


def test_a_wait_names_its_causes_and_the_first_turn_to_drop_on():
    assert check_wait(2, [1, 1]).reason == (
        "Wait 3 more turns. With a wait of 2 turns at the start and 2 hits, you can drop on turn 5."
    )
    assert check_wait(4, [3]).reason == "Wait 1 more turn. With 1 hit, you can drop on turn 5."
    assert check_wait(3).reason == "Even with a wait of 2 turns at the start, the wait is over by turn 3."
    assert check_wait(2, [1], rules=HouseRules.of("playmore")).reason == "There's no wait on turn 2."


def test_a_drop_is_ruled_on_by_name():
    ruling = check_drop(["AC 4D", 12, ["2h", "3s"]], 0, names=["Ana", "Ben", "Cy"])
    assert (ruling.ending, ruling.winners, ruling.totals) == ("caught", (2,), (5, 12, 5))
    assert ruling.shown == (("AC", "4D"), None, ("2H", "3S"))
    assert ruling.reason == "Ana dropped with 5. Cy has 5 too, and a tie is caught."
    assert (ruling.hand, ruling.dropper, ruling.declared, ruling.house) == (1, 0, False, False)
    assert check_drop([1, 80], 0).reason.startswith("Player 1 dropped")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: check_hand(""), "cards: give at least one card"),
        (lambda: check_hit("4S 5S 6S 7S", "5S"), "5♠ is already in that spread"),
        (lambda: check_wait(0), "turn: a turn is a whole number, counted from 1"),
        (lambda: check_wait(3, [3]), "hits: each must be a whole number from 0 to 2"),
        (lambda: check_wait(3, spreads=[-1]), "spreads: each must be"),
        (lambda: check_drop([5], 0), "2 to 6 players, not 1"),
        (lambda: check_drop([5] * 7, 0), "2 to 6 players, not 7"),
        (lambda: check_drop([5, 6], 2), "dropper: must be one of the hands, 0 to 1"),
        (lambda: check_drop([5, 91], 0), "a total is a whole number from 1 to 90"),
        (lambda: check_drop([0, 5], 0), "a total is a whole number from 1 to 90"),
        (lambda: check_drop([True, 5], 0), "a total is a whole number from 1 to 90"),
        (lambda: check_drop(["AC", "AC 2C"], 0), "A♣ is listed twice"),
        (lambda: check_drop([5, 6], 0, names=["Ana"]), "one name for each hand"),
    ],
)
def test_bad_input_to_a_check_is_refused_with_its_cause(ask, message):
    with pytest.raises(Refusal, match=message):
        ask()


def test_a_ruling_has_its_points_and_a_wait_names_a_spread_as_its_cause():
    assert check_drop([6, 5], 0, rules=HouseRules.of(catch_points=2)).points == 2
    waits = HouseRules.of("playmore", spread_wait=1)
    assert check_wait(2, spreads=[1], rules=waits).reason.startswith("Wait 1 more turn. With the wait after")
    assert check_wait(2, rules=waits).reason.startswith("There's no wait")


@pytest.mark.parametrize(
    "ask",
    [
        lambda: check_hand([5]),
        lambda: check_hand(5),
        lambda: check_hand(None),
        lambda: check_hand("AS", rules={"target": 3}),
        lambda: check_spread([["4S"], "5S", "6S"]),
        lambda: check_hit("4S 5S 6S", 7),
        lambda: check_wait(2.5),
        lambda: check_wait("3"),
        lambda: check_wait(3, 1),
        lambda: check_wait(3, [0.5]),
        lambda: check_wait(3, spreads=[None]),
        lambda: check_drop(5, 0),
        lambda: check_drop([5, 5.5], 0),
        lambda: check_drop([5, None], 0),
        lambda: check_drop([5, 6], "0"),
        lambda: check_drop([5, 6], 0, names=2),
    ],
)
def test_a_value_of_the_wrong_kind_is_a_refusal(ask):
    with pytest.raises(Refusal):
        ask()


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("AS 2S 4S KS", "can't have gaps"),
        ("QS KS AS 2S", "can't wrap around"),
        ("JS KS AS", "can't have gaps"),
    ],
)
def test_wrapping_past_the_king_is_the_reason_only_when_a_run_has_no_gap(cards, reason):
    assert reason in check_spread(cards).reason
