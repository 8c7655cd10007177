"""A picture under construction, which remembers what lies on top at each pixel."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped

NOT_A_CARD = 255
_CORNER_RADIUS = 0.05  # of a card's length


class Canvas:
    """`picture` is BGR. `owner` holds the index of the card that shows at each pixel."""

    def __init__(self, surface_bgr: Pixels) -> None:
        self.picture = surface_bgr
        self.owner = np.full(surface_bgr.shape[:2], NOT_A_CARD, np.uint8)

    def lay(
        self,
        face_bgr: Pixels,
        corners: Floats,
        owner: int = NOT_A_CARD,
        shadow: tuple[float, float, float] = (1, 1, 0.3),
        rounding: float = _CORNER_RADIUS,
    ) -> None:
        """Lay a face with rounded corners at `corners`. `shadow` is (dx, dy, strength)."""
        pad = 3 + max(abs(shadow[0]), abs(shadow[1]))
        left, top = np.maximum(corners.min(axis=0) - pad, 0).astype(int)
        right, bottom = np.minimum(corners.max(axis=0) + pad + 1, self.owner.shape[::-1]).astype(int)
        if right - left < 2 or bottom - top < 2:
            return
        height, width = face_bgr.shape[:2]
        source = (UNIT_SQUARE * (width, height) - 0.5).astype(np.float32)
        warp = cv2.getPerspectiveTransform(source, (corners - (left, top)).astype(np.float32))
        size = (int(right - left), int(bottom - top))
        face = cv2.warpPerspective(face_bgr, warp, size, borderMode=cv2.BORDER_REPLICATE)
        alpha = cv2.warpPerspective(_rounded_mask(width, height, rounding), warp, size)
        self.cover((slice(top, bottom), slice(left, right)), face, alpha, owner, shadow)

    def cover(
        self,
        region: tuple[slice, slice],
        layer_bgr: Pixels,
        alpha: Floats,
        owner: int,
        shadow: tuple[float, float, float],
    ) -> None:
        """Blend a layer over `region`, above its own shadow."""
        shift = np.array([[1, 0, shadow[0]], [0, 1, shadow[1]]], np.float32)
        shade = cv2.blur(cv2.warpAffine(alpha, shift, alpha.shape[::-1]), (3, 3))
        lit = cv2.cvtColor(cv2.convertScaleAbs(shade, alpha=-255 * shadow[2], beta=255), cv2.COLOR_GRAY2BGR)
        beneath = cv2.multiply(self.picture[region], lit, scale=1 / 255)
        self.picture[region] = cv2.blendLinear(layer_bgr, beneath, alpha, 1 - alpha)
        self.owner[region][alpha > 0.5] = owner

    def visible_share(self, owner: int, corners: Floats, card_points: Floats) -> float:
        """How many of `card_points` (n, 2), given on the unit square, show in the picture."""
        warp = cv2.getPerspectiveTransform(UNIT_SQUARE, corners.astype(np.float32))
        x, y = warped(card_points, warp).round().astype(int).T
        height, width = self.picture.shape[:2]
        framed = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return float((self.owner[y[framed], x[framed]] == owner).sum() / len(card_points))


@lru_cache(maxsize=256)
def _rounded_mask(width: int, height: int, rounding: float) -> Floats:
    radius = max(0.5, rounding * height)
    x = np.maximum(np.abs(np.arange(width) - (width - 1) / 2) - (width / 2 - radius), 0)
    y = np.maximum(np.abs(np.arange(height) - (height - 1) / 2) - (height / 2 - radius), 0)
    mask: Floats = np.clip(radius + 0.5 - np.hypot(x[None], y[:, None]), 0, 1).astype(np.float32)
    return mask
