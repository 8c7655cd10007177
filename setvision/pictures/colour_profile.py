"""Bring colours from a photo's own ICC profile into sRGB. A broken profile is ignored."""

from __future__ import annotations

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from setvision.pictures.arrays import Pixels, Recolour


@lru_cache(maxsize=4)
def to_srgb(profile: bytes) -> Recolour | None:
    """A function that converts BGR pixels, or None where there is nothing to convert."""
    transform = _transform(profile, "RGB")
    if transform is None:
        return None

    def recolour(pixels_bgr: Pixels) -> Pixels:
        converted = transform.apply(Image.fromarray(np.ascontiguousarray(pixels_bgr[..., ::-1])))
        return np.ascontiguousarray(np.asarray(converted)[..., ::-1])

    probe = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    is_srgb = np.abs(recolour(probe).astype(int) - probe).max() <= 3
    return None if is_srgb else recolour


def cmyk_to_rgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _transform(profile, "CMYK") if profile else None
    return transform.apply(image) if transform else image.convert("RGB")


def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, TypeError, ImageCms.PyCMSError):
        return None
