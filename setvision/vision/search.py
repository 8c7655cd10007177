"""Where to look in a frame: at the usual scale, at others when that will not do, and at the frame as one card."""

from __future__ import annotations

import math
from statistics import median

import cv2
import numpy as np

from setvision.geometry import SAME_PLACE, Quad, bounds, card_length, centre, flatness, narrower_way, off_centre
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, shrink
from setvision.vision.candidates import PLAINLY_A_CARD, Candidate, FrameReader, distinct_backs, distinct_cards
from setvision.vision.finder import SURE_FINDER, USUAL_SIDE, find_outlines
from setvision.vision.gaps import in_scale

_COMFORTABLE_CARD = (38, 48, 200)  # Least, enough and greatest length for the finder, in its own pixels.
_GREATEST_ZOOM = 2.6
_CLOSER = 1.5
_FLAT = 0.45  # The cosine of the camera's tilt from overhead.
_LEAST_LONE_CARD_PX = 30
_CONVINCING, _CONVINCING_BACK = 0.8, 0.95
_LONE_CARD_PX, _LONE_CANVAS_PX = 140, 224
_FRAME_STRENGTH = 0.9  # In place of the finder's, for the frame's own outline.
_FILLS_THE_FRAME = 0.3
_MOST_FAINT_IN_A_FILM = 9  # A printed cloth gives a hundred faint outlines, and reading them all would miss a take.
_LONGEST_CARD = 2.2  # Over its width.


def finder_side(frame_wh: tuple[int, int], card_px: float) -> float:
    """The scale at which the finder sees cards of this length well."""
    least, enough, greatest = _COMFORTABLE_CARD
    as_seen = card_px * USUAL_SIDE / math.sqrt(frame_wh[0] * frame_wh[1])
    if as_seen < least:
        return USUAL_SIDE * min(_GREATEST_ZOOM, enough / max(as_seen, 1))
    return USUAL_SIDE if as_seen <= greatest else USUAL_SIDE * (enough + greatest) / 2 / as_seen


def search(frame: FrameReader, in_film: bool = False) -> list[Candidate]:
    """All that was looked at, or only the backs if the frame holds no convincing face."""
    most_faint = _MOST_FAINT_IN_A_FILM if in_film else None
    rough, strengths = find_outlines(frame.frame_bgr)
    lengths = [card_length(corners) for corners in rough[strengths >= 0.9 * strengths.max(initial=0)].tolist()]
    side = finder_side(frame.size_wh, median(lengths)) if lengths else USUAL_SIDE
    if side > USUAL_SIDE:
        rough, strengths = find_outlines(frame.frame_bgr, side)
    looked = frame.read(*_strongest(rough, strengths, most_faint))
    if side < USUAL_SIDE:
        looked += frame.read(*find_outlines(frame.frame_bgr, side))
    is_convincing = _any_convincing(looked)
    if is_convincing and side >= USUAL_SIDE and not _is_plain(looked):
        looked += frame.read(*_strongest(*_new_at(frame, side * _CLOSER, looked), most_faint))
    if not is_convincing or _is_close_up(looked, frame.size_wh):
        looked += frame.read(*_as_one_card(frame.frame_bgr))
        is_convincing = _any_convincing(looked)
    if not is_convincing:
        for other in (USUAL_SIDE / 2.5, USUAL_SIDE * 2):
            looked += frame.read(*find_outlines(frame.frame_bgr, other))
    if not (is_convincing or _any_convincing(looked)):
        return []
    backs = distinct_backs(looked, [])
    return looked if _has_a_face(distinct_cards(looked), backs) else backs


def _has_a_face(cards: list[Candidate], backs: list[Candidate]) -> bool:
    """A letter on a back that was missed can pass for a face, but is far smaller than the backs that were found.

    So can a playing card, but its pips are not traced as symbols.
    """
    is_clear = any(each.chance > PLAINLY_A_CARD for each in cards)
    traced = [each for each in cards if each.measurements or not each.measured]
    return is_clear or any(each.chance > _CONVINCING for each in in_scale(traced, backs))


def _is_plain(looked: list[Candidate]) -> bool:
    """Whether the finder was sure of all that it saw, and that makes whole deals."""
    return len(looked) % 3 == 0 and all(each.strength > SURE_FINDER for each in looked)


def _strongest(rough: Floats, strengths: Floats, most_faint: int | None) -> tuple[Floats, Floats]:
    """The finder gives the strongest first."""
    count = None if most_faint is None else np.count_nonzero(strengths > SURE_FINDER) + most_faint
    return rough[:count], strengths[:count]


def _new_at(frame: FrameReader, side: float, looked: list[Candidate]) -> tuple[Floats, Floats]:
    """What a look at another scale adds, where no card has been read."""
    read = [each.view.quad for each in looked if max(each.chance, each.back_chance) > _CONVINCING]
    rough, strengths = find_outlines(frame.frame_bgr, side, _stretch(read))
    is_new = [all(off_centre(quad, centre(corners)) > SAME_PLACE for quad in read) for corners in rough.tolist()]
    chosen = np.flatnonzero(is_new)
    return rough[chosen], strengths[chosen]


def _stretch(read: list[Quad]) -> float:
    """From low down, the far cards are flatter than any that the finder knows. This undoes that."""
    if (flat := median(map(flatness, read))) > _FLAT:
        return 1
    is_upright = median(right - left - (bottom - top) for left, top, right, bottom in map(bounds, read)) > 0
    return 1 / flat if is_upright else flat


def _any_convincing(looked: list[Candidate]) -> bool:
    """Whether one could be the only card in a picture. Searching every scale turns up some likeness in any."""
    sure = [each for each in looked if each.chance > _CONVINCING or each.back_chance > _CONVINCING_BACK]
    if any(narrower_way(each.view.quad) >= _LEAST_LONE_CARD_PX for each in sure):
        return True
    return bool(sure) and len(cards := distinct_cards(looked)) + len(distinct_backs(looked, cards)) >= 3


def _is_close_up(looked: list[Candidate], frame_wh: tuple[int, int]) -> bool:
    return any(cv2.contourArea(each.view.corners) > _FILLS_THE_FRAME * math.prod(frame_wh) for each in looked)


def _as_one_card(frame_bgr: Pixels) -> tuple[Floats, Floats]:
    """Outlines for a frame that is cropped to one card: the finder's, given room round the frame, and its own."""
    size = np.array(frame_bgr.shape[1::-1])
    small = np.maximum(size * _LONE_CARD_PX // size.max(), 1)
    (left, top), (width, height) = ((_LONE_CANVAS_PX - small) // 2).tolist(), small.tolist()
    canvas = np.zeros((_LONE_CANVAS_PX, _LONE_CANVAS_PX, 3), np.uint8)
    canvas[top : top + height, left : left + width] = shrink(frame_bgr, (width, height))
    corners, strengths = find_outlines(canvas, _LONE_CANVAS_PX)
    corners = (corners - (left, top) + 0.5) * size / small - 0.5
    if size.max() < _LONGEST_CARD * size.min():
        whole = np.roll(UNIT_SQUARE, int(width > height), axis=0) * (size - 1)
        corners, strengths = np.concatenate([corners, [whole]]), np.append(strengths, _FRAME_STRENGTH)
    return corners.astype(np.float32), strengths
