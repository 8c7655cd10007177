"""Answers to the tracker's questions about places on the table, from the pictures of them now and earlier."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from setvision.geometry import Point, Quad, centre, off_centre, same_outline, scaled_about_centre
from setvision.pictures.arrays import Floats, Pixels, warped
from setvision.tracking.state import TableState
from setvision.watching import changes
from setvision.watching.backdrop import Backdrop
from setvision.watching.lookout import Outlook, look_out, place_picture
from setvision.watching.motion import Motion

_CALM_SECONDS = 0.35
_PAUSE_SECONDS = 0.45  # A card that is being carried may pause for this long.
_HELD_AT_MOST_SECONDS = 4  # A card that stays put this long beside a hand is lying there.
_INSIDE, _SURROUNDINGS = 0.87, 2.2  # Sizes, against the card's own.
_MOVED, _NEIGHBOUR = 0.7, 3  # From a card's centre, with its edge at 1.
_LOOKS_POOLED = 40
# The lookout's chances.
_COVERED, _BARE_IN_A_TAKE, _BARE, _BARE_BESIDE_AN_ARM = 0.03, 0.25, 0.94, 0.99
_PERHAPS_HELD, _SURELY_HELD = 0.2, 0.9


@dataclass(eq=False)
class _Snapshot:
    """A small picture. `from_frame` maps the present frame into it, however the camera has moved since."""

    picture: Pixels
    from_frame: Floats

    def place(self, quad: Quad) -> Pixels:
        return place_picture(self.picture, warped(quad, self.from_frame))


@dataclass(frozen=True)
class _Unseen:
    """The place of a card that does not show, and the lookout's chances that it is bare."""

    middle: Point
    still_for: float
    chances: tuple[float, ...]

    @property
    def bare(self) -> float:
        return fmean(self.chances)


class PicturedPlaces:
    """Call `update` before the tracker looks, and `remember` afterwards."""

    def __init__(self, motion: Motion, backdrop: Backdrop) -> None:
        self._table = self._now = _Snapshot(motion.unsteadied, motion.to_unsteadied)
        self._motion, self._backdrop = motion, backdrop
        self._earlier: dict[int, tuple[_Snapshot, Floats]] = {}  # Each card's best picture, and its corners there.
        self._unseen: dict[int, _Unseen] = {}
        self._of_another_scene: set[int] = set()

    def update(self, motion: Motion, backdrop: Backdrop, new_scene: bool) -> None:
        """A `new_scene` is another table, or this one from elsewhere. A card that is not found in it is gone."""
        self._motion, self._backdrop = motion, backdrop
        self._now = _Snapshot(motion.unsteadied, motion.to_unsteadied)
        if new_scene:
            self._of_another_scene, self._earlier, self._table = set(self._earlier), {}, self._now

    def remember(self, state: TableState) -> None:
        """Keep a picture of each card in view, a calm one where there is one, and of the table with no hands."""
        earlier = {}
        for seen in state.cards:
            kept = self._earlier.get(seen.id)
            if kept is None or (seen.id not in state.hidden and self._improves_on(kept, seen.corners)):
                kept = self._now, warped(seen.corners, self._now.from_frame)
            earlier[seen.id] = kept
        self._earlier = earlier
        self._of_another_scene &= state.hidden
        self._unseen = {card_id: place for card_id, place in self._unseen.items() if card_id in state.hidden}
        if (state.settled and not state.hidden) or self._motion.still_for(()) > _HELD_AT_MOST_SECONDS:
            self._table = self._now

    def move(self, warp: Floats) -> None:
        """The camera moved, and `warp` gives where a point is now."""
        for snapshot in {self._table, *(snapshot for snapshot, _ in self._earlier.values())}:
            snapshot.from_frame = snapshot.from_frame @ np.linalg.inv(warp)

    def still_for(self, quad: Quad) -> float:
        return self._motion.still_for(scaled_about_centre(quad, _INSIDE))

    def is_held(self, quad: Quad) -> bool:
        if (still_for := self.still_for(quad)) >= _HELD_AT_MOST_SECONDS:
            return False
        return self._outlook(self._table, quad).held > (_PERHAPS_HELD if still_for < _PAUSE_SECONDS else _SURELY_HELD)

    def is_bare(self, card_id: int, quad: Quad) -> bool:
        if card_id in self._of_another_scene:
            return True
        if not self._motion.shows(quad):
            return False
        bare = self._chance_of_bare(card_id, quad)
        covered = [each for other, each in self._unseen.items() if other != card_id and each.bare < _COVERED]
        if any(off_centre(quad, each.middle) < _NEIGHBOUR for each in covered):
            return bare > _BARE_BESIDE_AN_ARM
        # Cards leave by threes, so the rest of a take needs less proof. A dark hand can pass for a shadow on the table.
        return bare > (_BARE_IN_A_TAKE if len(self._earlier) % 3 and self._is_calm(quad) else _BARE)

    def reached_from(self, quad: Quad) -> Point | None:
        return self._backdrop.arm_entry(self._motion.in_steady_view(scaled_about_centre(quad, _INSIDE)))

    def _chance_of_bare(self, card_id: int, quad: Quad) -> float:
        """Over all looks since the place last moved, so that a long rest gives noise no more chances."""
        now = self._outlook(self._earlier[card_id][0] if card_id in self._earlier else self._table, quad).bare
        last, still_for = self._unseen.get(card_id), self.still_for(quad)
        chances = last.chances[-_LOOKS_POOLED:] if last and still_for > last.still_for else ()
        self._unseen[card_id] = _Unseen(centre(quad), still_for, (*chances, now))
        return self._unseen[card_id].bare

    def _improves_on(self, kept: tuple[_Snapshot, Floats], quad: Quad) -> bool:
        has_moved = not same_outline(kept[1].tolist(), warped(quad, kept[0].from_frame).tolist(), _MOVED)
        return has_moved or self._is_calm(quad)

    def _is_calm(self, quad: Quad) -> bool:
        return self._motion.still_for(scaled_about_centre(quad, _SURROUNDINGS)) >= _CALM_SECONDS

    def _outlook(self, earlier: _Snapshot, quad: Quad) -> Outlook:
        gain = changes.exposure_gain(earlier.picture, self._now.picture)
        return look_out(changes.exposed_like(earlier.place(quad), gain), self._now.place(quad))
