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
MAX_MEGAPIXELS = 210
WORKING_SIDE = 2000
"""A larger photo is shrunk by a whole factor, but never to under this many pixels on its long side."""

_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


def decode(photo: Photo) -> Image.Image:
    data = _bytes_of(photo)
    try:
        image = _open(data)
        _check_pixels(image)
        return _upright_rgb(image)
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, Image.DecompressionBombError) as error:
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
        return JpegImagePlugin.JpegImageFile(file)
    if data.startswith(b"\x89PNG"):
        return PngImagePlugin.PngImageFile(file)
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return WebPImagePlugin.WebPImageFile(file)
    if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS:
        return _open_heic(file)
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


def _check_pixels(image: Image.Image) -> None:
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise PhotoTooLarge(f"That photo is over {MAX_MEGAPIXELS} megapixels. Send a smaller one.")


def _upright_rgb(image: Image.Image) -> Image.Image:
    factor = max(1, max(image.size) // WORKING_SIDE)
    # A JPEG decodes at a half, a quarter or an eighth of its size for much less than the whole costs.
    image.draft("RGB", (max(1, image.width // factor), max(1, image.height // factor)))
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    image = _rgb(image)
    factor = max(image.size) // WORKING_SIDE
    return image.reduce(factor) if factor > 1 else image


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
