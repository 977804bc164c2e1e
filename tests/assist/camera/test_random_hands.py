"""Whole hands under each set of house rules, seen through a camera that drops, delays and misreads cards.

Every step goes through `decide`, which raises if it is illegal. FOLLOWED_HANDS sets the number of seeds.
"""

import os
import re

import pytest

from referee.rules.model.cards import DECK
from referee.rules.model.moves import Deal, Discard, Hit, LaySpread, Reveal, cards_in_move
from referee.rules.play.card_locations import cards_in_spreads
from support.random_hands import HOUSE_RULES, RandomHands, summarize_hand
from support.samples import IS_QUICK, sample_size
from support.simulated_table import CameraErrors

HANDS = int(os.environ.get("FOLLOWED_HANDS", sample_size(4)))
ERRORS = CameraErrors(
    dropped=0.05, never_seen=0.05, delayed=0.2, misread=0.04, phantoms=0.1, arms_missed=0.05
)
MAX_PROMPTS = 8
# Hands that the follower gets wrong. Every full run includes them, whatever FOLLOWED_HANDS is.
KNOWN_FAILURES = {
    (1007, "playmore"): "Every move goes to the next player, and a true answer does not fix it.",
    (1014, "9 cards"): "A showdown on an empty stock is misread, and no answer offered says how it ended.",
    (1015, "9 cards"): "A drop is taken for the stock running out, with the wrong winner.",
    (1022, "short stock"): "A hit is missed, and nothing is asked about it.",
    (1024, "short stock"): "A set is missed. It asks for a better view, which these players never give.",
}


def outcome(finished):
    result = finished.result
    return summarize_hand(finished.play), result.ending, result.winners, result.payments


@pytest.mark.parametrize("house", HOUSE_RULES)
@pytest.mark.parametrize("seed", range(max(1, HANDS // 3)))
@pytest.mark.sampled
def test_two_hands_that_are_seen_clearly_are_followed_exactly(seed, house):
    hands = RandomHands(seed, house, CameraErrors())
    game, ran_out = hands.game, 0
    for _ in range(2):
        nobody_showed = hands.play_hand().result.rule == "stock_ran_out"
        if game.output.offer:
            game.confirms()
        hands.deal_next_hand()
        if nobody_showed:
            game.answers("The deck ran out")
            ran_out += 1
    assert list(map(outcome, game.now.match.finished)) == list(map(outcome, hands.match.finished))
    assert (len(game.questions), game.fouls) == (ran_out, {})


def true_answer(text, true, match):
    """Returns what the players would say, knowing only the true hand, or None if nothing is true."""
    moves, result = true.play.moves, true.result
    if text.endswith("Who won?"):
        if result.rule == "stock_ran_out":
            return "The deck ran out"
        how = {
            "drop": " dropped and won",
            "caught": " caught the drop",
            "tonk_out": " tonked out",
            "last_card": " went out",
        }
        return match.name(result.winners[0]) + how[result.ending] if result.ending in how else None
    if text.startswith("Did a whole round"):
        return "No"  # This camera never stops, so it would have to miss every discard of a round.
    if "on the pile" in text:
        earlier = re.search(r"(\d+) discards before", text)
        back = int(earlier[1]) if earlier else text.count("next-to-last")
        move = [move for move in moves if isinstance(move, Deal | Discard)][-1 - back]
        return match.name(true.dealer if isinstance(move, Deal) else move.player)
    if not text.startswith("Who"):
        return None
    kind = {"hit": Hit, "laid": LaySpread}.get(text.split()[1], Hit | LaySpread | Reveal)
    named = {card for card in DECK if card.label in text}
    plays = [
        move for move in moves if isinstance(move, kind) and (not named or named & {*cards_in_move(move)})
    ]
    return match.name(plays[-1].player) if plays else "Nobody"


def respond_truthfully(game, true):
    """Answers each question that offers the true answer, and confirms each proposed ending."""
    for _ in range(MAX_PROMPTS):
        question = game.output.question
        if question and (answer := true_answer(question.text, true, game.now.match)) in question.answers:
            game.answers(answer)
        elif game.output.offer:
            game.confirms()


def badly_seen_hands():
    hands = {(seed, house) for seed in range(1000, 1000 + HANDS) for house in HOUSE_RULES}
    for hand in sorted(hands if IS_QUICK else hands | KNOWN_FAILURES.keys()):
        reason = KNOWN_FAILURES.get(hand)
        xfail = pytest.mark.xfail(bool(reason), reason=str(reason), raises=AssertionError, strict=True)
        yield pytest.param(*hand, marks=xfail)


@pytest.mark.parametrize(("seed", "house"), list(badly_seen_hands()))
def test_a_hand_that_is_seen_badly_ends_in_the_true_table_and_score_after_truthful_answers(seed, house):
    hands = RandomHands(seed, house, ERRORS)
    game, true = hands.game, hands.play_hand()
    respond_truthfully(game, true)
    if not game.now.match.finished:
        hands.deal_next_hand()
        respond_truthfully(game, true)
    said = " ".join([*game.fouls.values(), *game.questions.values()])
    spread_cards = {card for state in game.states if state.hand for card in cards_in_spreads(state.hand)}
    assert {card for card in DECK if card.label in said} <= spread_cards, "It named a card that may be held."
    assert list(map(outcome, game.now.match.finished)) == [outcome(true)]
