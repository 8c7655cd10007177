"""The referee's part of the window: the ruling, the scores and the seats, large enough to read across a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from setvision.geometry import Point
from setvision.overlay.bars import bar
from setvision.overlay.text import AMBER, BLACK, WHITE, Bgr, can_draw, label, paste
from setvision.pictures.arrays import Pixels
from setvision.referee.announcing import Announcement

_TONES: dict[str, tuple[Bgr, Bgr]] = {
    "set": (WHITE, (150, 90, 0)),
    "wrong": (WHITE, (0, 60, 180)),
    "unsure": (BLACK, AMBER),
    "plain": (WHITE, BLACK),
}
_PANEL: Bgr = (60, 52, 48)


def line_height(picture_wh: tuple[int, int]) -> int:
    return max(picture_wh) // 48


def drawable(text: str, players: Sequence[str]) -> str:
    """The text with "Player 2" for a name that no font here can draw."""
    for name in sorted(players, key=len, reverse=True):
        if not can_draw(name):
            text = text.replace(name, f"Player {players.index(name) + 1}")
    return text


def ruling_band(said: Announcement, players: Sequence[str], width: int, line: int) -> Pixels:
    colours = _TONES[said.tone]
    return np.vstack(
        [
            bar(drawable(said.headline, players), width, line * 5 // 2, 1, *colours),
            bar(drawable(said.detail, players), width, line * 5 // 4, 1, *colours),
        ]
    )


def score_band(cells: Sequence[str], width: int, line: int) -> Pixels:
    """One cell for each player, side by side."""
    band = np.full((2 * line if cells else 0, width, 3), BLACK, np.uint8)
    for index, cell in enumerate(cells):
        paste(band, bar(cell, width // len(cells) - 3, 2 * line, 1, WHITE, _PANEL), index * width // len(cells), 0)
    return band


def score_cell_at(point: Point, picture_wh: tuple[int, int], cells: int) -> int | None:
    """Which cell of the band just under the picture holds this point."""
    width, height = picture_wh
    on_band = cells and 0 <= point[1] - height < 2 * line_height(picture_wh)
    return min(cells - 1, int(point[0] * cells / width)) if on_band else None


def draw_seats(picture: Pixels, seats: Mapping[str, Point], line: int) -> None:
    """Write each name at its seat, in place."""
    for name, (x, y) in seats.items():
        tag = label(name, line, WHITE, _PANEL)
        paste(picture, tag, round(x * (picture.shape[1] - tag.shape[1])), round(y * (picture.shape[0] - line)))
