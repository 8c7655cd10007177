"""Follow cards from look to look. Hidden is not gone: a card leaves only when its place shows something else."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import count

from setvision.game.cards import Card
from setvision.geometry import Box, Quad, centre, off_centre, reading_order, scaled_about_centre
from setvision.table.seen import SeenCard, known_card, pick
from setvision.tracking.area import FULL_LAYOUT, PlayArea, main_group
from setvision.tracking.belief import Belief
from setvision.tracking.newcomers import Newcomers, beneath, has_arrived
from setvision.tracking.state import SAME_ARM, Departure, Places, TableState
from setvision.tracking.track import Track, is_covered, is_still, match

_SETTLING_SECONDS = 0.5 - 1e-6
_LOOKS_TO_AWAIT_THE_LAYOUT = 8
_LOOKS_TO_LEAVE = 2
_CREDIBLE_BEYOND_AREA = 0.5  # The least confidence of a card that extends it.
_OVERLAID, _OVERLAID_SECONDS = 0.4, 0.35
_TAKEN_TOGETHER_SECONDS = 5
_ORIGINS_KEPT = 40


class Tracker:
    """Call `look` with each frame's readings, and `state` for the table."""

    def __init__(self, chosen_area: Box | None = None) -> None:
        self.area = PlayArea(chosen_area)
        self._tracks: list[Track] = []
        self._newcomers = Newcomers()
        self._gone: dict[Card, int] = {}
        self._departures: dict[int, Departure] = {}
        self._ids = count(1)
        self._changing = False

    @property
    def homes(self) -> list[Quad]:
        return [track.home for track in self._tracks]

    @property
    def cards(self) -> tuple[SeenCard, ...]:
        return tuple(track.seen for track in self._tracks)

    @property
    def cards_beyond(self) -> tuple[SeenCard, ...]:
        """Cards at rest in view that are not on the table, such as the tops of piles."""
        return tuple(track.seen for track in self._newcomers.tracks)

    def state(self, time: float, still_seconds: float, blind: bool = False) -> TableState:
        """The table, given how long nothing has moved over the play area."""
        hidden = frozenset(track.id for track in self._tracks if not track.in_view)
        settled = still_seconds >= _SETTLING_SECONDS and not self._changing and not blind
        return TableState(time, self.cards, hidden, settled, blind, dict(self._departures), self._changing)

    def look(self, time: float, sightings: Sequence[SeenCard], places: Places) -> None:
        matched, strangers = match(self._tracks, sightings, self.area.contains)
        for track in list(self._tracks):
            if track in matched:
                self._see(track, matched[track], places)
            else:
                self._miss(time, track, places)
        strangers = [each for each in strangers if not any(track.is_echoed_by(each) for track in matched)]
        self._newcomers.follow(strangers, self._tracks, places)
        self._admit(time)
        believed = self._newcomers.believed(self._tracks, self._may_join)
        awaited = [other.home for other in believed if not has_arrived(other, self._tracks)] + self._newcomers.in_hand
        self._changing = any(map(self._may_join, awaited)) or any(track.bare_looks for track in self._tracks)

    def move(self, moved: Callable[[Quad], Quad]) -> None:
        """The camera moved, and `moved` gives where an outline is now."""
        self.area.move(moved)
        for track in (*self._tracks, *self._newcomers.tracks):
            track.home, track.corners = moved(track.home), moved(track.corners)

    def forget_area(self) -> None:
        """The camera shows another scene. An area that the user chose stays."""
        self.area = PlayArea(self.area.chosen)

    def choose_area(self, box: Box | None) -> None:
        """Use this box as the play area, or with None find it from the layout again."""
        self.area = PlayArea(box)
        if box is None:
            self.area.found_among([track.home for track in (*self._tracks, *self._newcomers.tracks)])
        self._tracks = [track for track in self._tracks if self.area.contains(track.home)]
        for other in self._newcomers.tracks:
            other.was_laid = True  # The user has put it in play, or out of it.
        self._changing = True

    def correct(self, card_id: int, card: Card) -> None:
        """A person says what this card is. That holds for as long as it lies there."""
        pick(self.cards, [card_id])
        track = next(track for track in self._tracks if track.id == card_id)
        track.misread_as = track.misread_as or track.card
        track.belief = Belief(known_card(card_id, card, track.home))

    def _see(self, track: Track, sighting: SeenCard, places: Places) -> None:
        at_home = track.lies_at(sighting.corners)
        resting = is_still(sighting.corners, places) and (at_home or not places.is_held(sighting.corners))
        covered = is_covered(sighting) and track.certain
        track.in_view, track.bare_looks = not covered and (resting or at_home), 0
        if resting and not (covered and at_home):
            track.settle(sighting)
        elif not at_home:
            track.corners = sighting.corners
        if track.in_view:
            track.origins.clear()
        else:
            self._note_arm(track, places)

    def _miss(self, time: float, track: Track, places: Places) -> None:
        track.in_view, track.corners = False, track.home
        bare = is_still(track.home, places) and (
            places.is_bare(track.id, track.home) or self._is_overlaid(track, places)
        )
        track.bare_looks = track.bare_looks + 1 if bare else 0
        if track.bare_looks >= _LOOKS_TO_LEAVE:
            self._remove(time, track)
        elif not track.bare_looks:
            self._note_arm(track, places)

    def _is_overlaid(self, track: Track, places: Places) -> bool:
        """Whether other cards, in plain view, have come to rest on much of its place."""
        if places.still_for(track.home) < _OVERLAID_SECONDS:
            return False
        points = [centre(track.home), *scaled_about_centre(track.home, 0.3), *scaled_about_centre(track.home, 0.7)]
        others = [other.home for other in self._tracks if other.in_view]
        return sum(any(off_centre(other, point) < 1 for other in others) for point in points) > _OVERLAID * len(points)

    def _note_arm(self, track: Track, places: Places) -> None:
        if origin := places.reached_from(track.corners):
            track.origins = [*track.origins[-_ORIGINS_KEPT:], origin]

    def _remove(self, time: float, track: Track) -> None:
        self._tracks.remove(track)
        self._departures.pop(self._gone.get(track.card, 0), None)
        self._gone[track.card] = track.id
        one_arm = track.origins and all(math.dist(origin, track.origins[-1]) < SAME_ARM for origin in track.origins)
        self._departures[track.id] = Departure(time, track.origins[len(track.origins) // 2] if one_arm else None)

    def _may_join(self, quad: Quad) -> bool:
        return not self.area.size or self.area.contains(quad) or self.area.is_beside(quad)

    def _admit(self, time: float) -> None:
        believed = self._newcomers.believed(self._tracks, self._may_join)
        ready = [other for other in believed if has_arrived(other, self._tracks) and not other.missed_looks]
        if not self.area.chosen and not self._find_area(ready):
            return
        joining: list[Track] = []
        while found := [other for other in ready if other not in joining and self._belongs(other)]:
            joining += found
        for index in reading_order([track.home for track in joining]):
            track = joining[index]
            for old in beneath(track, self._tracks):
                self._remove(time, old)
            track.id = self._gone.pop(track.card, 0) or next(self._ids)
            self._departures.pop(track.id, None)
            self._newcomers.tracks.remove(track)
            self._tracks.append(track)

    def _find_area(self, ready: Sequence[Track]) -> bool:
        """Find the area, or find it again where a larger layout lies beyond it. False while that must wait."""
        if not self.area.size:
            patient = max((other.looks for other in ready), default=0) < _LOOKS_TO_AWAIT_THE_LAYOUT
            if not ready or (len(ready) < len(self._newcomers.tracks) and patient):
                return False
            self.area.found_among([other.home for other in ready])
            return True
        beyond = [other.home for other in ready if not self.area.contains(other.home) and other.card not in self._gone]
        outnumbers = len(beyond) >= 3 and len(beyond) > len(self._tracks)
        if outnumbers and len(main_group(beyond)[0]) >= min(self.area.size + 1, FULL_LAYOUT):
            self.area.found_among([*self.homes, *beyond])
            self._tracks = [track for track in self._tracks if self.area.contains(track.home)]
        return True

    def _belongs(self, other: Track) -> bool:
        """Whether a card at rest is in play. A new card beside the area grows it."""
        if self.area.contains(other.home):
            self.area.include(other.home)
            return True
        if any(track.card == other.card and not track.in_view for track in self._tracks):
            return False  # Its old place has not been seen yet.
        if other.card not in self._gone:
            dealt = self.area.is_beside(other.home) and other.belief.seen.confidence > _CREDIBLE_BEYOND_AREA
            if dealt:
                self.area.include(other.home)
            return dealt
        # One card moved just beyond the edge was tidied. Cards that left together were won.
        left = self._departures[self._gone[other.card]].time
        together = sum(abs(departure.time - left) < _TAKEN_TOGETHER_SECONDS for departure in self._departures.values())
        if together > 1:
            self.area.note_pile(other.home)
        return (
            together == 1
            and all(track.in_view for track in self._tracks)
            and self.area.is_beside(other.home, newly_dealt=False)
        )
