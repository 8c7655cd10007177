"""Tidy rendered tables of chosen cards, for samples, tests and benchmarks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setvision.game.cards import Card, Shape
from setvision.pictures.arrays import Floats, Pixels, warped
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import smooth_noise
from training.render.faces import Printing, draw_face, random_printing
from training.render.surfaces import wood_surface


@dataclass(frozen=True)
class RenderedTable:
    """`corners[i]` are those of the i-th card given."""

    picture_bgr: Pixels
    corners: list[Floats]


def render_table(
    cards: Sequence[Card],
    size_wh: tuple[int, int] = (1280, 720),
    *,
    seed: int = 0,
    tilt_degrees: float = 12,
    places: Sequence[Floats] | None = None,
    printing: Printing | None = None,
    surface_bgr: Pixels | None = None,
    fill: float = 0.9,
) -> RenderedTable:
    """The cards in rows, or at `places`, seen so that they span `fill` of the picture."""
    rng = np.random.default_rng(seed)
    rectangles = any(card.shape is Shape.RECTANGLE for card in cards)
    printing = printing or random_printing(rng, Shape.RECTANGLE if rectangles else Shape.DIAMOND)
    if places is None:
        rows = min(3, math.ceil(len(cards) / 3)) if len(cards) <= 27 else 6
        places = layouts.grid(rng, len(cards), math.ceil(len(cards) / rows), gap=14, untidiness=0.6)
    view = fitted_view(np.concatenate(places), size_wh, tilt_degrees, fill)
    canvas = Canvas(wood_surface(rng, size_wh) if surface_bgr is None else surface_bgr.copy())
    corners = [warped(place, view) for place in places]
    for card, outline in zip(cards, corners, strict=True):
        long_px = int(
            1.25 * max(np.linalg.norm(outline[3] - outline[0]), 1.5 * np.linalg.norm(outline[1] - outline[0]))
        )
        canvas.lay(draw_face(rng, card, printing, long_px), outline, shadow=(long_px / 200, long_px / 140, 0.35))
    light = 0.97 + 0.04 * smooth_noise(rng, size_wh, (size_wh[0] / 2, size_wh[1] / 2))
    lit = cv2.GaussianBlur(canvas.picture, (0, 0), 0.5) * light[..., None]
    return RenderedTable(cv2.convertScaleAbs(lit + rng.standard_normal(lit.shape, np.float32) * 1.5), corners)


def fitted_view(points_mm: Floats, size_wh: tuple[int, int], tilt_degrees: float, fill: float) -> Floats:
    """A view in which the points are centred and span `fill` of the picture.

    The camera stands so near that, at a steep tilt, far cards are half the size of near ones.
    """
    distance = max(300, 3 * float(np.abs(points_mm[:, 1]).max()))
    view = layouts.camera_view((0, 0), 100, tilt_degrees, distance)
    seen = warped(points_mm, view)
    low, high = seen.min(axis=0), seen.max(axis=0)
    scale = fill * float((size_wh / (high - low)).min())
    x, y = np.array(size_wh) / 2 - scale * (low + high) / 2
    fitted: Floats = np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ view
    return fitted
