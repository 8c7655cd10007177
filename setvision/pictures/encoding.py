"""Pictures as the bytes of a file."""

from __future__ import annotations

import cv2

from setvision.pictures.arrays import Pixels, shrink


def as_jpeg(picture_bgr: Pixels, long_side: int, quality: int = 80) -> bytes:
    height, width = picture_bgr.shape[:2]
    if (scale := long_side / max(width, height)) < 1:
        picture_bgr = shrink(picture_bgr, (max(1, round(width * scale)), max(1, round(height * scale))))
    return cv2.imencode(".jpg", picture_bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
