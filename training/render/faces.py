"""Card faces of both editions, drawn as vectors with the variety of real printings."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.game.cards import Card, Colour, Filling, Shape
from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Bgr, Rng, from_hsv, smooth_noise

CARD_MM = (57.0, 89.0)
_SYMBOL_PIXELS_PER_MM = 5
_SUBPIXEL_BITS = 4
_HALF_SQUIGGLE = [
    (-1.02, -0.3),
    (-0.92, 0.45),
    (-0.52, 1),
    (-0.1, 0.72),
    (0.3, 0.4),
    (0.6, 0.7),
    (0.8, 1.12),
    (1, 0.85),
]
_HALF_FLAT_SQUIGGLE = [
    (-1, -0.4),
    (-0.85, 0.4),
    (-0.45, 1.05),
    (0, 0.72),
    (0.4, 0.38),
    (0.7, 0.7),
    (0.92, 1.1),
    (1.04, 0.9),
]


@dataclass(frozen=True)
class Printing:
    """How one deck is printed. Lengths are in millimetres."""

    angular: Shape
    paper: Bgr
    inks: dict[Colour, Bgr]
    outlines: dict[Shape, Floats]
    pitch: float
    stroke: float
    pattern_period: float
    pattern_cover: float
    stripe_radians: float
    speckled: bool
    symbol_shadow: float = 0


def random_printing(rng: Rng, angular: Shape | None = None) -> Printing:
    """A deck of the edition whose straight-edged shape is `angular`, or of either."""
    if angular is None:
        angular = Shape.DIAMOND if rng.random() < 0.66 else Shape.RECTANGLE
    diamonds = angular is Shape.DIAMOND
    length = rng.uniform(35, 43) if diamonds else rng.uniform(31, 40)
    thickness = length * (rng.uniform(0.42, 0.53) if diamonds else rng.uniform(0.36, 0.47))
    half_size = np.array([length, thickness]) / 2
    return Printing(
        angular=angular,
        paper=from_hsv(rng.normal(45, 30), rng.uniform(0, 0.07), rng.uniform(0.86, 0.96)),
        inks=_random_inks(rng, diamonds),
        outlines={
            angular: _angular_outline(angular) * half_size * (rng.uniform(1, 1.08) if diamonds else 0.96),
            Shape.OVAL: _oval_outline(half_size * rng.uniform(0.93, 1), stadium=diamonds),
            Shape.SQUIGGLE: _squiggle_outline(rng, diamonds) * half_size * rng.uniform((0.93, 0.88), (1.02, 1.1)),
        },
        pitch=min(27.5, thickness * 1.08 + rng.uniform(2.2, 7)),
        stroke=rng.uniform(0.6, 1.6) if diamonds else rng.uniform(0.5, 1.25),
        pattern_period=rng.uniform(0.95, 2.3) if diamonds else rng.uniform(0.5, 1.1),
        pattern_cover=rng.uniform(0.11, 0.44) if diamonds else rng.uniform(0.24, 0.56),
        stripe_radians=0 if rng.random() < 0.92 else rng.uniform(0, np.pi),
        speckled=not diamonds,
    )


def _random_inks(rng: Rng, diamonds: bool) -> dict[Colour, Bgr]:
    navy = rng.random() < (0.15 if diamonds else 0.7)
    purple = (
        from_hsv(rng.uniform(232, 272), rng.uniform(0.4, 0.85), rng.uniform(0.2, 0.5))
        if navy
        else from_hsv(rng.uniform(255, 305), rng.uniform(0.38, 0.88), rng.uniform(0.26, 0.68))
    )
    return {
        Colour.RED: from_hsv(rng.triangular(-16, 2, 32), rng.uniform(0.7, 0.97), rng.uniform(0.62, 0.98)),
        Colour.GREEN: from_hsv(rng.triangular(108, 145, 180), rng.uniform(0.55, 1), rng.uniform(0.33, 0.76)),
        Colour.PURPLE: purple,
    }


def _angular_outline(angular: Shape) -> Floats:
    diamond, rectangle = [(-1, 0), (0, 1), (1, 0), (0, -1)], [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return np.array(diamond if angular is Shape.DIAMOND else rectangle, np.float32)


def _oval_outline(half_size: Floats, stadium: bool) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False) + np.pi / 48
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    radius = half_size[1]
    outline: Floats = circle * radius + np.sign(circle) * (half_size - radius) if stadium else circle * half_size
    return outline


def _squiggle_outline(rng: Rng, diamonds: bool) -> Floats:
    half = np.array(_HALF_SQUIGGLE if diamonds else _HALF_FLAT_SQUIGGLE) + rng.normal(0, (0.025, 0.06), (8, 2))
    points = np.concatenate([half, -half]) + rng.normal(0, (0.012, 0.03), (16, 2))
    for _ in range(2):  # Cutting corners twice turns the control polygon into a smooth curve.
        following = np.roll(points, -1, axis=0)
        points = np.stack([0.75 * points + 0.25 * following, 0.25 * points + 0.75 * following], 1).reshape(-1, 2)
    outline: Floats = points / np.abs(points).max(axis=0) * (1, -1)
    return outline


def draw_face(rng: Rng, card: Card, printing: Printing, long_px: int = 356) -> Pixels:
    """The card upright, `long_px` tall, in BGR."""
    scale = long_px / CARD_MM[1]
    symbol = _draw_symbol(rng, card, printing, max(_SYMBOL_PIXELS_PER_MM, scale))
    width, tile_height = round(CARD_MM[0] * scale), max(2, round(printing.pitch * scale))
    symbol = cv2.resize(symbol, (width, tile_height), interpolation=cv2.INTER_AREA)
    ink = np.zeros((long_px, width), np.uint8)
    top = max(0, (long_px - tile_height * card.number) // 2)
    ink[top : top + tile_height * card.number] = np.tile(symbol, (card.number, 1))[: long_px - top]
    paper, colour = np.array(printing.paper), np.array(printing.inks[card.colour]) * rng.uniform(0.95, 1.05, 3)
    ramp = np.linspace(paper, colour, 256).clip(0, 255).astype(np.uint8)
    face = cv2.applyColorMap(ink, ramp.reshape(256, 1, 3))
    if drop := round(printing.symbol_shadow * scale):
        shadow = cv2.blur(np.roll(ink, (drop, drop), (0, 1)), (drop + 1, drop + 1)) * (1 - ink / np.float32(255))
        face = cv2.convertScaleAbs(face * (1 - shadow[..., None] / 600))
    return face


def _draw_symbol(rng: Rng, card: Card, printing: Printing, scale: float) -> Pixels:
    """Ink cover from 0 to 255 on a tile one card wide and one pitch tall."""
    width, height = round(CARD_MM[0] * scale), round(printing.pitch * scale)
    shape = printing.angular if card.shape in (Shape.DIAMOND, Shape.RECTANGLE) else card.shape
    outline = printing.outlines[shape] * scale + ((width - 1) / 2, (height - 1) / 2)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [(outline * 2**_SUBPIXEL_BITS).astype(np.int32)], 255, cv2.LINE_8, _SUBPIXEL_BITS)
    if card.filling is Filling.SOLID:
        return inside
    depth = cv2.distanceTransform(inside, cv2.DIST_L2, 3)
    cover = np.clip(printing.stroke * scale + 1 - depth, 0, 1)
    if card.filling is Filling.PATTERNED:
        cover = np.maximum(cover, _pattern(rng, printing, (width, height), scale))
    symbol: Pixels = (cover * inside).astype(np.uint8)
    return symbol


def _pattern(rng: Rng, printing: Printing, size_wh: tuple[int, int], scale: float) -> Floats:
    period = printing.pattern_period * scale
    if printing.speckled:
        noise = smooth_noise(rng, size_wh, (period, period))
        return np.asarray(np.clip((noise + 2.3 * (printing.pattern_cover - 0.5)) * 3 + 0.5, 0, 1))
    position = np.arange(size_wh[0], dtype=np.float32)[None] * np.cos(printing.stripe_radians)
    if printing.stripe_radians:
        position = position + np.arange(size_wh[1], dtype=np.float32)[:, None] * np.sin(printing.stripe_radians)
    cover = np.clip(printing.pattern_cover * period / 2 + 0.5 - np.abs(position % period - period / 2), 0, 1)
    return np.asarray(cover)


def add_wear(rng: Rng, face_bgr: Pixels) -> None:
    """Scuffs, specks and pen marks, drawn in place."""
    height, width = face_bgr.shape[:2]
    for _ in range(rng.integers(1, 6)):
        start = rng.uniform((0, 0), (width, height))
        stroke = start + np.cumsum(rng.normal(0, height * rng.uniform(0.005, 0.05), (rng.integers(2, 8), 2)), axis=0)
        colour = from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.4, 1))
        cv2.polylines(face_bgr, [stroke.astype(np.int32)], False, colour, max(1, height // 200), cv2.LINE_AA)
