"""What a cheap sensor and a video link do to fine stripes and thin lines."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels, strongest_channel
from training.render.chance import Rng, from_hsv, log_uniform, smooth_noise

_DEMOSAICING = (cv2.COLOR_BayerRG2BGR, cv2.COLOR_BayerRG2BGR_EA)
_LILAC = 255


def through_mosaic(rng: Rng, picture_bgr: Pixels) -> Pixels:
    """Each pixel sees one colour, and the others are guessed. Stripes near the pixels' own pitch change colour."""
    mosaic = picture_bgr[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = picture_bgr[::2, ::2, 0], picture_bgr[1::2, 1::2, 2]
    return cv2.cvtColor(mosaic, int(rng.choice(_DEMOSAICING)))


def with_grey_detail(rng: Rng, picture_bgr: Pixels) -> Pixels:
    """A camera hides its mosaic by draining fine detail of colour. On yellowish paper, that grey looks lilac."""
    light, *colours = cv2.split(cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2YCrCb))
    detail = cv2.blur(cv2.absdiff(light, cv2.GaussianBlur(light, (3, 3), 0)), (3, 3)).astype(np.float32)
    drained = np.minimum(detail / (light.mean() * log_uniform(rng, 0.015, 0.08) + 1), 1) * rng.uniform(0.2, 0.65)
    drained, grey = drained.astype(np.float32), 128 + rng.normal((0, 4), 3)
    colours = [
        cv2.blendLinear(plane, np.full_like(plane, level), 1 - drained, drained)
        for plane, level in zip(colours, grey, strict=True)
    ]
    return cv2.cvtColor(cv2.merge([light, *colours]), cv2.COLOR_YCrCb2BGR)


def with_lines_skipped(rng: Rng, picture_bgr: Pixels) -> Pixels:
    """A sensor that is read in part, or a careless resize, leaves steps in thin lines and bands in stripes."""
    across, down = rng.permutation([rng.uniform(0.55, 0.9), rng.uniform(0.65, 1)])
    small = cv2.resize(picture_bgr, None, fx=across, fy=down, interpolation=cv2.INTER_NEAREST_EXACT)
    return cv2.resize(small, picture_bgr.shape[1::-1])


def overexposed(rng: Rng, picture_bgr: Pixels) -> Pixels:
    """Paper far past white, often in red and green alone. Thin purple ink then looks red."""
    paper = max(40, float(np.percentile(picture_bgr[::8, ::8, 1], 92)))
    yellowness = rng.uniform(-0.1, 0.7) * (rng.random() < 0.75)
    gains = 255 / paper * log_uniform(rng, 0.95, 1.55) * np.exp([-yellowness, rng.normal(0, 0.05), yellowness * 0.25])
    return cv2.transform(picture_bgr, np.diag(gains))


def through_video(picture_bgr: Pixels, quality: int) -> Pixels:
    """Lossy WebP is one frame of VP8: it smooths faint stripes away and smears colour, as a video call does."""
    encoded = cv2.imencode(".webp", picture_bgr, [cv2.IMWRITE_WEBP_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def with_false_filling(rng: Rng, face_bgr: Pixels) -> Pixels:
    """A striped face as any camera's moire may show it: the filling changes hue, and the outline keeps its own."""
    height, width = face_bgr.shape[:2]
    ink = strongest_channel(cv2.absdiff(face_bgr, np.full_like(face_bgr, face_bgr[0, 0])))
    inside, inset = np.zeros_like(ink), 2 * round(height / 55) + 1
    outlines = cv2.findContours((ink > ink.max() / 3).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(inside, outlines, -1, 1, cv2.FILLED)
    band = height * log_uniform(rng, 0.04, 0.6)
    strength = (rng.uniform(0.3, 1.2) + 0.4 * smooth_noise(rng, (width, height), (band, 3 * band))).clip(-0.5, 1.4)
    strength *= cv2.erode(inside, np.ones((inset, inset), np.uint8))
    hue = rng.normal(_LILAC, 25) if rng.random() < 0.6 else rng.uniform(0, 360)
    shift = np.array(from_hsv(hue, rng.uniform(0.08, 0.26), 1))
    return cv2.add(face_bgr, cv2.merge([strength * float(each) for each in shift - shift.mean()]), dtype=cv2.CV_8U)
