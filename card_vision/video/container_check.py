"""Checks that a video file holds all the bytes that its container declares.

OpenCV cannot tell: it ends a truncated video like a whole one, and its frame count is only an estimate when
the frame rate varies or the audio is longer than the video.
"""

import os
import struct
from pathlib import Path
from typing import BinaryIO

_MP4_MEDIA_BOXES = (b"mdat", b"moof", b"moov")
_MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT, _MATROSKA_CLUSTER = 0x18538067, 0x1F43B675


def is_intact(path: Path) -> bool:
    """Checks MP4, MOV, MKV, WebM and AVI files. Returns True for any other container."""
    size = path.stat().st_size
    with path.open("rb") as file:
        prefix = file.read(8)
        file.seek(0)
        try:
            if prefix.startswith(_MATROSKA_MAGIC):
                return _is_matroska_intact(file, size)
            if prefix.startswith(b"RIFF"):
                return _is_avi_intact(file, size)
            return prefix[4:] not in (b"ftyp", b"moov") or _is_mp4_intact(file, size)
        except (struct.error, ValueError):
            return False


def _is_mp4_intact(file: BinaryIO, size: int) -> bool:
    while (start := file.tell()) + 8 <= size:
        length, kind = struct.unpack(">I4s", file.read(8))
        if length == 1:
            (length,) = struct.unpack(">Q", file.read(8))
        if length < 8:  # The last box may leave its length open.
            return True
        if start + length > size:
            return kind not in _MP4_MEDIA_BOXES  # Some phones append a trailer that is not a box.
        file.seek(start + length)
    return True


def _is_avi_intact(file: BinaryIO, size: int) -> bool:
    end = 0
    while (start := file.tell()) < size:
        header = file.read(8)
        if start >= end and not header.startswith(b"RIFF"):
            return True  # Padding after the last RIFF chunk.
        kind, length = struct.unpack("<4sI", header)
        if length == 0xFFFFFFFF:  # A streamed file leaves its lengths open.
            length = size - file.tell()
        if file.tell() + length > size or not kind.replace(b" ", b"").isalnum():
            return False
        end = max(end, file.tell() + length)
        file.seek(4 if kind in (b"RIFF", b"LIST") else length + length % 2, os.SEEK_CUR)
    return True


def _is_matroska_intact(file: BinaryIO, size: int) -> bool:
    end = size
    while file.tell() < end:
        element, _ = _read_variable_integer(file)
        length, marker = _read_variable_integer(file)
        length -= marker
        if length == marker - 1:  # A browser's recording leaves the lengths of segment and clusters open.
            continue
        if file.tell() + length > size:
            return False
        if element == _MATROSKA_SEGMENT:
            end = file.tell() + length
        elif element != _MATROSKA_CLUSTER:
            file.seek(length, os.SEEK_CUR)
    return True


def _read_variable_integer(file: BinaryIO) -> tuple[int, int]:
    """Returns an EBML integer with its length marker still set, and the value of that marker."""
    (first,) = struct.unpack("B", file.read(1))
    if not first:
        raise ValueError("not an EBML integer")
    width = 9 - first.bit_length()
    (rest,) = struct.unpack(f"{width - 1}s", file.read(width - 1))
    return int.from_bytes(bytes([first]) + rest), 1 << 7 * width
