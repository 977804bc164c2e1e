"""Whole hands under each set of house rules, seen through a camera that drops, delays and misreads cards.

Every step goes through `decide`, which raises if it is illegal. FOLLOWED_HANDS sets the number of seeds.
"""

import os

import pytest

from referee.rules.messages.descriptions import describe_move
from referee.rules.model.cards import DECK
from referee.rules.model.moves import (
    Deal,
    DeclareResult,
    Discard,
    Drop,
    Hit,
    LaySpread,
    Reveal,
    cards_in_move,
)
from referee.rules.play.card_locations import cards_in_spreads
from support.random_hands import HOUSE_RULES, RandomHands, summarize_hand
from support.samples import IS_QUICK, sample_size
from support.simulated_table import CameraErrors

HANDS = int(os.environ.get("FOLLOWED_HANDS", sample_size(4)))
ERRORS = CameraErrors(
    dropped=0.05, never_seen=0.05, delayed=0.2, misread=0.04, phantoms=0.1, arms_missed=0.05
)
MAX_PROMPTS = 8
WHO_WON = "The cards were picked up, but the camera didn't see the hand end. Who won?"
DECK_OUT = "Did the deck run out, with nobody dropping?"
# Every full run includes these, whatever FOLLOWED_HANDS is.
HARD_HANDS = {
    (1007, "playmore"),  # The upcard is taken at once, and an arm is missed.
    (1014, "9 cards"),  # A shown hand has a card that was taken and discarded unseen.
    (1015, "9 cards"),  # A player drops as the deck runs low.
    (1022, "short stock"),  # A hit is the card that one of its spread was misread as.
    (1024, "short stock"),  # Two cards of a set are misread.
}


def outcome(finished):
    result = finished.result
    return summarize_hand(finished.play), result.ending, result.winners, result.payments


@pytest.mark.parametrize("house", HOUSE_RULES)
@pytest.mark.parametrize("seed", range(max(1, HANDS // 3)))
@pytest.mark.sampled
def test_two_hands_that_are_seen_clearly_are_followed_exactly(seed, house):
    hands = RandomHands(seed, house, CameraErrors())
    game = hands.game
    for _ in range(2):
        hands.play_hand()
        respond_truthfully(hands)
        hands.deal_next_hand()
        respond_truthfully(hands)
    assert list(map(outcome, game.now.match.finished)) == list(map(outcome, hands.match.finished))
    # Nobody can see whether the last card of the deck has been drawn.
    assert {*game.questions.values()} <= {DECK_OUT, WHO_WON if house == "short stock" else DECK_OUT}
    assert (game.fouls, game.warnings) == ({}, {})


def true_answer(text, truth):
    """Returns what the players would say, knowing only the true hand, or None if nothing is true."""
    moves = (truth.hand or truth.finished[-1].play).moves
    if text == WHO_WON:
        result = truth.finished[-1].result
        if result.rule == "stock_ran_out":
            return "The deck ran out"
        return describe_move(DeclareResult(result.ending, result.winners), truth.names)
    if text == DECK_OUT:
        return "No" if any(isinstance(move, Drop) for move in moves) else "Yes"
    if text.startswith("Did the camera miss a whole round"):
        return "No"  # This camera never stops, so it would have to miss every discard of a round.
    if text.lower().endswith("whose turn is it now?"):
        return truth.name(truth.hand.turn) if truth.phase == "playing" else None
    if text.startswith("Whose spread"):
        spreads = (truth.hand or truth.finished[-1].play).spreads
        return next(truth.name(laid.owner) for laid in spreads if laid.spread.cards[0].label in text)
    return true_player(text, moves, truth) if text.startswith("Who") else None


def true_player(text, moves, truth):
    if "on the pile" in text:
        back = text.count("next-to-last")
        move = [move for move in moves if isinstance(move, Deal | Discard)][-1 - back]
        return truth.name(truth.order[-1] if isinstance(move, Deal) else move.player)
    kind = {"hit": Hit, "laid": LaySpread, "dropped?": Drop, "showed": Reveal}.get(
        text.split()[1], Hit | LaySpread
    )
    named = {card for card in DECK if card.label in text}
    plays = [
        move for move in moves if isinstance(move, kind) and (not named or named & {*cards_in_move(move)})
    ]
    place = ["first?", "second?", "third?", "fourth?"].index(text.split()[-1]) if kind is Reveal else -1
    return truth.name(plays[place].player) if plays else "Nobody"


def respond_truthfully(hands):
    """Answers each question that offers the true answer, and once the hand is over confirms its ending."""
    game = hands.game
    for _ in range(MAX_PROMPTS):
        question = game.output.question
        if question and (answer := true_answer(question.text, hands.match)) in question.answers:
            game.answers(answer)
        elif game.output.offer and not hands.match.hand:
            game.confirms()


def badly_seen_hands():
    hands = {(seed, house) for seed in range(1000, 1000 + HANDS) for house in HOUSE_RULES}
    return sorted(hands if IS_QUICK else hands | HARD_HANDS)


@pytest.mark.parametrize(("seed", "house"), badly_seen_hands())
def test_a_hand_that_is_seen_badly_ends_in_the_true_table_and_score_after_truthful_answers(seed, house):
    hands = RandomHands(seed, house, ERRORS)
    game = hands.game
    true = hands.play_hand(lambda: hands.match.hand and respond_truthfully(hands))
    respond_truthfully(hands)
    if not game.now.match.finished:
        hands.deal_next_hand()
        respond_truthfully(hands)
    said = " ".join([*game.fouls.values(), *game.questions.values()])
    spread_cards = {card for state in game.states if state.hand for card in cards_in_spreads(state.hand)}
    assert {card for card in DECK if card.label in said} <= spread_cards, "It named a card that may be held."
    assert list(map(outcome, game.now.match.finished)) == [outcome(true)]


@pytest.mark.parametrize("house", HOUSE_RULES)
@pytest.mark.parametrize("seed", range(2000, 2000 + max(1, HANDS // 3)))
@pytest.mark.sampled
def test_a_hand_that_is_joined_late_is_won_by_the_right_player(seed, house):
    hands = RandomHands(seed, house, CameraErrors())
    game, turns_missed = hands.game, 1 + seed % 3

    def after_each_turn():
        if hands.match.hand and hands.match.hand.turns_passed <= turns_missed:
            hands.table.views.clear()
        if hands.match.hand and hands.match.hand.turns_passed >= turns_missed:
            hands.table.wait(2)
            respond_truthfully(hands)

    true = hands.play_hand(after_each_turn)
    respond_truthfully(hands)
    hands.deal_next_hand()
    respond_truthfully(hands)
    assert ([hand.result.winners for hand in game.now.match.finished], game.fouls) == (
        [true.result.winners],
        {},
    )
