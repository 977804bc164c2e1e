"""Random legal matches under random settings, played through the real service and store."""

from collections import Counter
from itertools import count
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.history.import_validation import check_match
from referee.matches import timeline
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.moves import AmendResult
from referee.rules.play.decide import decide
from referee.rules.scoring.settlement import settle_up
from referee.store.summary import summarize
from support.random_matches import RandomPlayers, house_rules, seats_for
from support.samples import sample_size
from support.table import seated

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Flo"]
PHONE = Submission("phone")
seeds, seats = st.integers(0, 2**32), st.integers(2, 6)


@settings(max_examples=sample_size(80))
@given(house_rules, seats, seeds)
def test_legal_moves_are_never_refused_and_no_card_is_in_two_places(rules, players, seed):
    family, players = RandomPlayers(Random(seed)), seats_for(rules, players)
    match = seated(" ".join(NAMES[:players])).then({"type": "set_rules", "rules": rules}).match
    while not match.over:
        match = decide(match, family.next_step(match)).match
        assert sum(match.chips) == 0
        if hand := match.hand:
            places = Counter([*hand.buried, *filter(None, [hand.top])])
            places.update(card for laid in hand.spreads for card in laid.spread.cards)
            places.update(card for seat in hand.seats.values() for card in seat.known)
            assert places <= Counter(rules.cards)
            assert hand.stock in (None, len(family.stock))
            for player, seat in hand.seats.items():
                assert seat.count == len(family.held[player])
                assert Counter(seat.known) <= Counter(family.held[player])
    results = [done.result for done in match.finished]
    for player in range(players):
        won = sum(result.points for result in results if player in result.winners)
        assert match.points[player] == won + sum(each.points[player] for each in match.adjustments)
        hands_chips = gain(player, [each for result in results for each in result.payments])
        assert match.chips[player] == hands_chips + sum(each.chips[player] for each in match.adjustments)
        assert match.chips[player] == gain(player, settle_up(match))
    assert len(settle_up(match)) < max(1, sum(map(bool, match.chips)))
    if not match.went_to_leader:
        assert match.points[match.winner] >= rules.target or any(
            done.result.declared for done in match.finished
        )
    for number, done in enumerate(match.finished, 1):
        old = done.result
        away, back = (
            AmendResult(number, "redeal", ()),
            AmendResult(number, old.ending, old.winners, old.dropper, old.also_lower),
        )
        assert decide(match, [away, back]).match.chips == match.chips


def gain(player, payments):
    return sum(each.chips * ((each.payee == player) - (each.payer == player)) for each in payments)


def test_undo_restores_the_state_and_a_replay_of_the_log_gives_the_same(new_household):
    folders = count()

    @settings(max_examples=sample_size(12))
    @given(house_rules, seats, seeds)
    def check_property(rules, players, seed):
        folder, random = f"data{next(folders)}", Random(seed)
        household, family = new_household(folder), RandomPlayers(random)
        with household.database.locked() as db:
            db.execute("PRAGMA synchronous = OFF")  # Only to take the thousands of steps quickly.
        table, _ = household.match_service.start(NAMES[: seats_for(rules, players)], rules, None, PHONE)
        states = [table.match]
        while not table.match.over and len(states) < 120:
            table = household.match_service.step(
                table.id, RequestedStep(family.next_step(table.match)), PHONE
            )
            states.append(table.match)
            if random.random() < 0.05:
                depth = random.randint(1, min(len(states) - 1, 2 * timeline.MAX_CACHED_STATES))
                undone = [household.match_service.undo(table.id, PHONE).match for _ in range(depth)]
                assert undone == states[-2::-1][:depth]
                redone = [household.match_service.redo(table.id, PHONE).match for _ in range(depth)]
                assert redone == states[-depth:]
        restarted = new_household(folder)
        assert restarted.match_service.table(table.id).match == states[-1]
        assert restarted.matches.page()[0][0].summary == summarize(states[-1])
        check_match(
            table.header,
            restarted.match_service.entries(table.id),
            {player.id for player in table.match.players},
        )

    check_property()
