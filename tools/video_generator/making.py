"""Makes films and their labels in a folder."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from tools.video_generator.drawing.artwork import Artwork
from tools.video_generator.drawing.filming import shoot
from tools.video_generator.labels import Film, add_labels
from tools.video_generator.script.hands import Wanted
from tools.video_generator.script.writing import Plan, rough_plan, write_script

SAMPLE = Plan(
    "quick-hand",
    2,
    "pull-up",
    (Wanted(drop=True, most_turns=6, hit=True, waiting=True),),
    rough=False,
    size=(1280, 720),
)


def make_rough_films(folder: Path, seed: int, numbers: range) -> Iterator[Film]:
    for number in numbers:
        plan = rough_plan(seed, number)
        loss = Random(f"{plan.name} compression").randint(25, 30)
        yield _make(plan, Artwork.held_out(plan.name), folder, "ultrafast", loss)


def make_sample(folder: Path) -> Film:
    return _make(SAMPLE, Artwork.own(), folder, "medium", 25)


def _make(plan: Plan, artwork: Artwork, folder: Path, effort: str, loss: int) -> Film:
    folder.mkdir(parents=True, exist_ok=True)
    script = write_script(plan, artwork.index_width)
    shoot(script, artwork, folder, effort, loss)
    add_labels(folder, [script.film])
    return script.film
