"""The small pictures fixed to a card's edge: its id and reading, and the letters of its sets."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from setvision.game.cards import Card, Colour, Filling, Shape
from setvision.overlay.text import AMBER, BLACK, WHITE, Bgr, label
from setvision.pictures.arrays import Floats, Pixels
from setvision.wording import set_name

# The Okabe-Ito palette, which colour-blind players can tell apart.
_SET_COLOURS: tuple[Bgr, ...] = (
    (233, 180, 86),
    (0, 159, 230),
    (115, 158, 0),
    (167, 121, 204),
    (66, 228, 240),
    (0, 94, 213),
    (178, 114, 0),
)
_INKS: dict[Colour, Bgr] = {Colour.RED: (30, 40, 215), Colour.GREEN: (60, 135, 0), Colour.PURPLE: (160, 40, 105)}
_DRAWN_HEIGHT = 96


def set_colour(index: int) -> Bgr:
    return _SET_COLOURS[index % len(_SET_COLOURS)]


def set_letter(index: int, side: int) -> Pixels:
    return cv2.resize(label(set_name(index), side, BLACK, set_colour(index)), (side, side))


def reading_tag(card_id: int, card: Card, certain: bool, height: int) -> Pixels:
    """The id, the symbols as read, and the colour in words for those who cannot see it."""
    badge = label(str(card_id), height) if certain else label(f"{card_id}?", height, BLACK, AMBER)
    symbols = [_symbol(card.shape, card.filling, card.colour, height)] * card.number
    tag = np.hstack([badge, *symbols, label(card.colour.value, height, _INKS[card.colour], WHITE)])
    cv2.rectangle(tag, (0, 0), (tag.shape[1] - 1, height - 1), BLACK if certain else AMBER, 1 + height // 24)
    return tag


@lru_cache(maxsize=256)
def _symbol(shape: Shape, filling: Filling, colour: Colour, height: int) -> Pixels:
    width = round(0.56 * _DRAWN_HEIGHT)
    outline = [(_outline(shape) * (0.19, 0.37) * _DRAWN_HEIGHT + (width / 2 + 3, _DRAWN_HEIGHT / 2)).astype(np.int32)]
    ink = np.zeros((_DRAWN_HEIGHT, width), np.uint8)
    if filling is not Filling.EMPTY:
        cv2.fillPoly(ink, outline, 255)
    if filling is Filling.PATTERNED:
        ink[np.arange(_DRAWN_HEIGHT) % 16 > 5] = 0
    cv2.polylines(ink, outline, True, 255, 5)
    cover = cv2.resize(ink, (max(1, round(0.56 * height)), height), interpolation=cv2.INTER_AREA)[..., None] / 255
    symbol: Pixels = (cover * _INKS[colour] + (1 - cover) * 255).astype(np.uint8)
    return symbol


def _outline(shape: Shape) -> Floats:
    if shape is Shape.DIAMOND:
        return np.array([(0, -1.1), (1.1, 0), (0, 1.1), (-1.1, 0)])
    if shape is Shape.RECTANGLE:
        return np.array([(-0.85, -1), (0.85, -1), (0.85, 1), (-0.85, 1)])
    angles = np.linspace(0, 2 * np.pi, 40)
    x, y = np.cos(angles), np.sin(angles)
    if shape is Shape.OVAL:
        return np.stack([x, 0.5 * y + 0.5 * np.sign(y)], axis=1)
    return np.stack([0.7 * x + 0.5 * np.sin(4 * y), y], axis=1)
