"""Frames in, the tracked table out. This joins the readers, the motion and the backdrop to the tracker."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from setvision.game.cards import Card
from setvision.geometry import Quad, area_box, card_length, centre, off_centre
from setvision.live.backdrop import Backdrop
from setvision.live.motion import Motion
from setvision.live.places import PicturedPlaces
from setvision.live.sightings import Spotter
from setvision.table import Doubt, SeenCard, reading_of
from setvision.tracking.state import TableState
from setvision.tracking.tracker import Tracker
from setvision.vision.arrays import Floats, Pixels, warped

_TICK_SECONDS = 0.09  # Frames closer together than this are shown and not analysed.
_ALERT_SECONDS = 1.0  # Every tick is read for this long after the last motion.
_IDLE_LOOK_SECONDS = 1.0
_MOST_DRIFT = 0.04
_NEW_SCENE_SECONDS = 1.0


class Watcher:
    """Give it every frame in order. It depends on their times alone, not on the clock."""

    def __init__(self, area: Sequence[float] | None = None) -> None:
        self.tracker = Tracker()
        self.state = TableState(0)
        self._area = area
        self._spotter = Spotter()
        self._eyes: tuple[Motion, Backdrop] | None = None
        self._ticked = self._looked = self._moved = -math.inf
        self._blind = False

    def watch(self, time: float, frame_bgr: Pixels) -> TableState:
        if 0 <= time - self._ticked < _TICK_SECONDS:
            return self.state
        self._ticked = time
        motion = self._follow(time, frame_bgr)
        waiting = self.state.changing or (self.state.hidden and time - self._looked > 0.25)
        if waiting or time - self._moved < _ALERT_SECONDS or time - self._looked >= _IDLE_LOOK_SECONDS:
            self._looked = time
            self._look(time, frame_bgr)
        self.state = self.tracker.state(time, motion.still_for(self.tracker.area.outline), self._blind)
        return self.state

    def correct(self, card_id: int, card: Card) -> None:
        """Name a misread card. It shows at once, even on a frozen picture."""
        self.tracker.correct(card_id, card)
        self.state = replace(self.state, cards=self.tracker.state(self.state.time, 0).cards)

    def start_again(self) -> None:
        """Forget the cards and the piles, for a new game. An area that the user chose stays."""
        self.tracker = Tracker(self.tracker.area.chosen)
        self.state = TableState(self.state.time, changing=True)

    def _follow(self, time: float, frame_bgr: Pixels) -> Motion:
        size_wh = frame_bgr.shape[1], frame_bgr.shape[0]
        if self._eyes is None or self._eyes[0].frame_wh != size_wh:
            if self._area:
                self.tracker.choose_area(area_box(self._area, size_wh))
            return self._start_afresh(time, frame_bgr)
        motion = self._eyes[0]
        before = motion.to_frame
        if motion.add(time, frame_bgr):
            self._moved = time
        if not np.array_equal(before, motion.to_frame):
            self._shift(motion.to_frame @ np.linalg.inv(before))
        if motion.drift > _MOST_DRIFT:
            return self._start_afresh(time, frame_bgr, old_view_to_frame=motion.to_frame)
        return motion

    def _start_afresh(self, time: float, frame_bgr: Pixels, old_view_to_frame: Floats | None = None) -> Motion:
        """Take this frame as the steady view, keeping what is known of the table where the old view overlaps it."""
        motion = Motion(time, frame_bgr)
        backdrop = Backdrop(motion.picture)
        if self._eyes and old_view_to_frame is not None:
            warp = np.linalg.inv(motion.to_frame) @ old_view_to_frame
            cv2.warpPerspective(
                self._eyes[1].picture,
                warp,
                motion.picture.shape[1::-1],
                backdrop.picture,
                borderMode=cv2.BORDER_TRANSPARENT,
            )
        self._eyes, self._moved = (motion, backdrop), time
        self._spotter.forget()
        return motion

    def _shift(self, warp: Floats) -> None:
        def moved(points: Quad) -> Quad:
            if not points:
                return points
            return tuple((x, y) for x, y in warped(points, warp).tolist())

        self.tracker.move(moved)
        self._spotter.move(moved)

    def _look(self, time: float, frame_bgr: Pixels) -> None:
        assert self._eyes
        sightings = self._spotter.spot(time, frame_bgr, self._eyes[0].still_for)
        if (warp := _common_shift(self.tracker.state(time, 0).cards, sightings)) is not None:
            self._shift(warp)
            self._spotter.forget()
            self._start_afresh(time, frame_bgr, old_view_to_frame=warp @ self._eyes[0].to_frame)
        motion, backdrop = self._eyes
        proven = [seen.corners for seen in self.state.cards if seen.certain]
        clear = [
            seen.corners
            for seen in sightings
            if reading_of(seen).doubt is not Doubt.COVERED
            or all(off_centre(quad, centre(seen.corners)) > 1 for quad in proven)
        ]
        homes = self.tracker.homes
        unclear = [home for home in homes if all(off_centre(home, centre(quad)) > 0.3 for quad in clear)]
        self._blind = len(unclear) == len(homes) > 0 and backdrop.is_lost(
            motion.picture, list(map(motion.in_steady_view, homes))
        )
        if self._blind:
            if sum(seen.certain for seen in sightings) >= 3 and motion.still_for(()) > _NEW_SCENE_SECONDS:
                self._start_afresh(time, frame_bgr)
            return
        comparison = backdrop.compare(
            motion.picture,
            motion.still_seconds,
            *(list(map(motion.in_steady_view, quads)) for quads in (clear, unclear)),
        )
        self.tracker.look(time, sightings, PicturedPlaces(comparison, motion.still_seconds, motion.in_steady_view))


def _common_shift(known: Sequence[SeenCard], sightings: Sequence[SeenCard]) -> Floats | None:
    """The motion of the whole layout, where the cards show one that the steadier missed."""
    now = {seen.card: seen.corners for seen in sightings if seen.certain}
    pairs = [(centre(seen.corners), centre(now[seen.card])) for seen in known if seen.card in now]
    if len(pairs) < max(3, len(known) / 3):
        return None
    length = median(map(card_length, now.values()))
    if sorted(math.dist(*pair) for pair in pairs)[len(pairs) // 5] < 0.12 * length:
        return None
    before, after = np.array(pairs, np.float32).transpose(1, 0, 2).copy()
    estimate = cv2.estimateAffine2D if len(pairs) > 5 else cv2.estimateAffinePartial2D
    motion, inliers = estimate(before, after, ransacReprojThreshold=0.2 * length)
    if motion is None or inliers.mean() < 0.75 or abs(np.linalg.det(motion[:, :2])) < 0.1:
        return None
    return np.vstack([motion, (0, 0, 1)])
