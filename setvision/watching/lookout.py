"""The lookout: a small network that compares the picture with its backdrop, and maps the people and cards in it.

An arm can have the table's colour, and a shadow the shape of an arm. No threshold on the difference tells them apart.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, logistic
from setvision.vision.network import run_network
from setvision.watching import lookout_io as io

_FINGERTIPS = 0.2  # The least chance.
_BEYOND_THE_EDGE = 0.35  # Of the picture. An arm that comes in at a corner shows its seat by its direction.
_ONE_HAND = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class Maps:
    """Chances (rows, columns) for each cell, and the way to its arm's seat (rows, columns, 2)."""

    person: Floats
    card: Floats
    held: Floats
    tips: Floats
    to_seat: Floats

    def fingertips(self) -> list[tuple[Floats, Floats]]:
        """Each hand's grip and about where its shoulder is, the clearest first. Both are in cells."""
        peaks = (self.tips == cv2.dilate(self.tips, _ONE_HAND)) & (self.tips > _FINGERTIPS)
        found = []
        for row, column in np.argwhere(peaks)[np.argsort(-self.tips[peaks])].tolist():
            near = slice(max(row - 2, 0), row + 3), slice(max(column - 2, 0), column + 3)
            weights = self.tips[near] ** 2
            moments = cv2.moments(weights)
            tip = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + (near[1].start, near[0].start) + 0.5
            way = (self.to_seat[near] * (weights * self.person[near])[..., None]).sum(axis=(0, 1))
            found.append((tip, self._shoulder(tip, way)))
        return found

    def _shoulder(self, point: Floats, way: Floats) -> Floats:
        """Follow an arm out of the picture. Where it passes under another or out of sight, go straight on."""
        size_wh = self.person.shape[::-1]
        for _ in range(sum(size_wh)):
            way = way / (np.hypot(*way) or 1)
            point = point + 2 * way
            if not (0 <= point[0] < size_wh[0] and 0 <= point[1] < size_wh[1]):
                break
            cell = int(point[1]), int(point[0])
            if self.to_seat[cell] @ way > 0.7:
                way = way + self.to_seat[cell] * self.person[cell]
        return np.asarray(point + way * _BEYOND_THE_EDGE * max(size_wh))


def look_out(now_bgr: Pixels, backdrop_bgr: Pixels) -> Maps:
    """Both pictures are at one exposure, with sides that are multiples of LOOKOUT_SIDE_MULTIPLE."""
    answers = run_network("lookout", io.lookout_picture(now_bgr, backdrop_bgr)[None])[0]
    person, card, held, tips = logistic(answers[[io.PERSON, io.CARD, io.HELD, io.FINGERTIPS]])
    return Maps(person, card, held, tips, answers[io.TO_SEAT].transpose(1, 2, 0))
