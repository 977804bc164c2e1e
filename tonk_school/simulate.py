"""Plays seeded bot games to fit the odds model, check its calibration, or measure the bot.

python -m tonk_school.simulate fit | odds | bot
"""

import json
from collections.abc import Iterator
from random import Random

import click
import numpy as np
from msgspec.structs import replace

from referee.rules.model.base_types import Player
from referee.rules.model.house_rules import DEFAULT_RULES, PRESETS, HouseRules
from referee.rules.model.moves import Discard, Drop, HandMove
from referee.rules.model.results import Result
from referee.rules.model.state import Match
from referee.rules.play.match_setup import new_match
from tonk_school import bots, odds
from tonk_school.autoplay import deal_hand, next_move, play_out
from tonk_school.dealer import PlayerView

FITTED_PRESETS = (PRESETS["pull-up"], PRESETS["playmore"])
DROP_THRESHOLDS = range(6, 36)
BASELINE_DROP_THRESHOLD = 15
ODDS_HANDS, BOT_HANDS = 30_000, 2000


def new_bot_match(players: int, rules: HouseRules, dealer: int | None = None) -> Match:
    return new_match([Player(str(n), f"Bot {n}") for n in range(players)], rules, dealer)


def bot_win_rate(hands: int, seed: int) -> float:
    """Plays against a baseline that draws from the stock, never spreads, discards high and drops at 15."""

    def baseline(view: PlayerView) -> HandMove:
        highest = max(view.cards, key=lambda card: card.value)
        return Discard(view.player, highest) if view.hand.drawn else bots.stock_move(view)

    random, wins = Random(seed), 0
    for number in range(hands):
        dealer = deal_hand(new_bot_match(2, DEFAULT_RULES, dealer=number % 2), random)
        play_out(dealer, {0: bots.choose_move, 1: bots.drop_at_threshold(BASELINE_DROP_THRESHOLD, baseline)})
        wins += dealer.match.finished[-1].result.winners == (0,)
    return wins / hands


def simulate_drops(hands: int, seed: int) -> Iterator[tuple[odds.DropSituation, Result]]:
    """Yields drops and their results from games of two to four bots with random drop thresholds."""
    random = Random(seed)
    for _ in range(hands):
        dealer = deal_hand(new_bot_match(random.randint(2, 4), random.choice(FITTED_PRESETS)), random)
        players = {
            player: bots.drop_at_threshold(random.choice(DROP_THRESHOLDS), bots.choose_without_dropping)
            for player in dealer.match.order
        }
        situation = None
        while move := next_move(dealer, players):
            if isinstance(move, Drop):
                view = dealer.view_for(move.player)
                match = view.match if random.random() < 0.5 else _with_discards_unnamed(view)
                situation = odds.DropSituation(match, move.player, view.total, view.cards)
            dealer.play(move)
        if situation:
            yield situation, dealer.match.finished[-1].result


def fit_weights(hands: int, seed: int) -> list[float]:
    """Fits a logistic regression, by Newton's method, of whether each opponent lost to the drop."""
    rows, lost = [], []
    for situation, result in simulate_drops(hands, seed):
        for opponent, inputs in odds.opponent_features(situation).items():
            # A hand that ends in a final turn shows only who went out.
            if not isinstance(inputs, bool) and (result.totals or opponent in result.winners):
                rows.append(inputs)
                shown = result.totals[opponent] if result.totals else None
                lost.append(shown is not None and shown >= odds.lowest_losing_total(situation))
    x, y = np.array(rows), np.array(lost)
    weights, ridge = np.zeros(x.shape[1]), np.eye(x.shape[1]) * 0.1
    for _ in range(15):
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve((x.T * (p * (1 - p))) @ x + ridge, x.T @ (y - p) - ridge @ weights)
    return [round(float(weight), 4) for weight in weights]


def calibration(hands: int, seed: int) -> dict[int, tuple[int, float, float]]:
    """Returns, per decile of predicted probability, the drop count, mean prediction and win rate."""
    deciles: dict[int, list[tuple[float, bool]]] = {}
    for situation, result in simulate_drops(hands, seed):
        predicted = odds.win_probability(situation)
        deciles.setdefault(min(int(predicted * 10), 9), []).append((predicted, result.ending == "drop"))
    means = {decile: np.mean(found, axis=0) for decile, found in sorted(deciles.items())}
    return {decile: (len(deciles[decile]), float(mean[0]), float(mean[1])) for decile, mean in means.items()}


def _with_discards_unnamed(view: PlayerView) -> Match:
    """Returns the match as most real players enter it, without naming their discards."""
    seats = {player: replace(seat, known=()) for player, seat in view.hand.seats.items()}
    return replace(view.match, hand=replace(view.hand, seats=seats, top=None, buried=()))


@click.command()
@click.argument("job", type=click.Choice(["fit", "odds", "bot"]))
def main(job: str) -> None:
    if job == "fit":
        odds.WEIGHTS_FILE.write_text(json.dumps(fit_weights(ODDS_HANDS, seed=1)) + "\n", encoding="utf-8")
    elif job == "odds":
        for decile, (count, predicted, won) in calibration(ODDS_HANDS, seed=2).items():
            click.echo(f"| {decile * 10}–{decile * 10 + 10}% | {count:,} | {predicted:.1%} | {won:.1%} |")
    else:
        click.echo(f"The bot won {bot_win_rate(BOT_HANDS, seed=3):.1%} of {BOT_HANDS:,} hands.")


if __name__ == "__main__":
    main()
