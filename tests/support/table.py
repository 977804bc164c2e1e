"""Builds test positions from plain phrases: `play("Ana spreads 4S 5S 6S", "Ana discards")`."""

from functools import partial

import pytest

from referee import rules
from referee.rules import HouseRules, Refusal
from referee.rules.messages import reasons
from referee.rules.model import moves
from referee.rules.model.base_types import Player
from referee.rules.play.decide import decide, is_legal
from referee.rules.play.match_setup import new_match
from referee.store import codec

parse_cards = partial(rules.parse_cards, jokers=True)


def as_move(line, names):
    if not isinstance(line, str):
        return codec.decode(codec.encode(line), moves.Move)
    if line == "deal":
        return moves.Deal()
    name, verb, *rest = line.split()
    player = names.index(name)
    match verb, rest:
        case "draws", [source, *card]:
            return moves.Draw(player, source, *parse_cards(card))
        case "spreads", cards:
            return moves.LaySpread(player, parse_cards(cards))
        case "hits", [card, *on]:
            return moves.Hit(player, int(on[-1]) if on else 0, *parse_cards(card))
        case "discards", card:
            return moves.Discard(player, *parse_cards(card))
        case "shows", [total] if total.isdigit():
            return moves.Reveal(player, total=int(total))
        case "shows", cards:
            return moves.Reveal(player, parse_cards(cards))
        case "claims", cards:
            return moves.OpeningTonk((moves.OpeningTonkClaim(player, parse_cards(cards)),))
        case "wins", [ending]:
            return moves.DeclareResult(ending, (player,))
    simple_moves = {"drops": moves.Drop, "is up": moves.PassTo, "finds no stock": moves.StockOut}
    return simple_moves[line.partition(" ")[2]](player)


def as_json(line, names):
    return line if isinstance(line, dict) else codec.to_builtins(as_move(line, names))


class Position:
    def __init__(self, match):
        self.match = match

    def moves(self, *lines):
        return tuple(as_move(line, self.match.names) for line in lines)

    def then(self, *lines):
        return Position(decide(self.match, self.moves(*lines)).match)

    def refuses(self, *lines):
        with pytest.raises(Refusal) as caught:
            self.then(*lines)
        return caught.value

    def allows(self, *lines):
        return is_legal(self.match, *self.moves(*lines))

    def seat(self, name):
        return self.hand.seats[self.match.names.index(name)]

    def wait(self, name):
        return self.seat(name).wait

    @property
    def hand(self):
        return self.match.hand

    @property
    def turn(self):
        return self.match.name(self.hand.turn)

    @property
    def result(self):
        return self.match.finished[-1].result

    @property
    def winners(self):
        return [self.match.name(winner) for winner in self.result.winners]

    @property
    def reason(self):
        return reasons.explain(self.result, self.match.names)


def seated(players="Ana Ben", **settings):
    """Returns a new match. The last player deals, so the first one plays first."""
    return Position(
        new_match([Player(name.lower(), name) for name in players.split()], HouseRules.of(**settings))
    )


def play(*lines, players="Ana Ben", **settings):
    return seated(players, **settings).then("deal", *lines)
