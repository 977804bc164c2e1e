"""Marking lines paid, and carrying unpaid ones into a rematch. Money is never counted twice, or lost."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from referee.errors import Stale, StateConflict
from referee.matches import settling, start_match
from referee.matches.steps import RequestedStep, Submission
from referee.rules import Payment, Refusal
from referee.rules.model import moves
from referee.rules.scoring.payments import apply_payments
from referee.rules.scoring.settlement import fewest_payments, settle_up

PHONE = Submission("phone")
QUARTERS = {"stake": 25, "stake_unit": "cents", "target": None}
FINISH = {"type": "finish"}
BEN_TO_ANA, CY_TO_ANA = Payment(1, 0, 25), Payment(2, 0, 25)


@pytest.fixture
def old(api):
    return api.new_match("Ana Ben Cy", "Ana wins drop", FINISH, **QUARTERS)


@pytest.fixture
def unpaid(api):
    return lambda match: [player["unpaid"] for player in api.state(match)["players"]]


def test_two_phones_that_mark_or_unmark_the_same_line_count_once(household, old, unpaid):
    assert [settling.set_paid(household, old, BEN_TO_ANA, True, 0, PHONE) for _ in range(2)] == [True, False]
    assert settling.set_paid(household, old, CY_TO_ANA, True, 0, PHONE)
    assert unpaid(old) == [0, 0, 0]
    assert [settling.set_paid(household, old, BEN_TO_ANA, False, 1, PHONE) for _ in range(2)] == [True, False]
    assert unpaid(old) == [25, -25, 0]


def test_a_retry_does_not_mark_a_line_that_was_unmarked_since(household, old, unpaid):
    request = Submission("phone", request_id="1", digest="1")
    settling.set_paid(household, old, BEN_TO_ANA, True, 0, request)
    settling.set_paid(household, old, BEN_TO_ANA, False, 1, PHONE)
    settling.set_paid(household, old, BEN_TO_ANA, True, 0, request)
    assert unpaid(old) == [50, -25, -25]


def test_a_line_that_was_carried_over_meanwhile_cannot_be_marked(household, old):
    settling.rematch_with_debts(household, old, PHONE)
    with pytest.raises(Stale, match="what's owed has changed"):
        settling.set_paid(household, old, BEN_TO_ANA, True, 0, PHONE)


def test_a_payment_and_its_undo_do_not_count_as_playing(household, api, old, clock):
    played_at = household.matches.newest().played_at
    clock.advance(days=3)
    settling.set_paid(household, old, BEN_TO_ANA, True, 0, PHONE)
    settling.set_paid(household, old, BEN_TO_ANA, False, 1, PHONE)
    api.post(f"/matches/{old}/undo")
    assert household.matches.newest().played_at == played_at


def test_a_rematch_takes_over_the_debts_and_not_the_winnings(household, api, old, unpaid):
    settling.set_paid(household, old, CY_TO_ANA, True, 0, PHONE)
    new = settling.rematch_with_debts(household, old, PHONE)
    assert (unpaid(old), unpaid(new)) == ([0, 0, 0], [25, -25, 0])
    assert [player["chips"] for player in api.state(new)["players"]] == [0, 0, 0]


def test_the_debt_of_a_player_who_left_stays_behind(household, api, unpaid):
    old = api.new_match("Ana Ben Cy", "Ana wins drop", {"type": "seat", "order": [2, 0]}, FINISH, **QUARTERS)
    new = settling.rematch_with_debts(household, old, PHONE)
    assert (unpaid(old), api.names(new), unpaid(new)) == ([25, -25, 0], ["Cy", "Ana"], [-25, 25])


def test_two_phones_that_play_again_get_one_game_and_one_carry(household, old, unpaid):
    new = start_match.rematch(household, old, PHONE)
    assert {settling.rematch_with_debts(household, old, PHONE) for _ in range(2)} == {new}
    assert unpaid(new) == [50, -25, -25]


def test_a_retry_does_not_repeat_a_carry_that_was_undone(household, api, old, unpaid):
    request = Submission("phone", request_id="1", digest="1")
    new = settling.rematch_with_debts(household, old, request)
    api.post(f"/matches/{new}/undo")
    assert settling.rematch_with_debts(household, old, request) == new
    assert (unpaid(old), unpaid(new)) == ([50, -25, -25], [0, 0, 0])


@pytest.mark.parametrize("side", [0, 1])
def test_undo_redo_and_unpay_on_either_side_of_a_carry_change_both(household, api, old, unpaid, side):
    games = old, settling.rematch_with_debts(household, old, PHONE)
    api.post(f"/matches/{games[side]}/undo")
    assert list(map(unpaid, games)) == [[50, -25, -25], [0, 0, 0]]
    api.post(f"/matches/{games[side]}/redo")
    assert list(map(unpaid, games)) == [[0, 0, 0], [50, -25, -25]]
    api.step(games[side], {"type": "unpay", "payment": 0})
    assert list(map(unpaid, games)) == [[25, -25, 0], [25, 0, -25]]


@pytest.fixture
def merged_ana(household, api, old):
    """Merges Ana into Anna, and returns the id that separates them."""
    api.new_match("Anna Dee")
    ana, anna, *_ = household.players.all()
    household.players.merge(ana.id, anna.id)
    return ana.id


def test_a_separated_player_keeps_their_rematch_and_what_was_carried_into_it(
    household, api, old, merged_ana, unpaid
):
    new = settling.rematch_with_debts(household, old, PHONE)
    assert api.names(new) == ["Anna", "Ben", "Cy"]
    household.players.unmerge(merged_ana)
    assert (api.names(new), unpaid(new)) == (["Ana", "Ben", "Cy"], [50, -25, -25])


@pytest.mark.parametrize(
    ("change", "balances"),
    [
        (None, [[50, -25, -25], [0, 0, 0]]),
        ({"type": "unpay", "payment": 0}, [[25, -25, 0], [25, 0, -25]]),
        ({"type": "unpay", "payment": 1}, [[25, 0, -25], [25, -25, 0]]),
    ],
)
def test_a_carry_is_taken_back_although_a_player_in_it_has_been_separated(
    household, api, old, merged_ana, unpaid, change, balances
):
    new = api.new_match("Anna Ben Cy", **QUARTERS)
    assert settling.rematch_with_debts(household, old, PHONE) == new
    household.players.unmerge(merged_ana)
    if change:
        api.step(old, change)
    else:
        api.post(f"/matches/{old}/undo")
    assert [unpaid(old), unpaid(new)] == balances


def test_neither_side_changes_while_the_other_game_is_in_a_hand(household, api, old, unpaid):
    new = settling.rematch_with_debts(household, old, PHONE)
    api.step(new, "deal")
    assert "middle of a hand" in api.post(f"/matches/{old}/undo").json["error"]["message"]
    assert (unpaid(old), unpaid(new)) == ([0, 0, 0], [50, -25, -25])


def test_money_is_not_carried_into_a_game_for_chips(household, api, old, unpaid):
    new = start_match.rematch(household, old, PHONE)
    api.step(new, {"type": "set_rules", "rules": {"stake": 1}})
    with pytest.raises(StateConflict, match="isn't played for money"):
        settling.rematch_with_debts(household, old, PHONE)
    assert (unpaid(old), unpaid(new)) == ([50, -25, -25], [0, 0, 0])


def test_a_carry_stays_once_the_rematch_has_paid_it_and_switched_to_chips(household, api, old, unpaid):
    new = settling.rematch_with_debts(household, old, PHONE)
    for debt in (BEN_TO_ANA, CY_TO_ANA):
        settling.set_paid(household, new, debt, True, 0, PHONE)
    api.step(new, {"type": "set_rules", "rules": {"stake": 1}})
    with pytest.raises(StateConflict, match="isn't played for money"):
        household.match_service.undo(old, PHONE)
    assert unpaid(old) == unpaid(new) == [0, 0, 0]


def test_undo_takes_debts_back_from_a_deleted_rematch_and_redo_does_not_lose_them(
    household, api, old, unpaid
):
    new = settling.rematch_with_debts(household, old, PHONE)
    household.matches.set_deleted(new, True)
    api.post(f"/matches/{old}/undo")
    assert "was deleted" in api.post(f"/matches/{old}/redo").json["error"]["message"]
    household.matches.set_deleted(new, False)
    assert (unpaid(old), unpaid(new)) == ([50, -25, -25], [0, 0, 0])


def test_debts_left_by_rematches_with_no_connection_can_be_added_later(household, api, old, unpaid):
    second = start_match.sync_offline_rematch(household, old, PHONE, None, 0)
    api.step(second, "Ben wins drop", FINISH)
    third = start_match.sync_offline_rematch(household, second, PHONE, None, 0)
    for _ in range(2):
        settling.carry_earlier_debts(household, third, PHONE)
    assert list(map(unpaid, (old, second, third))) == [[0, 0, 0], [0, 0, 0], [25, 25, -50]]


def test_a_hand_scored_offline_is_no_conflict_with_a_payment(api, unpaid):
    match = api.new_match(
        "Ana Ben Cy", "Ana wins drop", {"type": "pay", "from": 1, "to": 0, "chips": 25}, **QUARTERS
    )
    hand = {"id": "1", "ending": "drop", "winner": api.state(match)["players"][1]}
    outcome = api.http.post(f"/matches/{match}/queued", json={"seen": 1, "hands": [hand]}).json
    assert outcome["entered"] == ["1"]
    assert unpaid(match) == [0, 50, -50]


def test_a_request_cannot_forge_one_side_of_a_carry(api, old):
    response = api.send(old, {"type": "pay", "from": 1, "to": 0, "chips": 25, "carried_to": "elsewhere"})
    assert response.json["error"]["code"] == "invalid"


def random_move(random, match):
    everyone = range(len(match.players))
    winner, other = random.sample(match.order, 2)
    return random.choice(
        [
            moves.DeclareResult("drop", (winner,)),
            moves.DeclareResult("caught", (winner,), other),
            moves.AmendResult(random.randint(1, match.hand_number), "tonk_out", (winner,)),
            moves.Reseat(tuple(random.sample(everyone, random.randint(2, min(len(everyone), 5))))),
            moves.Reseat((*match.order, len(everyone)), (random.choice(["Eve", "Flo", "Gus"]),)),
            moves.Pay(*random.sample(everyone, 2), random.randint(1, 60)),
            moves.Unpay(random.randint(0, len(match.paid))),
            moves.AwardToLeader(),
        ]
    )


def random_change(random, household, games):
    service, game = household.match_service, random.choice([*games, *games[-1:] * 3])
    match = service.table(game).match
    match random.choice(["move"] * 5 + ["undo", "undo", "redo", "mark", "again", "again", "earlier"]):
        case "move":
            service.step(game, RequestedStep([random_move(random, match)]), PHONE)
        case "undo" | "redo" as change:
            getattr(service, change)(game, PHONE)
        case "mark" if due := settle_up(match):
            settling.set_paid(household, game, random.choice(due), True, 0, PHONE)
        case "again" if (new := settling.rematch_with_debts(household, game, PHONE)) not in games:
            games.append(new)
        case "earlier":
            settling.carry_earlier_debts(household, game, PHONE)


def test_money_adds_up_through_any_mix_of_hands_edits_seats_payments_undo_and_rematches(household, api):
    random, carries = Random(7), 0
    for _ in range(5):
        games = [api.new_match("Ana Ben Cy Dee", catch_pays="each_lower", **QUARTERS)]
        for _ in range(80):
            with suppress(Refusal):
                random_change(random, household, games)
            carried = Counter()
            for match in (household.match_service.table(game).match for game in games):
                assert sum(match.chips) == sum(match.unpaid) == 0
                assert apply_payments([0] * len(match.players), settle_up(match)) == match.unpaid
                assert len(settle_up(match)) == len(fewest_payments(match.unpaid))
                for payment in (record.payment for record in match.paid if record.other_match):
                    carried[match.name(payment.payer)] += payment.chips
                    carried[match.name(payment.payee)] -= payment.chips
            assert not any(carried.values())
            carries += bool(carried)
    assert carries > 50
