"""python -m tools.training {train,evaluate,score,samples}"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from card_vision.networks import MODELS_DIR
from tools.training import evaluation
from tools.training.samples import write_samples
from tools.training.scenes import materials


def _train(options: argparse.Namespace) -> None:
    try:
        from tools.training.fit.rounds import FULL, TINY, Training
    except ModuleNotFoundError as error:
        sys.exit(f"Training needs {error.name}. Install the 'train' extra: pip install -e '.[train]'")
    plan = TINY if options.tiny else FULL
    if unknown := set(options.rounds) - set(plan):
        sys.exit(f"There is no round {min(unknown)}. The rounds are 1 to {max(plan)}.")
    if options.start and not any(options.start.glob("*.onnx")):
        sys.exit(f"{options.start} holds no ONNX file to start from.")
    rounds = {number: plan[number] for number in sorted(options.rounds or plan)}
    Training(rounds, options.seed, options.work, options.models, options.start).run(options.cores)


def _evaluate(options: argparse.Namespace) -> None:
    held_out = materials.held_out()
    for name, draw, count in (
        ("fans", evaluation.fans, options.fans),
        ("tables", evaluation.tables, options.tables),
        ("tables with a pile", evaluation.piled_tables, options.piled),
        ("slipped fans", evaluation.slipped_fans, options.slipped),
        ("slipped fans, down to a sliver", evaluation.slivered_fans, options.slivered),
    ):
        if count:
            _report(name, evaluation.score(draw(count, held_out, options.seed), options.models))


def _score(options: argparse.Namespace) -> None:
    for name, tally in evaluation.score_labelled(options.labels, options.folder, options.models).items():
        _report(name, tally)


def _report(name: str, tally: Counter[str]) -> None:
    print(f"{name}:", ", ".join(f"{what} {number}" for what, number in tally.items()), flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools.training")
    commands = parser.add_subparsers(required=True)

    train = commands.add_parser("train", help="train the nets")
    train.add_argument("--seed", type=int, default=1)
    train.add_argument("--work", type=Path, required=True, help="a folder for tiles and checkpoints")
    train.add_argument("--models", type=Path, required=True, help="where to write the ONNX files")
    train.add_argument("--rounds", type=int, nargs="+", default=[], help="only these rounds")
    train.add_argument("--start", type=Path, help="a folder of ONNX files to begin from, in place of nothing")
    train.add_argument("--cores", type=int, choices=range(1, 65), default=2, metavar="N")
    train.add_argument("--tiny", action="store_true", help="a few steps of every stage, as a check")
    train.set_defaults(run=_train)

    evaluate = commands.add_parser("evaluate", help="score the reader on held-out fonts and art")
    evaluate.add_argument("--seed", type=int, default=2029)
    evaluate.add_argument("--fans", type=int, default=1000)
    evaluate.add_argument("--tables", type=int, default=200)
    evaluate.add_argument("--piled", type=int, default=30, help="tables with a pile of discards")
    evaluate.add_argument("--slipped", type=int, default=150, help="fans with an index partly hidden")
    evaluate.add_argument("--slivered", type=int, default=150, help="the same, down to a sliver of a card")
    evaluate.add_argument("--models", type=Path, default=MODELS_DIR)
    evaluate.set_defaults(run=_evaluate)

    score = commands.add_parser("score", help="score the reader on labelled photos")
    score.add_argument("labels", type=Path, help="such as samples/photos/real-photos.jsonl")
    score.add_argument("folder", type=Path, help="where the photos are")
    score.add_argument("--models", type=Path, default=MODELS_DIR)
    score.set_defaults(run=_score)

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
