"""The table as it looks with no hands over it. What differs from that is an arm, whatever its colour."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setvision.live import changes
from setvision.live.changes import NEIGHBOURS, footprint, share
from setvision.vision.arrays import Floats, Pixels, as_mask, minus

WITH_SHADOW = 1.16
"""A card's footprint grown by this takes in its shadow and the error in its outline."""

_LEAST_BLOB = 0.1  # Of a card's area.
_RESTING_ARM_SECONDS = 20
_RESTING_OBJECT_SECONDS = 2
_SHARP_EDGE = 12
_VACATED = 1.7  # A blob whose rim was this much sharper before is where something was, not where something is.
_NEW_TEXTURE = 2.2
_DEEPEST_SHADE = 0.3
_USUAL_GAIN = (0.4, 2.5)


@dataclass(frozen=True)
class Comparison:
    """One steady picture against the backdrop. Masks are 0 or 255."""

    now: Pixels
    before: Pixels
    differs: Pixels
    arms: Pixels
    """Things that have come into view, with the places of missing cards that they touch."""
    cards: Pixels
    """Where cards lie or lay."""


class Backdrop:
    def __init__(self, steady_bgr: Pixels) -> None:
        self.picture = steady_bgr.copy()

    def is_lost(self, now: Pixels, homes: Sequence[Floats]) -> bool:
        """Whether the table round the cards no longer shows, as when the camera is covered."""
        gain = changes.exposure_gain(self.picture, now)
        if gain.min() < _USUAL_GAIN[0] or gain.max() > _USUAL_GAIN[1] or gain.max() > 1.3 * gain.min():
            return True
        before = changes.exposed_like(self.picture, gain)
        table = cv2.bitwise_not(footprint(now.shape, homes, 1.3))
        detail_before, detail_now = (cv2.mean(changes.edge_strength(picture), table)[0] for picture in (before, now))
        return share(changes.changed(before, now), table) > 0.45 or detail_now < 0.5 * detail_before

    def compare(
        self, now: Pixels, still_seconds: Floats, clear: Sequence[Floats], unclear: Sequence[Floats]
    ) -> Comparison:
        """Find the arms, and take every other change into the backdrop.

        `clear` are the outlines of cards in plain view, and `unclear` the places of known cards that are not.
        """
        before = changes.exposed_like(self.picture, changes.exposure_gain(self.picture, now))
        differs = cv2.morphologyEx(changes.changed(before, now), cv2.MORPH_CLOSE, NEIGHBOURS)
        in_view, missing = footprint(now.shape, clear, WITH_SHADOW), footprint(now.shape, unclear, WITH_SHADOW)
        cards = in_view | missing
        arms = np.zeros_like(differs)
        candidates = minus(
            cv2.morphologyEx(differs, cv2.MORPH_OPEN, NEIGHBOURS), minus(footprint(now.shape, clear), missing)
        )
        if minus(candidates, cards).any():
            card_area = float(np.median([cv2.contourArea(quad) for quad in (*clear, *unclear)] or [600]))
            arms = _arms(Comparison(now, before, differs, candidates, cards), missing, still_seconds, card_area)
        comparison = Comparison(now, before, differs, arms, cards)
        self._absorb(comparison, missing, as_mask(still_seconds > 0.05), clear)
        return comparison

    def _absorb(self, comparison: Comparison, missing: Pixels, still: Pixels, clear: Sequence[Floats]) -> None:
        settled = minus(still, missing, cv2.dilate(comparison.arms, NEIGHBOURS, iterations=2))
        for quad in clear if cv2.countNonZero(comparison.arms) else ():
            around = footprint(still.shape, [quad], 1.5) & ~comparison.cards
            roomy = np.count_nonzero(around) > 0.4 * cv2.contourArea(quad)
            if (
                roomy and share(comparison.arms & still, around) > 0.75
            ):  # A card in plain view amid it, so it is a shadow.
                settled |= still & ~missing & _is_shade(comparison)
                break
        self.picture = cv2.copyTo(comparison.now, settled, comparison.before.copy())


def _arms(comparison: Comparison, missing: Pixels, still_seconds: Floats, card_area: float) -> Pixels:
    """The blobs among `comparison.arms` that are things, and not light, or the place of something that left."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(comparison.arms)
    difference = cv2.addWeighted(comparison.now, 0.5, comparison.before, -0.5, 128)
    edges = [changes.edge_strength(picture) for picture in (comparison.now, comparison.before, difference)]
    height, width = labels.shape
    arms = np.zeros_like(comparison.arms)
    for label in np.flatnonzero(stats[1:count, cv2.CC_STAT_AREA] >= _LEAST_BLOB * card_area) + 1:
        blob = as_mask(labels == label)
        outside = minus(blob, comparison.cards)
        if cv2.countNonZero(outside) < _LEAST_BLOB * card_area:
            continue
        left, top, blob_width, blob_height = stats[label, :4]
        from_outside = left == 0 or top == 0 or left + blob_width == width or top + blob_height == height
        rested = float(np.percentile(still_seconds[outside > 0], 3))
        if rested > (_RESTING_ARM_SECONDS if from_outside else _RESTING_OBJECT_SECONDS) and not (blob & missing).any():
            continue
        rim = minus(cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, NEIGHBOURS), cv2.dilate(comparison.cards, NEIGHBOURS))
        rim_now, rim_before, rim_change = (cv2.mean(edge, rim)[0] for edge in edges)
        is_light = 2 * rim_change < _SHARP_EDGE and cv2.mean(edges[2], outside)[0] < _NEW_TEXTURE
        if rested < 0.15 or not (is_light or rim_before > _VACATED * rim_now):
            arms |= blob
    return arms


def _is_shade(comparison: Comparison) -> Pixels:
    ratios = cv2.divide(comparison.now, comparison.before, scale=128)
    spread = changes.strongest_channel(ratios) - (255 - changes.strongest_channel(255 - ratios))
    return as_mask((spread < 14) & (changes.strongest_channel(ratios) > 128 * _DEEPEST_SHADE))
