"""Cards in view that are not on the table: those arriving, those in a hand, and those beyond the play area."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.geometry import SAME_PLACE, Quad, centre, off_centre, same_outline
from setvision.table.seen import Doubt, SeenCard, is_out_of_scale, reading_of
from setvision.tracking.belief import Belief
from setvision.tracking.look import Look, Places
from setvision.tracking.track import (
    DOUBTFUL_SECONDS,
    GRUDGING_SECONDS,
    PLAIN_SECONDS,
    Track,
    is_covered,
    is_touched,
    match,
)

_CREDIBLE = 0.25  # The least confidence.
_HELD_AT_MOST_SECONDS = 4  # A card that stays put this long under fingers is lying there.
_EDGE = 1.3  # Just beyond a card's, which is at 1 from its centre.


class Newcomers:
    """One has arrived when its presence reaches 1."""

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.lying: list[Track] = []
        """Those in the latest look that have no hand on them."""
        self.held: list[Track] = []

    def follow(
        self, look: Look, seconds: float, strangers: Sequence[SeenCard], known: Sequence[Track], places: Places
    ) -> None:
        def is_held(quad: Quad) -> bool:
            return is_touched(places.at(quad)) or any(off_centre(quad, tips.point) < _EDGE for tips in look.fingertips)

        time = look.time
        in_view = [*strangers, *(track.seen for track in known)] if any(not each.certain for each in strangers) else []
        sized = (each for each in strangers if not is_out_of_scale(each, in_view, may_be_lifted=False))
        matched, unmatched = match(self.tracks, [each for each in sized if _is_credible(time, each, known, places)])
        self.lying, self.held = [], []
        for track in self.tracks:
            if track not in matched:
                track.weigh(seconds, -DOUBTFUL_SECONDS)
            elif not same_outline(track.home, matched[track].corners, SAME_PLACE / 2) and matched[track].certain:
                track.presence, track.home, track.seen_at = 0, matched[track].corners, time
            else:
                place = places.at(track.home)
                track.settle(time, matched[track], place)
                if not is_held(track.home):
                    track.weigh(seconds, PLAIN_SECONDS if track.certain else DOUBTFUL_SECONDS)
                elif place.still_for > PLAIN_SECONDS:
                    track.weigh(seconds, _HELD_AT_MOST_SECONDS)
        self.tracks = [track for track in self.tracks if track in matched or track.presence]
        for sighting in unmatched:
            laid = places.at(sighting.corners).still_for < GRUDGING_SECONDS
            self.tracks.append(Track(Belief(sighting), sighting.corners, time, disturbed=laid))
        for track in self.tracks:
            if track.seen_at == time:
                (self.held if track.presence < 1 and is_held(track.home) else self.lying).append(track)

    def remove(self, track: Track) -> None:
        self.tracks.remove(track)
        self.lying.remove(track)


def _is_credible(time: float, sighting: SeenCard, known: Sequence[Track], places: Places) -> bool:
    """Whether this is a card of its own: no print on the cloth, and no part or second outline of a known card."""
    near = [track for track in known if off_centre(track.home, centre(sighting.corners)) < _EDGE]
    if any(track.seen_at == time and (track.reads_like(sighting) or not sighting.certain) for track in near):
        return False
    if sighting.certain:
        return True
    place = places.at(sighting.corners)
    return (
        sighting.confidence > _CREDIBLE
        and place.card > place.bare
        and reading_of(sighting).doubt is not Doubt.MAYBE_NO_CARD
        and not (is_covered(sighting) and near and is_touched(place))
    )
