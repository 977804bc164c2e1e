"""Fits the follower's costs to recordings of generated hands: python -m tools.fit_follower_costs --help"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import click
import msgspec

from referee.assist.camera.inference.beam_search import BeamSearch
from referee.assist.camera.inference.costs import DEFAULT_COSTS, Costs
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observations import Observation
from referee.assist.camera.observers.table_observer import TableObserver
from referee.assist.camera.recording import BadRecording, numbered_players
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Discard, Drop, Hit, LaySpread, Reveal, cards_in_move
from referee.rules.model.state import Match
from referee.rules.play.match_setup import new_match
from referee.server.recording_files import read_recording
from tools.video_generator.labels import MoveLabel, VideoLabel, read_labels
from tools.video_generator.scoring.follow_runner import find_recording

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@dataclass(frozen=True)
class FitConfig:
    error_cost: float = 3.0  # In nats, for each move that a hypothesis lacks or makes up.
    lookahead_seconds: float = 1.5  # A card is observed from when it came to rest, which its label may trail.
    prior_weight: float = (
        1.0  # Per squared nat of change. It holds the costs that the hands say little about.
    )
    step: float = 0.5  # In nats. Evidence is rounded to this, so a finer fit would mean nothing.
    max_steps: int = 4  # For one cost in one run.


FIT = FitConfig()


@dataclass(frozen=True)
class LabeledHand:
    match: Match
    observations: Sequence[Observation]
    moves: Sequence[MoveLabel]

    def loss(self, costs: Costs) -> float:
        """Returns the sum, over the observations, of a soft count of the errors that the beam then has."""
        search = BeamSearch(Hypothesis(self.match, 0, SeatModel(self.match.order), costs))
        total = 0.0
        for count, observation in enumerate(self.observations, 1):
            beam = search.explain(self.observations[:count], {})
            so_far = (move for move in self.moves if move.at <= observation.timestamp + FIT.lookahead_seconds)
            true = Counter(_key(move.type, move.player, move.cards) for move in so_far)
            with_errors = [each.cost + FIT.error_cost * _errors(each, true) for each in beam]
            total += _soft_min(with_errors) - _soft_min([each.cost for each in beam])
        return total


def load_hand(video: VideoLabel, recording: Path) -> LabeledHand:
    match = new_match(numbered_players(video.players), HouseRules.of(video.preset, **video.rules))
    observer = TableObserver()
    for frame in read_recording(recording):
        observer.update(frame.snapshot, match.rules, hand_is_over=False)
    return LabeledHand(match, observer.logs[0].chronological(), video.moves)


def fit(hands: Sequence[LabeledHand], prior: Costs) -> Costs:
    """Coordinate descent: moves each cost in turn for as long as that lowers the loss."""
    best, least = prior, total_loss(hands, prior)
    for name, first in asdict(prior).items():
        penalty = 0.0
        for direction in 1, -1:
            for steps in range(1, FIT.max_steps + 1):
                change = direction * steps * FIT.step
                tried = replace(best, **{name: round(first + change, 1)})
                loss = total_loss(hands, tried) if first + change > 0 else math.inf
                if loss + FIT.prior_weight * change**2 >= least + penalty:
                    break
                best, least, penalty = tried, loss, FIT.prior_weight * change**2
            if penalty or loss == least:  # It has moved, or these hands do not depend on it.
                break
    return best


def total_loss(hands: Sequence[LabeledHand], costs: Costs) -> float:
    return sum(hand.loss(costs) for hand in hands)


def _key(kind: object, player: int, cards: Sequence[str]) -> object:
    return kind, player, frozenset(() if kind == "discard" else cards)


def _errors(hypothesis: Hypothesis, true: Counter[object]) -> int:
    moves = (move for move in hypothesis.moves if isinstance(move, LaySpread | Hit | Discard | Drop | Reveal))
    said = Counter(_key(move.__struct_config__.tag, move.player, [*cards_in_move(move)]) for move in moves)
    return (true - said).total() + (said - true).total()


def _soft_min(costs: Sequence[float]) -> float:
    least = min(costs)
    return least - math.log(sum(math.exp(least - cost) for cost in costs))


def _load_hands(videos: Path, recordings: Path) -> Iterator[LabeledHand]:
    """Yields each recorded video that has one whole hand."""
    for video in read_labels(videos):
        recording = find_recording(video, recordings)
        if recording and len(video.hands) == 1 and "late-start" not in video.scenarios:
            yield load_hand(video, recording)


@click.command()
@click.argument("videos", type=_FOLDER)
@click.argument("recordings", type=_FOLDER)
def main(videos: Path, recordings: Path) -> None:
    """Print better values for referee/assist/camera/inference/costs.py.

    VIDEOS was made by `python -m tools.video_generator make`, and RECORDINGS by its `score --recordings`.
    Every fifth hand is held out, to show whether the new costs carry over.
    """
    try:
        hands = list(_load_hands(videos, recordings))
    except (OSError, msgspec.DecodeError, BadRecording) as error:
        raise click.ClickException(f"Can't read the generated hands: {error}") from error
    if not hands:
        raise click.ClickException(f"{recordings} has no recording of a whole hand in {videos}.")
    held_out = hands[4::5]
    fitted = [hand for hand in hands if hand not in held_out]
    costs = fit(fitted, DEFAULT_COSTS)
    for name, value in asdict(costs).items():
        if value != getattr(DEFAULT_COSTS, name):
            click.echo(f"{name}: {getattr(DEFAULT_COSTS, name)} -> {value}")
    for title, some in ("fitted", fitted), ("held-out", held_out):
        before, after = total_loss(some, DEFAULT_COSTS), total_loss(some, costs)
        click.echo(f"Loss on {len(some)} {title} hands: {before:.1f} -> {after:.1f}")


if __name__ == "__main__":
    main()
