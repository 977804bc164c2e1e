"""Truthful answers about a table photo give the true hand. PHOTO_HANDS sets the number of seeds."""

import os
from random import Random

import pytest

from referee.assist.table_photo.reconcile import read_groups, reconcile_photo
from referee.assist.tap_moves import Tap, moves_for
from referee.rules.model.moves import CorrectTracking, Deal, Discard, Draw, Hit, LaySpread, Reveal
from referee.rules.play.card_locations import cards_in_spreads
from referee.rules.play.decide import decide, is_legal, legal_moves
from support.photo_answers import photo, table_state, truthful_answer
from support.random_hands import HOUSE_RULES, RandomHands
from support.simulated_table import CameraErrors

SEEDS = int(os.environ.get("PHOTO_HANDS", "5"))
CUTS_PER_HAND = 4
VARIANTS = [{}, {"final_turns": True}, {"spread_wait": 2, "hit_wait": "stack"}, {"opening_wait": 0}]


class Unhurried(RandomHands):
    """Players who make any legal play, and sometimes hold one back."""

    def _choose_play(self, player):
        legal = legal_moves(self.match, player, tuple(self.held[player]))
        plays = [move for move in legal if isinstance(move, LaySpread | Hit)]
        return self.random.choice(plays) if plays and self.random.random() < 0.8 else None


def true_moves(hands, random):
    """Returns a hand's moves before any showdown, with some draws tapped and some discards unnamed."""
    start, draws, share = hands.match, hands.draws, random.choice([0, 0.5, 1])
    moves, is_turn_start = [Deal(upcard=hands.upcard)], True
    for move in hands.play_hand().play.moves[1:]:
        if isinstance(move, Reveal):
            continue
        if is_turn_start and isinstance(move, LaySpread | Hit | Discard):
            if random.random() < 0.03:
                moves.append(correction(decide(start, moves).match.hand, random))
            draw = draws.pop(0)
            if random.random() < share:
                moves.append(draw)
        is_turn_start = not isinstance(move, LaySpread | Hit)
        moves.append(Discard(move.player) if isinstance(move, Discard) and random.random() < 0.4 else move)
    return moves


def correction(hand, random):
    """Returns a correction that sets the counts or the waits to their true values."""
    counts, waits = zip(*((seat.count, seat.wait) for seat in hand.seats.values()), strict=True)
    return random.choice([CorrectTracking(card_counts=counts), CorrectTracking(waits=waits)])


def with_missed_taps(start, moves, random):
    """Misses some spreads and hits, and with them the hits that could then not be tapped."""
    match, share, tapped_spreads = start, random.choice([0.3, 0.6, 1]), []
    for move in moves:
        is_missed = isinstance(move, LaySpread | Hit) and random.random() < share
        if isinstance(move, LaySpread):
            tapped_spreads.append(None if is_missed else len(match.hand.spreads))
        tap = move
        if isinstance(move, Hit):
            tap = Hit(move.player, tapped_spreads[move.spread], move.card)
            is_missed = is_missed or tap.spread is None or not is_legal(match, tap)
        match = match if is_missed else decide(match, [tap]).match
    return match


def cuts(seed, house):
    """Yields the match as tapped, the true match, and its moves, at several points of one hand."""
    random = Random(f"{house} {seed}")
    rules = HOUSE_RULES[house]
    max_players = min(6, (rules.get("deck", 52) - 2) // rules.get("hand_size", 5))
    hands = Unhurried(seed, house, CameraErrors(), 2 + seed % (max_players - 1), **random.choice(VARIANTS))
    start, moves = hands.match, true_moves(hands, random)
    first_spread = next((at for at, move in enumerate(moves) if isinstance(move, LaySpread)), len(moves))
    ends = range(first_spread + 1, len(moves) + 1)
    for end in random.sample(ends, min(CUTS_PER_HAND, len(ends))):
        true = decide(start, moves[:end]).match
        went_out = true.hand is None and isinstance(moves[end - 1], LaySpread | Hit | Discard)
        stopped_tapping = random.randint(1, end) if random.random() < 0.25 and not went_out else end
        if any(not isinstance(move, Draw | LaySpread | Hit | Discard) for move in moves[stopped_tapping:end]):
            stopped_tapping = end
        stopped_tapping = end if isinstance(moves[end - 1], Draw) else stopped_tapping
        tapped = with_missed_taps(start, moves[:stopped_tapping], random)
        hand = true.hand or true.finished[-1].play
        if tapped.phase == "playing" and (true.phase == "playing" or went_out):
            yield tapped, true, hand, random


def caught_up(tapped, true, hand, random):
    """Returns the match after the photo, and the questions that were asked."""
    rows = [" ".join(random.sample(laid.spread.cards, len(laid.spread.cards))) for laid in hand.spreads]
    groups, answers, asked = read_groups(photo(*random.sample(rows, len(rows))), tapped), [], []
    while question := (done := reconcile_photo(tapped, groups, answers)).question:
        answers.append(truthful_answer(question, true))
        asked.append(question)
    assert done.problems == ()
    return decide(tapped, moves_for(tapped, Tap(done.step))).match, asked


@pytest.mark.parametrize("house", HOUSE_RULES)
@pytest.mark.sampled
def test_truthful_answers_give_the_true_turn_counts_owners_and_waits(house):
    checked = 0
    for seed in range(SEEDS):
        for tapped, true, hand, random in cuts(seed, house):
            if cards_in_spreads(hand) != cards_in_spreads(tapped.hand):
                after, _ = caught_up(tapped, true, hand, random)
                assert table_state(after) == table_state(true), f"seed {seed}"
                checked += 1
    assert checked
