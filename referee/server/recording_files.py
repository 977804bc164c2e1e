"""Reads and writes recordings. A file whose name ends in `.gz` or `.xz` is compressed."""

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from msgspec.structs import replace

from referee.assist.camera.recording import BadRecording, RecordedFrame, decode_frames, encode_frame

_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".xz": lzma.open}


def read_recording(path: Path) -> Iterator[RecordedFrame]:
    """Raises `BadRecording`, or `TruncatedRecording` after the last whole frame."""
    return decode_frames(_read_lines(path), str(path))


def record(frames: Iterable[RecordedFrame], path: Path) -> Iterator[RecordedFrame]:
    """Passes the frames on, and writes them. If they end in an error, the recording is left cut off."""
    try:
        with _open(path, "wb") as file:
            previous, is_complete = None, False
            try:
                for frame in frames:
                    if previous:
                        file.write(encode_frame(previous))
                    yield (previous := frame)
                is_complete = True
            finally:
                if previous:
                    file.write(encode_frame(replace(previous, last=is_complete)))
    except OSError as error:
        raise BadRecording(f"Can't write {path}: {error.strerror}.") from error


def _read_lines(path: Path) -> Iterator[bytes]:
    try:
        with _open(path, "rb") as file:
            yield from file
    except EOFError:
        return  # A compressed file was cut off, which its missing last frame shows.
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise BadRecording(f"Can't read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _open(path: Path, mode: str) -> IO[bytes]:
    file: IO[bytes] = _OPENERS.get(path.suffix, Path.open)(path, mode)
    return file
