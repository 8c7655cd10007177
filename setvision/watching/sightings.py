"""The cards in a frame of video. One that looks as it did when it was read is not searched for or read again."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from setvision.geometry import SAME_PLACE, Quad, card_length, centre, off_centre
from setvision.pictures.arrays import Floats, Pixels, warped
from setvision.table.seen import SeenCard
from setvision.tracking.leaving import ENOUGH_TO_TELL
from setvision.tracking.look import Places
from setvision.tracking.track import PLAIN_SECONDS, is_covered_by_hand, is_touched
from setvision.vision.finder import SURE_FINDER, find_outlines
from setvision.vision.pipeline import Sight, finder_side, see, see_at

_REFRESH_SECONDS, _RAREST_REFRESH_SECONDS = 4, 30
_SAME_SCALE = 0.15
_LIKENESS_WH = (12, 18)
_LIKENESS_CORNERS = (np.array([(-0.08, -0.06), (1.08, -0.06), (-0.08, 1.06)]) * _LIKENESS_WH - 0.5).astype(np.float32)
_ALIKE = 0.12  # The greatest difference, as a share of the card's brightness.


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
        return np.asarray(tiny / (np.array(cv2.mean(tiny)[:3], np.float32) + 1))


@dataclass(eq=False)
class _Spot:
    """A card, or with None a back."""

    quad: Quad
    seen: SeenCard | None
    likeness: Floats
    read_at: float
    wait: float
    """Seconds until it is read again, though it looks the same. That doubles until two readings agree."""
    shows: bool = True


class Spotter:
    """Outlines are in the table's coordinates."""

    def __init__(self) -> None:
        self._spots: list[_Spot] = []
        self._card_px = 0.0
        self.searched_at = self._refreshed_at = -math.inf

    @property
    def sightings(self) -> tuple[SeenCard, ...]:
        return tuple(spot.seen for spot in self._spots if spot.shows and spot.seen)

    @property
    def backs(self) -> tuple[Quad, ...]:
        return tuple(spot.quad for spot in self._spots if spot.shows and not spot.seen)

    @property
    def outlines(self) -> list[Quad]:
        """Of what shows, and of what may show again when a hand has gone."""
        return [spot.quad for spot in self._spots]

    def check(self, view: View, places: Places) -> None:
        """Note which cards still look as they did."""
        for spot in self._spots:
            place = places.at(spot.quad)
            if place.still_for == 0:
                spot.shows = cv2.norm(view.likeness(spot.quad), spot.likeness, cv2.NORM_INF) < _ALIKE
            if not spot.shows and (is_covered_by_hand(place) or (is_touched(place) and not place.still_for)):
                spot.read_at, spot.wait = view.time, PLAIN_SECONDS
            elif not spot.shows and spot.wait == math.inf:
                spot.wait = 0
        self._spots = [spot for spot in self._spots if spot.shows or places.at(spot.quad).bare < 0.9]

    def is_due(self, time: float, moved_at: float) -> bool:
        return self._is_stale(time, moved_at) or any(_is_due(spot, time) for spot in self._spots)

    def search(self, view: View, places: Places | None) -> None:
        """Read what is new or due. With no `places`, or now and then, read everything at every scale."""
        to_table, self.searched_at = np.linalg.inv(view.to_frame), view.time
        if places is None or self._is_stale(view.time, view.moved_at):
            kept, sight = [], self._read_all(view)
        else:
            kept = [spot for spot in self._spots if not (spot.shows and _is_due(spot, view.time))]
            sight = self._read_changed(view, kept, places)
        cards = [replace(seen, id=0, corners=_quad(seen.corners, to_table)) for seen in sight.cards]
        new = [self._spot(view, seen.corners, seen) for seen in cards]
        new += [self._spot(view, _quad(back, to_table), None) for back in sight.face_down]
        self._spots = [spot for spot in kept if spot.shows or not _spot_at(spot.quad, new)] + new

    def _is_stale(self, time: float, moved_at: float) -> bool:
        """A picture that stays the same is read afresh ever more seldom."""
        still_then = min(self._refreshed_at - moved_at, _RAREST_REFRESH_SECONDS)
        return time - self._refreshed_at >= max(still_then, _REFRESH_SECONDS * (1 if moved_at < time else 2))

    def _read_all(self, view: View) -> Sight:
        sight, self._refreshed_at = see(view.frame_bgr), view.time
        if lengths := [card_length(seen.corners) for seen in sight.cards if seen.certain]:
            # Small changes are ignored, since a new scale makes the network lay out its buffers again.
            self._card_px = self._card_px if abs(self._card_px / median(lengths) - 1) < _SAME_SCALE else median(lengths)
        return sight

    def _read_changed(self, view: View, kept: Sequence[_Spot], places: Places) -> Sight:
        height, width = view.frame_bgr.shape[:2]
        outlines, strengths = find_outlines(view.frame_bgr, finder_side((width, height), self._card_px or height / 4))
        found = [_quad(corners, np.linalg.inv(view.to_frame)) for corners in outlines]
        looks = zip(found, strengths.tolist(), strict=True)
        chosen = np.flatnonzero(
            [self._may_be_a_card(quad, strength, places) and _is_unread(quad, kept, places) for quad, strength in looks]
        )
        outlines, strengths = outlines[chosen], strengths[chosen]
        for spot in (spot for spot in self._spots if _is_due(spot, view.time)):
            if not any(_spot_at(quad, [spot]) for quad in found):  # The finder can miss a card that it found before.
                outlines = np.concatenate([outlines, warped(spot.quad, view.to_frame)[None]])
                strengths = np.append(strengths, np.float32(0.5))
            if not spot.shows:
                spot.read_at, spot.wait = view.time, 2 * max(spot.wait, PLAIN_SECONDS)
        return see_at(view.frame_bgr, outlines, strengths)

    def _may_be_a_card(self, quad: Quad, strength: float, places: Places) -> bool:
        """A printed cloth is full of faint outlines. Those need a second witness."""
        return strength > SURE_FINDER or places.at(quad).card > ENOUGH_TO_TELL / 2 or bool(_spot_at(quad, self._spots))

    def _spot(self, view: View, quad: Quad, seen: SeenCard | None) -> _Spot:
        wait = PLAIN_SECONDS
        if last := _spot_at(quad, self._spots):
            agrees = seen.certain and last.seen and last.seen.card == seen.card if seen else not last.seen
            wait = math.inf if agrees else 2 * last.wait if last.shows and last.wait < math.inf else wait
        return _Spot(quad, seen, view.likeness(quad), view.time, wait)


def _is_due(spot: _Spot, time: float) -> bool:
    return time - spot.read_at >= spot.wait - 0.01


def _is_unread(quad: Quad, spots: Sequence[_Spot], places: Places) -> bool:
    place, spot = places.at(quad), _spot_at(quad, spots)
    if spot and spot.shows:
        return False
    return not is_touched(place) or (place.covered < ENOUGH_TO_TELL and place.still_for > 0)


def _spot_at(quad: Quad, spots: Sequence[_Spot]) -> _Spot | None:
    return next((spot for spot in spots if off_centre(spot.quad, centre(quad)) < SAME_PLACE), None)


def _quad(corners: Floats | Quad, homography: Floats) -> Quad:
    return tuple((x, y) for x, y in warped(corners, homography).tolist())
