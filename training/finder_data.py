"""Rendered scenes, and the maps that the finder should give for them."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels
from setvision.vision import network_io as io
from training.render.canvas import NOT_A_CARD
from training.render.chance import log_uniform
from training.render.scenes import Scene, random_scene

SIDE = 288
CORE_WEIGHT = io.FINDER_CHANNELS
OUTLINE_WEIGHT = io.FINDER_CHANNELS + 1

_CELLS = SIDE // io.FINDER_STRIDE
_CELL_CENTRES = (
    np.stack(np.meshgrid(np.arange(_CELLS), np.arange(_CELLS)), -1).astype(np.float32) + 0.5
) * io.FINDER_STRIDE - 0.5
_MIN_VISIBLE = 0.3
_MIN_WIDTH_PX = 9


def render_examples(seed: int, count: int) -> tuple[Pixels, Floats]:
    """Pictures (count, SIDE, SIDE, 3), and targets with the finder's channels and two weights last."""
    pictures = np.empty((count, SIDE, SIDE, 3), np.uint8)
    targets = np.empty((count, _CELLS, _CELLS, io.FINDER_CHANNELS + 2), np.float16)
    for index in range(count):
        rng = np.random.default_rng([seed, 0, index])
        card_px = log_uniform(rng, 45, 170) if rng.random() < 0.72 else log_uniform(rng, 28, 270)
        scene = random_scene(rng, (SIDE, SIDE), card_px, max_blur=min(1.0, card_px / 90))
        pictures[index], targets[index] = io.finder_picture(scene.picture_bgr), _targets(scene)
    return pictures, targets


def _targets(scene: Scene) -> Floats:
    targets = np.zeros((_CELLS, _CELLS, io.FINDER_CHANNELS + 2), np.float32)
    targets[..., CORE_WEIGHT] = 1
    owner = scene.owner[io.FINDER_STRIDE // 2 :: io.FINDER_STRIDE, io.FINDER_STRIDE // 2 :: io.FINDER_STRIDE]
    for index, placed in enumerate(scene.cards):
        to_card = cv2.getPerspectiveTransform(placed.corners, UNIT_SQUARE * 2 - 1)
        off_centre = np.abs(cv2.perspectiveTransform(_CELL_CENTRES, to_card)).max(axis=2)
        targets[(off_centre < 0.7) & (owner == NOT_A_CARD), CORE_WEIGHT] = 0
        cells = (off_centre < 0.75) & (owner == index)
        short, long, twist = io.CORNER_SIGNS.T @ placed.corners / 4
        width = cv2.contourArea(placed.corners) / (2 * max(np.linalg.norm(long), np.linalg.norm(short)))
        if placed.visible < _MIN_VISIBLE or width < _MIN_WIDTH_PX or not cells.any():
            targets[cells, CORE_WEIGHT] = 0
            continue
        core = np.clip((0.75 - off_centre[cells]) / 0.3, 0, 1)
        targets[cells, io.CORE] = core
        targets[cells, io.OFFSET] = (placed.corners.mean(axis=0) - _CELL_CENTRES[cells]) / io.OFFSET_UNIT_PX
        targets[cells, io.LONG_AXIS], targets[cells, io.SHORT_AXIS] = _encode_axis(long), _encode_axis(short)
        targets[cells, io.TWIST] = twist / np.linalg.norm(long) / io.TWIST_UNIT
        # Without this a large card's many cells would drown a small card's few.
        targets[cells, OUTLINE_WEIGHT] = core / np.sqrt(core.sum() + 1) * placed.visible
    return targets


def _encode_axis(axis: Floats) -> tuple[float, float, float]:
    doubled = 2 * np.arctan2(axis[1], axis[0])
    return np.log(np.linalg.norm(axis) / io.AXIS_UNIT_PX), np.cos(doubled), np.sin(doubled)
