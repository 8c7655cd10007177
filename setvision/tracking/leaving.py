"""The evidence that a card which is not seen has gone. Hidden is not gone: its place must show something else."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, auto

from setvision.geometry import SAME_PLACE, Quad, centre, off_centre, same_outline
from setvision.tracking.look import Place, points_on
from setvision.tracking.newcomers import Newcomers
from setvision.tracking.track import (
    DOUBTFUL_SECONDS,
    GRUDGING_SECONDS,
    PLAIN_SECONDS,
    Track,
    is_covered_by_hand,
)

ENOUGH_TO_TELL = 0.4
"""The share of a place that must show, or that hides a card past reading."""


class Prior(Enum):
    """How ready the tracker is to believe that a card has gone."""

    UNABLE = auto()
    """A hand that passes for the table may be on it: one came and did not leave, or an arm ends beside it."""
    WARY = auto()
    """A hand is beside it, and a hand can pass for the table."""
    USUAL = auto()
    EXPECTANT = auto()
    """Part of a take has just left."""


def seconds_to_leave(track: Track, place: Place, others: Sequence[Quad], newcomers: Newcomers, prior: Prior) -> float:
    """How long this look must last for the card to be gone. `others` are the table's cards and backs in view."""
    overlaid = _share_under(track.home, others)
    free = min(1 - place.covered, place.bare + overlaid)
    is_expected = prior is Prior.EXPECTANT
    enough = {Prior.UNABLE: 1, Prior.WARY: 2 * ENOUGH_TO_TELL}.get(prior, ENOUGH_TO_TELL)
    if free > max(enough, (place.card - overlaid) * (2 - is_expected)):
        return min(DOUBTFUL_SECONDS, PLAIN_SECONDS / (free - ENOUGH_TO_TELL) * (1 - ENOUGH_TO_TELL))
    strangers = [each for each in newcomers.lying if each.certain]
    if any(each.card == track.card for each in strangers):
        return DOUBTFUL_SECONDS
    if (
        is_covered_by_hand(place)
        or place.beyond > ENOUGH_TO_TELL
        or _share_under(track.home, [each.home for each in newcomers.held])
    ):
        return math.inf
    if any(_is_in_place_of(each, track) for each in strangers):
        return 2 * PLAIN_SECONDS
    if not place.still_for or prior in (Prior.UNABLE, Prior.WARY):
        return math.inf
    # On a white or printed table the lookout may be torn between a card and none. The readers, which saw none, decide.
    if place.bare > (ENOUGH_TO_TELL / 2 if is_expected else place.card) and not any(
        track.lies_at(each.home) for each in newcomers.lying
    ):
        return 2 * PLAIN_SECONDS if is_expected else GRUDGING_SECONDS
    # Something like a card lies there. With no other sign, it is the same card in a light that makes it unreadable.
    is_crowded_out = overlaid > ENOUGH_TO_TELL / 2 or any(track.lies_at(each.home) for each in strangers)
    is_suspect = is_crowded_out or not track.certain or (is_expected and track.disturbed)
    return GRUDGING_SECONDS if is_suspect else math.inf


def _share_under(quad: Quad, others: Sequence[Quad]) -> float:
    points, near = points_on(quad), [other for other in others if off_centre(other, centre(quad)) < 2.5]
    return sum(any(off_centre(other, point) < 1 for other in near) for point in points) / len(points)


def _is_in_place_of(new: Track, old: Track) -> bool:
    # Three symbols with another card over one of them look like two.
    is_part = new.card.number < old.card.number and new.card.code[1:] == old.card.code[1:]
    return same_outline(old.home, new.home, SAME_PLACE * (0.4 if is_part else 1.6))
