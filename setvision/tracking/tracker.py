"""Follow cards from look to look. Hidden is not gone: a card leaves only when its place shows something else."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from setvision.game.cards import Card
from setvision.geometry import SAME_PLACE, Box, Point, Quad, centre, off_centre, on_card, reading_order
from setvision.table import Doubt, SeenCard, known_card, pick, plausible_cards, reading_of
from setvision.tracking.area import PlayArea, main_group
from setvision.tracking.belief import Belief
from setvision.tracking.state import Departure, Places, TableState

SETTLING_SECONDS = 0.5

_JITTER = 0.1  # Of the way from a card's centre to its edge. An outline that moves less is left where it is.
_LOOKS_TO_ARRIVE = {True: 2, False: 5}  # By whether the card is certain.
_LOOKS_TO_LEAVE = 2
_LOOKS_A_FAINT_CARD_MAY_MISS = 3
_CREDIBLE, _CREDIBLE_BEYOND_AREA = 0.25, 0.5  # The least confidence of a newcomer.
_TAKEN_TOGETHER_SECONDS = 5
_SAME_ARM = 0.25  # Of the picture.


@dataclass(eq=False)
class _Track:
    """`home` is where the card last lay at rest. `corners` follow it while a hand slides it."""

    id: int
    belief: Belief
    home: Quad
    corners: Quad
    looks: int = 1
    in_view: bool = True
    bare_looks: int = 0
    missed_looks: int = 0
    origins: list[Point] = field(default_factory=list)
    misread_as: Card | None = None

    @property
    def card(self) -> Card:
        return self.belief.seen.card

    def lies_at(self, quad: Quad) -> bool:
        return off_centre(self.home, centre(quad)) < SAME_PLACE

    def reads_like(self, sighting: SeenCard) -> bool:
        return sighting.card in (self.card, self.misread_as)

    def could_be(self, sighting: SeenCard) -> bool:
        covered = reading_of(sighting).doubt is Doubt.COVERED
        return covered or not set(plausible_cards(sighting)).isdisjoint(plausible_cards(self.belief.seen))

    def is_echoed_by(self, sighting: SeenCard) -> bool:
        """Whether this is a second, poor outline of the card, and no newcomer."""
        return off_centre(self.corners, centre(sighting.corners)) < 1.3 and (
            self.reads_like(sighting) or not sighting.certain
        )

    def settle(self, sighting: SeenCard) -> None:
        self.belief.add(sighting)
        self.looks += 1
        if any(abs(abs(way) - 1) > _JITTER for corner in sighting.corners for way in on_card(self.home, corner)):
            self.home = sighting.corners
        self.corners = self.home


class Tracker:
    """Call `look` with each frame's readings, and `state` for the table."""

    def __init__(self, chosen_area: Box | None = None) -> None:
        self.area = PlayArea(chosen_area)
        self._tracks: list[_Track] = []
        self._others: list[_Track] = []  # At rest but not on the table: arriving, or beyond the area.
        self._gone: dict[Card, int] = {}
        self._departures: dict[int, Departure] = {}
        self._ids = count(1)
        self._changing = False

    @property
    def homes(self) -> list[Quad]:
        return [track.home for track in self._tracks]

    def state(self, time: float, still_seconds: float, blind: bool = False) -> TableState:
        """The table, given how long nothing has moved over the play area."""
        cards = tuple(replace(track.belief.seen, id=track.id, corners=track.corners) for track in self._tracks)
        hidden = frozenset(track.id for track in self._tracks if not track.in_view)
        settled = still_seconds >= SETTLING_SECONDS - 1e-6 and not self._changing and not blind
        return TableState(time, cards, hidden, settled, blind, dict(self._departures), self._changing)

    def look(self, time: float, sightings: Sequence[SeenCard], places: Places) -> None:
        matched, strangers = self._match(sightings)
        for track in list(self._tracks):
            if track in matched:
                self._see(track, matched[track], places)
            else:
                self._miss(time, track, places)
        resting = [sighting for sighting in strangers if _is_credible(sighting) and places.at_rest(sighting.corners)]
        self._follow_others([each for each in resting if not any(track.is_echoed_by(each) for track in matched)])
        self._admit(time)
        unsure_yet = any(not _has_arrived(other) and self._may_join(other.home) for other in self._others)
        self._changing = unsure_yet or any(track.bare_looks for track in self._tracks)

    def move(self, moved: Callable[[Quad], Quad]) -> None:
        """The camera moved, and `moved` gives where an outline is now."""
        self.area.move(moved)
        for track in (*self._tracks, *self._others):
            track.home, track.corners = moved(track.home), moved(track.corners)

    def choose_area(self, box: Box | None) -> None:
        """Use this box as the play area, or with None find it from the layout again."""
        self.area = PlayArea(box)
        if box is None:
            self.area.found_among([track.home for track in (*self._tracks, *self._others)])
        self._tracks = [track for track in self._tracks if self.area.contains(track.home)]
        self._changing = True

    def correct(self, card_id: int, card: Card) -> None:
        """A person says what this card is. That holds for as long as it lies there."""
        pick(self.state(0, 0).cards, [card_id])
        track = next(track for track in self._tracks if track.id == card_id)
        track.misread_as = track.misread_as or track.card
        track.belief = Belief(known_card(card_id, card, track.home))

    def _match(self, sightings: Sequence[SeenCard]) -> tuple[dict[_Track, SeenCard], list[SeenCard]]:
        """Pair sightings with tracks: the same card in its place, then elsewhere, then a likeness in its place."""

        def elsewhere(track: _Track, sighting: SeenCard) -> bool:
            doubt = reading_of(sighting).doubt
            trusted = (
                doubt is None or (doubt is Doubt.COVERED and sighting.confidence > 0.8) or not track.belief.seen.certain
            )
            return trusted and track.reads_like(sighting) and self.area.contains(sighting.corners)

        matched: dict[_Track, SeenCard] = {}
        strangers = list(sightings)
        rules: list[Callable[[_Track, SeenCard], bool]] = [
            lambda track, sighting: track.reads_like(sighting) and track.lies_at(sighting.corners),
            elsewhere,
            lambda track, sighting: track.lies_at(sighting.corners) and track.could_be(sighting),
        ]
        for fits in rules:
            for track in self._tracks:
                if track not in matched and (found := next((each for each in strangers if fits(track, each)), None)):
                    matched[track] = found
                    strangers = [each for each in strangers if each is not found]
        return matched, strangers

    def _see(self, track: _Track, sighting: SeenCard, places: Places) -> None:
        resting = places.at_rest(sighting.corners)
        covered = reading_of(sighting).doubt is Doubt.COVERED and track.belief.seen.certain
        track.in_view, track.bare_looks = not covered and (resting or track.lies_at(sighting.corners)), 0
        if resting and not (covered and track.lies_at(sighting.corners)):
            track.settle(sighting)
        elif not track.lies_at(sighting.corners):
            track.corners = sighting.corners
        if resting or track.in_view:
            track.origins.clear()
        else:
            self._note_arm(track, places)

    def _miss(self, time: float, track: _Track, places: Places) -> None:
        track.in_view, track.corners = False, track.home
        track.bare_looks = track.bare_looks + 1 if places.is_bare(track.home) else 0
        if track.bare_looks >= _LOOKS_TO_LEAVE:
            self._remove(time, track)
        elif not track.bare_looks:
            self._note_arm(track, places)

    def _note_arm(self, track: _Track, places: Places) -> None:
        if origin := places.reached_from(track.corners):
            track.origins = [*track.origins[-40:], origin]

    def _remove(self, time: float, track: _Track) -> None:
        self._tracks.remove(track)
        self._departures.pop(self._gone.get(track.card, 0), None)
        self._gone[track.card] = track.id
        one_arm = track.origins and all(math.dist(origin, track.origins[-1]) < _SAME_ARM for origin in track.origins)
        self._departures[track.id] = Departure(time, track.origins[len(track.origins) // 2] if one_arm else None)

    def _follow_others(self, sightings: Sequence[SeenCard]) -> None:
        for other in self._others:
            other.missed_looks += 1
        for sighting in sightings:
            if known := next(
                (each for each in self._others if each.lies_at(sighting.corners) and each.could_be(sighting)), None
            ):
                known.missed_looks = 0
                known.settle(sighting)
            else:
                self._others.append(_Track(0, Belief(sighting), sighting.corners, sighting.corners))
        self._others = [
            each
            for each in self._others
            if each.missed_looks <= _LOOKS_A_FAINT_CARD_MAY_MISS * (not each.belief.seen.certain)
        ]

    def _may_join(self, quad: Quad) -> bool:
        return not self.area.size or self.area.contains(quad) or self.area.is_beside(quad)

    def _admit(self, time: float) -> None:
        ready = [other for other in self._others if _has_arrived(other) and not other.missed_looks]
        if not self.area.chosen and not self._find_area(ready):
            return
        joining: list[_Track] = []
        while found := [other for other in ready if other not in joining and self._belongs(time, other)]:
            joining += found
        for index in reading_order([track.home for track in joining]):
            track = joining[index]
            for old in [
                old for old in self._tracks if not old.in_view and off_centre(track.home, centre(old.home)) < 0.8
            ]:
                self._remove(time, old)
            track.id = self._gone.pop(track.card, 0) or next(self._ids)
            self._departures.pop(track.id, None)
            self._others.remove(track)
            self._tracks.append(track)

    def _find_area(self, ready: Sequence[_Track]) -> bool:
        """Find the area, or find it again where a larger layout lies beyond it. False while that must wait."""
        beyond = [other.home for other in ready if not self.area.contains(other.home) and other.card not in self._gone]
        if not self.area.size:
            if not ready or (len(ready) < len(self._others) and max(other.looks for other in ready) < 8):
                return False
            self.area.found_among([other.home for other in ready])
        elif (
            len(beyond) >= 3 and len(beyond) > len(self._tracks) and len(main_group(beyond)[0]) > min(self.area.size, 8)
        ):
            self.area.found_among([*self.homes, *beyond])
            self._tracks = [track for track in self._tracks if self.area.contains(track.home)]
        return True

    def _belongs(self, time: float, other: _Track) -> bool:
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


def _is_credible(sighting: SeenCard) -> bool:
    return sighting.confidence > _CREDIBLE and reading_of(sighting).doubt is not Doubt.MAYBE_NO_CARD


def _has_arrived(other: _Track) -> bool:
    return other.looks >= _LOOKS_TO_ARRIVE[other.belief.seen.certain]
