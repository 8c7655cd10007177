"""The cards in a frame of video. One that looks as it did when it was read is not searched for or read again."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from setvision.geometry import SAME_PLACE, Point, Quad, bounds, card_length, centre, off_centre
from setvision.pictures.arrays import Floats, Pixels, warped
from setvision.table.seen import Doubt, SeenCard, reading_of
from setvision.tracking.look import PLAIN_SECONDS, Places
from setvision.vision.finder import SURE_FINDER, find_outlines
from setvision.vision.network_io import FINDER_SIDE_MULTIPLE
from setvision.vision.pipeline import Memory, Sight, finder_side, see, see_at
from setvision.watching.motion import CALM_SECONDS

_SOONEST_REFRESH_SECONDS, _REFRESH_SECONDS, _RAREST_REFRESH_SECONDS = 1, 15, 30
_REJECTS_KEPT = 80
_SAME_SCALE = 0.15
_LEGIBLE = 0.6  # The share of a card that must show for it to be worth reading.
_LIKENESS_WH = (12, 18)
_LIKENESS_CORNERS = (np.array([(-0.08, -0.06), (1.08, -0.06), (-0.08, 1.06)]) * _LIKENESS_WH - 0.5).astype(np.float32)
_OVER_A_SYMBOL = np.ones((7, 3), np.uint8)
_SAME_SHADE = 0.12  # The greatest difference, as a share of the card's brightness.
_SAME_INK, _VERY_SAME_INK = 0.75, 0.85  # The least correlation, and the least under another shade.
_BLANK_INK, _SOME_INK = 0.35, 0.6  # Of the contrast that a card had.


@dataclass(frozen=True)
class View:
    """A frame and its small, steady copy, each with the homography from the table to it."""

    time: float
    frame_bgr: Pixels
    to_frame: Floats
    small_bgr: Pixels
    to_small: Floats
    moved_at: float

    def likeness(self, quad: Quad) -> Floats:
        """A tiny picture of a card, whatever the light on it."""
        warp = cv2.getAffineTransform(warped(quad, self.to_small)[[0, 1, 3]], _LIKENESS_CORNERS)
        tiny = cv2.warpAffine(self.small_bgr, warp, _LIKENESS_WH, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(tiny / (tiny.mean(axis=(0, 1), dtype=np.float32) + 1))


@dataclass(eq=False)
class _Reading:
    """Of a card, or with None of a back."""

    quad: Quad
    seen: SeenCard | None
    likeness: Floats
    read_at: float
    wait: float
    """Seconds until it is read again, though it looks the same. That doubles until two readings agree."""
    shows: bool = True
    is_shaded: bool = False
    """Its ink is the same, though its light is not. It is read again if it stays so."""
    is_handled: bool = False
    """A hand has been on it since it last showed. Without one, a place that goes blank has caught the glare."""
    alike: float = 1
    blank: float = 0

    def compare(self, likeness: Floats) -> None:
        then, now = _ink(self.likeness), _ink(likeness)
        strong_then, strong_now = (math.sqrt(ink @ ink) + 1e-6 for ink in (then, now))
        self.alike = max(0, float(then @ now) / strong_then / strong_now)
        faded = (_SOME_INK - strong_now / strong_then) / (_SOME_INK - _BLANK_INK)
        self.blank = min(1, max(0, faded)) * min(1, max(0, 2 * (_SAME_INK - self.alike)))
        self.is_shaded = float(np.abs(likeness - self.likeness).max()) >= _SAME_SHADE
        self.shows = self.alike > (_VERY_SAME_INK if self.is_shaded else _SAME_INK)

    def is_due(self, time: float) -> bool:
        return time - self.read_at >= self.wait - 0.01


def _ink(likeness: Floats) -> Floats:
    """The fine detail, which is a card's symbols and not the shadows on it. Closing keeps a shadow's sharp edge."""
    likeness = likeness / (cv2.morphologyEx(likeness, cv2.MORPH_CLOSE, _OVER_A_SYMBOL) + 0.01)
    around = likeness[:-4, 2:-2] + likeness[4:, 2:-2] + likeness[2:-2, :-4] + likeness[2:-2, 4:]
    return np.asarray((likeness[2:-2, 2:-2] - around / 4).ravel())


class Sightings:
    """Outlines are in the table's coordinates."""

    def __init__(self) -> None:
        self._readings: list[_Reading] = []
        self._rejects: list[_Reading] = []
        self.unread: tuple[Quad, ...] = ()
        self._memory, self._card_px = Memory(), 0.0
        self._count_refreshed = 0
        self.searched_at = self._refreshed_at = -math.inf

    @property
    def cards(self) -> tuple[SeenCard, ...]:
        return tuple(each.seen for each in self._readings if each.shows and each.seen)

    @property
    def backs(self) -> tuple[Quad, ...]:
        return tuple(each.quad for each in self._readings if each.shows and not each.seen)

    @property
    def outlines(self) -> list[Quad]:
        """Of what shows, and of what may show again when a hand has gone."""
        return [each.quad for each in self._readings]

    def traces(self) -> Iterator[tuple[Quad, float, float]]:
        """Each place where a card no longer shows, how like that card it still is, and how blank, from 0 to 1."""
        return ((each.quad, each.alike, each.blank * each.is_handled) for each in self._readings if not each.shows)

    def check(self, view: View, places: Places) -> None:
        """Note which cards still look as they did."""
        for each in self._readings:
            place = places.at(each.quad)
            if place.still_for == 0:
                each.compare(view.likeness(each.quad))
            each.is_handled = place.is_touched or (each.is_handled and not each.shows)
            is_in_new_light = each.is_shaded and place.still_for > CALM_SECONDS and not place.is_touched
            if not each.shows and (place.is_under_a_hand or (place.is_touched and not place.still_for)):
                each.read_at, each.wait = view.time, PLAIN_SECONDS
            elif is_in_new_light if each.shows else (each.wait == math.inf or not place.still_for):
                each.wait = min(each.wait, PLAIN_SECONDS)
        self._readings = [each for each in self._readings if each.alike > 0.5 or places.at(each.quad).bare < 0.9]

    def is_due(self, time: float, moved_at: float) -> bool:
        return self._is_stale(time, moved_at) or any(each.is_due(time) for each in self._readings)

    def search(self, view: View, places: Places | None, changed: Sequence[Point] = ()) -> None:
        """Read what is due, and what is new round these points. With no `places`, or now and then, read everything."""
        to_table, self.searched_at = np.linalg.inv(view.to_frame), view.time
        due = [each for each in self._readings if each.is_due(view.time)]
        if places is None or self._is_stale(view.time, view.moved_at):
            kept, sight = [each for each in self._readings if places and not each.shows], self._read_all(view)
            self.unread = tuple(_quad(quad, to_table) for quad in sight.unread)
            self._count_refreshed = len(sight.cards) + len(sight.face_down)
        else:
            kept = [each for each in self._readings if not (each.shows and each in due)]
            sight = self._read_changed(view, kept, due, changed, places)
        if places:  # A card that was certain, and looks just as it did, is not lost to one failed reading.
            kept += (each for each in self._readings if each not in kept and each.seen and each.seen.certain)
        for each in (each for each in due if each in kept):
            each.read_at, each.wait = view.time, 2 * max(each.wait, PLAIN_SECONDS)
        cards = [replace(seen, id=0, corners=_quad(seen.corners, to_table)) for seen in sight.cards]
        new = [self._reading(view, seen.corners, seen) for seen in cards]
        new += [self._reading(view, _quad(back, to_table), None) for back in sight.face_down]
        self._readings = [each for each in kept if not _reading_at(each.quad, new)] + new

    def _is_stale(self, time: float, moved_at: float) -> bool:
        """Only a whole reading shows unread places. It is slow on a busy cloth, so it waits for a lull."""
        is_in_doubt = self.unread or len(self.cards) + len(self.backs) > self._count_refreshed
        # On another cloth, all the cards pass for pictures until the whole of it is read.
        is_in_doubt = is_in_doubt or 2 * sum(map(_may_be_no_card, self.cards)) > len(self.cards)
        waited = time - self._refreshed_at
        if self._refreshed_at < moved_at + 2 * CALM_SECONDS <= time:
            return waited > (_SOONEST_REFRESH_SECONDS if is_in_doubt else _REFRESH_SECONDS)
        return waited > _RAREST_REFRESH_SECONDS

    def _read_all(self, view: View) -> Sight:
        sight, self._refreshed_at = see(view.frame_bgr, memory=self._memory), view.time
        if lengths := [card_length(seen.corners) for seen in sight.cards if seen.certain]:
            # Small changes are ignored, so that one place is found at one scale each time.
            self._card_px = self._card_px if abs(self._card_px / median(lengths) - 1) < _SAME_SCALE else median(lengths)
        return sight

    def _read_changed(
        self, view: View, kept: Sequence[_Reading], due: Sequence[_Reading], changed: Sequence[Point], places: Places
    ) -> Sight:
        if not (points := [*changed, *(centre(each.quad) for each in due)]):
            return Sight(())
        outlines, strengths = self._outlines_round(view.frame_bgr, warped(points, view.to_frame))
        found = [_quad(corners, np.linalg.inv(view.to_frame)) for corners in outlines]
        chosen = [
            index
            for index, quad in enumerate(found)
            if _is_unread(quad, kept, places) and self._may_be_a_card(view, quad, strengths[index], places)
        ]
        outlines, strengths = outlines[chosen], strengths[chosen]
        for each in due:  # The finder can miss a card that it found before.
            if each.blank < 0.5 and not any(_reading_at(quad, [each]) for quad in found):
                outlines = np.concatenate([outlines, warped(each.quad, view.to_frame)[None]])
                strengths = np.append(strengths, np.float32(0.5))
        sight = see_at(view.frame_bgr, outlines, strengths, self._memory)
        read = [*(seen.corners for seen in sight.cards), *sight.face_down]
        for index, corners in zip(chosen, outlines.tolist(), strict=False):
            if all(off_centre(quad, centre(corners)) > SAME_PLACE for quad in read):
                self._reject(view, found[index])
        return sight

    def _reject(self, view: View, quad: Quad) -> None:
        """This was no card. It may only have been out of focus, so it is tried again, ever more seldom."""
        last = _reading_at(quad, self._rejects)
        wait = 4 * last.wait if last and last.shows else PLAIN_SECONDS
        others = [each for each in self._rejects[-_REJECTS_KEPT:] if each is not last]
        self._rejects = [*others, _Reading(quad, None, view.likeness(quad), view.time, wait)]

    def _outlines_round(self, frame_bgr: Pixels, points: Floats) -> tuple[Floats, Floats]:
        """The finder looks at just enough of the frame to hold any card that lies on one of these points."""
        size_wh = np.array(frame_bgr.shape[1::-1])
        card_px = self._card_px or size_wh[1] / 4
        scale = finder_side((size_wh[0], size_wh[1]), card_px) / math.sqrt(size_wh.prod())
        box, step = np.reshape(bounds(points.tolist()), (2, 2)), FINDER_SIDE_MULTIPLE / scale
        extent = np.minimum(np.ceil((box[1] - box[0] + 2.4 * card_px) / step) * step, size_wh).astype(int)
        left, top = corner = np.clip(box.mean(axis=0) - extent / 2, 0, size_wh - extent).astype(int)
        part = frame_bgr[top : top + extent[1], left : left + extent[0]]
        outlines, strengths = find_outlines(part, scale * math.sqrt(extent.prod()))
        outlines += corner
        # A card that the part's own edge cuts would be read as another.
        low, high = np.where(corner > 0, corner, -np.inf), np.where(corner + extent < size_wh, corner + extent, np.inf)
        whole = ((outlines > low + card_px / 8) & (outlines < high - card_px / 8)).all(axis=(1, 2))
        return outlines[whole], strengths[whole]

    def _may_be_a_card(self, view: View, quad: Quad, strength: float, places: Places) -> bool:
        """A printed cloth is full of outlines. A faint one needs a second witness, and a rejected one a new look."""
        if strength <= SURE_FINDER and places.at(quad).card <= 0.2 and not _reading_at(quad, self._readings):
            return False
        if reject := _reading_at(quad, self._rejects):
            reject.compare(view.likeness(reject.quad))
        return not (reject and reject.shows) or reject.is_due(view.time)

    def _reading(self, view: View, quad: Quad, seen: SeenCard | None) -> _Reading:
        wait = PLAIN_SECONDS
        if last := _reading_at(quad, self._readings):
            agrees = seen.certain and last.seen and last.seen.card == seen.card if seen else not last.seen
            wait = math.inf if agrees else 2 * last.wait if last.shows and last.wait < math.inf else wait
        return _Reading(quad, seen, view.likeness(quad), view.time, wait)


def _may_be_no_card(seen: SeenCard) -> bool:
    return reading_of(seen).doubt is Doubt.MAYBE_NO_CARD


def _is_unread(quad: Quad, readings: Sequence[_Reading], places: Places) -> bool:
    place, reading = places.at(quad), _reading_at(quad, readings)
    if reading and reading.shows:
        return False
    # Under fingers, a card that is known already can wait for a second.
    return not place.is_touched or (place.covered < 1 - _LEGIBLE and place.still_for > bool(reading))


def _reading_at(quad: Quad, readings: Sequence[_Reading]) -> _Reading | None:
    return next((each for each in readings if off_centre(each.quad, centre(quad)) < SAME_PLACE), None)


def _quad(corners: Floats | Quad, homography: Floats) -> Quad:
    return tuple((x, y) for x, y in warped(corners, homography).tolist())
