"""Whole hands under each house's rules, seen through a camera that drops, delays and misreads cards.

Every step goes through `decide`, which raises if it is illegal. FOLLOWED_HANDS sets the seeds for each house.
"""

import os

import pytest

from referee.rules.model.cards import DECK
from referee.rules.play.card_locations import in_spreads
from support.dealt import HOUSES, Dealt, table_of
from support.scenery import Faults

HANDS = int(os.environ.get("FOLLOWED_HANDS", 4))
FAULTS = Faults(dropped=0.05, never_seen=0.05, delayed=0.2, misread=0.04, phantoms=0.1, arms_missed=0.05)


def as_it_is_left(followed):
    if followed.advice.offer:
        followed.confirms()
    match = followed.now.match
    return match.hand or match.finished[-1].play


def outcome(done):
    return table_of(done.play), done.result.ending, done.result.winners, done.result.payments


@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("seed", range(HANDS // 3))
def test_two_hands_that_are_plainly_seen_are_followed_exactly(seed, house):
    dealt = Dealt(seed, house, Faults())
    followed, ran_out = dealt.followed, 0
    for _ in range(2):
        nobody_showed = dealt.plays_a_hand().result.rule == "stock_ran_out"
        as_it_is_left(followed)
        dealt.turns_up_the_next_card()
        if nobody_showed:
            followed.answers("The stock ran out")
            ran_out += 1
    assert list(map(outcome, followed.now.match.finished)) == list(map(outcome, dealt.match.finished))
    assert (len(followed.questions), followed.fouls) == (ran_out, {})


@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("seed", range(1000, 1000 + HANDS))
def test_a_hand_that_is_badly_seen_ends_in_the_true_table_or_a_question(seed, house):
    dealt = Dealt(seed, house, FAULTS)
    true = dealt.plays_a_hand()
    said = " ".join([*dealt.followed.look().fouls.values(), *dealt.followed.questions.values()])
    hands = filter(None, (state.hand for state in dealt.followed.states))
    assert {card for card in DECK if card.label in said} <= set().union(*map(in_spreads, hands))
    asks = dealt.followed.advice.question
    if table_of(as_it_is_left(dealt.followed)) != table_of(true.play) and not asks:
        dealt.turns_up_the_next_card()
        assert dealt.followed.advice.question
