"""The overlay: an outline, an id and a reading for each card, and a letter and a colour for each set."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from setvision.overlay.placing import Room, symbol_zone
from setvision.overlay.tags import reading_tag, set_colour, set_letter
from setvision.overlay.text import AMBER, BLACK, WHITE, Bgr, label
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels
from setvision.table.seen import SeenCard

_MOST_SETS = 26
_TAG_HEIGHT = 0.17  # Of the square root of a card's area.
_TAG_HEIGHT_LIMITS = (0.014, 0.04)  # Of the picture's long side.


class Marks:
    """Marks for one arrangement of cards. Laying them out is the slow part, so live views keep them."""

    def __init__(
        self,
        size_wh: tuple[int, int],
        cards: Sequence[SeenCard],
        sets: Sequence[Collection[int]] = (),
        caption: str = "",
        chosen: Collection[int] = (),
    ) -> None:
        """`sets` hold ids, and may be parts of sets. Sets past the 26th get no mark. `chosen` cards stand out."""
        cards = [seen for seen in cards if seen.corners]
        self._layer = np.zeros((size_wh[1], size_wh[0], 3), np.uint8)
        self._mask = np.zeros(self._layer.shape[:2], np.uint8)
        zones = [symbol_zone(seen) for seen in cards]
        self._room = Room(size_wh, zones)
        lettered = sets[:_MOST_SETS]
        memberships = [[index for index, ids in enumerate(lettered) if seen.id in ids] for seen in cards]
        for seen, indices in zip(cards, memberships, strict=True):
            self._outline(seen, indices, seen.id in chosen)
        for seen in cards:
            tag = reading_tag(seen.id, seen.card, seen.certain, self._tag_height(seen))
            self._stick(
                tag, self._room.place(np.array(seen.corners), tag.shape[1] / len(tag), len(tag), from_below=False)
            )
        for seen, indices in zip(cards, memberships, strict=True):
            if indices:
                self._letters(seen, indices)
        if caption:
            self._caption(caption)
        for zone in zones:  # Where cards overlap, one's outline would cross another's symbols.
            cv2.fillConvexPoly(self._mask, zone.round().astype(np.int32), 0)

    def over(self, picture_bgr: Pixels, shift: tuple[int, int] = (0, 0)) -> Pixels:
        """A marked copy of the picture, with the marks moved by `shift` pixels."""
        marked, (dx, dy), (height, width) = picture_bgr.copy(), shift, self._mask.shape
        source = np.s_[max(0, -dy) : height - max(0, dy), max(0, -dx) : width - max(0, dx)]
        cv2.copyTo(
            self._layer[source],
            self._mask[source],
            marked[max(0, dy) : height + min(0, dy), max(0, dx) : width + min(0, dx)],
        )
        return marked

    def _tag_height(self, seen: SeenCard) -> int:
        low, high = (share * max(self._mask.shape) for share in _TAG_HEIGHT_LIMITS)
        by_card = _TAG_HEIGHT * math.sqrt(cv2.contourArea(np.array(seen.corners, np.float32)))
        return max(8, round(min(high, max(low, by_card))))

    def _outline(self, seen: SeenCard, set_indices: Sequence[int], chosen: bool) -> None:
        """Solid for a certain card and dashed for a doubtful one, in the colours of its sets."""
        colours: list[Bgr] = [set_colour(index) for index in set_indices] or [WHITE if seen.certain else AMBER]
        weight = max(
            1, round(self._tag_height(seen) * (0.45 if chosen else 0.24 if set_indices or not seen.certain else 0.06))
        )
        corners = np.array(seen.corners)
        cv2.polylines(self._layer, [corners.round().astype(np.int32)], True, BLACK, weight + 4)
        cv2.polylines(self._mask, [corners.round().astype(np.int32)], True, 255, weight + 2)
        pieces = len(colours) if seen.certain else 8
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            points = np.linspace(start, end, pieces + 1).round().astype(int).tolist()
            for piece in range(0, pieces, 1 if seen.certain else 2):
                colour = colours[(piece if seen.certain else piece // 2) % len(colours)]
                cv2.line(self._layer, points[piece], points[piece + 1], colour, weight, cv2.LINE_AA)

    def _letters(self, seen: SeenCard, set_indices: Sequence[int]) -> None:
        """Upright letters, in a row or, beside a steep edge, in a column."""
        side = round(1.25 * self._tag_height(seen))
        quad = self._room.place(np.array(seen.corners), len(set_indices), side, from_below=True)
        letters = [set_letter(index, side) for index in set_indices]
        run, rise = quad[1] - quad[0]
        if abs(rise) <= run:
            self._stick(np.hstack(letters), quad)
        else:
            self._stick(np.vstack(letters), np.roll(quad, 1 if rise > 0 else -1, axis=0))

    def _caption(self, text: str) -> None:
        """In the first corner with room for it."""
        height, width = self._mask.shape
        for share in (0.034, 0.024, 0.017):
            strip = label(text, max(8, round(share * max(width, height))))
            size = np.array(strip.shape[1::-1])
            for corner in UNIT_SQUARE:
                quad = (UNIT_SQUARE * size + corner * ((width, height) - size)).astype(np.float32)
                if self._room.claim(quad):
                    self._stick(strip, quad)
                    return

    def _stick(self, tag: Pixels, quad: Floats) -> None:
        left, top = np.maximum(quad.min(axis=0) - 1, 0).astype(int)
        right, bottom = np.maximum(quad.max(axis=0) + 2, 0).astype(int)
        region = self._layer[top:bottom, left:right]
        if not region.size:
            return
        source = (UNIT_SQUARE * tag.shape[1::-1]).astype(np.float32)
        warp = cv2.getAffineTransform(source[:3], (quad[:3] - (left, top)).astype(np.float32))
        size = region.shape[1::-1]
        covered = cv2.warpAffine(np.full(tag.shape[:2], 255, np.uint8), warp, size) > 127
        region[covered] = cv2.warpAffine(tag, warp, size, borderMode=cv2.BORDER_REPLICATE)[covered]
        self._mask[top:bottom, left:right][covered] = 255
