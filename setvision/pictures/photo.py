"""Photos as people have them, decoded upright and no larger than needed."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image

from setvision.errors import PhotoError, os_cause
from setvision.pictures.arrays import Pixels, Recolour
from setvision.pictures.colour_profile import cmyk_to_rgb, to_srgb
from setvision.pictures.file_kinds import HEADER_BYTES, is_heif, is_picture, is_video

MAX_MEGAPIXELS = 250
MAX_FILE_BYTES = 1 << 30
READING_SIDE = 1900
"""Photos are reduced by whole factors towards this long side. More pixels read no better."""

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_ORIENTATION_TAG = 0x0112
# For each EXIF orientation: whether to transpose, then the cv2.flip code.
_UPRIGHTING = {2: (False, 1), 3: (False, -1), 4: (False, 0), 5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0)}
_TOO_LARGE = f"it is over the limit of {MAX_MEGAPIXELS} megapixels. Use a smaller copy"
_TOO_LONG = f"it is over the limit of {MAX_FILE_BYTES >> 30} GB. Use a smaller copy"
_NO_MEMORY = "this computer has too little memory for it. Use a smaller copy"
_DAMAGED = "it is damaged or cut short. Copy it again, or take a new photo"

if Image.MAX_IMAGE_PIXELS is not None:  # Pillow's own limit is below what phones take.
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_MEGAPIXELS * 10**6)


@dataclass(frozen=True)
class Photo:
    """`pixels_bgr` may be smaller than `size_wh`, the upright photo's full size.

    Converting a whole photo to sRGB is slow, so `recolour` is left to be applied to the parts that are used.
    """

    pixels_bgr: Pixels = field(repr=False)
    size_wh: tuple[int, int]
    recolour: Recolour | None = None

    def in_srgb(self) -> Pixels:
        return self.recolour(self.pixels_bgr) if self.recolour else self.pixels_bgr


def read_file(path: Path) -> bytes:
    """The file's bytes, once its header shows a picture within the limits."""
    try:
        with path.open("rb") as file:
            if file.seekable():
                _check_length(file, str(path))
                _open(file, str(path))
                file.seek(0)
            return read_stream(file, str(path))
    except FileNotFoundError as error:
        raise _refusal(str(path), "there is no such file. Check its name") from error
    except OSError as error:
        raise _refusal(str(path), os_cause(error)) from error
    except ValueError as error:
        raise _refusal(str(path), "that is not a possible file name") from error


def read_stream(stream: BinaryIO, name: str) -> bytes:
    """The rest of an open file or a pipe. Only a pipe has to be read before it is known to be too long."""
    if stream.seekable():
        _check_length(stream, name)
    header = stream.read(HEADER_BYTES)
    if not is_picture(header):
        raise _refusal(name, _why_no_picture(header))
    try:
        with io.BytesIO() as content:
            chunk = header
            while chunk:
                if content.tell() + len(chunk) > MAX_FILE_BYTES:
                    raise _refusal(name, _TOO_LONG)
                content.write(chunk)
                chunk = stream.read(1 << 22)
            return content.getvalue()
    except MemoryError:
        raise _refusal(name, _NO_MEMORY) from None


def decode(content: bytes, name: str, long_side: int = READING_SIDE) -> Photo:
    """The photo, reduced by a whole factor that leaves its long side at least `long_side`."""
    if len(content) > MAX_FILE_BYTES:
        raise _refusal(name, _TOO_LONG)
    image = _open(io.BytesIO(content), name)
    try:
        return _decode(image, long_side)
    except Exception as error:  # Decoders raise nearly anything for a damaged file.
        raise _refusal(name, _why_not_decoded(error)) from error


def from_image(image: Image.Image, long_side: int = READING_SIDE) -> Photo:
    """A Pillow image as a photo, upright by its EXIF. The image is left as it is."""
    if not image.width * image.height:
        raise _refusal("the image", "it has no pixels")
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        raise _refusal("the image", _TOO_LARGE)
    try:
        return _decode(image.copy(), long_side)
    except Exception as error:
        raise _refusal("the image", _why_not_decoded(error)) from error


