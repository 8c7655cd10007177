"""What cards lie on: wood, stone, cloth, tiles, and plain tops from black to white."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels
from training.render.chance import Bgr, Rng, any_colour, from_hsv, log_uniform, pale_colour, smooth_noise
from training.render.doodles import blob_outline, scatter_doodles


def random_surface(rng: Rng, size_wh: tuple[int, int], card_px: float, paper: Bgr) -> Pixels:
    """A table top in BGR, with patterns in scale with cards `card_px` long."""
    kind = rng.choice(
        ["white", "pale", "wood", "dark", "plain", "stone", "cloth", "repeat"],
        p=[0.12, 0.1, 0.18, 0.12, 0.08, 0.13, 0.18, 0.09],
    )
    if kind == "white":
        shade = rng.uniform(0.88, 1.04)
        return plain_surface(rng, size_wh, (paper[0] * shade, paper[1] * shade, paper[2] * shade), 0.015)
    if kind == "wood":
        surface = wood_surface(rng, size_wh)
    elif kind == "dark":
        surface = plain_surface(
            rng, size_wh, from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.5), rng.uniform(0.03, 0.25)), 0.3
        )
    elif kind == "stone":
        surface = _stone(rng, size_wh, card_px)
    elif kind == "cloth":
        surface = _cloth(rng, size_wh, card_px)
    elif kind == "repeat":
        surface = _repeating_print(rng, size_wh, card_px)
    else:
        surface = plain_surface(rng, size_wh, pale_colour(rng) if kind == "pale" else any_colour(rng), 0.08)
    if rng.random() < 0.3:
        _draw_seams(rng, surface, card_px)
    return _turn(rng, surface)


def plain_surface(rng: Rng, size_wh: tuple[int, int], colour: Bgr, roughness: float) -> Pixels:
    grain = log_uniform(rng, 1.5, 40)
    return _tinted(smooth_noise(rng, size_wh, (grain, grain)) * rng.uniform(0, roughness), colour)


def wood_surface(rng: Rng, size_wh: tuple[int, int]) -> Pixels:
    grain = smooth_noise(rng, size_wh, (rng.uniform(30, 200), rng.uniform(1.5, 5)))
    grain += smooth_noise(rng, size_wh, (rng.uniform(100, 400), rng.uniform(10, 50)))
    return _tinted(
        grain * rng.uniform(0.02, 0.11), from_hsv(rng.uniform(14, 44), rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.9))
    )


def _tinted(variation: Pixels, colour: Bgr) -> Pixels:
    return cv2.merge([cv2.convertScaleAbs(variation, alpha=level, beta=level) for level in colour])


def _stone(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Pixels:
    base = np.array(pale_colour(rng) if rng.random() < 0.75 else any_colour(rng))
    surface = plain_surface(rng, size_wh, tuple(base), 0.07)
    chips = [tuple(base * rng.uniform(0.5, 1.15) * rng.uniform(0.94, 1.06, 3)) for _ in range(6)]
    scatter_doodles(rng, surface, int(rng.integers(120, 320)), card_px * rng.uniform(0.04, 0.2), chips)
    return surface


def _cloth(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Pixels:
    surface = plain_surface(rng, size_wh, pale_colour(rng) if rng.random() < 0.4 else any_colour(rng), 0.1)
    for _ in range(rng.integers(1, 3)):
        palette = [pale_colour(rng), *(any_colour(rng) for _ in range(rng.integers(1, 5)))]
        scatter_doodles(rng, surface, int(rng.integers(10, 90)), card_px * log_uniform(rng, 0.08, 0.7), palette)
    return cv2.GaussianBlur(surface, (0, 0), rng.uniform(0.3, 1.6))


def _repeating_print(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Pixels:
    """Checks, stripes, keys or a repeated motif."""
    width, height = (max(6, int(card_px * log_uniform(rng, 0.15, 1.2))) for _ in range(2))
    colours = [pale_colour(rng), any_colour(rng)][:: int(rng.choice([1, -1]))]
    tile = np.full((height, width, 3), colours[0], np.uint8)
    if rng.random() < 0.5:
        tile[:, : int(width * rng.uniform(0.05, 0.6))] = colours[1]
        band = tile[: int(height * rng.uniform(0, 0.6))]
        band[:] = band // 2 + np.array(colours[1], np.uint8) // 2
    else:
        motif = (blob_outline(rng) * rng.uniform(0.2, 0.55) + 0.5) * (width, height)
        cv2.fillPoly(tile, [motif.astype(np.int32)], colours[1], cv2.LINE_AA)
    return np.tile(tile, (size_wh[1] // height + 1, size_wh[0] // width + 1, 1))[: size_wh[1], : size_wh[0]].copy()


def _draw_seams(rng: Rng, surface: Pixels, card_px: float) -> None:
    height, width = surface.shape[:2]
    colour = tuple(np.array(cv2.mean(surface)[:3]) * rng.uniform(0.2, 0.85))
    for y in np.arange(rng.uniform(0, card_px), height, card_px * rng.uniform(0.5, 3)):
        cv2.line(surface, (0, int(y)), (width, int(y)), colour, int(rng.integers(1, 3)))
    for x in np.arange(rng.uniform(0, 2 * width), width, card_px * rng.uniform(0.7, 3)):
        cv2.line(surface, (int(x), 0), (int(x), height), colour, 1)


def _turn(rng: Rng, surface: Pixels) -> Pixels:
    height, width = surface.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 180), 1)
    return cv2.warpAffine(surface, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
