"""Hands, sleeves and small objects that cover cards."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats
from training.render.canvas import NOT_A_CARD, Canvas
from training.render.chance import Bgr, Rng, any_colour, from_hsv, pale_colour, rotation
from training.render.doodles import blob_outline
from training.render.surfaces import plain_surface

_WHOLE = (slice(None), slice(None))


def random_skin(rng: Rng) -> Bgr:
    lightness = rng.uniform(0.18, 0.96)
    return from_hsv(rng.uniform(10, 32), rng.uniform(0.55, 0.8) - 0.4 * lightness, lightness)


def add_hand(rng: Rng, canvas: Canvas, fingertip: Floats, card_px: float) -> None:
    """An arm from any side, in skin, a glove or a sleeve, that reaches to `fingertip`."""
    turn = rotation(rng.uniform(0, 2 * np.pi)) * card_px * rng.uniform(0.8, 1.2)

    def limb(start: tuple[float, float], end: tuple[float, float], width: float) -> None:
        (x0, y0), (x1, y1) = (np.array([start, end]) @ turn + fingertip).astype(int)
        cv2.line(mask, (x0, y0), (x1, y1), 255, max(1, int(width * card_px)), cv2.LINE_AA)

    mask = np.zeros(canvas.owner.shape, np.uint8)
    limb((1.2, 0), (1.5, 0), 0.9)
    limb((1.5, 0), (9, 0), 0.7)
    for offset in (-0.5, -0.27, -0.07, 0.13, 0.33):
        limb((1.1, offset * 0.8), (abs(offset) * rng.uniform(0, 1.4), offset * rng.uniform(1, 1.7)), 0.19)
    _cover(rng, canvas, mask, random_skin(rng) if rng.random() < 0.8 else any_colour(rng), card_px)


def add_object(rng: Rng, canvas: Canvas, centre: Floats, card_px: float) -> None:
    """A coin, a pen, a scrap of paper or the like."""
    mask = np.zeros(canvas.owner.shape, np.uint8)
    outline = blob_outline(rng) * card_px * rng.uniform(0.1, 0.7) + centre
    cv2.fillPoly(mask, [outline.astype(np.int32)], 255, cv2.LINE_AA)
    _cover(rng, canvas, mask, pale_colour(rng) if rng.random() < 0.3 else any_colour(rng), card_px / 3)


def _cover(rng: Rng, canvas: Canvas, mask: Floats, colour: Bgr, shadow_reach: float) -> None:
    height, width = mask.shape
    blur = int(rng.choice([1, 1, 3, 7]))
    alpha = cv2.blur(mask, (blur, blur)).astype(np.float32) / 255
    dx, dy = rng.normal(0, 0.06 * shadow_reach, 2)
    layer = plain_surface(rng, (width, height), colour, 0.1)
    canvas.cover(_WHOLE, layer, alpha, NOT_A_CARD, (dx, dy, rng.uniform(0, 0.45)))
