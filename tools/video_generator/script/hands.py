"""Short legal hands, played by the school's bots and checked by the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from referee.rules.model.cards import JOKER, RANKS, Card, Cards
from referee.rules.model.facts import Shuffled
from referee.rules.model.moves import Deal, Discard, Draw, Drop, HandMove, Hit, Reveal
from referee.rules.model.results import Result
from referee.rules.model.spreads import name_wild_cards
from referee.rules.model.state import Hand, Match, clockwise
from referee.rules.play.apply import apply
from referee.rules.play.decide import decide
from tonk_school import bots
from tonk_school.autoplay import opening_claims
from tonk_school.dealer import Dealer, PlayerView

_MIN_TURNS = 4


@dataclass(frozen=True)
class HandGoal:
    drop: bool
    """Whether the hand ends in a showdown, or by someone going out."""
    max_turns: int
    hit: bool = False
    """On an opponent's spread."""
    full_set: bool = False
    wait: bool = False
    """Whether someone must still have a wait at the end."""


@dataclass(frozen=True)
class ScriptedMove:
    """A move, with the table and everyone's cards just before it."""

    move: HandMove
    hand: Hand
    held: Mapping[int, Cards]


@dataclass(frozen=True)
class PlayedHand:
    start: Match
    deck: Cards
    """Each player's cards in turn, then the upcard, then the stock from the top."""
    upcard: Card
    steps: tuple[ScriptedMove, ...]
    end: Hand
    result: Result


def play_hand(match: Match, goal: HandGoal, random: Random) -> PlayedHand:
    while True:
        played = _attempt(match, goal, random)
        if played and _meets_goal(played, goal):
            return played


def _attempt(match: Match, goal: HandGoal, random: Random) -> PlayedHand | None:
    deck = _stack_deck(match, goal, random)
    upcard = deck[match.rules.hand_size * len(match.order)]
    dealer = Dealer(apply(decide(match, [Deal(upcard=upcard)]).match, Shuffled(deck)))
    if opening_claims(dealer):
        return None
    drops_at = random.randint(6, 26) if goal.drop else 0
    steps: list[ScriptedMove] = []
    taken = None
    while hand := dealer.match.hand:
        if hand.turns_passed > goal.max_turns:
            return None
        move = _next_move(dealer, hand, drops_at, random)
        if isinstance(move, Draw):
            taken = hand.top if move.source == "discard" else None
        if isinstance(move, Discard) and move.card == taken:
            return None  # Such a turn leaves the table as it was.
        steps.append(
            ScriptedMove(move, hand, {player: dealer.view_for(player).cards for player in match.order})
        )
        dealer.play(move)
    finished = dealer.match.finished[-1]
    assert finished.play is not None
    return PlayedHand(match, deck, upcard, tuple(steps), finished.play, finished.result)


def _next_move(dealer: Dealer, hand: Hand, drops_at: int, random: Random) -> HandMove:
    if hand.dropper is not None:
        # The dropper shows at once, even when final turns follow.
        showing = (hand.dropper, *(clockwise(dealer.match.order, hand.dropper) if hand.turn is None else ()))
        for player in showing:
            if hand.seats[player].shown is None:
                return Reveal(player, dealer.view_for(player).cards)
    assert hand.turn is not None
    view = dealer.view_for(hand.turn)
    move = bots.drop_at_threshold(drops_at, bots.choose_without_dropping)(view)
    if isinstance(move, Draw) and _improves(view) and random.random() < 0.3:
        return Draw(view.player, "discard")
    return move


def _improves(view: PlayerView) -> bool:
    top, value_of = view.hand.top, view.match.rules.value_of
    return top is not None and value_of(top) < max(value_of(card) for card in view.cards)


def _stack_deck(match: Match, goal: HandGoal, random: Random) -> Cards:
    """A shuffle with spreads near the top. After a fair one, most of a video would be bare discards."""
    rules, players = match.rules, len(match.order)
    deck, size = random.sample(rules.cards, len(rules.cards)), rules.hand_size
    in_play = size * players + 1 + players * 2
    for number, seat in enumerate(random.sample(range(players), random.randint(1, min(3, players)))):
        if (goal.full_set and number == 0) or random.random() < 0.35:
            rank = random.choice(RANKS)
            cards = [Card(rank + suit) for suit in random.sample("CDHS", 4)]
        else:
            lowest, suit = random.randrange(len(RANKS) - 4), random.choice("CDHS")
            cards = [Card(RANKS[lowest + step] + suit) for step in (1, 2, 3, 0, 4)]
        if number == 0 and (rules.jokers or rules.wild_deuces):
            cards[1] = JOKER if rules.jokers else Card("2" + random.choice("CDHS"))
        for position, card in enumerate(cards):
            in_hand = position < 2 or (position == 2 and random.random() < 0.7)
            here, there = deck.index(card), seat * size + position if in_hand else random.randrange(in_play)
            deck[here], deck[there] = deck[there], deck[here]
    return tuple(deck)


def _meets_goal(played: PlayedHand, goal: HandGoal) -> bool:
    end, moves = played.end, [step.move for step in played.steps]
    # The rules need no reveal of a hand that came wholly off the pile, but a real table would show it.
    all_shown = sum(isinstance(move, Reveal) for move in moves) == len(end.seats)
    dropped = any(isinstance(move, Drop) for move in moves)
    hit = any(isinstance(move, Hit) and end.spreads[move.spread].owner != move.player for move in moves)
    full_set = any(laid.spread.kind == "set" and len(laid.spread.cards) == 4 for laid in end.spreads)
    rules = played.start.rules
    wild = name_wild_cards((card for laid in end.spreads for card in laid.spread.cards), rules)
    return (
        (all_shown if goal.drop else not dropped)
        and end.turns_passed >= _MIN_TURNS
        and bool(end.spreads)
        and ("joker" in wild or not rules.jokers)
        and ("deuce" in wild or not rules.wild_deuces)
        and (hit or not goal.hit)
        and (full_set or not goal.full_set)
        and (any(seat.wait for seat in end.seats.values()) or not goal.wait)
    )
