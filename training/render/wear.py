"""What years of play leave on a card. None of it hides a symbol."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Bgr, Rng, from_hsv, log_uniform, smooth_noise
from training.render.faces import add_wear


def worn(rng: Rng, face_bgr: Pixels) -> Pixels:
    """The face, now and then scuffed, stained, ruled or in a glossy sleeve."""
    if rng.random() < 0.07:
        add_wear(rng, face_bgr)
    if rng.random() < 0.06:
        face_bgr = stained(rng, face_bgr)
    if rng.random() < 0.012:
        face_bgr = ruled(rng, face_bgr, len(face_bgr))
    haze = rng.uniform(0.05, 0.4) if rng.random() < 0.08 else 0
    return cv2.convertScaleAbs(face_bgr, alpha=(1 - haze) * rng.uniform(0.96, 1.03), beta=240 * haze)


def stained(rng: Rng, face_bgr: Pixels) -> Pixels:
    """The face with blots or spatters of a dye, which the ink shows through."""
    height, width = face_bgr.shape[:2]
    spots: Floats = np.zeros((height, width), np.float32)
    for _ in range(rng.integers(1, 4)):
        x, y = rng.uniform((0, 0), (width, height)).astype(int).tolist()
        cv2.circle(spots, (x, y), int(height * rng.uniform(0.03, 0.13)), 1, -1)
    spots = cv2.blur(spots, (height // 10, height // 10))
    grain = height * log_uniform(rng, 0.012, 0.12)
    spots *= np.clip(smooth_noise(rng, (width, height), (grain, grain)) * 2 + rng.uniform(-1, 1.5), 0, 1)
    hue = rng.uniform(20, 50) if rng.random() < 0.5 else rng.uniform(0, 360)
    return _dyed(face_bgr, spots, from_hsv(hue, rng.uniform(0.1, 0.7), rng.uniform(0.6, 1)))


def ruled(rng: Rng, sheet_bgr: Pixels, card_px: float) -> Pixels:
    """The sheet with a notebook's lines or squares."""
    spacing, lines = max(3, card_px * rng.uniform(0.05, 0.13)), np.zeros(sheet_bgr.shape[:2], np.float32)
    for axis in ((0,), (1,), (0, 1))[rng.integers(3)]:
        places = np.arange(lines.shape[axis]) + rng.uniform(0, spacing)
        cover = np.clip(card_px / 400 + 0.6 - np.abs(places % spacing - spacing / 2), 0, 1).astype(np.float32)
        lines = np.maximum(lines, np.expand_dims(cover, 1 - axis))
    return _dyed(sheet_bgr, lines, from_hsv(rng.normal(210, 25), rng.uniform(0, 0.45), rng.uniform(0.5, 0.92)))


def _dyed(picture_bgr: Pixels, cover: Floats, dye: Bgr) -> Pixels:
    passed = cv2.merge([1 - cover * float(1 - level / 255) for level in dye])
    return cv2.multiply(picture_bgr, passed, dtype=cv2.CV_8U)
