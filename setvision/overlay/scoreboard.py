"""The referee's part of the window: scores and names, large enough to read across a table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from setvision.geometry import Quad, centre
from setvision.overlay.bars import PANEL, filled, key_cap, shortened
from setvision.overlay.text import AMBER, BLACK, WHITE, Bgr, can_draw, label, paste
from setvision.pictures.arrays import Pixels

GOOD: Bgr = (150, 90, 0)
BAD: Bgr = (0, 60, 180)
TONES: dict[str, tuple[Bgr, Bgr]] = {
    "set": (WHITE, GOOD),
    "wrong": (WHITE, BAD),
    "unsure": (BLACK, AMBER),
    "plain": (WHITE, BLACK),
}
"""The ink and the ground for each tone of ruling. Colour-blind players can tell them apart."""


def drawable(text: str, players: Sequence[str]) -> str:
    """The text with "Player 2" for a name that no font here can draw."""
    for name in sorted(players, key=len, reverse=True):
        if not can_draw(name):
            text = text.replace(name, f"Player {players.index(name) + 1}")
    return text


@lru_cache(maxsize=32)
def score_row(keys: str, name: str, remark: str, score: int, size_wh: tuple[int, int], lit: bool) -> Pixels:
    """A player's keys, name, any remark, and score. A long name gives way to the rest."""
    (width, height), ground = size_wh, GOOD if lit else PANEL
    row, small = filled(size_wh, ground).copy(), min(height * 2 // 3, width // 17)
    points, left = label(str(score), height, WHITE, ground), small // 4
    for key in keys:
        paste(row, key_cap(key, small), left, (height - small) // 2)
        left += small * 5 // 4
    right = width - points.shape[1]
    paste(row, points, right, 0)
    if remark:
        tag = label(remark, small, AMBER, ground)
        paste(row, tag, right := right - tag.shape[1], (height - small) // 2)
    line = height * 4 // 5
    while line > small and label(name, line).shape[1] > right - left:
        line -= 2
    paste(row, label(shortened(name, line, right - left), line, WHITE, ground), left, (height - line) // 2)
    row[-2:] = BLACK
    return row


def seat_tag(name: str, line: int) -> Pixels:
    return label(shortened(name, line, 8 * line), line, WHITE, PANEL)


def draw_outlines(picture: Pixels, outlines: Sequence[Quad], words: str = "") -> None:
    """Ring each place in amber, with any words across it, in place."""
    weight = max(2, max(picture.shape[:2]) // 220)
    for outline in outlines:
        corners = [np.array(outline).round().astype(np.int32)]
        cv2.polylines(picture, corners, True, BLACK, weight + 4, cv2.LINE_AA)
        cv2.polylines(picture, corners, True, AMBER, weight, cv2.LINE_AA)
        if words:
            tag, (x, y) = label(words, 6 * weight, BLACK, AMBER), centre(outline)
            paste(picture, tag, round(x - tag.shape[1] / 2), round(y - len(tag) / 2))
