"""The overlay: an outline, an id and a reading for each card, and a letter for each set."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import pairwise, product

import cv2
import numpy as np

from setvision.geometry import Quad, centre
from setvision.overlay.placing import Room, symbol_zone
from setvision.overlay.tags import reading_tag, set_colours, set_letter
from setvision.overlay.text import AMBER, BLACK, GREY, WHITE, Bgr, label, paragraph
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels
from setvision.table.seen import SeenCard

MOST_SETS = 26
_MOST_LETTERS = 7
_CHOSEN: Bgr = (235, 80, 20)
_FINE, _BOLD = 0.06, 0.24  # Of a tag's height.
_DASHES = 4
_TAG_HEIGHT = 0.17  # Of the square root of a card's area.
_TAG_HEIGHT_LIMITS = (0.014, 0.04)  # Of the picture's long side.


def only_some(count: int) -> str:
    """A sentence for when there are more sets than get a mark, or nothing."""
    return f"Only the first {MOST_SETS} of {count} are shown." if count > MOST_SETS else ""


class Marks:
    """Marks for one arrangement of cards. Laying them out is the slow part, so live views keep them."""

    def __init__(
        self,
        size_wh: tuple[int, int],
        cards: Sequence[SeenCard],
        sets: Sequence[Collection[int]] = (),
        caption: str = "",
        chosen: Collection[int] = (),
        red: str = "red",
        face_down: Sequence[Quad] = (),
        unread: Sequence[Quad] = (),
        first_letter: int = 0,
    ) -> None:
        """`sets` hold ids, and may be parts of sets. Their letters start at `first_letter`, 0 for A.

        `chosen` cards stand out. A caption also says so when some sets get no mark.
        """
        cards = [seen for seen in cards if seen.corners]
        self._layer = np.zeros((size_wh[1], size_wh[0], 3), np.uint8)
        self._mask = np.zeros(self._layer.shape[:2], np.uint8)
        zones = [symbol_zone(seen) for seen in cards]
        self._room = Room(size_wh, zones, [np.array(seen.corners, np.float32) for seen in cards])
        lettered = sets[:MOST_SETS]
        colours = set_colours(len(lettered))
        memberships = [[index for index, ids in enumerate(lettered) if seen.id in ids] for seen in cards]
        for quad in face_down:
            self._place(quad, "face down", GREY)
        for quad in unread:
            self._place(quad, "cannot read", AMBER)
        for seen, indices in zip(cards, memberships, strict=True):
            if seen.id in chosen:
                self._halo(seen)
            else:
                self._outline(seen, [colours[index] for index in indices if colours[index] != WHITE])
        for seen in cards:
            tag = reading_tag(seen.id, seen.card, seen.certain, self._tag_height(seen.corners), red)
            self._fix(tag, seen.corners, from_below=False)
        for seen, indices in zip(cards, memberships, strict=True):
            side = round(1.25 * self._tag_height(seen.corners))
            if seen.id in chosen:
                self._fix(label("chosen", side, WHITE, _CHOSEN), seen.corners, from_below=True)
            if indices:
                self._letters(seen, [set_letter(first_letter + index, side, colours[index]) for index in indices])
        for zone in zones:  # Where cards overlap, one's outline would cross another's symbols.
            cv2.fillConvexPoly(self._mask, zone.round().astype(np.int32), 0)
        if caption:
            self._caption(f"{caption} {only_some(len(sets))}".strip())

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

    def _tag_height(self, quad: Quad) -> int:
        low, high = (share * max(self._mask.shape) for share in _TAG_HEIGHT_LIMITS)
        by_card = _TAG_HEIGHT * math.sqrt(cv2.contourArea(np.array(quad, np.float32)))
        return max(8, round(min(high, max(low, by_card))))

    def _outline(self, seen: SeenCard, colours: Sequence[Bgr]) -> None:
        """In the colours of its sets for a certain card. Dashed amber means doubt, and nothing else does."""
        if not seen.certain:
            self._ring(seen.corners, _BOLD, [AMBER, BLACK] * _DASHES)
        else:
            self._ring(seen.corners, _BOLD if colours else _FINE, colours or [WHITE])

    def _halo(self, seen: SeenCard) -> None:
        self._ring(seen.corners, 3 * _BOLD, [WHITE])
        self._ring(seen.corners, 2 * _BOLD, [_CHOSEN], edged=False)
        if not seen.certain:
            self._ring(seen.corners, 0.6 * _BOLD, [AMBER, BLACK] * _DASHES, edged=False)

    def _place(self, quad: Quad, words: str, colour: Bgr) -> None:
        """Something that is no card of the table, with a word across its middle."""
        self._ring(quad, _BOLD if colour == AMBER else 2 * _FINE, [colour, BLACK] * _DASHES)
        tag = label(words, self._tag_height(quad), BLACK, colour)
        box = ((UNIT_SQUARE - 0.5) * tag.shape[1::-1] + centre(quad)).astype(np.float32)
        self._room.claim(box)
        self._stick(tag, box)

    def _ring(self, quad: Quad, boldness: float, colours: Sequence[Bgr], edged: bool = True) -> None:
        """An outline with each side shared among the colours. BLACK leaves a gap."""
        weight = max(1, round(self._tag_height(quad) * boldness))
        corners = np.array(quad)
        if edged:
            cv2.polylines(self._layer, [corners.round().astype(np.int32)], True, BLACK, weight + 4)
            cv2.polylines(self._mask, [corners.round().astype(np.int32)], True, 255, weight + 2)
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            points = np.linspace(start, end, len(colours) + 1).round().astype(int).tolist()
            for (here, there), colour in zip(pairwise(points), colours, strict=True):
                if colour != BLACK:
                    cv2.line(self._layer, here, there, colour, weight, cv2.LINE_AA)

    def _fix(self, tag: Pixels, quad: Quad, from_below: bool) -> None:
        self._stick(tag, self._room.place(np.array(quad), tag.shape[1] / len(tag), len(tag), from_below))

    def _letters(self, seen: SeenCard, letters: Sequence[Pixels]) -> None:
        """Upright letters, in a row or, beside a steep edge, in a column."""
        if len(letters) > _MOST_LETTERS:
            letters = [*letters[: _MOST_LETTERS - 1], cv2.resize(label("+", len(letters[0])), letters[0].shape[1::-1])]
        row = np.hstack(letters)
        quad = self._room.place(np.array(seen.corners), row.shape[1] / len(row), len(row), from_below=True)
        run, rise = quad[1] - quad[0]
        if abs(rise) <= run or letters[0].shape[1] > len(row):
            self._stick(row, quad)
        else:
            self._stick(np.vstack(letters), np.roll(quad, 1 if rise > 0 else -1, axis=0))

    def _caption(self, text: str) -> None:
        """In the first corner with room for it, or else at its smallest over the last."""
        height, width = self._mask.shape
        for share, corner in product((0.034, 0.024, 0.017), UNIT_SQUARE):
            block = paragraph(text, max(8, round(share * max(width, height))), width)
            size = np.array(block.shape[1::-1])
            quad = (UNIT_SQUARE * size + corner * ((width, height) - size)).astype(np.float32)
            if len(block) <= height / 8 and self._room.claim(quad):
                break
        self._stick(block, quad)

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
