"""Runs the follower over a film, as a user would."""

import subprocess
import sys
from pathlib import Path

import msgspec

from tools.video_generator.labels import Film
from tools.video_generator.scoring.lines import Line, parse_lines


class FollowerFailed(Exception):
    pass


def follow(folder: Path, film: Film, cache: Path | None) -> list[Line]:
    kept = cache / f"{film.file}.jsonl" if cache else None
    printed = kept.read_text(encoding="utf-8") if kept and kept.exists() else _run(folder, film)
    try:
        lines = parse_lines(printed)
    except msgspec.DecodeError as error:
        raise FollowerFailed(f"What the follower printed for {film.file} cannot be read: {error}") from error
    if kept and not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(printed, encoding="utf-8")
    return lines


def _run(folder: Path, film: Film) -> str:
    options = ["--players", str(film.players), "--preset", film.preset, "--json"]
    command = [sys.executable, "-X", "utf8", "-m", "referee", "follow", str(folder / film.file), *options]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if ran.returncode:
        raise FollowerFailed(f"The follower failed on {film.file}:\n{ran.stderr}")
    return ran.stdout
