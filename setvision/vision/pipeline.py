"""A frame to its cards: find, straighten, read twice, combine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from setvision.geometry import Box, Quad, centre, in_box, off_centre, reading_order
from setvision.pictures.arrays import Floats, Pixels, Recolour
from setvision.table.seen import SeenCard, is_out_of_scale
from setvision.vision import conditions
from setvision.vision.candidates import Candidate, FrameReader, distinct_backs, distinct_cards
from setvision.vision.certainty.combine import Combined, Context, combine
from setvision.vision.certainty.deck_rules import apply_deck_rules
from setvision.vision.certainty.inks import KnownInks
from setvision.vision.certainty.pictured import RealCards
from setvision.vision.gaps import in_scale, unread_places
from setvision.vision.search import finder_side, search

__all__ = ["READERS", "Memory", "Sight", "finder_side", "see", "see_at"]

READERS = ("both", "measured", "learned")

_SMALLEST_FRAME = 24


@dataclass(frozen=True)
class Sight:
    """The cards in reading order, and warnings about the picture as a whole."""

    cards: tuple[SeenCard, ...]
    warnings: tuple[str, ...] = ()
    face_down: tuple[Quad, ...] = ()
    """The outlines of cards that show their backs."""
    unread: tuple[Quad, ...] = ()
    """Where a face-up card seems to lie that could not be read."""


@dataclass
class Memory:
    """What the earlier frames of one film showed of its deck and its table."""

    inks: KnownInks = field(default_factory=KnownInks)
    real: RealCards = field(default_factory=RealCards)


def see(
    frame_bgr: Pixels,
    reader: str = "both",
    area: Box | None = None,
    recolour: Recolour | None = None,
    memory: Memory | None = None,
) -> Sight:
    """Every card whose centre is in `area`. `recolour` brings the frame's colours into sRGB.

    Give the frames of one film the same `memory`, so that each is read with what the earlier ones showed.
    """

    def is_wanted(quad: Quad) -> bool:
        return area is None or in_box(area, centre(quad))

    frame = FrameReader(frame_bgr, reader, recolour)
    looked = search(frame, memory is not None) if min(frame_bgr.shape[:2]) >= _SMALLEST_FRAME else []
    everywhere = distinct_cards(looked)
    found = [each for each in everywhere if is_wanted(each.view.quad)]
    views = [each.view for each in found]
    in_colour = conditions.has_colour(frame_bgr, views)
    known = memory or Memory()
    known.real = RealCards.among(frame_bgr, [each.view for each in everywhere])
    cards = _in_reading_order(apply_deck_rules(_combined(frame_bgr, found, known, memory is not None, in_colour)))
    warnings = conditions.picture_warnings(views) if in_colour else ["This picture has no colour. Use a colour photo."]
    backs = in_scale(distinct_backs(looked, everywhere), everywhere)
    unread = unread_places(frame, everywhere, backs, looked)
    in_gaps = distinct_backs(frame.read(np.array(unread, np.float32), np.zeros(len(unread))), [*everywhere, *backs])
    face_down = [each.view.quad for each in backs + in_gaps]
    unread = [quad for quad in unread if all(off_centre(back, centre(quad)) > 1 for back in face_down)]
    return Sight(cards, tuple(warnings), tuple(filter(is_wanted, face_down)), tuple(filter(is_wanted, unread)))


def see_at(frame_bgr: Pixels, corners: Floats, strengths: Floats, memory: Memory | None = None) -> Sight:
    """The cards and backs at outlines that the finder gave, in no order and with ids left at 0."""
    looked = FrameReader(frame_bgr).read(corners, strengths)
    found = distinct_cards(looked)
    cards = tuple(each.seen for each in _combined(frame_bgr, found, memory or Memory(), memory is not None))
    return Sight(cards, face_down=tuple(each.view.quad for each in distinct_backs(looked, found)))


def _combined(
    frame_bgr: Pixels, found: Sequence[Candidate], memory: Memory, in_film: bool, in_colour: bool = True
) -> list[Combined]:
    pictures = memory.real.are_pictures(frame_bgr, found)
    real = [each for each, is_picture in zip(found, pictures, strict=True) if not is_picture]
    memory.inks.learn(real)
    return [
        combine(each, Context(memory.inks.likeness(each), is_picture, in_colour, in_film, real))
        for each, is_picture in zip(found, pictures, strict=True)
    ]


def _in_reading_order(cards: Sequence[SeenCard]) -> tuple[SeenCard, ...]:
    cards = [seen for seen in cards if not is_out_of_scale(seen, cards, may_be_lifted=True)]
    order = reading_order([seen.corners for seen in cards])
    return tuple(replace(cards[index], id=number) for number, index in enumerate(order, 1))
