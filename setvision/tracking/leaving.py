"""The evidence that a card which is not seen has gone. Hidden is not gone: its place must show something else."""

from __future__ import annotations

import math
from collections.abc import Sequence

from setvision.geometry import SAME_PLACE, Quad, centre, off_centre, same_outline
from setvision.tracking.look import Place, points_on
from setvision.tracking.track import DOUBTFUL_SECONDS, GRUDGING_SECONDS, PLAIN_SECONDS, Track, is_touched

ENOUGH_TO_TELL = 0.4
"""The share of a place that must show, or that hides a card past reading."""


def seconds_to_leave(track: Track, place: Place, others: Sequence[Quad], strangers: Sequence[Track]) -> float:
    """How long this look must last for the card to be gone.

    `others` are the outlines of the table's cards and backs in view, and `strangers` the other cards that lie in view.
    """
    points, others = points_on(track.home), [other for other in others if off_centre(other, centre(track.home)) < 2.5]
    overlaid = sum(any(off_centre(other, point) < 1 for other in others) for point in points) / len(points)
    homes = [each.home for each in strangers]
    unexplained = max(0, place.card - overlaid)
    free = min(1 - place.covered, place.bare + overlaid)
    if free > max(ENOUGH_TO_TELL, 2 * unexplained):
        return PLAIN_SECONDS / (free - ENOUGH_TO_TELL) * (1 - ENOUGH_TO_TELL)
    if any(each.certain and each.card == track.card for each in strangers):
        return DOUBTFUL_SECONDS
    # On a white table the lookout may be torn between a card and none. The finder, which saw none, decides.
    if (
        place.bare > ENOUGH_TO_TELL / 2 > place.covered
        and place.still_for > PLAIN_SECONDS
        and not any(map(track.lies_at, homes))
    ):
        return DOUBTFUL_SECONDS
    if is_touched(place):
        return math.inf
    if any(each.certain and _is_in_place_of(each, track) for each in strangers):
        return 2 * PLAIN_SECONDS
    is_replaced = any(track.lies_at(each.home) and each.certain for each in strangers)
    # Something like a card lies there. Where nothing has changed, it is the same card, and the reader has faltered.
    if (
        track.disturbed or is_replaced or overlaid > ENOUGH_TO_TELL / 2 or not track.certain
    ) and place.still_for > PLAIN_SECONDS:
        return GRUDGING_SECONDS
    return math.inf


def _is_in_place_of(new: Track, old: Track) -> bool:
    # Three symbols with another card over one of them look like two.
    is_part = new.card.number < old.card.number and new.card.code[1:] == old.card.code[1:]
    return same_outline(old.home, new.home, SAME_PLACE * (0.4 if is_part else 1.6))
