"""Makes videos and their labels in a folder."""

from pathlib import Path

from tools.video_generator.labels import VideoLabel, add_labels
from tools.video_generator.plans import Plan
from tools.video_generator.rendering.artwork import Artwork
from tools.video_generator.rendering.video import FAST_ENCODING, encode, render_frames
from tools.video_generator.script.video_script import write_script


def generate(plan: Plan, artwork: Artwork, folder: Path, encoding: str = FAST_ENCODING) -> VideoLabel:
    folder.mkdir(parents=True, exist_ok=True)
    script = write_script(plan, artwork.shape)
    encode(render_frames(script, artwork), folder / script.label.file, encoding)
    add_labels(folder, [script.label])
    return script.label