def from_array(frame_bgr: Pixels) -> Photo:
    """A copy of a BGR, BGRA or grey uint8 array, as a photo."""
    channels = frame_bgr.shape[2] if frame_bgr.ndim == 3 else 1
    if frame_bgr.dtype != np.uint8 or frame_bgr.ndim not in (2, 3) or channels not in (1, 3, 4) or not frame_bgr.size:
        found = f"{frame_bgr.dtype} of shape {frame_bgr.shape}"
        raise _refusal("the array", f"it must be uint8 BGR of shape (height, width, 3), and is {found}")
    height, width = frame_bgr.shape[:2]
    if width * height > MAX_MEGAPIXELS * 10**6:
        raise _refusal("the array", _TOO_LARGE)
    conversion = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}.get(channels)
    return Photo(frame_bgr.copy() if conversion is None else cv2.cvtColor(frame_bgr, conversion), (width, height))


def _refusal(name: str, cause: str) -> PhotoError:
    return PhotoError(f"Cannot read {name}: {cause}.")


def _why_no_picture(header: bytes) -> str:
    if not header:
        return "it is empty. Copy it again, or take a new photo"
    if is_video(header):
        return 'it is a video. Use "setvision watch" for videos'
    return "it is not a picture. Use a JPEG, PNG, HEIC, WebP, AVIF, TIFF or BMP file"


def _why_not_decoded(error: Exception) -> str:
    """OpenCV and the codecs have errors of their own for a want of memory."""
    return _NO_MEMORY if isinstance(error, MemoryError) or "memory" in str(error).lower() else _DAMAGED


def _check_length(file: BinaryIO, name: str) -> None:
    start = file.tell()
    header, end = file.read(HEADER_BYTES), file.seek(0, io.SEEK_END)
    file.seek(start)
    if end - start > MAX_FILE_BYTES:
        raise _refusal(name, _TOO_LONG if is_picture(header) else _why_no_picture(header))


def _open(file: BinaryIO, name: str) -> Image.Image:
    """Read the header alone, and refuse what is no picture or too large."""
    header = file.read(HEADER_BYTES)
    file.seek(0)
    if not is_picture(header):
        raise _refusal(name, _why_no_picture(header))
    try:
        image = Image.open(file, formats=_formats_for(header))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _refusal(name, _TOO_LARGE) from error
    except Exception as error:
        raise _refusal(name, _why_not_decoded(error)) from error
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        raise _refusal(name, _TOO_LARGE)
    return image


def _formats_for(header: bytes) -> tuple[str, ...]:
    if not is_heif(header):
        return _FORMATS
    from pillow_heif import register_heif_opener

    register_heif_opener()
    return ("AVIF", "HEIF")


def _decode(image: Image.Image, long_side: int) -> Photo:
    stored_wh, profile = image.size, image.info.get("icc_profile")
    if (factor := max(stored_wh) // long_side) > 1:
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
    image.load()
    if image.format == "TIFF":  # Pillow turns a TIFF upright as it loads.
        stored_wh, orientation = image.size, 1
    else:
        orientation = _orientation(image)
    if image.mode == "CMYK":
        image, profile = cmyk_to_rgb(image, profile), None
    image = _as_rgb(image)
    if (factor := max(image.size) // long_side) > 1:
        image = image.reduce(factor)
    pixels: Pixels = np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)
    transposed, flip = _UPRIGHTING.get(orientation, (False, None))
    if transposed:
        pixels, stored_wh = cv2.transpose(pixels), (stored_wh[1], stored_wh[0])
    return Photo(pixels if flip is None else cv2.flip(pixels, flip), stored_wh, to_srgb(profile) if profile else None)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(_ORIENTATION_TAG, 1))
    except Exception:  # Broken EXIF is common, and the picture behind it is fine.
        return 1


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep grey values, not scale them.
        deep = np.asarray(image)
        image = Image.fromarray((deep * (255 / max(float(deep.max()), math.ulp(1)))).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
