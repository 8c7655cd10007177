"""A frame to its cards: find, straighten, read twice, combine."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from statistics import median

from setvision.geometry import Box, Quad, card_length, centre, in_box, narrower_way, reading_order
from setvision.pictures.arrays import Floats, Pixels, Recolour
from setvision.table.seen import SeenCard, is_out_of_scale
from setvision.vision import conditions
from setvision.vision.candidates import Candidate, FrameReader, distinct_cards
from setvision.vision.combine import combine
from setvision.vision.deck_rules import apply_deck_rules
from setvision.vision.finder import USUAL_SIDE, find_outlines
from setvision.vision.inks import ink_likeness

READERS = ("both", "measured", "learned")

_SMALLEST_FRAME = 24
_COMFORTABLE_CARD = (38, 48, 200)  # Least, enough and greatest length for the finder, in its own pixels.
_LEAST_LONE_CARD_PX = 30
_GREATEST_ZOOM = 2.6


@dataclass(frozen=True)
class Sight:
    """The cards in reading order, and warnings about the picture as a whole."""

    cards: tuple[SeenCard, ...]
    warnings: tuple[str, ...] = ()
    face_down: tuple[Quad, ...] = ()
    """The outlines of cards that show their backs."""
    unread: tuple[Quad, ...] = ()
    """Where a face-up card seems to lie that could not be read."""


def see(frame_bgr: Pixels, reader: str = "both", area: Box | None = None, recolour: Recolour | None = None) -> Sight:
    """Every card whose centre is in `area`. `recolour` brings the frame's colours into sRGB."""
    found = _search(FrameReader(frame_bgr, reader, recolour)) if min(frame_bgr.shape[:2]) >= _SMALLEST_FRAME else []
    found = [each for each in found if area is None or in_box(area, centre(each.view.quad))]
    views = [each.view for each in found]
    in_colour = conditions.has_colour(frame_bgr, views)
    cards = apply_deck_rules(
        [combine(each, in_colour, inks) for each, inks in zip(found, ink_likeness(found), strict=True)]
    )
    cards = [seen for seen in cards if not is_out_of_scale(seen, cards, may_be_lifted=True)]
    order = reading_order([seen.corners for seen in cards])
    warnings = conditions.picture_warnings(views) if in_colour else ["This picture has no colour. Use a colour photo."]
    return Sight(tuple(replace(cards[index], id=number) for number, index in enumerate(order, 1)), tuple(warnings))


def see_at(frame_bgr: Pixels, corners: Floats, strengths: Floats) -> Sight:
    """The cards and backs at outlines that the finder gave, in no order and with ids left at 0."""
    found = distinct_cards(FrameReader(frame_bgr).read(corners, strengths))
    return Sight(tuple(combine(each).seen for each in found))


def read_at(frame_bgr: Pixels, corners: Floats, strengths: Floats) -> list[SeenCard]:
    return list(see_at(frame_bgr, corners, strengths).cards)


def finder_side(frame_wh: tuple[int, int], card_px: float) -> float:
    """The scale at which the finder sees cards of this length well."""
    least, enough, greatest = _COMFORTABLE_CARD
    as_seen = card_px * USUAL_SIDE / math.sqrt(frame_wh[0] * frame_wh[1])
    if as_seen < least:
        return USUAL_SIDE * min(_GREATEST_ZOOM, enough / max(as_seen, 1))
    return USUAL_SIDE if as_seen <= greatest else USUAL_SIDE * (enough + greatest) / 2 / as_seen


def _search(frame: FrameReader) -> list[Candidate]:
    """Cards at the usual scale, and at a second when they are very small, very large or absent."""
    rough, strengths = find_outlines(frame.frame_bgr)
    lengths = [card_length(corners) for corners in rough[strengths >= 0.9 * strengths.max(initial=0)].tolist()]
    side = finder_side(frame.size_wh, median(lengths)) if lengths else USUAL_SIDE
    if side > USUAL_SIDE:
        rough, strengths = find_outlines(frame.frame_bgr, side)
    found = distinct_cards(frame.read(rough, strengths))
    others = [side] if side < USUAL_SIDE else []
    if not _any_convincing(found):
        others += [USUAL_SIDE / 2.5, USUAL_SIDE * 2]
    for other in others:
        found = distinct_cards(found + frame.read(*find_outlines(frame.frame_bgr, other)))
    return found if _any_convincing(found) else []


def _any_convincing(found: list[Candidate]) -> bool:
    large_enough = [each for each in found if len(found) >= 3 or narrower_way(each.view.quad) >= _LEAST_LONE_CARD_PX]
    return any(each.is_convincing for each in large_enough)
