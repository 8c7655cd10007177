"""Random colours and textures that the rest of the renderer draws from."""

from __future__ import annotations

import colorsys
import math

import cv2
import numpy as np

from setvision.pictures.arrays import Floats

Rng = np.random.Generator
Bgr = tuple[float, float, float]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def from_hsv(hue_degrees: float, saturation: float, value: float) -> Bgr:
    red, green, blue = colorsys.hsv_to_rgb(hue_degrees % 360 / 360, saturation, value)
    return 255 * blue, 255 * green, 255 * red


def any_colour(rng: Rng) -> Bgr:
    return from_hsv(rng.uniform(0, 360), rng.random() ** 1.3, rng.uniform(0.05, 1))


def pale_colour(rng: Rng) -> Bgr:
    return from_hsv(rng.normal(40, 50), rng.uniform(0, 0.13), rng.uniform(0.7, 0.97))


def smooth_noise(rng: Rng, size_wh: tuple[int, int], grain_wh: tuple[float, float]) -> Floats:
    """Noise of about unit spread, (height, width), with blobs `grain_wh` pixels across."""
    columns, rows = (max(2, round(size / grain) + 1) for size, grain in zip(size_wh, grain_wh, strict=True))
    return cv2.resize(rng.standard_normal((rows, columns), np.float32), size_wh, interpolation=cv2.INTER_CUBIC)


def rotation(radians: float) -> Floats:
    """The matrix that turns row vectors: `points @ rotation(angle)`."""
    cos, sin = math.cos(radians), math.sin(radians)
    return np.array([[cos, sin], [-sin, cos]], np.float32)
