"""One card followed from look to look, with the evidence that it is there."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from setvision.game.cards import Card
from setvision.geometry import SAME_PLACE, Quad, centre, off_centre, same_outline
from setvision.table.seen import Doubt, SeenCard, reading_of
from setvision.tracking.belief import Belief
from setvision.tracking.look import Place

PLAIN_SECONDS, DOUBTFUL_SECONDS, GRUDGING_SECONDS = 0.2, 0.6, 1.6
"""How long evidence of each kind must last to put a card on the table or take it off."""
_TOUCHED = 0.15  # The share of a card under a hand.


@dataclass(eq=False)
class Track:
    """`home` is where the card last lay at rest, and `presence` runs from 0, surely gone, to 1, surely there."""

    belief: Belief
    home: Quad
    seen_at: float
    """When it was last seen at home."""
    id: int = 0
    presence: float = 0
    hidden: bool = False
    disturbed: bool = False
    """The picture of its place has changed since it was last seen there, or just before it was first seen."""
    handled: bool = False
    """A hand has been over it since it was last seen."""
    approached: bool = False
    """Fingertips have been beside it since it was last seen."""
    stirred_at: float = math.inf
    """When the picture round it last changed while it did not show."""
    misread_as: Card | None = None

    @property
    def card(self) -> Card:
        return self.belief.seen.card

    @property
    def certain(self) -> bool:
        return self.belief.seen.certain

    @property
    def seen(self) -> SeenCard:
        return replace(self.belief.seen, id=self.id, corners=self.home)

    def lies_at(self, quad: Quad) -> bool:
        return off_centre(self.home, centre(quad)) < SAME_PLACE

    def reads_like(self, sighting: SeenCard) -> bool:
        return sighting.card in (self.card, self.misread_as)

    def could_be(self, sighting: SeenCard) -> bool:
        ours, theirs = (reading_of(seen).options for seen in (self.belief.seen, sighting))
        return all(set(first) & set(second) for first, second in zip(ours, theirs, strict=True))

    def weigh(self, seconds: float, seconds_needed: float) -> None:
        self.presence = weighed(self.presence, seconds, seconds_needed)

    def settle(self, time: float, sighting: SeenCard, place: Place) -> None:
        self.seen_at = time
        # A poor view of something that passes over a card is no reason to doubt the card.
        if not self.certain or (not is_touched(place) and (place.still_for > 0 or sighting.certain)):
            self.belief.add(sighting)
        if not (is_touched(place) or is_covered(sighting) or same_outline(self.home, sighting.corners)):
            self.home = sighting.corners


def weighed(presence: float, seconds: float, seconds_needed: float) -> float:
    """Add evidence: for a card where `seconds_needed` is positive, and against it where that is negative."""
    return min(1, max(0, round(presence + seconds / seconds_needed, 3)))


def is_covered(sighting: SeenCard) -> bool:
    return reading_of(sighting).doubt is Doubt.COVERED


def is_covered_by_hand(place: Place) -> bool:
    return place.covered - place.beyond > _TOUCHED


def is_touched(place: Place) -> bool:
    return is_covered_by_hand(place) or place.held > 0.5


def match(tracks: Sequence[Track], sightings: Sequence[SeenCard]) -> tuple[dict[Track, SeenCard], list[SeenCard]]:
    """Pair each card with its likeness in its place. The other sightings are strangers."""
    matched: dict[Track, SeenCard] = {}
    strangers = list(sightings)
    likenesses: list[Callable[[Track, SeenCard], bool]] = [Track.reads_like, Track.could_be]
    for is_like in likenesses:
        for track in (track for track in tracks if track not in matched):
            if found := next(
                (each for each in strangers if track.lies_at(each.corners) and is_like(track, each)), None
            ):
                matched[track] = found
                strangers = [each for each in strangers if each is not found]
    return matched, strangers
