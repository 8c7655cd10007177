"""Text as small pictures, in a system font. OpenCV's own fonts lack most letters."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from setvision.pictures.arrays import Pixels

Bgr = tuple[int, int, int]
WHITE: Bgr = (255, 255, 255)
BLACK: Bgr = (24, 20, 20)
GREY: Bgr = (185, 185, 185)
AMBER: Bgr = (60, 200, 255)

# Pillow looks these up in the system's font folders: Linux, then Windows, then macOS, then wider scripts.
_FONT_FILES = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "LiberationSans-Regular.ttf",
    "segoeui.ttf",
    "Arial.ttf",
    "Helvetica.ttc",
    "NotoSansCJK-Regular.ttc",
    "msyh.ttc",
    "malgun.ttf",
    "Arial Unicode.ttf",
)
_IN_NO_FONT = "\U0010ffff"

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@cache
def _installed(name: str) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, 16)
    except OSError:
        return None


@lru_cache(maxsize=2048)
def _has_letter(font: ImageFont.FreeTypeFont, letter: str) -> bool:
    return letter == " " or bytes(font.getmask(letter)) != bytes(font.getmask(_IN_NO_FONT))


def _font_with(text: str) -> ImageFont.FreeTypeFont | None:
    fonts = filter(None, map(_installed, _FONT_FILES))
    return next((font for font in fonts if all(_has_letter(font, letter) for letter in text)), None)


def can_draw(text: str) -> bool:
    """Whether some font has every letter."""
    return text.isascii() or _font_with(text) is not None


@lru_cache(maxsize=64)
def _sized(font: ImageFont.FreeTypeFont | None, size: int) -> _Font:
    return font.font_variant(size=size) if font else ImageFont.load_default(size)


def _font(text: str, height: int) -> _Font:
    return _sized(_font_with(text) or _font_with("a"), max(1, round(height * 0.76)))


@lru_cache(maxsize=256)
def label(text: str, height: int, colour: Bgr = WHITE, background: Bgr = BLACK) -> Pixels:
    """One line of text on a filled strip `height` pixels tall, in BGR. The result is shared: do not draw on it."""
    font = _font(text, height)
    width = max(height, round(font.getlength(text) + 0.4 * height))
    strip = Image.new("RGB", (width, height), background)
    ImageDraw.Draw(strip).text((width / 2, height * 0.77), text, colour, font, "ms")
    return np.asarray(strip)


@lru_cache(maxsize=64)
def wrapped(text: str, height: int, width: int) -> tuple[str, ...]:
    """The text broken into lines whose labels fit `width`."""
    font, lines = _font(text, height), [""]
    for word in text.split(" "):
        if lines[-1] and font.getlength(f"{lines[-1]} {word}") + 0.4 * height > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}" if lines[-1] else word
    return tuple(lines)


def paragraph(text: str, line_height: int, most_width: int, colour: Bgr = WHITE, background: Bgr = BLACK) -> Pixels:
    """The text on as many lines as it needs, and no wider than it needs."""
    lines = [label(line, line_height, colour, background) for line in wrapped(text, line_height, most_width)]
    return stacked(lines, background)


def stacked(parts: Sequence[Pixels], background: Bgr = BLACK) -> Pixels:
    """The parts one under another, flush left."""
    width = max(part.shape[1] for part in parts)
    sheet = np.full((sum(map(len, parts)), width, 3), background, np.uint8)
    for part, top in zip(parts, accumulate(map(len, parts), initial=0), strict=False):
        paste(sheet, part, 0, top)
    return sheet


def paste(picture: Pixels, part: Pixels, left: int, top: int) -> None:
    """Copy `part` into the picture, leaving out what falls beyond it."""
    x, y = max(left, 0), max(top, 0)
    target = picture[y : max(0, top + part.shape[0]), x : max(0, left + part.shape[1])]
    target[:] = part[y - top : y - top + target.shape[0], x - left : x - left + target.shape[1]]
