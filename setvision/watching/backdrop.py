"""The scene as it has lately looked at rest. It shows where arms come from, and when the camera is covered."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from setvision.geometry import Point
from setvision.pictures.arrays import Floats, Pixels, as_mask
from setvision.watching import changes
from setvision.watching.motion import Motion

_RESTING_SECONDS = 0.8  # What has been still for this long is part of the scene.
_TRAIL_SECONDS = 0.45
_GAP_IN_AN_ARM = np.ones((7, 7), np.uint8)
_BORDER = np.ones((7, 7), np.uint8)
_LEAST_ENTRY_PX = 12
_ONE_ARM_WIDTH, _BETWEEN_TWO_ARMS = 0.4, 0.06  # Of the picture.
_USUAL_GAIN, _USUAL_TINT = (0.4, 2.5), 1.3
_CLEAR_OF_CARDS = 1.3
_MOST_CHANGED, _LEAST_DETAIL = 0.45, 0.5


class Backdrop:
    """All of it is in the steady view of `motion`."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._picture = motion.picture.copy()
        self._arm_labels: dict[bool, Pixels] = {}

    def update(self) -> None:
        before = changes.exposed_like(self._picture, changes.exposure_gain(self._picture, self._motion.picture))
        self._picture = cv2.copyTo(self._motion.picture, as_mask(self._motion.still_seconds > _RESTING_SECONDS), before)
        self._arm_labels = {}

    def take_over(self, old: Backdrop, old_view_to_frame: Floats) -> None:
        """Keep what the backdrop of an earlier view knew, where the two overlap."""
        warp = np.linalg.inv(self._motion.to_frame) @ old_view_to_frame
        size_wh = self._picture.shape[1::-1]
        cv2.warpPerspective(old._picture, warp, size_wh, self._picture, borderMode=cv2.BORDER_TRANSPARENT)

    def is_lost(self, homes: Sequence[Floats]) -> bool:
        """Whether the table round the cards no longer shows, as when the camera is covered."""
        now = self._motion.picture
        gain = changes.exposure_gain(self._picture, now)
        if gain.min() < _USUAL_GAIN[0] or gain.max() > min(_USUAL_GAIN[1], _USUAL_TINT * gain.min()):
            return True
        before = changes.exposed_like(self._picture, gain)
        table = cv2.bitwise_not(changes.footprint(now.shape, homes, _CLEAR_OF_CARDS))
        detail_before, detail_now = (cv2.mean(changes.edge_strength(picture), table)[0] for picture in (before, now))
        changed_share = cv2.mean(changes.changed(before, now), table)[0] / 255
        return changed_share > _MOST_CHANGED or detail_now < _LEAST_DETAIL * detail_before

    def arm_entry(self, place: Floats) -> Point | None:
        """Where the one arm over this place enters the picture, in fractions of its size."""
        over = changes.footprint(self._picture.shape, [place]) > 0
        border = self._motion.shown > cv2.erode(self._motion.shown, _BORDER, borderValue=0)
        for labels in map(self._arms, (False, True)):
            if not labels[over].any():
                continue
            arm = labels == np.bincount(labels[over])[1:].argmax() + 1
            if len(entry := np.argwhere(arm & border)[:, ::-1] / labels.shape[::-1]) >= _LEAST_ENTRY_PX:
                spread = np.ptp(entry, axis=0)
                widest_gap = np.diff(np.sort(entry[:, spread.argmax()])).max()
                x, y = entry.mean(axis=0).tolist()
                return (x, y) if spread.max() < _ONE_ARM_WIDTH and widest_gap < _BETWEEN_TWO_ARMS else None
        return None

    def _arms(self, with_trail: bool) -> Pixels:
        """Labels for whole arms. An arm the colour of the table holds together only with its trail of motion."""
        if with_trail not in self._arm_labels:
            arms = changes.changed(self._picture, self._motion.picture)
            if with_trail:
                arms |= as_mask(self._motion.still_seconds < _TRAIL_SECONDS)
            joined = cv2.morphologyEx(arms, cv2.MORPH_CLOSE, _GAP_IN_AN_ARM)
            self._arm_labels[with_trail] = cv2.connectedComponents(joined)[1]
        return self._arm_labels[with_trail]
