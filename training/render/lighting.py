"""What light does to a scene: tints, shadows, sunlit patches and glare."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Rng, log_uniform, rotation, smooth_noise


def add_light(rng: Rng, picture_bgr: Pixels, card_px: float) -> tuple[Pixels, Floats]:
    """The picture under uneven, tinted light with shadows and glare, and the glare's strength per pixel."""
    height, width = picture_bgr.shape[:2]
    size, small = (width, height), (width // 2, height // 2)
    exposure = rng.choice(
        [rng.uniform(0.75, 1.12), rng.uniform(0.25, 0.75), rng.uniform(1.1, 1.6)], p=[0.64, 0.21, 0.15]
    )
    field: Floats = _lamps(rng, small, card_px / 2) * float(exposure)
    glare: Floats = np.zeros((height, width), np.float32)
    if rng.random() < 0.05:
        sun = _shadow(rng, small, card_px / 4)
        field *= (1 + sun * rng.uniform(0.3, 1.3))[..., None]
        glare = cv2.resize(sun * (field.min(axis=2) > 1.4), size)
    scene, field = picture_bgr.astype(np.float32), cv2.resize(field, size)
    if rng.random() < 0.36:
        glare = _glare(rng, size, card_px)
        scene = _reflecting(rng, scene, glare)
    return cv2.convertScaleAbs(scene * field), glare


def _lamps(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Floats:
    """BGR gains for each pixel, of about 1."""
    grain = card_px * rng.uniform(1, 5)
    light = np.exp(smooth_noise(rng, size_wh, (grain, grain)) * rng.uniform(0, 0.2))
    cast = _cast(rng, rng.choice([0.1, 0.26, 0.45], p=[0.58, 0.27, 0.15]))
    lights = [light * float(gain) for gain in np.exp(cast - cast.max() * rng.uniform(0.5, 1))]
    if rng.random() < 0.2:  # A window on one side and a lamp on the other.
        mix = smooth_noise(rng, size_wh, (card_px * 4, card_px * 4))
        lights = [plane * np.exp(mix * float(tint)) for plane, tint in zip(lights, _cast(rng, 0.1), strict=True)]
    for chance in (0.38, 0.08):
        if rng.random() < chance:
            shadow, left = _shadow(rng, size_wh, card_px), rng.uniform(0.3, 0.88) * np.exp(_cast(rng, 0.1))
            lights = [plane * (1 - shadow * float(1 - share)) for plane, share in zip(lights, left, strict=True)]
    return cv2.merge(lights)


def _cast(rng: Rng, spread: float) -> Floats:
    """The logarithms of a light's BGR gains: warm or cold, and a little green or magenta."""
    warmth, tint = rng.normal((0.04, 0), (spread, spread * 0.45))
    return np.array([-warmth, tint, warmth]).clip(-0.7, 0.7)


def _shadow(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Floats:
    grain = card_px * log_uniform(rng, 0.4, 4)
    if rng.random() < 0.6:
        edge = smooth_noise(rng, size_wh, (grain, grain * rng.uniform(1, 3))) + rng.normal(0, 0.5)
        return np.clip(edge * log_uniform(rng, 1, 25), 0, 1)
    mask = np.zeros(size_wh[::-1], np.float32)
    box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (grain, 4 * grain) @ rotation(rng.uniform(0, np.pi))
    cv2.fillPoly(mask, [(box + rng.uniform((0, 0), size_wh)).astype(np.int32)], 1)
    return cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.4, 5))


def _glare(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Floats:
    grain = card_px * log_uniform(rng, 0.35, 3)
    spots = smooth_noise(rng, size_wh, (grain, grain * rng.uniform(0.6, 1.6))) + rng.uniform(-0.7, 0.9)
    glare = np.clip(spots * rng.uniform(0.3, 1.2), 0, 1) * rng.uniform(0.25, 0.95)
    if rng.random() < 0.6:  # The grain of the card's varnish sparkles.
        sparkle = max(1.3, card_px * rng.uniform(0.008, 0.025))
        glare *= 1 + smooth_noise(rng, size_wh, (sparkle, sparkle * rng.uniform(1, 2))) * rng.uniform(0, 0.3)
    return np.clip(glare, 0, 1).astype(np.float32)


def _reflecting(rng: Rng, scene: Floats, glare: Floats) -> Floats:
    """A reflection adds the lamp's own light to ink and paper alike, and the camera then exposes for the sum."""
    cast = _cast(rng, 0.07) + np.array([-1, 0, 1]) * rng.uniform(0, 0.1)
    lamp = cv2.merge([glare * float(gain) for gain in np.exp(cast - cast.max())])
    held_back = cv2.cvtColor(glare, cv2.COLOR_GRAY2BGR) * rng.uniform(0.35, 1)
    if rng.random() < 0.5:
        return np.asarray(scene * (1 - held_back) + 255 * lamp)
    return np.asarray(cv2.sqrt(scene * scene * (1 - held_back) + 255**2 * lamp * cv2.sqrt(lamp)))  # In linear light.
