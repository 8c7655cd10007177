"""Arms seen from above, in every disguise: any skin, any sleeve, and the colours of the table and the cards."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels
from training.render.canvas import Canvas
from training.render.chance import Bgr, Rng, any_colour, log_uniform, rotation
from training.render.hands import random_skin
from training.render.surfaces import plain_surface, random_surface

_FAR = 9  # Card lengths, which is beyond any picture here.


@dataclass(frozen=True)
class Arm:
    """`alpha` runs from 0 to 1. `shadow` is (dx, dy, strength)."""

    layer_bgr: Pixels
    alpha: Floats
    shadow: tuple[float, float, float]

    def draw(self, canvas: Canvas, owner: int) -> None:
        canvas.cover((slice(None), slice(None)), self.layer_bgr, self.alpha, owner, self.shadow)


def arm_masks(rng: Rng, size_wh: tuple[int, int], tip: Floats, radians: float, card_px: float) -> tuple[Pixels, Pixels]:
    """The whole arm and its sleeve. It ends at `tip`, and comes from the direction `radians`."""
    scale = card_px * log_uniform(rng, 0.65, 1.5)
    turn = rotation(radians) * scale
    whole, sleeve = np.zeros((2, size_wh[1], size_wh[0]), np.uint8)

    def limb(mask: Pixels, start: tuple[float, float], end: tuple[float, float], width: float) -> None:
        (x0, y0), (x1, y1) = (np.array([start, end]) @ turn + tip).round().astype(int).tolist()
        cv2.line(mask, (x0, y0), (x1, y1), 255, max(1, round(width * scale)))

    palm_width, fingers = rng.uniform(0.75, 1.1), rng.uniform(0.2, 0.9) * (rng.random() < 0.75)
    palm = fingers + palm_width / 2
    limb(whole, (palm, 0), (palm + rng.uniform(0, 0.4), 0), palm_width)
    bend = rng.normal(0, 0.6)
    limb(whole, (palm, 0), (_FAR, bend), palm_width * rng.uniform(0.55, 1))
    for offset in (-0.5, -0.3, -0.1, 0.1, 0.3) if fingers else ():
        reach = 0.1 + abs(offset) * fingers * rng.uniform(0, 1.6)
        limb(whole, (palm, offset * 0.8), (reach, offset * rng.uniform(0.9, 1.7)), rng.uniform(0.16, 0.24))
    if rng.random() < 0.55:
        cuff = palm + rng.uniform(0.7, 1.8)
        limb(sleeve, (cuff, bend * (cuff - palm) / _FAR), (_FAR, bend), rng.uniform(0.8, 1.4))
    return whole | sleeve, sleeve


def random_arm(rng: Rng, masks: tuple[Pixels, Pixels], card_px: float, table: Bgr, paper: Bgr) -> Arm:
    whole, sleeve = masks
    size_wh = whole.shape[1], whole.shape[0]
    skin, cloth = (_material(rng, size_wh, card_px, table, paper) for _ in range(2))
    layer = cv2.copyTo(cloth, sleeve, skin)
    if rng.random() < 0.4:  # A round limb is darker towards its edges.
        light = cv2.blur(whole, (int(card_px * rng.uniform(0.15, 0.6)),) * 2)
        depth = rng.uniform(0.1, 0.8)
        light = cv2.convertScaleAbs(light, alpha=depth, beta=255 * (1 - depth))
        layer = cv2.multiply(layer, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    smear = [1, 1] if rng.random() < 0.7 else rng.integers(1, int(card_px / 5), 2).tolist()
    dx, dy = rng.normal(0, 0.1 * card_px, 2)
    strength = rng.uniform(0.05, 0.45) * (rng.random() < 0.55)
    return Arm(layer, cv2.blur(whole, smear).astype(np.float32) / 255, (dx, dy, strength))


def _material(rng: Rng, size_wh: tuple[int, int], card_px: float, table: Bgr, paper: Bgr) -> Pixels:
    kind = rng.random()
    if kind < 0.04:
        return random_surface(rng, size_wh, card_px, paper)
    if kind < 0.4:
        way = rng.normal(0, 1, 3) + rng.normal(0, 0.7)
        colour = tuple(np.clip(table + way / np.abs(way).max() * log_uniform(rng, 8, 40), 0, 255))
    elif kind < 0.52:
        colour = tuple(np.multiply(paper, rng.uniform(0.88, 1.04)))
    else:
        colour = random_skin(rng) if kind < 0.82 else any_colour(rng)
    return plain_surface(rng, size_wh, colour, 0.1 * (rng.random() < 0.6))
