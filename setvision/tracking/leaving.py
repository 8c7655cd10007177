"""One score for "gone": the log odds that a card which is not seen has left. Hidden is not gone."""

from __future__ import annotations

from typing import NamedTuple

from setvision.geometry import centre, off_centre, share_under
from setvision.tracking.hands import LIFT_SECONDS, Hands
from setvision.tracking.layout import Layout
from setvision.tracking.look import PLAIN_SECONDS, Look, Places
from setvision.tracking.state import LEAST_GRIP
from setvision.tracking.track import State, Track


class Signs(NamedTuple):
    """What one look says of one card. Each runs from 0 to 1."""

    unseen: float
    bare: float
    covered: float
    alike: float
    """Its own ink still shows, as under a shadow."""
    replaced: float
    """Other cards, read for certain, or backs lie over its place."""
    crowded: float
    """Doubtful ones do."""
    elsewhere: float
    """It is read for certain in another place."""
    still: float
    """Its place is at rest, and the readers do not find it. If no hand came, that may only be glare."""
    gripped: float
    """A hand stopped at it, and has gone on."""
    beside_an_arm: float
    """The hand of that arm may pass for the table."""
    sudden: float
    """A hand came and all was still again, too soon for a lift. It may lie there and pass for the table."""
    completing: float
    """It makes a good take with cards that have just left, and the hand that had time to lift it has gone on."""


WEIGHTS = Signs(-2, 7.4, -1.9, -3.3, 7.3, 2.8, 5, 3, 2.2, -2.9, -10, 5.8)
"""From `python -m benchmarks.fit_signs`, on a few long games. A fit on many more ruled no better."""
_DOUBTFUL = 1.5  # A card starts to fade at this score, and at three times as much it takes PLAIN_SECONDS.
_QUICKEST_LIFT_SECONDS = 0.35  # To reach a card and clear its surroundings again.


def fading(signs: Signs) -> float:
    """How much presence a card loses in a second. Below 0, it recovers."""
    score = sum(sign * weight for sign, weight in zip(signs, WEIGHTS, strict=True))
    return max(-1 / 3, min(1, (score / _DOUBTFUL - 1) / 2)) / PLAIN_SECONDS


def signs_of(track: Track, look: Look, places: Places, layout: Layout, hands: Hands) -> Signs:
    place, around = places.at(track.home), places.at(track.surroundings)
    lying = [each for each in layout.tracks if each.seen_at == look.time and not each.hidden]
    parts = [each for each in lying if _may_be_part(each, track)]
    others = [each for each in lying if each.card != track.card and each not in parts]
    alike = max(place.alike, share_under(track.home, [each.home for each in parts]))
    replaced = share_under(track.home, [each.home for each in others if each.certain or not each.face])
    overlaid = share_under(track.home, [each.home for each in others])
    visits = list(hands.visits(track.home, track.seen_at))
    holding = {visit.hand: visit.start for visit in visits if visit.end == look.time and visit.grip > LEAST_GRIP}
    gripped = max((visit.grip for visit in visits if visit.hand not in holding), default=0)
    dazzled = max(0, place.card - overlaid) * (track.certain and not (track.handled or visits))
    part = layout.part_taken(look.time)
    awaited, last_left = 0.0, part[-1].departure.time if part else look.time
    if layout.is_good_take([*part, track]) and all(came < last_left for came in holding.values()):
        awaited = min(1, (look.time - last_left) / LIFT_SECONDS)
    return Signs(
        1,
        place.bare,
        place.covered,
        alike,
        replaced,
        overlaid - replaced,
        any(each.certain and each.card == track.card and each.state is State.STRANGE for each in lying),
        (place.still_for > 0) * (1 - place.covered) * (1 - max(alike, dazzled)),
        gripped,
        place.bare * min(1, 4 * (around.covered - around.beyond)),
        bool(visits) and not part and track.stirred_at - track.seen_at < _QUICKEST_LIFT_SECONDS,
        awaited * min(1, max(5 * gripped, 2 * track.barest[0] - 0.6)),
    )


def _may_be_part(new: Track, old: Track) -> bool:
    """Three symbols with something over one of them look like two, a little way along."""
    if not (new.card and old.card and new.card.number < old.card.number and new.card.code[1:] == old.card.code[1:]):
        return False
    return off_centre(old.home, centre(new.home)) > 0.2
