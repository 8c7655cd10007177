"""The scene as it looks with nobody in it. The lookout compares the picture with it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, as_mask
from setvision.watching import changes
from setvision.watching.lookout import Maps, look_out
from setvision.watching.motion import CALM_SECONDS, Motion

_LIFELESS_SECONDS, _LIFELESS_ON_A_CARD_SECONDS = 3, 45
_PERHAPS_A_PERSON = 0.1
_CLEAR_OF_PEOPLE = np.ones((5, 5), np.uint8)  # In the lookout's cells.
_USUAL_GAIN, _USUAL_TINT = (0.4, 2.5), 1.3
_MOST_CHANGED, _LEAST_DETAIL = 0.45, 0.5


class Backdrop:
    """All of it is in the steady view of `motion`."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._picture = motion.picture.copy()
        self._clear = np.ones(motion.picture.shape[:2], bool)
        self._occupied = ~self._clear

    def look_out(self) -> Maps:
        maps = look_out(self._motion.picture, self._as_now_exposed())
        people = cv2.dilate(as_mask(maps.person > _PERHAPS_A_PERSON), _CLEAR_OF_PEOPLE)
        self._clear = cv2.resize(people, self._clear.shape[::-1], interpolation=cv2.INTER_NEAREST) == 0
        # Nobody leaves without moving. A hand that seeped into the backdrop would fade from the lookout's sight.
        self._occupied = ~self._clear | (self._occupied & (self._motion.still_seconds > 0))
        return maps

    def update(self, unseen_cards: Sequence[Floats]) -> None:
        """Take in whatever is at rest, where the lookout last saw nobody.

        What it takes for a person and never moves is taken in too, though reluctantly where that hides a card.
        """
        patience = np.full(self._clear.shape, CALM_SECONDS, np.float32)
        cards = changes.footprint(patience.shape, unseen_cards, 1.3) > 0
        if (kept_out := self._occupied | cards).any():
            count, labels = cv2.connectedComponents(as_mask(kept_out))
            figures = labels.astype(np.intp)
            waits = np.full(count, _LIFELESS_SECONDS, np.float32)
            waits[figures[cards]] = _LIFELESS_ON_A_CARD_SECONDS
            waits[figures[self._motion.still_seconds < _LIFELESS_SECONDS]] = np.inf
            waits[0] = CALM_SECONDS
            patience = waits[figures]
        resting = self._motion.still_seconds > patience
        self._occupied &= ~resting
        self._picture = cv2.copyTo(self._motion.picture, as_mask(resting), self._as_now_exposed())

    def take_over(self, old: Backdrop) -> None:
        """Keep what the backdrop of an earlier view knew, where the two overlap."""
        warp = np.linalg.inv(self._motion.to_frame) @ old._motion.to_frame
        size_wh = self._picture.shape[1::-1]
        cv2.warpPerspective(old._picture, warp, size_wh, self._picture, borderMode=cv2.BORDER_TRANSPARENT)

    def is_lost(self, cards: Sequence[Floats]) -> bool:
        """Whether the table round the cards no longer shows, as when the camera is covered."""
        now = self._motion.picture
        gain = changes.exposure_gain(self._picture, now)
        if gain.min() < _USUAL_GAIN[0] or gain.max() > min(_USUAL_GAIN[1], _USUAL_TINT * gain.min()):
            return True
        before = changes.exposed_like(self._picture, gain)
        table = cv2.bitwise_not(changes.footprint(now.shape, cards, 1.3))
        detail_before, detail_now = (cv2.mean(changes.edge_strength(picture), table)[0] for picture in (before, now))
        changed_share = cv2.mean(changes.changed(before, now), table)[0] / 255
        return changed_share > _MOST_CHANGED or detail_now < _LEAST_DETAIL * detail_before

    def _as_now_exposed(self) -> Pixels:
        gain = changes.exposure_gain(self._picture, self._motion.picture, self._clear).clip(*_USUAL_GAIN)
        return changes.exposed_like(self._picture, gain)
