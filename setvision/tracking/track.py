"""One card followed from look to look, and how sightings are paired with such cards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from setvision.game.cards import Card
from setvision.geometry import SAME_PLACE, Point, Quad, centre, off_centre, same_outline
from setvision.table.seen import Doubt, SeenCard, plausible_cards, reading_of
from setvision.tracking.belief import Belief
from setvision.tracking.state import Places

_STILL_SECONDS = 0.05
_ECHO_REACH = 1.3  # From a card's centre, with its edge at 1.
_LEGIBLE_THOUGH_COVERED = 0.8


@dataclass(eq=False)
class Track:
    """`home` is where the card last lay at rest. `corners` follow it while a hand slides it."""

    id: int
    belief: Belief
    home: Quad
    corners: Quad
    was_laid: bool
    """Something had just moved there when it was first seen."""
    looks: int = 1
    in_view: bool = True
    bare_looks: int = 0
    missed_looks: int = 0
    origins: list[Point] = field(default_factory=list)
    misread_as: Card | None = None

    @property
    def card(self) -> Card:
        return self.belief.seen.card

    @property
    def certain(self) -> bool:
        return self.belief.seen.certain

    @property
    def seen(self) -> SeenCard:
        return replace(self.belief.seen, id=self.id, corners=self.corners)

    def lies_at(self, quad: Quad) -> bool:
        return off_centre(self.home, centre(quad)) < SAME_PLACE

    def reads_like(self, sighting: SeenCard) -> bool:
        return sighting.card in (self.card, self.misread_as)

    def could_be(self, sighting: SeenCard) -> bool:
        return is_covered(sighting) or not set(plausible_cards(sighting)).isdisjoint(plausible_cards(self.belief.seen))

    def is_echoed_by(self, sighting: SeenCard) -> bool:
        """Whether this is a second, poor outline of the card, and no newcomer."""
        near = off_centre(self.corners, centre(sighting.corners)) < _ECHO_REACH
        return near and (self.reads_like(sighting) or not sighting.certain)

    def settle(self, sighting: SeenCard) -> None:
        self.belief.add(sighting)
        self.looks += 1
        if not same_outline(self.home, sighting.corners):
            self.home = sighting.corners
        self.corners = self.home


def is_still(quad: Quad, places: Places) -> bool:
    return places.still_for(quad) >= _STILL_SECONDS


def is_covered(sighting: SeenCard) -> bool:
    return reading_of(sighting).doubt is Doubt.COVERED


def match(
    tracks: Sequence[Track], sightings: Sequence[SeenCard], in_area: Callable[[Quad], bool]
) -> tuple[dict[Track, SeenCard], list[SeenCard]]:
    """Pair the same card in its place, then elsewhere, then a likeness in its place. The rest are strangers."""

    def elsewhere(track: Track, sighting: SeenCard) -> bool:
        legible = sighting.certain or (is_covered(sighting) and sighting.confidence > _LEGIBLE_THOUGH_COVERED)
        return (legible or not track.certain) and track.reads_like(sighting) and in_area(sighting.corners)

    matched: dict[Track, SeenCard] = {}
    strangers = list(sightings)
    rules: list[Callable[[Track, SeenCard], bool]] = [
        lambda track, sighting: track.reads_like(sighting) and track.lies_at(sighting.corners),
        elsewhere,
        lambda track, sighting: track.lies_at(sighting.corners) and track.could_be(sighting),
    ]
    for fits in rules:
        for track in tracks:
            if track not in matched and (found := next((each for each in strangers if fits(track, each)), None)):
                matched[track] = found
                strangers = [each for each in strangers if each is not found]
    return matched, strangers
