"""Decoding photos in the formats that phones send, and rejecting other files."""

import io
import os
import struct
import subprocess
import sys
import zlib
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile

from card_vision import MAX_PHOTO_BYTES, BadPhoto, PhotoTooLarge, image_decoder, read_photo
from card_vision.video import new_tracker

SAMPLE = Path(__file__).parents[2] / "samples" / "photos" / "hand-high.jpg"
HAND = Image.open(io.BytesIO(SAMPLE.read_bytes())).convert("RGB")
CARDS = {"9C", "10D", "JH", "QS", "KC"}


def encode(image, image_format, **options):
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


def cards_in(photo):
    return {card.card for card in read_photo(photo).cards}


def png_of_16_bits():
    return cv2.imencode(".png", np.asarray(HAND)[..., ::-1].astype(np.uint16) * 257)[1].tobytes()


def png_with_transparent_margin():
    cutout = Image.new("RGBA", (HAND.width + 200, HAND.height + 200))
    cutout.paste(HAND, (100, 100))
    return encode(cutout, "PNG", compress_level=1)


FORMATS = {
    "12 megapixels": lambda: encode(HAND.resize((4000, 3000)), "JPEG"),
    "50 megapixels": lambda: encode(HAND.resize((8160, 6120), Image.Resampling.BILINEAR), "JPEG"),
    "progressive JPEG": lambda: encode(HAND, "JPEG", progressive=True),
    "MPO": lambda: encode(HAND, "MPO", save_all=True, append_images=[Image.new("RGB", (160, 120))]),
    "CMYK": lambda: encode(HAND.convert("CMYK"), "JPEG"),
    "PNG with alpha": png_with_transparent_margin,
    "PNG with a palette": lambda: encode(HAND.quantize(method=Image.Quantize.FASTOCTREE), "PNG"),
    "16-bit PNG": png_of_16_bits,
    "WebP": lambda: encode(HAND, "WEBP"),
    "AVIF": lambda: encode(HAND, "AVIF", speed=10),
    "AVIF with alpha": lambda: encode(HAND.convert("RGBA"), "AVIF", speed=10),
    "AVIF under the generic brand": lambda: encode(HAND, "AVIF", speed=10).replace(b"ftypavif", b"ftypmif1"),
    "motion photo": lambda: encode(HAND, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(5000),
    "malformed EXIF": lambda: encode(HAND, "WEBP", exif=b"Exif\0\0not a TIFF header"),
}


@pytest.mark.parametrize("image_format", FORMATS)
@pytest.mark.sampled
def test_each_format_gives_the_same_cards_as_the_plain_jpeg(image_format):
    assert cards_in(FORMATS[image_format]()) == CARDS


def test_16_bit_gray_is_read_like_8_bit_gray():
    gray = HAND.convert("L")
    gray_16_bit = Image.fromarray(np.asarray(gray).astype(np.uint16) * 257)
    assert cards_in(encode(gray_16_bit, "PNG")) == cards_in(encode(gray, "PNG")) != set()


def test_heic_gives_the_same_cards_with_the_extra():
    heif = pytest.importorskip("pillow_heif", reason="HEIC needs the 'heic' extra")
    file = io.BytesIO()
    heif.from_pillow(HAND).save(file, quality=60, enc_params={"preset": "ultrafast"})
    assert cards_in(file.getvalue()) == CARDS
    assert cards_in(file.getvalue().replace(b"ftypheic", b"ftypmif1")) == CARDS
    with pytest.raises(BadPhoto, match="cut off"):
        read_photo(file.getvalue()[:-2000])


def test_heic_without_the_extra_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(BadPhoto, match="'heic' extra"):
        read_photo(b"\0\0\0\x18ftypheic" + bytes(100))


@pytest.mark.parametrize(
    ("orientation", "stored_as"),
    [
        (2, Image.Transpose.FLIP_LEFT_RIGHT),
        (3, Image.Transpose.ROTATE_180),
        (4, Image.Transpose.FLIP_TOP_BOTTOM),
        (5, Image.Transpose.TRANSPOSE),
        (6, Image.Transpose.ROTATE_90),
        (7, Image.Transpose.TRANSVERSE),
        (8, Image.Transpose.ROTATE_270),
    ],
)
def test_each_exif_rotation_gives_the_same_cards_in_the_same_places(orientation, stored_as):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    rotated = read_photo(encode(HAND.transpose(stored_as), "JPEG", exif=exif, quality=90))
    for card, original in zip(rotated.cards, read_photo(SAMPLE).cards, strict=True):
        assert card.card == original.card
        assert min(card.corners) == pytest.approx(min(original.corners), abs=0.01)


def test_a_photo_may_be_bytes_a_path_or_an_open_file():
    with SAMPLE.open("rb") as file:
        assert (
            read_photo(file)
            == read_photo(SAMPLE)
            == read_photo(str(SAMPLE))
            == read_photo(SAMPLE.read_bytes())
        )


@pytest.mark.parametrize("size", [(1, 1), (3, 5000), (5000, 3)])
def test_an_image_of_any_shape_is_read(size):
    assert cards_in(encode(Image.new("RGB", size, "white"), "JPEG")) == set()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"4S 5S 6S", "isn't a photo"),
        (b"%PDF-1.7", "isn't a photo"),
        (b"\xff\xd8\xff", "damaged"),
    ],
)
def test_a_file_that_is_not_a_photo_is_refused_with_the_cause(data, cause):
    with pytest.raises(BadPhoto, match=cause) as error:
        read_photo(data)
    assert error.value.code == "bad_photo"


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize("fraction", [0.01, 0.5, 0.95])
def test_a_truncated_photo_is_refused(image_format, fraction):
    whole = encode(HAND.reduce(4), image_format, speed=10)
    with pytest.raises(BadPhoto, match="cut off"):
        read_photo(whole[: int(len(whole) * fraction)])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadPhoto, match=r"nothing\.jpg"):
        read_photo(tmp_path / "nothing.jpg")


