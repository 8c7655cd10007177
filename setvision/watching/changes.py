"""Compare two small pictures of one scene, allowing for exposure, noise and a pixel of shake."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, as_mask, strongest_channel

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NOISE = 7
_NOISE_PER_LEVEL = 0.035
_AGREEING_GAIN = 0.1


def exposure_gain(before: Pixels, now: Pixels, where: Pixels | None = None) -> Floats:
    """How much brighter each channel has become over most of the picture, or of a boolean mask that is not empty."""
    old, new = (picture[2::7, 2::7].reshape(-1, 3) + np.float32(2) for picture in (before, now))
    if where is not None and (chosen := where[2::7, 2::7].ravel()).any():
        old, new = old[chosen], new[chosen]
    rough = np.median(new / old, axis=0)
    # A dark table's few levels give a coarse ratio, so the bright pixels that roughly agree refine it.
    weights = old * (np.abs(new / (old * rough) - 1).max(axis=1, keepdims=True) < _AGREEING_GAIN)
    gain: Floats = ((weights * new).sum(axis=0) + rough) / ((weights * old).sum(axis=0) + 1)
    return gain


def exposed_like(before: Pixels, gain: Floats) -> Pixels:
    return cv2.transform(before, np.column_stack([np.diag(gain), 2 * gain - 2]))


def are_alike(before: Pixels, now: Pixels) -> bool:
    """A quick proof that nothing has changed."""
    return cv2.norm(before, now, cv2.NORM_INF) <= _NOISE


def changed(before: Pixels, now: Pixels) -> Pixels:
    """A mask of pixels that match nothing within a pixel of them in `before`."""
    excess = cv2.max(
        cv2.subtract(now, cv2.dilate(before, _NEIGHBOURS)), cv2.subtract(cv2.erode(before, _NEIGHBOURS), now)
    )
    allowed = cv2.convertScaleAbs(cv2.max(before, now), alpha=_NOISE_PER_LEVEL, beta=_NOISE)
    return as_mask(strongest_channel(cv2.subtract(excess, allowed)) > 0)


def edge_strength(picture: Pixels) -> Pixels:
    return strongest_channel(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _NEIGHBOURS))


def footprint(shape: tuple[int, ...], quads: Iterable[Floats], size: float = 1) -> Pixels:
    """A mask of the quadrilaterals, each scaled by `size` about its centre."""
    mask = np.zeros(shape[:2], np.uint8)
    for quad in quads:
        middle = quad.mean(axis=0)
        cv2.fillConvexPoly(mask, ((quad - middle) * size + middle).round().astype(np.int32), 255)
    return mask
