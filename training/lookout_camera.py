"""What light and a webcam do to the lookout's two pictures, which are taken at different moments."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Rng, log_uniform, smooth_noise


def filmed(rng: Rng, now_bgr: Pixels, before_bgr: Pixels, card_px: float) -> list[Pixels]:
    """Both through one camera, which may have stirred or lost focus, under light that may have changed."""
    size_wh = now_bgr.shape[1], now_bgr.shape[0]
    exposure = log_uniform(rng, 0.35, 1.3) * np.exp(rng.normal(0, 0.09, 3))
    shared = _light(rng, size_wh, card_px, shadow_chance=0.15, unevenness=rng.uniform(0, 0.2))
    drift = log_uniform(rng, 0.003, 0.3 if rng.random() < 0.3 else 0.04)
    blur, noise, stir = rng.uniform(0.45, 1), log_uniform(rng, 0.2, 2.5), log_uniform(rng, 0.05, 1.5)
    warp = np.eye(2, 3) + np.hstack([rng.normal(0, stir / 300, (2, 2)), rng.normal(0, stir, (2, 1))])
    before_bgr = cv2.warpAffine(before_bgr, warp, size_wh, borderMode=cv2.BORDER_REPLICATE)
    pictures = []
    for picture in (now_bgr, before_bgr):
        light = shared * _light(rng, size_wh, card_px, 0.12, drift)
        gains = exposure * np.exp(rng.normal(0, 0.25 * drift, 3) + rng.normal(0, 0.5 * drift))
        seen = cv2.GaussianBlur(picture, (0, 0), blur * (rng.uniform(1, 1.8) if rng.random() < 0.15 else 1))
        lit = cv2.multiply(seen, cv2.merge([light * float(gain) for gain in gains]), dtype=cv2.CV_32F)
        grain = rng.standard_normal((size_wh[1] // 2, size_wh[0] // 2, 3), np.float32) * noise
        pictures.append(cv2.add(lit, cv2.resize(grain, size_wh), dtype=cv2.CV_8U))
    return pictures


def _light(rng: Rng, size_wh: tuple[int, int], card_px: float, shadow_chance: float, unevenness: float) -> Floats:
    """Gains (height, width)."""
    light = np.exp(smooth_noise(rng, size_wh, (card_px * rng.uniform(2, 8),) * 2) * unevenness)
    if rng.random() < shadow_chance:
        grain = card_px * log_uniform(rng, 1.5, 6)
        edge = smooth_noise(rng, size_wh, (grain, grain * rng.uniform(0.5, 2))) - rng.uniform(0, 1)
        light *= 1 - np.clip(edge * log_uniform(rng, 1, 15), 0, 1) * rng.uniform(0.1, 0.55)
    return np.asarray(light, np.float32)