def test_a_photo_over_40_megabytes_is_too_large():
    assert cards_in(SAMPLE.read_bytes().ljust(MAX_PHOTO_BYTES, b"\0")) == CARDS
    with pytest.raises(PhotoTooLarge, match="40 MB") as error:
        read_photo(SAMPLE.read_bytes().ljust(MAX_PHOTO_BYTES + 1, b"\0"))
    assert error.value.code == "too_large"


def png_header(width, height):
    png = encode(Image.new("RGBA", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def jpeg_header(width, height, progressive=False):
    jpeg = encode(Image.new("RGB", (1, 1)), "JPEG", progressive=progressive)
    offset = jpeg.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    return jpeg[:offset] + struct.pack(">HH", height, width) + jpeg[offset + 4 :]


def webp_header(width, height):
    webp = encode(Image.new("RGB", (1, 1)), "WEBP")
    return webp[:26] + struct.pack("<HH", width, height) + webp[30:]


def avif_header(width, height):
    avif = encode(Image.new("RGB", (1, 1)), "AVIF")
    offset = avif.index(b"ispe") + 8
    return avif[:offset] + struct.pack(">II", width, height) + avif[offset + 8 :]


TOO_LARGE = {
    "JPEG": (jpeg_header(15_000, 14_001), "210 megapixels, the limit for a JPEG"),
    "progressive": (jpeg_header(11_000, 10_001, True), "110 megapixels, the limit for a progressive JPEG"),
    "a scan for each band": (
        jpeg_header(11_000, 10_001, True).replace(b"\xff\xc2", b"\xff\xc0").split(b"\xff\xda")[0]
        + b"\xff\xda\0\x08\x01\x01\0\0\x3f\0",
        "110 megapixels",
    ),
    "PNG": (png_header(11_000, 10_001), "110 megapixels, the limit for a PNG"),
    "thin PNG": (png_header(1, 100_000_000), "65,500 pixels long"),
    "WebP": (webp_header(10_000, 5_101), "51 megapixels, the limit for a WebP"),
    "WebP over Pillow's own limit": (webp_header(15_000, 14_000), "Send a smaller one"),
    "AVIF": (avif_header(10_000, 5_101), "51 megapixels, the limit for an AVIF"),
}


@pytest.mark.parametrize("image_format", TOO_LARGE)
def test_a_photo_over_the_limit_for_its_format_is_refused_from_its_header(image_format):
    header, limit = TOO_LARGE[image_format]
    with pytest.raises(PhotoTooLarge, match=limit):
        read_photo(header)


@pytest.mark.parametrize(
    "header",
    [jpeg_header, partial(jpeg_header, progressive=True), png_header, webp_header, avif_header],
    ids=["JPEG", "progressive JPEG", "PNG", "WebP", "AVIF"],
)
@pytest.mark.parametrize("idle_seconds", [0.0, 10.0])
def test_a_camera_frame_over_9_megapixels_is_refused_from_its_header(header, idle_seconds, monkeypatch):
    tracker, table = new_tracker(), encode(Image.new("RGB", (320, 240), "green"), "JPEG")
    for second in range(int(idle_seconds)):
        tracker.see_photo(table, float(second))
    frame = header(3000, 3001)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("The frame was decoded."))
    with pytest.raises(PhotoTooLarge, match="9 megapixels, the limit for a camera frame"):
        tracker.see_photo(frame, idle_seconds)


def test_a_4k_camera_frame_is_accepted():
    assert (
        new_tracker().see_photo(encode(Image.new("RGB", (4096, 2160), "green"), "JPEG"), 1.0).timestamp == 1.0
    )


def test_heic_has_its_own_limit(monkeypatch):
    heif = pytest.importorskip("pillow_heif", reason="HEIC needs the 'heic' extra")
    file = io.BytesIO()
    heif.from_pillow(HAND).save(file, quality=10, enc_params={"preset": "ultrafast"})
    monkeypatch.setitem(image_decoder.MAX_MEGAPIXELS, "HEIC", 1)
    with pytest.raises(PhotoTooLarge, match="the limit for a HEIC"):
        read_photo(file.getvalue())


def test_running_out_of_memory_is_reported_as_too_large(monkeypatch):
    def raise_memory_error(*_):
        raise MemoryError

    monkeypatch.setattr(Image.core, "new", raise_memory_error)
    with pytest.raises(PhotoTooLarge, match="too large for this computer"):
        read_photo(SAMPLE)


@pytest.mark.parametrize("image_format", ["PNG", "WEBP", "AVIF"])
@pytest.mark.sampled
def test_a_large_sideways_photo_with_alpha_is_downscaled_and_turned_upright(image_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright = HAND.resize((4001, 3001), Image.Resampling.NEAREST)
    sideways = upright.convert("RGBA").transpose(Image.Transpose.ROTATE_90)
    image = image_decoder.decode_image(
        encode(sideways, image_format, exif=exif, compress_level=1, method=0, speed=10)
    )
    assert (image.mode, image.size) == ("RGB", (2001, 1501))
    assert np.abs(np.asarray(image, float) - np.asarray(upright.reduce(2))).mean() < 3


def test_a_200_megapixel_photo_is_within_the_limit():
    assert cards_in(encode(Image.new("L", (16_320, 12_240), 128), "JPEG")) == set()


def run_python(code, folder):
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=env, text=True)


def test_importing_the_reader_loads_no_heavy_library(tmp_path):
    code = "import sys, card_vision; print({'cv2', 'numpy', 'torch', 'referee'} & set(sys.modules))"
    assert run_python(code, tmp_path) == "set()\n"


@pytest.mark.parametrize("failure", ["No module named cv2", "libGL.so.1: cannot open"])
def test_without_opencv_the_message_includes_the_import_error(tmp_path, failure):
    (tmp_path / "cv2.py").write_text(f"raise ImportError({failure!r})")
    code = (
        "import card_vision\n"
        f"try: card_vision.read_photo({str(SAMPLE)!r})\n"
        "except card_vision.VisionUnavailable as error: print(error.code, error)"
    )
    output = run_python(code, tmp_path)
    assert output.startswith("vision_unavailable")
    assert failure in output
