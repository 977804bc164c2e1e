"""Seeded games between bots: to fit the odds, to check them, and to measure the bot.

python -m tonk_school.simulate fit | odds | bot
"""

import json
from collections.abc import Iterator
from random import Random

import click
import numpy as np
from msgspec.structs import replace

from referee.rules.model.base_types import Player
from referee.rules.model.cards import total
from referee.rules.model.house_rules import DEFAULT_RULES, PRESETS, HouseRules
from referee.rules.model.moves import Discard, Drop, HandMove
from referee.rules.model.results import Result
from referee.rules.model.state import Match
from referee.rules.play.match_setup import new_match
from tonk_school import bots, odds
from tonk_school.autoplay import dealt, next_move, play_out
from tonk_school.dealer import PlayerView

FITTED_BOOKS = (PRESETS["pull-up"], PRESETS["playmore"])
THRESHOLDS = range(6, 36)
BASELINE_DROPS_AT = 15


def table_of(players: int, rules: HouseRules, dealer: int | None = None) -> Match:
    return new_match([Player(str(n), f"Bot {n}") for n in range(players)], rules, dealer)


def bot_win_rate(hands: int, seed: int) -> float:
    """Against a player who draws from the stock, never spreads, throws high, and drops at 15 or less."""

    def plod(sight: PlayerView) -> HandMove:
        highest = max(sight.cards, key=lambda card: card.value)
        return Discard(sight.player, highest) if sight.hand.drawn else bots.from_stock(sight)

    random, wins = Random(seed), 0
    for number in range(hands):
        dealer = dealt(table_of(2, DEFAULT_RULES, dealer=number % 2), random)
        play_out(dealer, {0: bots.choose, 1: bots.dropping_at(BASELINE_DROPS_AT, plod)})
        wins += dealer.match.finished[-1].result.winners == (0,)
    return wins / hands


def drops(hands: int, seed: int) -> Iterator[tuple[odds.DropSituation, Result]]:
    """Two to four bots, under either book, each dropping at a total of its own."""
    random = Random(seed)
    for _ in range(hands):
        dealer = dealt(table_of(random.randint(2, 4), random.choice(FITTED_BOOKS)), random)
        players = {
            player: bots.dropping_at(random.choice(THRESHOLDS), bots.play_on) for player in dealer.match.order
        }
        outlook = None
        while move := next_move(dealer, players):
            if isinstance(move, Drop):
                sight = dealer.sight(move.player)
                match = sight.match if random.random() < 0.5 else _with_discards_unnamed(sight)
                outlook = odds.DropSituation(match, move.player, total(sight.cards), sight.cards)
            dealer.play(move)
        if outlook:
            yield outlook, dealer.match.finished[-1].result


def fit_weights(hands: int, seed: int) -> list[float]:
    """Logistic regression, by Newton's method, of whether each opponent lost to the drop."""
    rows, lost = [], []
    for outlook, result in drops(hands, seed):
        for rival, inputs in odds.evidence(outlook).items():
            # A hand that ends in a final turn shows only who went out.
            if not isinstance(inputs, bool) and (result.totals or rival in result.winners):
                rows.append(inputs)
                lost.append(bool(result.totals and (result.totals[rival] or 0) >= odds.to_beat(outlook)))
    x, y = np.array(rows), np.array(lost)
    weights, ridge = np.zeros(x.shape[1]), np.eye(x.shape[1]) * 0.1
    for _ in range(15):
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve((x.T * (p * (1 - p))) @ x + ridge, x.T @ (y - p) - ridge @ weights)
    return [round(float(weight), 4) for weight in weights]


def calibration(hands: int, seed: int) -> dict[int, tuple[int, float, float]]:
    """For each tenth of the predicted odds: its drops, their mean prediction, and how many won."""
    tenths: dict[int, list[tuple[float, bool]]] = {}
    for outlook, result in drops(hands, seed):
        predicted = odds.chance(outlook)
        tenths.setdefault(min(int(predicted * 10), 9), []).append((predicted, result.ending == "drop"))
    means = {tenth: np.mean(found, axis=0) for tenth, found in sorted(tenths.items())}
    return {tenth: (len(tenths[tenth]), float(mean[0]), float(mean[1])) for tenth, mean in means.items()}


def _with_discards_unnamed(sight: PlayerView) -> Match:
    """The hand as most real tables enter it."""
    seats = {player: replace(seat, known=()) for player, seat in sight.hand.seats.items()}
    return replace(sight.match, hand=replace(sight.hand, seats=seats, top=None, buried=frozenset()))


@click.command()
@click.argument("job", type=click.Choice(["fit", "odds", "bot"]))
def main(job: str) -> None:
    if job == "fit":
        odds.WEIGHTS_FILE.write_text(json.dumps(fit_weights(30_000, seed=1)) + "\n", encoding="utf-8")
    elif job == "odds":
        for tenth, (count, predicted, won) in calibration(30_000, seed=2).items():
            click.echo(f"| {tenth * 10}–{tenth * 10 + 10}% | {count:,} | {predicted:.1%} | {won:.1%} |")
    else:
        click.echo(f"The bot won {bot_win_rate(2000, seed=3):.1%} of 2,000 hands.")


if __name__ == "__main__":
    main()
