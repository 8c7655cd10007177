"""Frames in, the tracked table out. This joins the readers, the motion and the lookout to the tracker."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from setvision.game.cards import Card
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import SAME_PLACE, Box, Quad, area_box, centre, off_centre
from setvision.pictures.arrays import Floats, Pixels, warped
from setvision.table.seen import SeenCard
from setvision.tracking.state import TableState
from setvision.tracking.track import is_covered
from setvision.tracking.tracker import Tracker
from setvision.watching.backdrop import Backdrop
from setvision.watching.motion import Motion
from setvision.watching.places import PicturedPlaces
from setvision.watching.sightings import Spotter
from setvision.watching.steadying import layout_shift

_TICK_SECONDS = 0.09  # Frames closer together than this are shown and not analysed.
_GAP_SECONDS, _LONGEST_WAIT_SECONDS = 0.3, 8
_ALERT_SECONDS = 1.0  # Every tick is read for this long after the last motion.
_HIDDEN_LOOK_SECONDS, _IDLE_LOOK_SECONDS = 0.25, 1.0
_MOST_DRIFT = 0.04
_NEW_SCENE_SECONDS = 0.3
_HARDLY_ANY = 0.1  # Of the known cards.
_ANOTHER_LAYOUT = 4  # More new cards than one deal brings.


@dataclass
class _Eyes:
    motion: Motion
    backdrop: Backdrop
    places: PicturedPlaces


class Watcher:
    """Give it every frame in order. It depends on their times alone, not on the clock."""

    def __init__(self, area: Sequence[float] | None = None, variant: Variant = STANDARD) -> None:
        self._variant = variant
        self.tracker = Tracker()
        self.state = TableState(0)
        self._area = area
        self._spotter = Spotter()
        self._eyes: _Eyes | None = None
        self._ticked = self._looked = self._moved = -math.inf
        self._blind = False
        self._latest: tuple[float, Pixels] | None = None

    def wait_until(self, time: float) -> Iterator[TableState]:
        """The states during a gap in a film, which means that its last frame stood still."""
        if self._latest and time - self._latest[0] > _GAP_SECONDS:
            start, frame_bgr = self._latest
            for tenths in range(1, round(10 * min(time - start, _LONGEST_WAIT_SECONDS))):
                yield self.watch(start + tenths / 10, frame_bgr)

    def watch(self, time: float, frame_bgr: Pixels) -> TableState:
        self._latest = time, frame_bgr
        if 0 <= time - self._ticked < _TICK_SECONDS:
            return self.state
        self._ticked = time
        eyes = self._follow(time, frame_bgr)
        if looking := self._is_time_to_look(time):
            self._looked = time
            self._look(time, frame_bgr, eyes)
        area = tuple(self.tracker.area.outline)
        state = self.tracker.state(time, eyes.motion.still_for(area), self._blind)
        self.state = replace(state, area=area, size_wh=eyes.motion.frame_wh)
        if looking and not self._blind:
            eyes.places.remember(self.state)
        return self.state

    def correct(self, card_id: int, card: Card) -> None:
        """Name a misread card. It shows at once, even on a frozen picture."""
        self.tracker.correct(card_id, card)
        self.state = replace(self.state, cards=self.tracker.cards)

    def choose_area(self, box: Box | None) -> None:
        """Use this box of the frame as the play area, or with None find it from the layout again."""
        self.tracker.choose_area(box)

    def set_variant(self, variant: Variant) -> None:
        self._variant = variant

    def start_again(self) -> None:
        """Forget the cards and the piles, for a new game. An area that the user chose stays."""
        self.tracker = Tracker(self.tracker.area.chosen)
        self.state = TableState(self.state.time, changing=True)

    def _is_time_to_look(self, time: float) -> bool:
        interval = _HIDDEN_LOOK_SECONDS if self.state.hidden else _IDLE_LOOK_SECONDS
        return self.state.changing or time - self._moved < _ALERT_SECONDS or time - self._looked >= interval

    def _follow(self, time: float, frame_bgr: Pixels) -> _Eyes:
        size_wh, eyes = (frame_bgr.shape[1], frame_bgr.shape[0]), self._eyes
        if eyes is None or eyes.motion.frame_wh != size_wh:
            if self._area:
                self.tracker.choose_area(area_box(self._area, size_wh))
            motion = Motion(time, frame_bgr)
            backdrop = Backdrop(motion)
            self._eyes, self._moved = _Eyes(motion, backdrop, PicturedPlaces(motion, backdrop)), time
            self._spotter.forget()
            return self._eyes
        before = eyes.motion.to_frame
        if eyes.motion.add(time, frame_bgr):
            self._moved = time
        if not np.array_equal(before, eyes.motion.to_frame):
            self._shift(eyes, eyes.motion.to_frame @ np.linalg.inv(before))
        if eyes.motion.drift > _MOST_DRIFT:
            self._take_new_view(time, frame_bgr, eyes, old_view_to_frame=eyes.motion.to_frame)
        return eyes

    def _take_new_view(self, time: float, frame_bgr: Pixels, eyes: _Eyes, old_view_to_frame: Floats | None) -> None:
        """Take this frame as the steady view."""
        eyes.motion = Motion(time, frame_bgr)
        old, eyes.backdrop = eyes.backdrop, Backdrop(eyes.motion)
        if old_view_to_frame is not None:
            eyes.backdrop.take_over(old, old_view_to_frame)
        self._moved = time
        self._spotter.forget()

    def _shift(self, eyes: _Eyes, warp: Floats) -> None:
        def moved(points: Quad) -> Quad:
            return tuple((x, y) for x, y in warped(points, warp).tolist()) if points else ()

        self.tracker.move(moved)
        self._spotter.move(moved)
        eyes.places.move(warp)

    def _look(self, time: float, frame_bgr: Pixels, eyes: _Eyes) -> None:
        sightings = self._spotter.spot(time, frame_bgr, eyes.motion.still_for)
        if (warp := layout_shift(self.tracker.cards, sightings)) is not None:
            self._shift(eyes, warp)
            self._take_new_view(time, frame_bgr, eyes, old_view_to_frame=warp @ eyes.motion.to_frame)
        self._blind = self._has_lost_the_table(sightings, eyes)
        if self._blind:
            # Someone who leans over the table hides it, and leaves the piles round it where they were.
            familiar = _in_their_places((*self.tracker.cards, *self.tracker.cards_beyond), sightings)
            strange = sum(seen.certain and seen not in familiar for seen in sightings)
            if strange < 3 or eyes.motion.still_for(()) < _NEW_SCENE_SECONDS:
                return
            self._take_new_view(time, frame_bgr, eyes, old_view_to_frame=None)
            self.tracker.forget_area()
        eyes.backdrop.update()
        eyes.places.update(eyes.motion, eyes.backdrop, new_scene=self._blind)
        self._blind = False
        self.tracker.look(time, sightings, eyes.places)

    def _has_lost_the_table(self, sightings: Sequence[SeenCard], eyes: _Eyes) -> bool:
        known = self.tracker.cards
        if len(_in_their_places(known, sightings)) >= len(known) * _HARDLY_ANY:
            return False
        in_area = {seen.card for seen in sightings if seen.certain and self.tracker.area.contains(seen.corners)}
        is_another = len(in_area - {seen.card for seen in known}) >= _ANOTHER_LAYOUT
        return is_another or eyes.backdrop.is_lost(list(map(eyes.motion.in_steady_view, self.tracker.homes)))


def _in_their_places(known: Sequence[SeenCard], sightings: Sequence[SeenCard]) -> list[SeenCard]:
    """The sightings that show a known card plainly, where it lay."""
    places = {seen.card: seen.corners for seen in known}
    plain = (seen for seen in sightings if seen.card in places and not is_covered(seen))
    return [seen for seen in plain if off_centre(places[seen.card], centre(seen.corners)) < SAME_PLACE]
