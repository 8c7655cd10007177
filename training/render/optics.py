"""What a lens, a sensor and a phone's processing do to a scene."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render import sensor
from training.render.chance import Rng, log_uniform, rotation

_NOISE_VALUES = 1 << 22


def photograph(rng: Rng, picture_bgr: Pixels, max_blur: float) -> Pixels:
    """The picture as a random camera gives it. Blur is in pixels."""
    picture = cv2.GaussianBlur(picture_bgr, (0, 0), 0.25 + max_blur * rng.random() ** 2)
    if rng.random() < 0.1:
        picture = cv2.filter2D(picture, -1, _motion_kernel(rng, 1 + max_blur * 2))
    return _processed(rng, _developed(rng, _noisy(rng, picture)), max_blur)


def film(rng: Rng, picture_bgr: Pixels, max_blur: float) -> Pixels:
    """A picture with no blur of its own, as a random webcam gives it."""
    picture = cv2.GaussianBlur(picture_bgr, (0, 0), 0.25 + max_blur * rng.random() ** 4)
    if rng.random() < 0.5:  # Webcams leave much of a room's yellow light in the picture.
        picture = cv2.transform(picture, np.diag(np.exp(np.array([-1, -0.1, 0]) * rng.uniform(0.05, 0.3))))
    picture = _noisy(rng, picture)
    for fault, chance in (
        (sensor.with_lines_skipped, 0.2),
        (sensor.through_mosaic, 0.5),
        (sensor.with_grey_detail, 0.6),
        (_developed, 0.7),
    ):
        if rng.random() < chance:
            picture = fault(rng, picture)
    picture = _processed(rng, picture, max_blur / 2)
    return sensor.through_video(picture, int(rng.integers(15, 80))) if rng.random() < 0.2 else picture


def _noisy(rng: Rng, picture_bgr: Pixels) -> Pixels:
    start = rng.integers(_NOISE_VALUES - picture_bgr.size)
    noise = _noise()[start : start + picture_bgr.size].reshape(picture_bgr.shape)
    return cv2.add(picture_bgr, noise * log_uniform(rng, 0.3, 5.5), dtype=cv2.CV_8U)


def _processed(rng: Rng, picture: Pixels, max_blur: float) -> Pixels:
    if rng.random() < 0.5:  # Noise reduction smears colour, which leaves thin outlines with the paper's.
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)
        smeared = cv2.GaussianBlur(planes, (0, 0), rng.uniform(0.5, 0.9 + 1.3 * max_blur))
        smeared[..., 0] = planes[..., 0]
        picture = cv2.cvtColor(smeared, cv2.COLOR_YCrCb2BGR)
    if rng.random() < 0.5:
        picture = _sharpened(picture, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2)), rng.uniform(0.2, 1.5))
    if rng.random() < 0.25:  # Local contrast, or the haze of a greasy lens.
        reach = 2 * int(rng.integers(3, 20)) + 1
        picture = _sharpened(picture, cv2.blur(picture, (reach, reach)), rng.uniform(-0.3, 0.5))
    if rng.random() < 0.04:
        picture = sensor.with_lines_skipped(rng, picture)
    if rng.random() < 0.08:
        picture = sensor.overexposed(rng, picture)
    return through_jpeg(picture, int(rng.integers(45, 97))) if rng.random() < 0.8 else picture


def _developed(rng: Rng, picture_bgr: Pixels) -> Pixels:
    """A camera's own idea of colour and tone. Vivid ones make red ink brighter in red than the paper is."""
    grey = np.array([[0.114, 0.587, 0.299]] * 3)
    vividness = rng.choice([rng.uniform(0.6, 1.3), rng.uniform(1.2, 1.75), 0], p=[0.72, 0.272, 0.008])
    crosstalk = rng.normal(0, 0.03, (3, 3))
    mixing = grey + (np.eye(3) - grey + crosstalk - crosstalk.mean(axis=1, keepdims=True)) * vividness
    levels = np.linspace(0, 1, 256) ** log_uniform(rng, 0.7, 1.5)
    levels += rng.uniform(-0.1, 0.55) * (levels * levels * (3 - 2 * levels) - levels)
    black = rng.uniform(-0.12, 0.15) * (rng.random() < 0.3)
    levels = np.clip((levels - black) / (1 - black), 0, 1)
    return cv2.LUT(cv2.transform(picture_bgr, mixing), (255 * levels).astype(np.uint8))


def _sharpened(picture_bgr: Pixels, blurred_bgr: Pixels, amount: float) -> Pixels:
    return cv2.addWeighted(picture_bgr, 1 + amount, blurred_bgr, -amount, 0)


@cache
def _noise() -> Floats:
    """Drawing fresh noise for each picture would take a tenth of the rendering."""
    return np.random.default_rng(0).standard_normal(_NOISE_VALUES, np.float32)


def through_jpeg(picture_bgr: Pixels, quality: int) -> Pixels:
    encoded = cv2.imencode(".jpg", picture_bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def _motion_kernel(rng: Rng, max_length: float) -> Floats:
    kernel = np.zeros((9, 9), np.float32)
    reach = np.array([min(4, rng.uniform(1, max_length)) / 2, 0]) @ rotation(rng.uniform(0, np.pi))
    for x, y in np.linspace(4 - reach, 4 + reach, 9).round().astype(int):
        kernel[y, x] += 1 / 9
    return kernel
