"""From a file as a phone sends it to an upright RGB picture, or to an error that names the cause."""

import importlib
import io
import os
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageFile, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from card_vision.errors import BadPhoto, PhotoTooLarge

Photo = bytes | str | os.PathLike[str] | BinaryIO

MAX_PHOTO_BYTES = 40 * 1024 * 1024
MAX_MEGAPIXELS = {"JPEG": 210, "progressive JPEG": 110, "PNG": 110, "HEIC": 65, "WebP": 51}
"""Each keeps decoding under a gigabyte. Only a plain JPEG can be shrunk as it is decoded."""
MAX_SIDE = 65_500
WORKING_SIDE = 2000
"""A larger photo is shrunk by a whole factor, but never to under this many pixels on its long side."""

_STRIP_PIXELS = 4_000_000
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


def decode(photo: Photo) -> Image.Image:
    data = _bytes_of(photo)
    try:
        return _upright_rgb(_open(data))
    except (MemoryError, Image.DecompressionBombError) as error:
        raise PhotoTooLarge("That photo is too large for this computer. Send a smaller one.") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise BadPhoto("That photo is cut off or damaged. Take it or send it again.") from error


def _bytes_of(photo: Photo) -> bytes:
    if isinstance(photo, bytes):
        data = photo
    elif isinstance(photo, str | os.PathLike):
        try:
            with Path(photo).open("rb") as file:
                data = file.read(MAX_PHOTO_BYTES + 1)
        except OSError as error:
            raise BadPhoto(f"Cannot open {os.fspath(photo)}: {error.strerror}. Check its name.") from error
    else:
        data = photo.read(MAX_PHOTO_BYTES + 1)
    if not data:
        raise BadPhoto("That file is empty. Take the photo again.")
    if len(data) > MAX_PHOTO_BYTES:
        raise PhotoTooLarge(f"That photo is over {MAX_PHOTO_BYTES >> 20} MB. Send a smaller one.")
    return data


def _open(data: bytes) -> ImageFile.ImageFile:
    # Image.open has a pixel limit of its own, under ours, that can only be moved for the whole process.
    file = io.BytesIO(data)
    if data.startswith(b"\xff\xd8"):
        jpeg = JpegImagePlugin.JpegImageFile(file)
        return _checked(jpeg, "JPEG" if _has_one_scan(jpeg, data[: file.tell()]) else "progressive JPEG")
    if data.startswith(b"\x89PNG"):
        return _checked(PngImagePlugin.PngImageFile(file), "PNG")
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        # Merely opening a WebP sets its whole canvas aside, twice.
        _check_size(_webp_size(data), "WebP")
        return WebPImagePlugin.WebPImageFile(file)
    if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS:
        return _checked(_open_heic(file), "HEIC")
    raise BadPhoto("That file is not a photo. Send a JPEG, PNG, WebP or HEIC picture.")


def _open_heic(file: BinaryIO) -> ImageFile.ImageFile:
    try:
        heif = importlib.import_module("pillow_heif")
    except ImportError as error:
        raise BadPhoto(
            "That photo is a HEIC file. Send it as a JPEG, or install the 'heic' extra (pillow-heif)."
        ) from error
    image: ImageFile.ImageFile = heif.HeifImageFile(file)
    return image


def _has_one_scan(jpeg: JpegImagePlugin.JpegImageFile, header: bytes) -> bool:
    """A JPEG in several scans is held whole while it decodes, even one that is not marked progressive."""
    scan_of_every_band = header[-8 - 2 * len(jpeg.getbands()) :].startswith(b"\xff\xda")
    return scan_of_every_band and "progressive" not in jpeg.info


def _webp_size(data: bytes) -> tuple[int, int]:
    def bits(start: int, skip: int, count: int) -> int:
        return int.from_bytes(data[start : start + 4], "little") >> skip & (1 << count) - 1

    match data[12:16]:
        case b"VP8X":
            return bits(24, 0, 24) + 1, bits(27, 0, 24) + 1
        case b"VP8L":
            return bits(21, 0, 14) + 1, bits(21, 14, 14) + 1
        case b"VP8 ":
            return bits(26, 0, 14), bits(28, 0, 14)
    raise SyntaxError("no WebP picture")


def _checked(image: ImageFile.ImageFile, kind: str) -> ImageFile.ImageFile:
    _check_size(image.size, kind)
    return image


def _check_size(size: tuple[int, int], kind: str) -> None:
    limit = MAX_MEGAPIXELS[kind]
    if size[0] * size[1] > limit * 1_000_000:
        raise PhotoTooLarge(
            f"That photo is over {limit} megapixels, the most for a {kind}. Send a smaller one."
        )
    if max(size) > MAX_SIDE:
        raise PhotoTooLarge(f"That photo is over {MAX_SIDE:,} pixels long. Send a smaller one.")


def _upright_rgb(image: Image.Image) -> Image.Image:
    factor = max(1, max(image.size) // WORKING_SIDE)
    # A JPEG decodes at a half, a quarter or an eighth of its size for much less than the whole costs.
    image.draft("RGB", (max(1, image.width // factor), max(1, image.height // factor)))
    image.load()
    factor = max(image.size) // WORKING_SIDE
    small = _shrunk(image, factor) if factor > 1 else _rgb(image)
    small.info = image.info
    ImageOps.exif_transpose(small, in_place=True)
    return small


def _shrunk(image: Image.Image, factor: int) -> Image.Image:
    """Strip by strip, so that no second copy is made at full size."""
    small = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * max(1, _STRIP_PIXELS // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(image.height, top + rows)))
        small.paste(_rgb(strip).reduce(factor), (0, top // factor))
    return small


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Converting 16-bit grey straight to 8 bits clips it to white.
        image = image.point(lambda level: level / 257)
    if image.has_transparency_data:
        table = Image.new("RGB", image.size, "gray")
        cutout = image.convert("RGBA")
        table.paste(cutout, mask=cutout)
        return table
    return image if image.mode == "RGB" else image.convert("RGB")
