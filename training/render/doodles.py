"""Random marks: the patterns on cloth, covers and clutter that must not pass for symbols."""

from __future__ import annotations

import string

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Bgr, Rng, any_colour, rotation

_LETTERS = list(string.ascii_letters + string.digits + "     ")


def random_text(rng: Rng, length: int) -> str:
    return "".join(rng.choice(_LETTERS, length))


def write(picture: Pixels, text: str, origin: tuple[float, float], height_px: float, colour: Bgr) -> None:
    scale, weight = max(height_px, 3) / 22, max(1, round(height_px / 9))
    cv2.putText(
        picture, text, (int(origin[0]), int(origin[1])), cv2.FONT_HERSHEY_DUPLEX, scale, colour, weight, cv2.LINE_AA
    )


def blob_outline(rng: Rng) -> Floats:
    """A closed outline of about unit radius: a chip, a leaf, a flower or a box."""
    corners = int(rng.choice([3, 4, 4, 5, 7, 24, 24, 24]))
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) + np.pi / 4
    radii = 1 + rng.uniform(0, 0.35) * np.sin(angles * rng.integers(2, 8) + rng.uniform(0, 6))
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii[:, None] * (1, rng.uniform(0.3, 1))
    outline: Floats = points @ rotation(rng.uniform(0, np.pi))
    return outline


def scatter_doodles(rng: Rng, picture: Pixels, count: int, radius: float, palette: list[Bgr] | None = None) -> None:
    """Draw blobs, rings, lines and words of about `radius` pixels in place."""
    height, width = picture.shape[:2]
    palette = palette or [any_colour(rng) for _ in range(5)]
    outlines = [blob_outline(rng) for _ in range(6)]
    ringed, worded, lined = rng.random(3) ** 3
    for x, y, size, ring, word, line, pick in rng.random((count, 7)):
        centre, reach = (x * width, y * height), radius * (0.3 + size)
        colour, other = palette[int(pick * 97) % len(palette)], palette[int(pick * 1013) % len(palette)]
        points = (outlines[int(pick * 6)] @ rotation(size * 99) * reach + centre).astype(np.int32)
        if line < lined / 2:
            cv2.polylines(picture, [points[: len(points) // 2 + 1]], False, colour, 1 + int(reach / 12), cv2.LINE_AA)
            continue
        cv2.fillPoly(picture, [points], colour, cv2.LINE_AA)
        if ring < ringed:
            cv2.polylines(picture, [points], True, other, 1 + int(reach / 14), cv2.LINE_AA)
        if word < worded and count < 120:
            write(picture, random_text(rng, 4), (centre[0] - reach * 0.6, centre[1]), reach * 0.4, other)
