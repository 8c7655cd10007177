"""Cards that lie face down. A back has no face to tell it by, so it is known by its place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from setvision.geometry import SAME_PLACE, Quad, centre, off_centre
from setvision.tracking.look import Look, Places
from setvision.tracking.track import DOUBTFUL_SECONDS, GRUDGING_SECONDS, PLAIN_SECONDS, is_touched, weighed


@dataclass(eq=False)
class Back:
    home: Quad
    seen_at: float
    presence: float = 0
    has_arrived: bool = False


class Backs:
    def __init__(self) -> None:
        self._backs: list[Back] = []

    @property
    def lying(self) -> list[Quad]:
        return [back.home for back in self._backs if back.has_arrived]

    @property
    def undecided(self) -> list[Quad]:
        return [back.home for back in self._backs if back.presence < 1]

    def follow(self, look: Look, seconds: float, places: Places) -> list[Back]:
        """Gives those that have gone. One that is hidden has not."""
        for back in self._backs:
            place = places.at(back.home)
            if _lies_on(back, look.backs) and (back.has_arrived or not is_touched(place)):
                back.seen_at, needed = look.time, DOUBTFUL_SECONDS / 2
            elif place.bare > 0.5 or not back.has_arrived or _lies_on(back, [seen.corners for seen in look.sightings]):
                needed = -PLAIN_SECONDS
            else:
                needed = DOUBTFUL_SECONDS if is_touched(place) else -GRUDGING_SECONDS
            back.presence = weighed(back.presence, seconds, needed)
            back.has_arrived |= back.presence == 1
        gone = [back for back in self._backs if back.has_arrived and not back.presence]
        self._backs = [back for back in self._backs if back.presence]
        for quad in look.backs:
            if not is_touched(places.at(quad)) and not any(_lies_on(back, [quad]) for back in self._backs):
                self._backs.append(Back(quad, look.time))
        return gone


def _lies_on(back: Back, quads: Sequence[Quad]) -> bool:
    return any(off_centre(back.home, centre(quad)) < SAME_PLACE for quad in quads)
