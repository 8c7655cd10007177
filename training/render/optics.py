"""What light and a camera do to a scene."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Rng, log_uniform, rotation, smooth_noise


def add_light(rng: Rng, picture_bgr: Pixels, card_px: float) -> tuple[Pixels, Floats]:
    """The picture under uneven, tinted light with shadows and glare, and the glare's strength per pixel."""
    height, width = picture_bgr.shape[:2]
    size, small = (width, height), (width // 2, height // 2)
    grain = card_px * rng.uniform(1, 4)
    light = np.exp(smooth_noise(rng, small, (grain, grain)) * rng.uniform(0, 0.2))
    lights = [light] * 3
    if rng.random() < 0.35:
        shadow = _shadow(rng, small, card_px / 2)
        depth, blueness = rng.uniform(0.15, 0.65), rng.normal(0.02, 0.05)
        lights = [light * (1 - shadow * (depth + blueness * tilt)) for tilt in (-1, 0, 1)]
    exposure = rng.choice([rng.uniform(0.8, 1.12), rng.uniform(0.33, 0.8), rng.uniform(1.1, 1.65)], p=[0.66, 0.2, 0.14])
    warmth, tint = rng.normal((0.08, 0), (0.26, 0.13) if rng.random() < 0.3 else (0.1, 0.03))
    gains = np.exp([-warmth, tint, warmth])
    gains *= exposure / (gains.max() if exposure < 1.1 else gains.mean())
    field = cv2.resize(cv2.merge([plane * float(gain) for plane, gain in zip(lights, gains, strict=True)]), size)
    scene = picture_bgr.astype(np.float32)
    glare = np.zeros((height, width), np.float32)
    if rng.random() < 0.33:
        glare = _glare(rng, size, card_px)
        # A reflection adds the same light to ink and paper, and the camera then exposes for the sum.
        scene = scene * (1 - rng.uniform(0.3, 0.85) * glare[..., None]) + 255 * glare[..., None]
    return cv2.convertScaleAbs(scene * field), glare


def _shadow(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Floats:
    grain = card_px * log_uniform(rng, 0.4, 4)
    if rng.random() < 0.6:
        edge = smooth_noise(rng, size_wh, (grain, grain * rng.uniform(1, 3))) + rng.normal(0, 0.5)
        return np.clip(edge * log_uniform(rng, 1, 25), 0, 1)
    mask = np.zeros(size_wh[::-1], np.float32)
    box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (grain, 4 * grain) @ rotation(rng.uniform(0, np.pi))
    cv2.fillPoly(mask, [(box + rng.uniform((0, 0), size_wh)).astype(np.int32)], 1)
    return cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.4, 4))


def _glare(rng: Rng, size_wh: tuple[int, int], card_px: float) -> Floats:
    grain = card_px * log_uniform(rng, 0.5, 3)
    spots = smooth_noise(rng, size_wh, (grain, grain * rng.uniform(0.6, 1.6))) + rng.uniform(-0.7, 0.7)
    glare = np.clip(spots * rng.uniform(0.3, 1.2), 0, 1) * rng.uniform(0.25, 0.85)
    if rng.random() < 0.5:  # The grain of the card's varnish sparkles.
        glare *= 1 + smooth_noise(rng, size_wh, (1.6, 1.6)) * rng.uniform(0, 0.25)
    return np.clip(glare, 0, 1).astype(np.float32)


def photograph(rng: Rng, picture_bgr: Pixels, max_blur: float) -> Pixels:
    """The picture through a lens, a sensor and a phone's processing. Blur is in pixels."""
    height, width = picture_bgr.shape[:2]
    picture = cv2.GaussianBlur(picture_bgr, (0, 0), 0.25 + max_blur * rng.random() ** 2)
    if rng.random() < 0.1:
        picture = cv2.filter2D(picture, -1, _motion_kernel(rng, 1 + max_blur * 2))
    grey = np.array([[0.114, 0.587, 0.299]] * 3)
    mixing = grey + (np.eye(3) - grey) * rng.uniform(0.6, 1.35)
    crosstalk = rng.normal(0, 0.03, (3, 3))
    picture = cv2.transform(picture, mixing + crosstalk - crosstalk.mean(axis=1, keepdims=True))
    levels = np.linspace(0, 1, 256) ** log_uniform(rng, 0.7, 1.5)
    levels += rng.uniform(-0.1, 0.55) * (levels * levels * (3 - 2 * levels) - levels)
    picture = cv2.LUT(picture, (255 * levels).astype(np.uint8))
    noise = rng.standard_normal((height, width, 3), np.float32) * log_uniform(rng, 0.5, 6)
    picture = cv2.add(picture, noise, dtype=cv2.CV_8U)
    if rng.random() < 0.45:  # Noise reduction smears colour, which leaves thin outlines nearly grey.
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)
        smeared = cv2.GaussianBlur(planes, (0, 0), rng.uniform(0.5, 0.9 + 1.3 * max_blur))
        smeared[..., 0] = planes[..., 0]
        picture = cv2.cvtColor(smeared, cv2.COLOR_YCrCb2BGR)
    if rng.random() < 0.45:
        amount = rng.uniform(0.2, 1.3)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2)), -amount, 0
        )
    return through_jpeg(picture, int(rng.integers(45, 97))) if rng.random() < 0.8 else picture


def through_jpeg(picture_bgr: Pixels, quality: int) -> Pixels:
    encoded = cv2.imencode(".jpg", picture_bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def _motion_kernel(rng: Rng, max_length: float) -> Floats:
    kernel = np.zeros((9, 9), np.float32)
    reach = np.array([min(4, rng.uniform(1, max_length)) / 2, 0]) @ rotation(rng.uniform(0, np.pi))
    for x, y in np.linspace(4 - reach, 4 + reach, 9).round().astype(int):
        kernel[y, x] += 1 / 9
    return kernel
