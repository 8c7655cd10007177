"""One card followed from look to look, face up or down, with the evidence that it is there."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from setvision.game.cards import Card
from setvision.geometry import SAME_PLACE, Quad, centre, off_centre, same_outline, scaled_about_centre
from setvision.table.seen import Doubt, SeenCard, reading_of
from setvision.tracking.belief import Belief
from setvision.tracking.look import BARE, Look, Place, Places
from setvision.tracking.state import Departure


class State(Enum):
    STRANGE = auto()
    """In view but not in play: arriving, in a hand, or beyond the play area. Out of sight, it is soon forgotten."""
    LAID = auto()
    """It stays through any time out of sight, until it is seen to be gone."""
    GONE = auto()


@dataclass(eq=False)
class Track:
    """`home` is where the card last lay at rest, and `presence` runs from 0, surely gone, to 1, surely there."""

    face: Belief | None
    """None for a back, which is known by its place alone."""
    home: Quad
    seen_at: float
    """When it was last seen at home. It has lain there since `laid_at`."""
    laid_at: float = 0
    state: State = State.STRANGE
    id: int = 0
    presence: float = 0
    hidden: bool = False
    """Out of sight, or with fingers on it."""
    hidden_at: deque[float] = field(default_factory=lambda: deque(maxlen=80))
    disturbed: bool = False
    """The picture of its place has changed since it was last seen there, or just before it was first seen."""
    handled: bool = False
    """A hand has been over it since it was last seen."""
    barest: tuple[float, float] = (0, 0)
    """The most of its place that has shown bare since then, and when. A hand that came later found it gone."""
    stirred_at: float = 0
    """When the picture round it last changed while it did not show."""
    uncovered: bool = False
    misread_as: Card | None = None
    departure: Departure = field(default=Departure(0, 0))

    @property
    def card(self) -> Card | None:
        return self.face.seen.card if self.face else None

    @property
    def certain(self) -> bool:
        return self.face is not None and self.face.seen.certain

    @property
    def surroundings(self) -> Quad:
        return scaled_about_centre(self.home, 2.2)

    def lies_at(self, quad: Quad) -> bool:
        return off_centre(self.home, centre(quad)) < SAME_PLACE

    def reads_like(self, sighting: SeenCard | None) -> bool:
        return sighting.card in (self.card, self.misread_as) if sighting else self.face is None

    def could_be(self, sighting: SeenCard | None) -> bool:
        if not (self.face and sighting):
            return False
        ours, theirs = (reading_of(seen).options for seen in (self.face.seen, sighting))
        return all(set(first) & set(second) for first, second in zip(ours, theirs, strict=True))

    def weigh(self, change: float) -> None:
        self.presence = min(1, max(0, round(self.presence + change, 3)))

    def see(self, time: float, sighting: SeenCard | None, place: Place) -> None:
        self.seen_at, self.hidden, self.handled, self.barest = time, place.is_touched, False, (0, 0)
        self.disturbed &= self.state is State.STRANGE
        if not (self.face and sighting):
            return
        # A poor view of something that passes over a card is no reason to doubt the card.
        if not self.certain or (not place.is_touched and (place.still_for > 0 or sighting.certain)):
            self.face.add(sighting)
        if not (place.is_touched or is_covered(sighting) or same_outline(self.home, sighting.corners)):
            self.home = sighting.corners

    def miss(self, time: float, seconds: float, places: Places) -> None:
        place = places.at(self.home)
        self.hidden = place.is_touched or place.alike < 0.5
        self.handled |= place.is_touched
        self.disturbed |= self.handled or place.still_for < seconds
        self.barest = max(self.barest, (min(place.bare, BARE), time), key=lambda each: each[0])
        if not min(place.still_for, places.at(self.surroundings).still_for):
            self.stirred_at = time
        if place.is_under_a_hand:
            self.hidden_at.append(time)


def faces_of(tracks: Sequence[Track]) -> list[SeenCard]:
    return [replace(track.face.seen, id=track.id, corners=track.home) for track in tracks if track.face]


def is_covered(sighting: SeenCard) -> bool:
    return reading_of(sighting).doubt is Doubt.COVERED


Sighting = tuple[Quad, SeenCard | None]
"""An outline, with no card for a back."""


def match(tracks: Sequence[Track], look: Look) -> tuple[dict[Track, Sighting], list[Sighting]]:
    """Pair each card with its likeness in its place, those that are laid first. The other sightings are strangers."""
    matched: dict[Track, Sighting] = {}
    strangers: list[Sighting] = [*((seen.corners, seen) for seen in look.sightings), *((q, None) for q in look.backs)]
    for state in (State.LAID, State.STRANGE):
        for is_like in (Track.reads_like, Track.could_be):
            for track in (track for track in tracks if track.state is state and track not in matched):
                alike = (each for each in strangers if is_like(track, each[1]) and track.lies_at(each[0]))
                if found := next(alike, None):
                    matched[track] = found
                    strangers = [each for each in strangers if each is not found]
    return matched, strangers
