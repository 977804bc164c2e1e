"""python -m card_vision.training {train,evaluate,samples}"""

import argparse
import sys
from pathlib import Path

from card_vision.networks import MODELS
from card_vision.training import evaluation
from card_vision.training.samples import write_samples
from card_vision.training.scenes import materials


def _train(options: argparse.Namespace) -> None:
    try:
        from card_vision.training.fit.rounds import FULL, TINY, Training
    except ModuleNotFoundError as error:
        sys.exit(f"Training needs {error.name}. Install the 'train' extra: pip install -e '.[train]'")
    Training(TINY if options.tiny else FULL, options.seed, options.work, options.models).run()


def _evaluate(options: argparse.Namespace) -> None:
    held_out = materials.held_out()
    for name, draw, count in (
        ("fans", evaluation.fans, options.fans),
        ("tables", evaluation.tables, options.tables),
        ("slipped fans", evaluation.slipped_fans, options.slipped),
    ):
        if count:
            tally = evaluation.score(draw(count, held_out, options.seed), options.models)
            print(f"{name}:", ", ".join(f"{what} {number}" for what, number in tally.items()), flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m card_vision.training")
    commands = parser.add_subparsers(required=True)

    train = commands.add_parser("train", help="train both nets from nothing")
    train.add_argument("--seed", type=int, default=1)
    train.add_argument("--work", type=Path, required=True, help="a folder for tiles and checkpoints")
    train.add_argument("--models", type=Path, required=True, help="where to write the two ONNX files")
    train.add_argument("--tiny", action="store_true", help="a few steps of every stage, as a check")
    train.set_defaults(run=_train)

    evaluate = commands.add_parser("evaluate", help="score the reader on held-out fonts and art")
    evaluate.add_argument("--seed", type=int, default=2026)
    evaluate.add_argument("--fans", type=int, default=500)
    evaluate.add_argument("--tables", type=int, default=200)
    evaluate.add_argument("--slipped", type=int, default=100, help="fans with an index partly hidden")
    evaluate.add_argument("--models", type=Path, default=MODELS)
    evaluate.set_defaults(run=_evaluate)

    samples = commands.add_parser("samples", help="draw the sample photos")
    samples.add_argument("folder", type=Path)
    samples.set_defaults(run=lambda options: write_samples(options.folder))
    return parser


if __name__ == "__main__":
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except materials.MaterialsMissing as missing:
        sys.exit(str(missing))
