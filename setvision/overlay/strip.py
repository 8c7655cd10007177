"""A strip beside the picture that shows each set as its cards, cut from the picture."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from setvision.overlay.card_picture import card_picture
from setvision.overlay.tags import drawn_card, id_badge, set_colours, set_letter
from setvision.overlay.text import AMBER, BLACK, GREY, label, paragraph, paste
from setvision.pictures.arrays import Pixels, shrink
from setvision.table.hints import Group, link_of
from setvision.table.seen import SeenCard

_TILE_HEIGHT, _LETTER, _GAP, _SPACING = 1.87, 0.6, 0.06, 0.25  # In cards' widths. A tile is a card and its id.
_WIDEST_CARD, _NARROWEST_CARD = 0.1, 0.034  # Of the picture's long side.
_USUAL_DEPTH = 0.42
_LINE = 0.026


def with_strip(
    marked_bgr: Pixels,
    plain_bgr: Pixels,
    sets: Sequence[Group],
    caption: str,
    red: str,
    first_letter: int = 0,
    table: Sequence[SeenCard] = (),
) -> Pixels:
    """The marked picture with the strip to its right, or below an upright one. Its own pixels stay where they are."""
    height, width = marked_bgr.shape[:2]
    long_side, beside = max(width, height), width > height
    line = round(_LINE * long_side)
    slots = len(sets[0]) + 1.5 * (len(sets[0]) == 4)
    row_wh = (_LETTER + slots * (1 + _GAP) + _SPACING, _TILE_HEIGHT + _SPACING)
    depth = _USUAL_DEPTH * long_side
    room_wh = (depth, height - 4 * line) if beside else (width - line, depth)
    card_width, columns = _fit(len(sets), row_wh, room_wh, long_side, beside)
    step_x, step_y = (round(size * card_width) for size in row_wh)
    strip_width = max(columns * step_x + line // 2, 12 * line) if beside else width
    heading = paragraph(caption, line, strip_width - line // 2)
    lines = math.ceil(len(sets) / columns)
    strip = np.full((len(heading) + line + lines * step_y, strip_width, 3), BLACK, np.uint8)
    paste(strip, heading, line // 4, line // 4)
    for index, (group, colour) in enumerate(zip(sets, set_colours(len(sets)), strict=True)):
        down, along = divmod(index, columns)
        left, top = line // 2 + along * step_x, len(heading) + line * 3 // 4 + down * step_y
        letter = set_letter(first_letter + index, round((_LETTER - _GAP) * card_width), colour)
        paste(strip, _row(plain_bgr, group, table, card_width, red), left + round(_LETTER * card_width), top)
        paste(strip, letter, left, top + round(_TILE_HEIGHT * card_width - len(letter)) // 2)
    size_hw = (max(height, len(strip)), width + strip_width) if beside else (height + len(strip), width)
    sheet = np.full((*size_hw, 3), BLACK, np.uint8)
    paste(sheet, marked_bgr, 0, 0)
    paste(sheet, strip, *((width, 0) if beside else (0, height)))
    return sheet


def _fit(
    count: int, row_wh: tuple[float, float], room_wh: tuple[float, float], long_side: int, beside: bool
) -> tuple[int, int]:
    """The widest cards that fit the room, and the columns of sets. The strip grows before they get too small."""
    width, columns = max(
        (min(room_wh[0] / (columns * row_wh[0]), room_wh[1] / (math.ceil(count / columns) * row_wh[1])), columns)
        for columns in range(1, count + 1)
    )
    if width < (least := _NARROWEST_CARD * long_side):
        across, down = (max(1, int(room / (size * least))) for room, size in zip(room_wh, row_wh, strict=True))
        return round(least), math.ceil(count / down) if beside else across
    return round(min(width, _WIDEST_CARD * long_side)), columns


def _row(plain_bgr: Pixels, group: Group, table: Sequence[SeenCard], card_width: int, red: str) -> Pixels:
    """A set's cards side by side. An UltraSet's pairs stand on either side of a drawing of their link."""
    size_wh = (card_width, round(_TILE_HEIGHT * card_width))
    parts = [_tagged(plain_bgr, seen, size_wh, red) for seen in group]
    if len(group) == 4:
        link = np.full((size_wh[1], round(1.3 * card_width), 3), BLACK, np.uint8)
        face = drawn_card(link_of(group, table), (card_width * 4 // 5, card_width * 6 // 5), red)
        word = label("link", max(10, size_wh[1] // 5), GREY)
        paste(link, face, (link.shape[1] - face.shape[1]) // 2, card_width // 7)
        paste(link, word, (link.shape[1] - word.shape[1]) // 2, len(link) - len(word))
        parts.insert(2, link)
    gap = np.full((size_wh[1], max(1, round(_GAP * card_width)), 3), BLACK, np.uint8)
    return np.hstack([piece for part in parts for piece in (part, gap)])


def face_of(plain_bgr: Pixels, seen: SeenCard, size_wh: tuple[int, int], red: str) -> Pixels:
    """The card cut from the picture, or drawn if it was typed in. A doubtful one has an amber edge."""
    if not seen.corners:
        return drawn_card(seen.card, size_wh, red)
    cut = card_picture(plain_bgr, seen.corners)
    face = shrink(cut, size_wh).copy() if size_wh[0] < cut.shape[1] else cv2.resize(cut, size_wh)
    if not seen.certain:
        cv2.rectangle(face, (0, 0), (size_wh[0] - 1, size_wh[1] - 1), AMBER, 2 + size_wh[0] // 20)
    return face


def _tagged(plain_bgr: Pixels, seen: SeenCard, size_wh: tuple[int, int], red: str) -> Pixels:
    """With its id below it, so that no symbol is covered."""
    badge = id_badge(seen.id, seen.certain, max(10, size_wh[1] // 5))
    tile = np.full((*size_wh[::-1], 3), BLACK, np.uint8)
    paste(tile, face_of(plain_bgr, seen, (size_wh[0], size_wh[1] - len(badge)), red), 0, 0)
    paste(tile, badge, (size_wh[0] - badge.shape[1]) // 2, size_wh[1] - len(badge))
    return tile
