"""Frames in, looks out. This joins the motion, the lookout and the readers, and knows nothing of the game."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from setvision.game.cards import Card
from setvision.geometry import SAME_PLACE, Homography, Point, Quad, centre, off_centre
from setvision.pictures.arrays import Floats, Pixels, warped
from setvision.table.seen import SeenCard
from setvision.tracking.look import Fingertips, Look
from setvision.watching import changes
from setvision.watching.backdrop import Backdrop
from setvision.watching.chart import STILL_STEPS_A_SECOND, Chart
from setvision.watching.lookout_io import LOOKOUT_STRIDE
from setvision.watching.motion import CALM_SECONDS, Motion
from setvision.watching.sightings import Sightings, View
from setvision.watching.steadying import layout_shift

_TICK_SECONDS = 0.09
_MOST_DRIFT = 0.04  # Of the picture's width.
_PATIENCE_SECONDS = 2  # For a picture to calm down or come into focus, and between two checks of a still one.
_MOSTLY_COVERED = 0.6
_A_LAYOUT = 5  # More cards than one take or deal moves.
_CELL = np.ones((LOOKOUT_STRIDE, LOOKOUT_STRIDE), np.uint8)
_TO_CELLS = np.diag([1 / LOOKOUT_STRIDE, 1 / LOOKOUT_STRIDE, 1])


class Eyes:
    """The table's coordinates are the pixels of the first frame."""

    def __init__(self, time: float, frame_bgr: Pixels) -> None:
        self.ticked_at = -math.inf
        self._sightings = Sightings()
        self._landmarks: dict[Card, Quad] = {}  # Where the cards lay, when the table was last in plain view.
        self._upset_at: float | None = None
        self._last: Look | None = None
        self._scanned_at = time
        self._take_view(time, frame_bgr, np.eye(3))

    @property
    def to_frame(self) -> Floats:
        """The homography from the table to the latest frame."""
        return np.asarray(self._motion.to_frame @ self._to_steady)

    @property
    def moved_at(self) -> float:
        return self._motion.moved_at

    def is_due(self, time: float) -> bool:
        """Whether a frame is worth a look so soon after the last. A long-still table gets half as many."""
        is_idle = self.ticked_at - self.moved_at > _PATIENCE_SECONDS
        return time - self.ticked_at >= _TICK_SECONDS * (2 if is_idle else 1)

    def look(self, time: float, frame_bgr: Pixels) -> Look:
        self.ticked_at = time
        self._follow_camera(time, frame_bgr)
        if not (self._last and self._is_as_it_was(time)):
            self._last = self._new_look(time, frame_bgr)
        return replace(self._last, time=time, still_for=time - self.moved_at, repeated=self._motion.is_repeated)

    def _is_as_it_was(self, time: float) -> bool:
        """Whether the last look was of a table long at rest, and nothing has stirred or fallen due since."""
        is_idle = (
            self._last
            and self._last.places
            and not self._last.new_scene
            and self._last.time - self.moved_at > _PATIENCE_SECONDS
        )
        return bool(is_idle) and not (self._is_lookout_due(time) or self._sightings.is_due(time, self.moved_at))

    def _new_look(self, time: float, frame_bgr: Pixels) -> Look:
        chart = self._chart(time)
        self._sightings.check(self._view(time, frame_bgr), chart)
        changed = self._changed_places(time, self._with_traces(chart))
        if changed or self._sightings.is_due(time, self.moved_at):
            self._sightings.search(self._view(time, frame_bgr), chart, changed)
            if (shift := layout_shift(self._landmarks, self._sightings.cards)) is not None:
                chart = self._start_over(time, frame_bgr, self.to_frame @ shift)
        chart = self._with_traces(chart)
        if not self._is_upset(chart):
            self._upset_at = None
            return self._plain_look(time, chart)
        self._upset_at = time if self._upset_at is None else self._upset_at
        return self._upset_look(time, frame_bgr, chart, time - self._upset_at)

    def _upset_look(self, time: float, frame_bgr: Pixels, chart: Chart, seconds: float) -> Look:
        """Once the picture is calm, it is another scene, a swept table, or one that cannot be made out."""
        is_calm = time - self._motion.moved_at >= CALM_SECONDS or seconds > _PATIENCE_SECONDS
        strange = sum(seen.certain and not self._is_in_place(seen) for seen in self._sightings.cards)
        is_lost = self._backdrop.is_lost([warped(quad, self._to_steady) for quad in self._landmarks.values()])
        if is_calm and strange >= (_A_LAYOUT - 2 if is_lost else _A_LAYOUT):
            self._landmarks = {}
            return replace(self._plain_look(time, self._start_over(time, frame_bgr, self.to_frame)), new_scene=True)
        is_unreadable = sum(chart.at(quad).card > 0.5 for quad in self._unseen()) >= _A_LAYOUT
        if is_calm and not is_lost and not is_unreadable:
            return self._plain_look(time, chart)
        blind = seconds >= (CALM_SECONDS if is_lost else _PATIENCE_SECONDS)
        return Look(time, None, blind=blind, to_frame=_flat(self.to_frame), size_wh=self._motion.frame_wh)

    def _follow_camera(self, time: float, frame_bgr: Pixels) -> None:
        height, width = frame_bgr.shape[:2]
        if (width, height) != self._motion.frame_wh:  # The cards will show whether it has turned too.
            scale = math.sqrt(width * height / math.prod(self._motion.frame_wh))
            self._start_over(time, frame_bgr, np.diag([scale, scale, 1]) @ self.to_frame)
            self._sightings.searched_at = -math.inf
            return
        self._motion.add(time, frame_bgr)
        if self._motion.steadier.drift > _MOST_DRIFT:
            self._take_view(time, frame_bgr, self.to_frame, self._backdrop)

    def _take_view(self, time: float, frame_bgr: Pixels, to_frame: Floats, known: Backdrop | None = None) -> None:
        """Take this frame as the steady view."""
        self._motion = Motion(time, frame_bgr)
        self._to_steady = np.linalg.inv(self._motion.to_frame) @ to_frame
        self._backdrop = Backdrop(self._motion)
        if known:
            self._backdrop.take_over(known)
        self._maps, self._looked_at = self._backdrop.look_out(), time

    def _start_over(self, time: float, frame_bgr: Pixels, to_frame: Floats) -> Chart:
        self._take_view(time, frame_bgr, to_frame)
        self._sightings.search(self._view(time, frame_bgr), None)
        return self._chart(time)

    def _view(self, time: float, frame_bgr: Pixels) -> View:
        return View(time, frame_bgr, self.to_frame, self._motion.picture, self._to_steady, self._motion.moved_at)

    def _is_lookout_due(self, time: float) -> bool:
        """Looks once all is still, ever more seldom, let the backdrop take in what has come to rest."""
        still_then = self._looked_at - self.moved_at
        return still_then < 0 or time - self._looked_at >= max(2 * CALM_SECONDS, min(still_then, 2 * _PATIENCE_SECONDS))

    def _chart(self, time: float) -> Chart:
        if self._is_lookout_due(time):
            self._maps, self._looked_at = self._backdrop.look_out(), time
        maps, middle = self._maps, LOOKOUT_STRIDE // 2
        self._still = cv2.erode(self._motion.still_seconds, _CELL)[middle::LOOKOUT_STRIDE, middle::LOOKOUT_STRIDE]
        shown = self._motion.steadier.shown[middle::LOOKOUT_STRIDE, middle::LOOKOUT_STRIDE] != 0
        person, card, held = map(_levels, (maps.person, maps.card, maps.held))
        still = _levels(self._still * (STILL_STEPS_A_SECOND / 255))
        size_wh, from_table = (shown.shape[1], shown.shape[0]), _flat(_TO_CELLS @ self._to_steady)
        return Chart(size_wh, from_table, person, card, held, still, bytes(shown.size), shown.tobytes())

    def _with_traces(self, chart: Chart) -> Chart:
        """On white paper the lookout may see a card in a bare place. Whether the card's ink has gone settles it."""
        if not (traces := list(self._sightings.traces())):
            return chart
        card, alike = self._maps.card.copy(), np.zeros_like(self._maps.card)
        for quad, likeness, blank in traces:
            place = self._cells_under([quad], 1) > 0
            card[place] *= 1 - blank
            alike[place] = likeness
        return replace(chart, card=_levels(card), alike=_levels(alike))

    def _cells_under(self, quads: Sequence[Quad], size: float) -> Pixels:
        in_cells = (warped(quad, _TO_CELLS @ self._to_steady) - 0.5 for quad in quads)
        return changes.footprint(self._still.shape, in_cells, size)

    def _changed_places(self, time: float, chart: Chart) -> list[Point]:
        """Points round where something like a card has come to rest unread, or round all that changed, once calm."""
        since, outlines = time - self._sightings.searched_at, self._sightings.outlines
        if self._scanned_at > self.moved_at:
            return []
        has_calmed = time - self._scanned_at >= _PATIENCE_SECONDS and time - self.moved_at >= CALM_SECONDS
        if has_calmed or self._is_upset(chart):
            changed, self._scanned_at = self._still <= time - self._scanned_at + _PATIENCE_SECONDS, time
        else:
            read = self._cells_under(outlines, 1.25) > 0
            changed = (self._maps.card > 0.5) & (self._maps.held < 0.5) & ~read
            changed &= (self._still > 0) & (self._still <= since + CALM_SECONDS)
            if since < time - self.moved_at or changed.sum() <= read.sum() / max(1, len(outlines)) / 8:
                return []
        cells = np.argwhere(changed)[:, ::-1] + 0.5
        if not len(cells):
            return []
        (left, top), (right, bottom) = cells.min(axis=0), cells.max(axis=0)
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return [(x, y) for x, y in warped(corners, np.linalg.inv(_TO_CELLS @ self._to_steady)).tolist()]

    def _is_in_place(self, seen: SeenCard) -> bool:
        return _is_at(self._landmarks.get(seen.card), seen.corners)

    def _unseen(self) -> list[Quad]:
        """The places of the cards that do not show. A doubtful reading there may be the same card."""
        doubtful = [seen.corners for seen in self._sightings.cards if not seen.certain] + list(self._sightings.backs)
        in_place = {seen.card for seen in self._sightings.cards if self._is_in_place(seen)}
        moved = (quad for card, quad in self._landmarks.items() if card not in in_place)
        return [quad for quad in moved if not any(_is_at(quad, other) for other in doubtful)]

    def _is_upset(self, chart: Chart) -> bool:
        """Whether most of the cards have vanished at once, or most of the picture is covered."""
        unseen = self._unseen()
        if len(unseen) <= len(self._landmarks) / 2:
            return False
        vanished = sum(chart.at(quad).covered < 0.15 for quad in unseen)
        is_covered = len(unseen) == len(self._landmarks) and self._maps.person.mean() > _MOSTLY_COVERED
        return is_covered or vanished >= max(_A_LAYOUT, len(self._landmarks) / 2)

    def _plain_look(self, time: float, chart: Chart) -> Look:
        sightings, to_table = self._sightings.cards, np.linalg.inv(_TO_CELLS @ self._to_steady)
        shown = {seen.card for seen in sightings}
        hidden = {
            card: quad for card, quad in self._landmarks.items() if card not in shown and chart.at(quad).bare < 0.5
        }
        hidden = {card: quad for card, quad in hidden.items() if not any(_is_at(quad, s.corners) for s in sightings)}
        self._landmarks = hidden | {seen.card: seen.corners for seen in sightings if chart.at(seen.corners).held < 0.5}
        if self._looked_at == time:
            self._backdrop.update([warped(quad, self._to_steady) for quad in hidden.values()])
        fingertips = []
        for tip, shoulder in self._maps.fingertips():
            (x, y), (u, v) = warped([tip, tip + (shoulder - tip) / 50], to_table).tolist()
            across, down = (shoulder / chart.size_wh).tolist()
            fingertips.append(
                Fingertips(
                    (x, y), (across, down), ((u - x) / math.dist((x, y), (u, v)), (v - y) / math.dist((x, y), (u, v)))
                )
            )
        return Look(
            time,
            chart,
            sightings,
            self._sightings.backs,
            tuple(fingertips),
            to_frame=_flat(self.to_frame),
            size_wh=self._motion.frame_wh,
            unread=self._sightings.unread,
        )


def _is_at(place: Quad | None, quad: Quad) -> bool:
    return place is not None and off_centre(place, centre(quad)) < SAME_PLACE


def _flat(homography: Floats) -> Homography:
    return tuple(homography.round(9).ravel().tolist())


def _levels(shares: Floats) -> bytes:
    return np.asarray(np.minimum(shares, 1) * 255 + 0.5, np.uint8).tobytes()
