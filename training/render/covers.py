"""Straight-edged things that hide part of a card. The hardest have the paper's own colour, and cast no shadow."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats, warped
from training.render.canvas import Canvas
from training.render.chance import Bgr, Rng, any_colour, pale_colour, rotation


def cover_part(rng: Rng, canvas: Canvas, corners: Floats, paper: Bgr) -> None:
    """Lay a sheet over an end, a side or the middle of the card at `corners`."""
    own = tuple(np.multiply(paper, rng.normal(0.99, 0.025)))
    colour = (own, pale_colour(rng), any_colour(rng))[rng.choice(3, p=[0.7, 0.1, 0.2])]
    sheet = sheet_over(rng, corners)
    shadow = (rng.normal(), rng.normal(), rng.uniform(0, 0.4) * (rng.random() < 0.45))
    canvas.lay(np.full((48, 48, 3), np.clip(colour, 0, 255), np.uint8), sheet, shadow=shadow, rounding=0)


def sheet_over(rng: Rng, corners: Floats) -> Floats:
    """The corners of a sheet that lies flush with the card's edges, within them or over them."""
    flush = rng.random() < 0.35
    half_width, beyond = rng.normal(0.5, 0.012, 2) if flush else rng.uniform((0.42, 0.45), (0.85, 0.9))
    # An edge between two symbols leaves no part of one showing.
    edge = rng.choice([0, 0.14, -0.14]) + rng.normal(0, 0.025) if rng.random() < 0.5 else rng.uniform(-0.18, 0.42)
    if rng.random() < 0.04:
        edge, beyond = -0.13, 0.13
    sheet = UNIT_SQUARE * (2 * half_width, beyond - edge) + (-half_width, edge)
    turn = rng.choice(4, p=[0.39, 0.11, 0.39, 0.11]) * np.pi / 2 + rng.normal(0, 0.25) * (
        not flush and rng.random() < 0.5
    )
    return warped(sheet @ rotation(turn) + 0.5, cv2.getPerspectiveTransform(UNIT_SQUARE, corners))
