"""Whole, truncated and damaged video files, as FFmpeg writes them."""

import os
import random
import shutil
import subprocess
import sys
from functools import cache

import pytest

from card_vision.video import TruncatedVideo, track_video
from card_vision.video.video_file import read_frames

SECONDS = 6
H264 = "-c:v libx264 -preset veryfast -g 15"
VP8 = "-c:v libvpx -deadline realtime -g 15"
CONTAINERS = {
    "MP4": f"{H264} -movflags +faststart -f mp4",
    "fragmented MP4": f"{H264} -movflags frag_keyframe+empty_moov -f mp4",
    "MOV": f"{H264} -movflags +faststart -f mov",
    "MKV": f"{H264} -f matroska",
    "WebM": f"{VP8} -f webm",
    "streamed WebM": f"{VP8} -live 1 -f webm",
    "AVI": "-c:v mjpeg -c:a pcm_s16le -f avi",
    "streamed AVI": "-c:v mpeg4 -c:a pcm_s16le -seekable 0 -f avi",
}
VARIANTS = {
    "plain": ("", ""),
    "variable frame rate": ("", r"-vf select=lt(t\,2)+not(mod(n\,7)) -fps_mode vfr"),
    "longer audio": (f"-f lavfi -i sine=duration={2 * SECONDS}", ""),
}


@pytest.fixture(scope="module")
def encode(tmp_path_factory):
    @cache
    def encode_all(variant):
        """Writes every container in one run, since starting ffmpeg costs more than the encoding."""
        folder, (extra_input, options) = tmp_path_factory.mktemp("videos"), VARIANTS[variant]
        arguments = f"-f lavfi -i testsrc2=size=160x120:rate=15:duration={SECONDS} {extra_input}".split()
        for name, container in CONTAINERS.items():
            arguments += [*f"{options} {container}".split(), folder / name]
        ffmpeg(*arguments)
        return folder

    return lambda container, variant="plain": (encode_all(variant) / container).read_bytes()


def ffmpeg(*arguments):
    if not shutil.which("ffmpeg") and os.environ.get("CI") != "true":
        pytest.skip("Writing videos needs ffmpeg.")
    subprocess.run(["ffmpeg", "-v", "error", *arguments], check=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "video"


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.sampled
def test_a_whole_video_is_read_to_its_end(encode, path, container, variant):
    path.write_bytes(encode(container, variant))
    assert len(list(read_frames(path))) > 15


@pytest.mark.parametrize("container", ["MP4", "MKV", "AVI"])
def test_a_trailer_after_a_whole_video_is_ignored(encode, path, container):
    path.write_bytes(encode(container) + b"a phone's own metadata")
    assert len(list(read_frames(path))) == 5 * SECONDS


def test_a_video_trimmed_without_encoding_again_is_whole(encode, path, tmp_path):
    path.write_bytes(encode("MP4"))
    ffmpeg("-ss", "1.9", "-i", path, "-t", "2", "-c", "copy", tmp_path / "trimmed.mp4")
    assert len(list(read_frames(tmp_path / "trimmed.mp4"))) >= 10


@pytest.mark.parametrize("fraction", [0.5, 0.9])
@pytest.mark.parametrize("container", CONTAINERS)
def test_a_truncated_video_raises_after_its_readable_frames(encode, path, container, fraction):
    whole, read = encode(container), []
    path.write_bytes(whole[: int(len(whole) * fraction)])
    with pytest.raises(TruncatedVideo, match="cut off or damaged"):
        read.extend(read_frames(path))
    assert read[-1][0] == pytest.approx(SECONDS * fraction, abs=1)


@pytest.mark.parametrize("filler", [bytes, random.Random(1).randbytes], ids=["zeros", "noise"])
@pytest.mark.parametrize("end", [0.6, 1], ids=["middle", "tail"])
@pytest.mark.parametrize("container", CONTAINERS)
def test_a_video_with_an_overwritten_part_raises(encode, path, container, end, filler):
    data = bytearray(encode(container))
    start, stop = int(len(data) * 0.4), int(len(data) * end)
    data[start:stop] = filler(stop - start)
    path.write_bytes(data)
    with pytest.raises(TruncatedVideo, match="cut off or damaged"):
        list(read_frames(path))


def test_the_tracker_reports_a_truncated_video_after_its_last_snapshot(encode, path):
    whole, snapshots = encode("MP4"), []
    path.write_bytes(whole[: len(whole) // 3])
    with pytest.raises(TruncatedVideo):
        snapshots.extend(track_video(path))
    assert snapshots


def test_the_error_can_be_imported_without_opencv():
    code = "import sys; sys.modules['cv2'] = None; from card_vision.video import TruncatedVideo"
    subprocess.run([sys.executable, "-c", code], check=True)
