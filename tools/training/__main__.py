"""The command line: python -m tools.training {train,train-jokers,evaluate,evaluate-jokers,score,samples}"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from typing import NoReturn

from card_vision.networks import MODELS_DIR
from tools.training import evaluation, joker_evaluation
from tools.training.data_generation import assets
from tools.training.sample_photos import write_samples


def _train(options: argparse.Namespace) -> None:
    try:
        from tools.training.learning.training_run import FULL_SCHEDULE, TINY_SCHEDULE, TrainingRun
    except ModuleNotFoundError as error:
        _exit_for_missing(error)
    schedule = TINY_SCHEDULE if options.tiny else FULL_SCHEDULE
    if unknown := set(options.rounds) - set(schedule):
        sys.exit(f"There is no round {min(unknown)}. The rounds are 1 to {max(schedule)}.")
    if options.start and not any(options.start.glob("*.onnx")):
        sys.exit(f"{options.start} holds no ONNX file to start from.")
    rounds = {number: schedule[number] for number in sorted(options.rounds or schedule)}
    TrainingRun(rounds, options.seed, options.work, options.models, options.start).run(options.cores)


def _train_jokers(options: argparse.Namespace) -> None:
    try:
        from tools.training.learning.joker_training import train_joker_detector
    except ModuleNotFoundError as error:
        _exit_for_missing(error)
    if not (options.models / "finder.onnx").exists():
        sys.exit(f"{options.models} holds no finder.onnx to start from.")
    train_joker_detector(options.seed, options.tiles, options.steps, options.work, options.models)


def _exit_for_missing(error: ModuleNotFoundError) -> NoReturn:
    sys.exit(f"Training needs {error.name}. Install the 'train' extra: pip install -e '.[train]'")


def _evaluate(options: argparse.Namespace) -> None:
    held_out = assets.load_held_out_assets()
    for name, generate, count in (
        ("fans", evaluation.generate_fans, options.fans),
        ("tables", evaluation.generate_tables, options.tables),
        ("tables with a pile", evaluation.generate_tables_with_pile, options.piled),
        ("slipped fans", evaluation.generate_slipped_fans, options.slipped),
        ("slipped fans, down to a sliver", evaluation.generate_sliver_fans, options.slivered),
    ):
        if count:
            _print_counts(name, evaluation.score(generate(count, held_out, options.seed), options.models))


def _evaluate_jokers(options: argparse.Namespace) -> None:
    held_out = assets.load_held_out_assets()
    for name, layout in joker_evaluation.LAYOUTS.items():
        scenes = joker_evaluation.generate_scenes(layout, options.photos, held_out, options.seed)
        _print_counts(name, joker_evaluation.score(scenes, options.models))


def _score(options: argparse.Namespace) -> None:
    for name, counts in evaluation.score_labeled(options.labels, options.folder, options.models).items():
        _print_counts(name, counts)


def _print_counts(name: str, counts: Counter[str]) -> None:
    print(f"{name}:", ", ".join(f"{metric} {number}" for metric, number in counts.items()), flush=True)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools.training")
    commands = parser.add_subparsers(required=True)

    train = commands.add_parser("train", help="train the networks")
    train.add_argument("--seed", type=int, default=1)
    train.add_argument("--work", type=Path, required=True, help="a folder for tiles and checkpoints")
    train.add_argument("--models", type=Path, required=True, help="where to write the ONNX files")
    train.add_argument("--rounds", type=int, nargs="+", default=[], help="only these rounds")
    train.add_argument("--start", type=Path, help="a folder of ONNX files to fine-tune")
    train.add_argument("--cores", type=int, choices=range(1, 65), default=2, metavar="N")
    train.add_argument("--tiny", action="store_true", help="a few steps of every stage, as a check")
    train.set_defaults(run=_train)

    jokers = commands.add_parser("train-jokers", help="fine-tune a copy of the detector to find jokers")
    jokers.add_argument("--seed", type=int, default=1)
    jokers.add_argument("--work", type=Path, required=True, help="a folder for the checkpoint")
    jokers.add_argument("--models", type=Path, required=True, help="has finder.onnx, and gets jokers.onnx")
    jokers.add_argument("--tiles", type=int, default=3000)
    jokers.add_argument("--steps", type=int, default=1000)
    jokers.set_defaults(run=_train_jokers)

    evaluate = commands.add_parser("evaluate", help="score the reader on held-out fonts and art")
    evaluate.add_argument("--seed", type=int, default=2029)
    evaluate.add_argument("--fans", type=int, default=1000)
    evaluate.add_argument("--tables", type=int, default=200)
    evaluate.add_argument("--piled", type=int, default=30, help="tables with a pile of discards")
    evaluate.add_argument("--slipped", type=int, default=150, help="fans with an index partly hidden")
    evaluate.add_argument("--slivered", type=int, default=150, help="the same, down to a sliver of a card")
    evaluate.add_argument("--models", type=Path, default=MODELS_DIR)
    evaluate.set_defaults(run=_evaluate)

    with_jokers = commands.add_parser("evaluate-jokers", help="score the search for jokers in the same way")
    with_jokers.add_argument("--seed", type=int, default=2029)
    with_jokers.add_argument("--photos", type=int, default=20, help="of each layout")
    with_jokers.add_argument("--models", type=Path, default=MODELS_DIR)
    with_jokers.set_defaults(run=_evaluate_jokers)

    score = commands.add_parser("score", help="score the reader on labeled photos")
    score.add_argument("labels", type=Path, help="such as samples/photos/real-photos.jsonl")
    score.add_argument("folder", type=Path, help="where the photos are")
    score.add_argument("--models", type=Path, default=MODELS_DIR)
    score.set_defaults(run=_score)

    samples = commands.add_parser("samples", help="generate the sample photos")
    samples.add_argument("folder", type=Path)
    samples.set_defaults(run=lambda options: write_samples(options.folder))
    return parser


if __name__ == "__main__":
    arguments = _build_parser().parse_args()
    try:
        arguments.run(arguments)
    except assets.MissingAssetsError as missing:
        sys.exit(str(missing))
