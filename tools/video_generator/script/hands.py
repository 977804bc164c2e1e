"""Short legal hands, played by the school's bots and checked by the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from referee.rules.model.cards import DECK, RANKS, Card, Cards
from referee.rules.model.facts import Shuffled
from referee.rules.model.moves import Deal, Discard, Draw, Drop, HandMove, Hit, Reveal
from referee.rules.model.state import Hand, Match, clockwise
from referee.rules.play.apply import apply
from referee.rules.play.decide import decide
from tonk_school import bots
from tonk_school.autoplay import opening_claims
from tonk_school.dealer import Dealer, PlayerView

_FEWEST_TURNS = 4


@dataclass(frozen=True)
class Wanted:
    drop: bool
    """Whether the hand ends in a showdown, or by someone going out."""
    most_turns: int
    hit: bool = False
    """On an opponent's spread."""
    full_set: bool = False
    waiting: bool = False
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
    upcard: Card
    steps: tuple[ScriptedMove, ...]
    end: Hand
    ending: str


def play_hand(match: Match, wanted: Wanted, random: Random) -> PlayedHand:
    while True:
        played = _attempt(match, wanted, random)
        if played and _is_wanted(played, wanted):
            return played


def _attempt(match: Match, wanted: Wanted, random: Random) -> PlayedHand | None:
    deck = _stacked(match, wanted, random)
    upcard = deck[match.rules.hand_size * len(match.order)]
    dealer = Dealer(apply(decide(match, [Deal(upcard=upcard)]).match, Shuffled(deck)))
    if opening_claims(dealer):
        return None
    drops_at = random.randint(6, 26) if wanted.drop else 0
    steps: list[ScriptedMove] = []
    taken = None
    while hand := dealer.match.hand:
        if hand.turns_passed > wanted.most_turns:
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
    return PlayedHand(match, upcard, tuple(steps), finished.play, finished.result.ending)


def _next_move(dealer: Dealer, hand: Hand, drops_at: int, random: Random) -> HandMove:
    if hand.dropper is not None:
        # The dropper shows at once, even when final turns follow.
        showing = (hand.dropper, *(clockwise(dealer.match.order, hand.dropper) if hand.turn is None else ()))
        for player in showing:
            if hand.seats[player].shown is None:
                return Reveal(player, dealer.view_for(player).cards)
    assert hand.turn is not None
    sight = dealer.view_for(hand.turn)
    move = bots.drop_at_threshold(drops_at, bots.choose_without_dropping)(sight)
    if isinstance(move, Draw) and _improves(sight) and random.random() < 0.3:
        return Draw(sight.player, "discard")
    return move


def _improves(sight: PlayerView) -> bool:
    top = sight.hand.top
    return top is not None and top.value < max(card.value for card in sight.cards)


def _stacked(match: Match, wanted: Wanted, random: Random) -> Cards:
    """A shuffle with spreads near the top. After a fair one, most of a film would be bare discards."""
    deck, size, players = random.sample(DECK, len(DECK)), match.rules.hand_size, len(match.order)
    in_play = size * players + 1 + players * 2
    for number, seat in enumerate(random.sample(range(players), random.randint(1, min(3, players)))):
        if (wanted.full_set and number == 0) or random.random() < 0.35:
            rank = random.choice(RANKS)
            cards = [Card(rank + suit) for suit in random.sample("CDHS", 4)]
        else:
            lowest, suit = random.randrange(len(RANKS) - 4), random.choice("CDHS")
            cards = [Card(RANKS[lowest + step] + suit) for step in (1, 2, 3, 0, 4)]
        for position, card in enumerate(cards):
            in_hand = position < 2 or (position == 2 and random.random() < 0.7)
            here, there = deck.index(card), seat * size + position if in_hand else random.randrange(in_play)
            deck[here], deck[there] = deck[there], deck[here]
    return tuple(deck)


def _is_wanted(played: PlayedHand, wanted: Wanted) -> bool:
    end, moves = played.end, [step.move for step in played.steps]
    # The rules need no reveal of a hand that came wholly off the pile, but a real table would show it.
    all_shown = sum(isinstance(move, Reveal) for move in moves) == len(end.seats)
    dropped = any(isinstance(move, Drop) for move in moves)
    hit = any(isinstance(move, Hit) and end.spreads[move.spread].owner != move.player for move in moves)
    full_set = any(laid.spread.kind == "set" and len(laid.spread.cards) == 4 for laid in end.spreads)
    return (
        (all_shown if wanted.drop else not dropped)
        and end.turns_passed >= _FEWEST_TURNS
        and bool(end.spreads)
        and (hit or not wanted.hit)
        and (full_set or not wanted.full_set)
        and (any(seat.wait for seat in end.seats.values()) or not wanted.waiting)
    )
