"""Wrong taps at random points of random matches."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.assist.refusal_recovery import prompt_for_refusal
from referee.assist.tap_moves import Tap, moves_for
from referee.rules import Refusal
from referee.rules.model import moves
from referee.rules.model.cards import DECK
from referee.rules.play.card_locations import known_locations
from referee.rules.play.decide import decide
from support.random_matches import RandomPlayers, house_rules
from support.samples import sample_size
from support.table import seated

STEPS_PER_MATCH = 40


def any_tap(match, random):
    player, pool = random.randrange(4), [*known_locations(match), *random.sample(DECK, 3)]
    card, cards = random.choice(pool), tuple(dict.fromkeys(random.choices(pool, k=random.randint(1, 7))))
    move = random.choice(
        [
            moves.Draw(player, random.choice(["stock", "discard"]), card),
            moves.LaySpread(
                player, tuple(each for each in DECK if each.rank == card.rank)[: random.randint(3, 4)]
            ),
            moves.Hit(player, random.randrange(2), card),
            moves.Discard(player, card),
            moves.Drop(player),
            moves.StockOut(player),
            moves.Reveal(player, cards),
            moves.Reveal(player, total=random.randint(1, 80)),
            moves.OpeningTonk((moves.OpeningTonkClaim(player, cards),)),
        ]
    )
    when, replace = (
        random.choice([None, None, "now", "last_turn"]),
        random.choice([None, None, random.randrange(9)]),
    )
    return Tap((move,) if random.random() < 0.9 or replace is None else (), when, replace)


@settings(max_examples=sample_size(30))
@given(house_rules, st.integers(0, 2**32))
def test_any_tap_is_entered_or_refused_and_every_option_offered_is_legal(rules, seed):
    random = Random(seed)
    family, match = (
        RandomPlayers(random),
        seated("Ana Ben Cy").then({"type": "set_rules", "rules": rules}).match,
    )
    for _ in range(STEPS_PER_MATCH):
        if match.over:
            break
        match = decide(match, family.next_step(match)).match
        for tap in (any_tap(match, random) for _ in range(4)):
            try:
                decide(match, moves_for(match, tap))
            except Refusal as refusal:
                for option in prompt_for_refusal(match, tap, refusal).options:
                    assert option.tap.when == "now" or decide(match, moves_for(match, option.tap)).facts
