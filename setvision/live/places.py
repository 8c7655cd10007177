"""Answers to the tracker's questions, from one picture compared with the backdrop."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np

from setvision.geometry import Point, Quad
from setvision.live.backdrop import WITH_SHADOW, Comparison
from setvision.live.changes import footprint, share
from setvision.vision.arrays import Floats, Pixels, as_mask

_STILL_SECONDS = 0.05
_HELD_AT_MOST_SECONDS = 2  # A card that stays put this long beside a hand is lying there.
_UNLIKE_TABLE_SECONDS = 1.2
_TRAIL_SECONDS = 0.45
_SAME_PRINT = 0.55  # The correlation at which the card's own symbols still show.
_SAME_COLOUR = 9
_SAMPLES = 90
_ONE_ARM_WIDTH = 0.4  # Of the picture.


class PicturedPlaces:
    """`to_steady` maps an outline in the frame to the steady small picture."""

    def __init__(self, comparison: Comparison, still_seconds: Floats, to_steady: Callable[[Quad], Floats]) -> None:
        self._comparison, self._still_seconds, self._to_steady = comparison, still_seconds, to_steady
        self._labels: dict[bool, Pixels] = {}

    def at_rest(self, quad: Quad) -> bool:
        still_for = self._still_for(self._mask(quad, 0.9))
        if still_for < _STILL_SECONDS or still_for > _HELD_AT_MOST_SECONDS:
            return still_for >= _STILL_SECONDS
        return share(self._comparison.arms, self._mask(quad, 1.35) & ~self._comparison.cards) < 0.06

    def is_bare(self, quad: Quad) -> bool:
        now, before, arms, cards = (
            self._comparison.now,
            self._comparison.before,
            self._comparison.arms,
            self._comparison.cards,
        )
        inside = self._mask(quad, 0.85)
        still_for = self._still_for(inside)
        if still_for < _STILL_SECONDS or not self._in_picture(quad) or self._print_shows(quad):
            return False
        here = _colours(now, inside)
        like_table = _likeness(here, _colours(now, self._mask(quad, 2.4) & ~cards & ~arms))
        if share(arms, self._mask(quad, WITH_SHADOW)) > 0.05:
            like_arm = _explained(here, _colours(now, self._mask(quad, 2.4) & arms & ~cards))
            return like_table > 0.85 and like_arm < 0.3
        # On a patterned cloth the table under a card can look like nothing near it.
        return like_table > 0.6 or (
            still_for > _UNLIKE_TABLE_SECONDS / (1 + 10 * like_table)
            and _explained(here, _colours(before, inside)) < 0.6
        )

    def reached_from(self, quad: Quad) -> Point | None:
        over = self._mask(quad, 0.85) > 0
        for labels in map(self._arm_labels, (False, True)):
            if not labels[over].any():
                continue
            arm = labels == np.bincount(labels[over])[1:].argmax() + 1
            arm[3:-3, 3:-3] = False
            if len(entry := np.argwhere(arm)[:, ::-1] / labels.shape[::-1]) >= 12:
                spread = np.ptp(entry, axis=0)
                x, y = entry.mean(axis=0).tolist()
                one_arm = spread.max() < _ONE_ARM_WIDTH and np.diff(np.sort(entry[:, spread.argmax()])).max() < 0.06
                return (x, y) if one_arm else None
        return None

    def _arm_labels(self, with_trail: bool) -> Pixels:
        """Labels for whole arms. An arm the colour of the table holds together only with its trail of motion."""
        if with_trail not in self._labels:
            trail = as_mask(self._still_seconds < _TRAIL_SECONDS * with_trail)
            joined = cv2.morphologyEx(
                cv2.bitwise_or(self._comparison.differs, trail), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)
            )
            self._labels[with_trail] = cv2.connectedComponents(joined)[1]
        return self._labels[with_trail]

    def _mask(self, quad: Quad, size: float) -> Pixels:
        return footprint(self._still_seconds.shape, [self._to_steady(quad)], size)

    def _still_for(self, mask: Pixels) -> float:
        return float(cv2.minMaxLoc(self._still_seconds, mask)[0])

    def _in_picture(self, quad: Quad) -> bool:
        x, y = self._to_steady(quad).mean(axis=0)
        return bool(0 <= x < self._still_seconds.shape[1] and 0 <= y < self._still_seconds.shape[0])

    def _print_shows(self, quad: Quad) -> bool:
        zone = self._mask(quad, 0.78) > 0
        now, before = (detail[zone] for detail in self._details)
        return float(now @ before) > _SAME_PRINT * float(np.linalg.norm(now) * np.linalg.norm(before))

    @cached_property
    def _details(self) -> list[Floats]:
        greys = [picture.min(axis=2).astype(np.float32) for picture in (self._comparison.now, self._comparison.before)]
        return [grey - cv2.blur(grey, (5, 5)) for grey in greys]


def _colours(picture: Pixels, mask: Pixels) -> Floats:
    colours = picture[mask > 0]
    return colours[:: len(colours) // _SAMPLES + 1].astype(np.int16)


def _explained(colours: Floats, palette: Floats) -> float:
    """The share of `colours` that are in the palette."""
    if not len(colours) or not len(palette):
        return 0
    return float((np.abs(colours[:, None] - palette).max(axis=2).min(axis=1) <= _SAME_COLOUR).mean())


def _likeness(colours: Floats, palette: Floats) -> float:
    """As `_explained`, but low for one flat colour that is only a speck of a varied palette."""
    return min(_explained(colours, palette), 2.5 * _explained(palette, colours))
