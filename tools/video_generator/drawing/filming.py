"""Draws a script frame by frame, and has ffmpeg compress it."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from random import Random

from card_vision.geometry import Array
from tools.video_generator.drawing.artwork import Artwork
from tools.video_generator.drawing.camera import SimulatedCamera
from tools.video_generator.drawing.compositor import Compositor
from tools.video_generator.drawing.wardrobe import Wardrobe
from tools.video_generator.script.writing import Script

FRAME_RATE = 10


class CannotEncode(Exception):
    pass


def frames(script: Script, artwork: Artwork) -> Iterator[Array]:
    """Each as planar YUV 4:2:0."""
    film = script.film
    random, roughness = Random(f"{film.file} look"), float(film.scene == "rough")
    compositor = Compositor(Wardrobe(artwork, film.players, random), artwork.surface, roughness, random)
    camera = SimulatedCamera(script, roughness, random)
    for number in range(round(film.seconds * FRAME_RATE)):
        moment = number / FRAME_RATE
        frame, changed = compositor.compose(script.timeline.sprites(moment), camera.view(moment), moment)
        yield camera.expose(frame, changed, moment)


def shoot(script: Script, artwork: Artwork, folder: Path, effort: str, loss: int) -> None:
    """`effort` and `loss` are x264's preset and quantiser."""
    if not shutil.which("ffmpeg"):
        raise CannotEncode("Films are compressed by ffmpeg. On Debian or Ubuntu: sudo apt install ffmpeg")
    width, height = script.view.size
    source = f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {FRAME_RATE} -i -"
    codec = f"-c:v libx264 -threads 1 -preset {effort} -qp {loss} -g 100 -movflags +faststart"
    path = (folder / script.film.file).absolute()
    command = ["ffmpeg", "-y", "-loglevel", "error", *source.split(), *codec.split(), str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for frame in frames(script, artwork):
            encoder.stdin.write(frame.data)
    if encoder.returncode:
        raise CannotEncode(f"ffmpeg could not write {path}.")
