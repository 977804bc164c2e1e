import re
from random import Random

import pytest

from referee.rules.model.moves import Discard, Draw, Drop
from support.samples import sample_size
from support.table import seated
from tonk_school import bots
from tonk_school.autoplay import deal_hand, next_move
from tonk_school.coach import advise


def coached_moves(hands, **settings):
    """Yields each player's view and the advice for it, through seeded hands in which everyone follows it."""
    random, match = Random(1), seated(**settings).match
    for _ in range(sample_size(hands)):
        dealer = deal_hand(match, random)
        while move := next_move(dealer, dict.fromkeys(match.order, bots.choose_move)):
            if (turn := dealer.match.hand.turn) is not None:
                yield dealer.view_for(turn), advise(dealer.view_for(turn))
            dealer.play(move)


@pytest.mark.parametrize("wild_deuces", [False, True])
def test_the_coach_never_discards_a_card_that_it_just_took_to_play_or_keep(wild_deuces):
    taken, takes = None, 0
    for view, advice in coached_moves(160, wild_deuces=wild_deuces):
        if isinstance(advice.move, Draw):
            is_for_its_own_sake = advice.move.source == "discard" and not bots.can_go_out(view)
            taken = view.hand.top if is_for_its_own_sake else None
            takes += is_for_its_own_sake
        elif isinstance(advice.move, Discard):
            assert advice.move.card != taken
    assert takes > 20


def test_the_odds_that_the_coach_gives_for_a_drop_are_better_than_any_that_it_turns_down():
    percents = {True: set(), False: set()}
    for _, advice in coached_moves(120):
        if found := re.search(r"about (\d+)%", advice.reason):
            percents[isinstance(advice.move, Drop)].add(int(found[1]))
    assert (max(percents[False]), min(percents[True])) == (75, 80)
