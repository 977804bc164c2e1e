"""The command line for training and scoring the networks: python -m tools.training --help"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from card_vision.networks import MODELS_DIR
from tools.training import evaluation, far_evaluation, joker_evaluation
from tools.training.data_generation import assets
from tools.training.data_generation.far_tiles import generate_far_tiles
from tools.training.data_generation.rng import Rng
from tools.training.sample_photos import write_samples

_MAX_SCALE = 10


def _train(options: argparse.Namespace) -> None:
    try:
        from tools.training.learning import training_run
    except ModuleNotFoundError as error:
        _exit_for_missing(error)
    if not 0 < options.scale <= _MAX_SCALE:
        sys.exit(f"The scale must be above 0 and at most {_MAX_SCALE}, such as 0.02.")
    schedule = training_run.TINY_SCHEDULE if options.tiny else training_run.FULL_SCHEDULE
    if unknown := set(options.rounds) - set(schedule):
        sys.exit(f"There is no round {min(unknown)}. The rounds are 1 to {max(schedule)}.")
    if options.start and not any(options.start.glob("*.onnx")):
        sys.exit(f"{options.start} holds no ONNX file to start from.")
    _claim_work_folder(
        options.work, f"seed {options.seed}, scale {'tiny' if options.tiny else options.scale}"
    )
    rounds = {number: schedule[number].scaled(options.scale) for number in sorted(options.rounds or schedule)}
    scale = training_run.TINY_FINE_TUNING_SCALE if options.tiny else options.scale
    run = training_run.TrainingRun(rounds, options.seed, options.work, options.models, options.start, scale)
    run.run(options.cores)


def _fine_tune(options: argparse.Namespace) -> None:
    try:
        from tools.training.learning.fine_tuning import FINE_TUNINGS
        from tools.training.learning.training_loop import set_up_process
    except ModuleNotFoundError as error:
        _exit_for_missing(error)
    plan = FINE_TUNINGS[options.target]
    if (start := plan.find_base(options.models)) and not start.exists():
        sys.exit(f"{options.models} holds no {start.name} to start from.")
    plan = replace(plan, tiles=options.tiles or plan.tiles, steps=options.steps or plan.steps)
    _claim_work_folder(options.work, f"seed {options.seed}, {plan.tiles} tiles, {plan.steps} steps")
    options.models.mkdir(parents=True, exist_ok=True)
    set_up_process()
    plan.run(options.seed, start, options.work, options.models)


def _claim_work_folder(folder: Path, settings: str) -> None:
    """A run resumes from the folder's scenes and checkpoints, so they must have been made in the same way."""
    record = folder / "settings.txt"
    if record.exists() and (earlier := record.read_text(encoding="utf-8")) != settings:
        sys.exit(f"{folder} holds a run with other settings ({earlier}). Choose another --work folder.")
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text(settings, encoding="utf-8")


def _exit_for_missing(error: ModuleNotFoundError) -> NoReturn:
    sys.exit(f"Training needs {error.name}. Install the 'train' extra: pip install -e '.[train]'")


def _evaluate(options: argparse.Namespace) -> None:
    held_out = assets.load_held_out_assets()
    for name, photos in evaluation.PHOTO_SETS.items():
        if count := getattr(options, name):
            cases = photos.generate(count, held_out, options.seed)
            _print_counts(photos.description, evaluation.score(cases, options.models))


def _evaluate_jokers(options: argparse.Namespace) -> None:
    held_out = assets.load_held_out_assets()
    for name, layout in joker_evaluation.LAYOUTS.items():
        scenes = joker_evaluation.generate_scenes(layout, options.photos, held_out, options.seed)
        _print_counts(name, joker_evaluation.score(scenes, options.models))


def _evaluate_far(options: argparse.Namespace) -> None:
    tiles = generate_far_tiles(options.tiles, assets.load_held_out_assets(), Rng(options.seed))
    for name, counts in far_evaluation.score(tiles, options.models).items():
        _print_counts(name, counts)


def _score(options: argparse.Namespace) -> None:
    for name, counts in evaluation.score_labeled(options.labels, options.folder, options.models).items():
        _print_counts(name, counts)


def _models_folder(text: str) -> Path:
    if missing := [path.name for path in MODELS_DIR.glob("*.onnx") if not Path(text, path.name).exists()]:
        raise argparse.ArgumentTypeError(f"{text} holds no {', '.join(sorted(missing))}")
    return Path(text)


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
    train.add_argument("--scale", type=float, default=1.0, help="this fraction of the scenes and steps")
    train.add_argument("--tiny", action="store_true", help="a few steps of every stage, as a check")
    train.set_defaults(run=_train)

    for target, what in (
        ("jokers", "fine-tune a copy of finder.onnx to find jokers"),
        ("covers", "fine-tune a copy of finder.onnx to find covered indices"),
        ("far", "fine-tune a copy of classifier.onnx to read far indices in a video"),
        ("body", "train the network that reads a far card's pips or picture"),
    ):
        tune = commands.add_parser(f"train-{target}", help=what)
        tune.add_argument("--seed", type=int, default=1)
        tune.add_argument("--work", type=Path, required=True, help="a folder for the checkpoint")
        tune.add_argument("--models", type=Path, required=True, help=f"where to write {target}.onnx")
        tune.add_argument("--tiles", type=int)
        tune.add_argument("--steps", type=int)
        tune.set_defaults(run=_fine_tune, target=target)

    evaluate = commands.add_parser("evaluate", help="score the reader on held-out fonts and art")
    evaluate.add_argument("--seed", type=int, default=2030)
    for name, photos in evaluation.PHOTO_SETS.items():
        evaluate.add_argument(f"--{name}", type=int, default=photos.default_count, help=photos.description)
    evaluate.add_argument("--models", type=_models_folder, default=MODELS_DIR)
    evaluate.set_defaults(run=_evaluate)

    with_jokers = commands.add_parser("evaluate-jokers", help="score the search for jokers in the same way")
    with_jokers.add_argument("--seed", type=int, default=2030)
    with_jokers.add_argument("--photos", type=int, default=10, help="of each layout")
    with_jokers.add_argument("--models", type=_models_folder, default=MODELS_DIR)
    with_jokers.set_defaults(run=_evaluate_jokers)

    far = commands.add_parser("evaluate-far", help="score the camera's reading of far cards in the same way")
    far.add_argument("--seed", type=int, default=2030)
    far.add_argument("--tiles", type=int, default=600)
    far.add_argument("--models", type=_models_folder, default=MODELS_DIR)
    far.set_defaults(run=_evaluate_far)

    score = commands.add_parser("score", help="score the reader on labeled photos")
    score.add_argument("labels", type=Path, help="such as samples/photos/real-photos.jsonl")
    score.add_argument("folder", type=Path, help="where the photos are")
    score.add_argument("--models", type=_models_folder, default=MODELS_DIR)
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
