"""The small pictures fixed to a card's edge: its id and reading, and the letters of its sets."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from setvision.game.cards import Card, Filling, Shape
from setvision.game.notation import colour_name
from setvision.overlay.text import AMBER, BLACK, WHITE, Bgr, label, paste
from setvision.pictures.arrays import Floats, Pixels
from setvision.wording import set_name

# None is near amber, which means doubt. The letters tell them apart for colour-blind players.
_SET_COLOURS: tuple[Bgr, ...] = ((255, 190, 70), (190, 110, 255), (110, 225, 60), (255, 120, 160))
_INKS: dict[str, Bgr] = {"red": (30, 40, 215), "orange": (0, 105, 230), "green": (60, 135, 0), "purple": (160, 40, 105)}
_DRAWN_HEIGHT = 96


def set_colours(count: int) -> tuple[Bgr, ...]:
    """A colour for each set. More sets than colours would make a tangle, so they go by their letters alone."""
    return _SET_COLOURS[:count] if count <= len(_SET_COLOURS) else (WHITE,) * count


def set_letter(index: int, side: int, colour: Bgr) -> Pixels:
    """A badge `side` pixels tall, square for one letter."""
    name = set_name(index)
    drawn = label(name, side, BLACK, colour)
    badge = cv2.resize(drawn, (side, side)) if len(name) == 1 else drawn.copy()
    cv2.rectangle(badge, (0, 0), (badge.shape[1] - 1, side - 1), BLACK, 1 + side // 24)
    return badge


def id_badge(card_id: int, certain: bool, height: int) -> Pixels:
    return label(str(card_id), height) if certain else label(f"{card_id}?", height, BLACK, AMBER)


def reading_tag(card_id: int, card: Card, certain: bool, height: int, red: str = "red") -> Pixels:
    """The id, the symbols as read, and the colour in words for those who cannot see it."""
    word = colour_name(card, red)
    symbols = [_symbol(card.shape, card.filling, _INKS[word], height)] * card.number
    tag = np.hstack([id_badge(card_id, certain, height), *symbols, label(word, height, _INKS[word], WHITE)])
    cv2.rectangle(tag, (0, 0), (tag.shape[1] - 1, height - 1), BLACK if certain else AMBER, 1 + height // 24)
    return tag


def drawn_card(card: Card, size_wh: tuple[int, int], red: str = "red") -> Pixels:
    """An upright picture of a card that no photo shows."""
    width, height = size_wh
    side = max(2, round(min(0.86 * width, 0.55 * height)))
    symbol = np.rot90(_symbol(card.shape, card.filling, _INKS[colour_name(card, red)], side))
    symbols = np.vstack([symbol] * card.number)
    face = np.full((height, width, 3), WHITE, np.uint8)
    paste(face, symbols, (width - symbols.shape[1]) // 2, (height - len(symbols)) // 2)
    return face


@lru_cache(maxsize=256)
def _symbol(shape: Shape, filling: Filling, colour: Bgr, height: int) -> Pixels:
    drawn = max(_DRAWN_HEIGHT, 3 * height)
    stroke = max(5, round(drawn / max(height, 20)), drawn // 40)  # Small symbols need bold lines and few stripes.
    width = round(0.56 * drawn)
    outline = [(_outline(shape) * (0.19 * drawn, 0.37 * drawn) + (width / 2 + 3, drawn / 2)).astype(np.int32)]
    ink = np.zeros((drawn, width), np.uint8)
    if filling is not Filling.EMPTY:
        cv2.fillPoly(ink, outline, 255)
    if filling is Filling.PATTERNED:
        ink[np.arange(drawn) % (3 * stroke + 1) > stroke] = 0
    cv2.polylines(ink, outline, True, 255, stroke)
    cover = cv2.resize(ink, (max(1, round(0.56 * height)), height), interpolation=cv2.INTER_AREA)[..., None] / 255
    symbol: Pixels = (cover * colour + (1 - cover) * 255).astype(np.uint8)
    return symbol


def _outline(shape: Shape) -> Floats:
    if shape is Shape.DIAMOND:
        return np.array([(0, -1.1), (1.1, 0), (0, 1.1), (-1.1, 0)])
    if shape is Shape.RECTANGLE:
        return np.array([(-0.85, -1), (0.85, -1), (0.85, 1), (-0.85, 1)])
    angles = np.linspace(0, 2 * np.pi, 80)
    x, y = np.cos(angles), np.sin(angles)
    if shape is Shape.OVAL:
        return np.stack([x, 0.5 * y + 0.5 * np.sign(y)], axis=1)
    return np.stack([0.72 * np.sign(x) * np.abs(x) ** 0.8 + 0.36 * np.sin(4.2 * y), 1.08 * y], axis=1)
