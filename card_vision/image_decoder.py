"""Decodes a photo or camera frame to an upright RGB image, within limits on its size."""

import importlib
import io
import os
import struct
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from PIL import AvifImagePlugin, Image, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from card_vision.errors import BadPhoto, PhotoTooLarge

ImageSource = bytes | str | os.PathLike[str] | BinaryIO

MAX_PHOTO_BYTES = 40 * 1024 * 1024
MAX_MEGAPIXELS = {"JPEG": 210, "progressive JPEG": 110, "PNG": 110, "HEIC": 65, "WebP": 51, "AVIF": 51}
"""Each limit keeps decoding under a gigabyte. Only a baseline JPEG can be downscaled while it is decoded."""
MAX_FRAME_MEGAPIXELS = 9
"""For a live camera frame. The camera page sends at most 1920 × 1920 pixels, and 4K video is under 9."""
MAX_SIDE_PX = 65_500
_WORKING_SIDE_PX = 2000  # A photo is downscaled by an integer factor, to a long side of at least this.
_STRIP_PIXELS = 4_000_000
_PILLOW_FORMATS: dict[str, Callable[[BinaryIO], Image.Image]] = {
    "JPEG": JpegImagePlugin.JpegImageFile,
    "PNG": PngImagePlugin.PngImageFile,
    "WebP": WebPImagePlugin.WebPImageFile,
    "AVIF": AvifImagePlugin.AvifImageFile,
}
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


def decode_image(photo: ImageSource, *, is_frame: bool = False) -> Image.Image:
    """Returns the upright RGB image. One over its pixel limit is refused before any pixel is decoded."""
    data = _read_bytes(photo)
    try:
        return _load_upright(_open(data, is_frame))
    except (MemoryError, Image.DecompressionBombError) as error:
        raise PhotoTooLarge("That photo is too large for this computer. Send a smaller one.") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise BadPhoto("That photo is cut off or damaged. Take it again, or send it again.") from error


def _read_bytes(photo: ImageSource) -> bytes:
    if isinstance(photo, bytes):
        data = photo
    elif isinstance(photo, str | os.PathLike):
        try:
            with Path(photo).open("rb") as file:
                data = file.read(MAX_PHOTO_BYTES + 1)
        except OSError as error:
            raise BadPhoto(
                f"Can't open {os.fspath(photo)}: {error.strerror}. Check the file name."
            ) from error
    else:
        data = photo.read(MAX_PHOTO_BYTES + 1)
    if not data:
        raise BadPhoto("That file is empty. Take the photo again.")
    if len(data) > MAX_PHOTO_BYTES:
        raise PhotoTooLarge(f"That photo is over {MAX_PHOTO_BYTES >> 20} MB. Send a smaller one.")
    return data


def _open(data: bytes, is_frame: bool) -> Image.Image:
    """Reads only the header, and checks the size that it declares."""
    file = io.BytesIO(data)
    image, kind = _identify(file)
    if isinstance(image, JpegImagePlugin.JpegImageFile) and not _has_one_scan(image, data[: file.tell()]):
        kind = "progressive JPEG"
    limit = MAX_MEGAPIXELS[kind]
    if is_frame:
        kind, limit = "camera frame", MAX_FRAME_MEGAPIXELS
    if image.width * image.height > limit * 1_000_000:
        article = "an" if kind == "AVIF" else "a"
        raise PhotoTooLarge(
            f"That photo is over {limit} megapixels, the limit for {article} {kind}. Send a smaller one."
        )
    if max(image.size) > MAX_SIDE_PX:
        raise PhotoTooLarge(f"That photo is over {MAX_SIDE_PX:,} pixels long. Send a smaller one.")
    return image


def _identify(file: io.BytesIO) -> tuple[Image.Image, str]:
    # Image.open has its own pixel limit, below ours, that can only be changed for the whole process.
    prefix = file.read(16)
    is_heic = prefix[8:12] in _HEIC_BRANDS  # Pillow cannot recognize HEIC without the optional extra.
    for kind, image_class in _PILLOW_FORMATS.items():
        _, accepts = Image.OPEN[kind.upper()]
        if accepts and accepts(prefix):
            file.seek(0)
            try:
                return image_class(file), kind
            except SyntaxError:
                if not is_heic:  # AVIF and HEIC share two generic brands.
                    raise
    if is_heic:
        file.seek(0)
        return _open_heic(file), "HEIC"
    raise BadPhoto("That file isn't a photo the app can read. Send a JPEG, PNG, WebP, AVIF or HEIC.")


def _open_heic(file: BinaryIO) -> Image.Image:
    try:
        heif = importlib.import_module("pillow_heif")
    except ImportError as error:
        raise BadPhoto(
            "That photo is a HEIC file. Send it as a JPEG, or install the 'heic' extra (pillow-heif)."
        ) from error
    image: Image.Image = heif.HeifImageFile(file)
    return image


def _has_one_scan(jpeg: JpegImagePlugin.JpegImageFile, header: bytes) -> bool:
    """A multi-scan JPEG is decoded at full size in memory, even if it is not marked progressive."""
    scan_of_every_band = header[-8 - 2 * len(jpeg.getbands()) :].startswith(b"\xff\xda")
    return scan_of_every_band and "progressive" not in jpeg.info


def _load_upright(image: Image.Image) -> Image.Image:
    factor = max(1, max(image.size) // _WORKING_SIDE_PX)
    # Decoding a JPEG at 1/2, 1/4 or 1/8 scale is much cheaper than decoding it at full size.
    image.draft("RGB", (max(1, image.width // factor), max(1, image.height // factor)))
    image.load()
    factor = max(image.size) // _WORKING_SIDE_PX
    result = _downscale(image, factor) if factor > 1 else _to_rgb(image)
    result.info = image.info
    # Photo editors leave malformed EXIF data behind. Viewers ignore it, and the pixels are intact.
    with suppress(SyntaxError, ValueError, TypeError, AttributeError, struct.error):
        ImageOps.exif_transpose(result, in_place=True)
    return result


def _downscale(image: Image.Image, factor: int) -> Image.Image:
    """Works in strips, to avoid a second full-size copy."""
    result = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * max(1, _STRIP_PIXELS // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(image.height, top + rows)))
        result.paste(_to_rgb(strip).reduce(factor), (0, top // factor))
    return result


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Converting 16-bit gray straight to 8 bits clips it to white.
        image = image.point(lambda level: level / 257)
    if image.has_transparency_data:
        background = Image.new("RGB", image.size, "gray")
        foreground = image.convert("RGBA")
        background.paste(foreground, mask=foreground)
        return background
    return image if image.mode == "RGB" else image.convert("RGB")
