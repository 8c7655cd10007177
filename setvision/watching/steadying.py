"""Follow the camera's own motion, so that a shaken or bumped view is compared with itself."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from statistics import median

import cv2
import numpy as np

from setvision.game.cards import Card
from setvision.geometry import Quad, card_length, centre
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped
from setvision.table.seen import SeenCard
from setvision.watching.changes import footprint

_FEATURES = 70
_LEAST_AGREEING = 8
_MOST_MISSES = 12
_RIM_PX = 4
_UNMOVED_PX, _AGREEING_PX = 0.25, 0.7
_ENOUGH_AGREEING = 0.3  # Of the features. A key picture is renewed at twice that.
_LAYOUT_MOVED, _AGREEING_CARD = 0.12, 0.2  # Card lengths.
_ENOUGH_CARDS_AGREEING = 0.75


class Steadier:
    """`to_frame` (3, 3) maps the steady view to the latest small frame."""

    def __init__(self, small_bgr: Pixels) -> None:
        self.to_frame: Floats = np.eye(3)
        self._size_wh = small_bgr.shape[1], small_bgr.shape[0]
        self._corners = UNIT_SQUARE * self._size_wh
        self.shown = self._shown()
        """A mask of the steady view that the latest frame fills. A shaken picture's rim is made up."""
        self._misses = 0
        self._take_key(_levelled(small_bgr))

    @property
    def drift(self) -> float:
        """How far the view has moved, as a share of its width."""
        return float(self._apart(self.to_frame, np.eye(3)) / self._size_wh[0])

    def steady(self, small_bgr: Pixels) -> Pixels:
        if not self.drift:
            return small_bgr
        return cv2.warpPerspective(
            small_bgr,
            self.to_frame,
            self._size_wh,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def _shown(self) -> Pixels:
        inner = UNIT_SQUARE * np.subtract(self._size_wh, 1 + 2 * _RIM_PX) + _RIM_PX
        return footprint(self._size_wh[::-1], [warped(inner, np.linalg.inv(self.to_frame))])

    def follow(self, small_bgr: Pixels) -> bool:
        """True if `to_frame` changes. It stays as it is when most of the picture does not agree on a motion."""
        grey, before = _levelled(small_bgr), self.to_frame
        if len(self._points) < _LEAST_AGREEING:
            self._take_key(grey)
            return False
        guess = cv2.perspectiveTransform(self._points, self.to_frame @ np.linalg.inv(self._key_to_frame))
        found, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._key, grey, self._points, guess, winSize=(13, 13), maxLevel=3, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        kept = tracked.ravel() == 1
        agreeing = 0
        if kept.sum() >= _LEAST_AGREEING:
            motion, inliers = cv2.estimateAffinePartial2D(
                self._points[kept], found[kept], ransacReprojThreshold=_AGREEING_PX
            )
            agreeing = 0 if motion is None else int(inliers.sum())
        if agreeing >= max(_LEAST_AGREEING, _ENOUGH_AGREEING * len(self._points)):
            to_frame = np.vstack([motion, (0, 0, 1)]) @ self._key_to_frame
            if self._apart(to_frame, self.to_frame) > _UNMOVED_PX:
                self.to_frame = to_frame
                self.shown = self._shown()
        # A covered lens matches nothing, and the old key is what finds the view again afterwards.
        self._misses = 0 if agreeing >= _LEAST_AGREEING else self._misses + 1
        if agreeing < 2 * _ENOUGH_AGREEING * len(self._points) and not 0 < self._misses <= _MOST_MISSES:
            self._take_key(grey)
        return self.to_frame is not before

    def _take_key(self, grey: Pixels) -> None:
        points = cv2.goodFeaturesToTrack(grey, _FEATURES, 0.01, 14)
        self._key, self._key_to_frame = grey, self.to_frame
        self._misses = 0
        self._points = np.zeros((0, 1, 2), np.float32) if points is None else points

    def _apart(self, first: Floats, second: Floats) -> float:
        return float(np.abs(warped(self._corners, first) - warped(self._corners, second)).max())


def layout_shift(known: Mapping[Card, Quad], sightings: Sequence[SeenCard]) -> Floats | None:
    """The motion of the whole layout, where the cards show one that the steadier missed."""
    now = {seen.card: seen.corners for seen in sightings if seen.certain}
    pairs = [(centre(quad), centre(now[card])) for card, quad in known.items() if card in now]
    if len(pairs) < max(3, len(known) / 3):
        return None
    length = median(map(card_length, now.values()))
    if sorted(math.dist(*pair) for pair in pairs)[len(pairs) // 5] < _LAYOUT_MOVED * length:
        return None
    before, after = np.array(pairs, np.float32).transpose(1, 0, 2).copy()
    estimate = cv2.estimateAffine2D if len(pairs) > 5 else cv2.estimateAffinePartial2D
    motion, inliers = estimate(before, after, ransacReprojThreshold=_AGREEING_CARD * length)
    if motion is None or inliers.mean() < _ENOUGH_CARDS_AGREEING or abs(np.linalg.det(motion[:, :2])) < 0.1:
        return None
    return np.vstack([motion, (0, 0, 1)])


def _levelled(small_bgr: Pixels) -> Pixels:
    """Grey at one mean brightness, since optical flow takes a change of exposure for motion."""
    grey = cv2.cvtColor(small_bgr, cv2.COLOR_BGR2GRAY)
    return cv2.convertScaleAbs(grey, alpha=100 / (cv2.mean(grey)[0] + 10))
