"""Compare two small pictures of one scene, allowing for exposure, noise and a pixel of shake."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from setvision.vision.arrays import Floats, Pixels, as_mask

NEIGHBOURS = np.ones((3, 3), np.uint8)
_NOISE = 7
_NOISE_PER_LEVEL = 0.035


def exposure_gain(before: Pixels, now: Pixels) -> Floats:
    """How much brighter each channel has become over most of the picture."""
    ratios = (now[2::7, 2::7].reshape(-1, 3) + np.float32(2)) / (before[2::7, 2::7].reshape(-1, 3) + np.float32(2))
    gain: Floats = np.median(ratios, axis=0)
    return gain


def exposed_like(before: Pixels, gain: Floats) -> Pixels:
    return cv2.transform(before, np.column_stack([np.diag(gain), 2 * gain - 2]))


def changed(before: Pixels, now: Pixels) -> Pixels:
    """A mask of pixels that match nothing within a pixel of them in `before`."""
    excess = cv2.max(
        cv2.subtract(now, cv2.dilate(before, NEIGHBOURS)), cv2.subtract(cv2.erode(before, NEIGHBOURS), now)
    )
    allowed = cv2.convertScaleAbs(cv2.max(before, now), alpha=_NOISE_PER_LEVEL, beta=_NOISE)
    return as_mask(strongest_channel(cv2.subtract(excess, allowed)) > 0)


def strongest_channel(picture: Pixels) -> Pixels:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def edge_strength(picture: Pixels) -> Pixels:
    return strongest_channel(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, NEIGHBOURS))


def footprint(shape: tuple[int, ...], quads: Iterable[Floats], size: float = 1) -> Pixels:
    """A mask of the quadrilaterals, each scaled by `size` about its centre."""
    mask = np.zeros(shape[:2], np.uint8)
    for quad in quads:
        middle = quad.mean(axis=0)
        cv2.fillConvexPoly(mask, ((quad - middle) * size + middle).round().astype(np.int32), 255)
    return mask


def share(mask: Pixels, within: Pixels) -> float:
    """How much of `within` the mask covers."""
    return cv2.mean(mask, within)[0] / 255
