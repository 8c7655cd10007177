"""Places where a card may lie that was not read: card-like things, and holes in the rows."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from setvision.geometry import Quad, centre, convex_hull, half_axes, in_convex, off_centre, size_among
from setvision.pictures.arrays import Floats
from setvision.vision.candidates import Candidate, FrameReader, apart
from setvision.vision.conditions import View
from setvision.vision.measured.symbols import FACE
from setvision.vision.straighten import CROP_WH, PAPER_LEVEL

_IN_SCALE = (0.55, 1.7)  # In area, against the cards nearby.
_CARD_LIKE = 0.7  # The finder's strength.
_AS_PALE = 0.6  # Of the nearest card's paper, in every channel.
_BLANK = 0.9
# A card's edge is at 1, so a neighbour that touches it is at 2.
_NEXT_TO, _IN_LINE, _FREE = (1.8, 3.6), 0.55, 1.45
_MOST_HOLES = 6
_UNLIKE_THE_TABLE = 0.22  # Of the paper's brightness.
_RIM = np.pad(np.zeros(np.subtract(CROP_WH[::-1], 2), bool), 1, constant_values=True)


def in_scale(things: Sequence[Candidate], cards: Sequence[Candidate]) -> list[Candidate]:
    """Those of about the cards' size."""
    quads = [each.view.quad for each in cards]
    return [each for each in things if _IN_SCALE[0] < size_among(each.view.quad, quads) < _IN_SCALE[1]]


def unread_places(
    frame: FrameReader, cards: Sequence[Candidate], backs: Sequence[Candidate], looked: Sequence[Candidate]
) -> list[Quad]:
    """`looked` is all that the finder pointed at, among which `cards` and `backs` were read."""
    if not cards:
        return []
    read = {id(each) for each in (*cards, *backs)}
    others = [each for each in looked if (each.strength > _CARD_LIKE or each.is_likely) and id(each) not in read]
    others = in_scale(apart(sorted(others, key=lambda each: -each.strength), [*cards, *backs]), cards)
    unread = [each.view.quad for each in others if _is_card_like(each.view, _nearest(each.view, cards)[0])]
    laid = [each.view.quad for each in (*cards, *backs)]
    while len(unread) < _MOST_HOLES and (holes := [frame.view(hole) for hole in _holes(laid + unread, frame.size_wh)]):
        filled = [hole.quad for hole in holes if not _is_bare(hole, _nearest(hole, cards))]
        if not filled:  # A card that looks like the table is missed in silence, unless the count gives it away.
            rows = convex_hull([corner for quad in laid for corner in quad])
            is_short = len(holes) == -len(laid + unread) % 3
            return unread + [hole.quad for hole in holes if is_short and in_convex(rows, centre(hole.quad))]
        unread += filled
    return unread


def _holes(quads: Sequence[Quad], frame_wh: tuple[int, int]) -> list[Floats]:
    """The free places that would make a block of four with a card, the one beside it and the one at its end."""
    centres = np.array([centre(quad) for quad in quads])
    to_card = np.linalg.pinv(np.array([half_axes(quad) for quad in quads]))
    offsets = np.abs((centres[None] - centres[:, None]) @ to_card)
    is_next = (offsets > _NEXT_TO[0]) & (offsets < _NEXT_TO[1]) & (offsets[..., ::-1] < _IN_LINE)
    is_next &= is_next.swapaxes(0, 1)
    first, beside, at_end = np.nonzero(is_next[:, :, None, 0] & is_next[:, None, :, 1])
    steps = centres[at_end] - centres[first]
    places = centres[beside] + steps
    is_free = np.abs((places[None] - centres[:, None]) @ to_card).max(axis=2).min(axis=0) > _FREE
    holes: list[Floats] = []
    for index in np.flatnonzero(is_free & ((places > 0) & (places < frame_wh)).all(axis=1)):
        if all(np.abs((places[index] - hole.mean(axis=0)) @ to_card[beside[index]]).max() > _FREE for hole in holes):
            holes.append((quads[beside[index]] + steps[index]).astype(np.float32))
    return holes


def _nearest(place: View, cards: Sequence[Candidate]) -> list[View]:
    middle = centre(place.quad)
    return sorted((each.view for each in cards), key=lambda view: math.dist(centre(view.quad), middle))[:4]


def _is_card_like(place: View, card: View) -> bool:
    """Whether it lies next to the card and is nearly all paper, as a card that is washed out or covered is."""
    is_near = off_centre(card.quad, centre(place.quad)) < _NEXT_TO[1]
    is_pale = (place.paper_bgr > _AS_PALE * card.paper_bgr).all()
    return bool(is_near and is_pale and (place.crop_bgr[FACE] > _AS_PALE * PAPER_LEVEL).all(axis=2).mean() > _BLANK)


def _is_bare(hole: View, cards: Sequence[View]) -> bool:
    """Whether the hole has the colour of the table beside any of these cards."""
    inside = _colour(hole, hole.crop_bgr[FACE][::4, ::4])
    tables = (_colour(card, card.crop_bgr[_RIM]) for card in cards)
    return any(np.abs(inside - table).max() < _UNLIKE_THE_TABLE * cards[0].paper_bgr.max() for table in tables)


def _colour(view: View, pixels_bgr: Floats) -> Floats:
    """The middling colour of some of a view's pixels, as it was before balancing."""
    colour: Floats = np.median(pixels_bgr.reshape(-1, 3), axis=0) * view.paper_bgr / PAPER_LEVEL
    return colour
