"""Straightened crops of rendered cards and non-cards, with what the reader should answer."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from setvision.game.cards import Shape
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped
from setvision.vision import network_io as io
from setvision.vision.straighten import balance, paper_colour, straighten
from training.render import layouts
from training.render.chance import Rng, log_uniform
from training.render.scenes import PlacedCard, Scene, random_scene

Label = tuple[float, ...]
"""Number, colour, filling and shape as class indices, the chances of card, covered and glare, then corner shifts."""

_NOT_A_CARD: Label = (0,) * 15
_MIN_VISIBLE = 0.4
_MIN_SIDE_PX = 15
_MAX_CARDS_A_SCENE = 9
_SHAPES = list(Shape)


def render_examples(seed: int, count: int) -> tuple[Pixels, Floats]:
    """`count` crops at the reader's size, and their labels."""
    crops = np.empty((count, io.READER_WH[1], io.READER_WH[0], 3), np.uint8)
    labels = np.empty((count, len(_NOT_A_CARD)), np.float32)
    for index, (crop, label) in zip(range(count), _examples(seed), strict=False):
        crops[index], labels[index] = io.reader_picture(balance(crop, paper_colour(crop))), label
    return crops, labels


def _examples(seed: int) -> Iterator[tuple[Pixels, Label]]:
    rng = np.random.default_rng([seed, 1])
    while True:
        card_px = log_uniform(rng, 48, 210)
        side = int(min(card_px * 3.4, card_px * 1.5 + 190))
        scene = random_scene(rng, (side, side), card_px, max_blur=rng.uniform(0.4, 0.55 + card_px / 110))
        for corners, label in _outlines(rng, scene, card_px):
            yield straighten(scene.picture_bgr, corners), label


def _outlines(rng: Rng, scene: Scene, card_px: float) -> Iterator[tuple[Floats, Label]]:
    side = len(scene.picture_bgr)
    readable = [
        placed
        for placed in scene.cards
        if placed.visible >= _MIN_VISIBLE and _shortest_side(placed.corners) >= _MIN_SIDE_PX
    ]
    for placed in readable[-_MAX_CARDS_A_SCENE:]:
        yield _labelled(placed, _loosen(rng, placed.corners, rng.uniform(0.004, 0.03)))
        if placed.visible > 0.9 and rng.random() < 0.8:
            yield _labelled(placed, _loosen(rng, placed.corners, log_uniform(rng, 0.02, 0.1)))
        if placed.visible > 0.9 and rng.random() < 0.12:
            yield _labelled(placed, _loosen(rng, _on_card(placed.corners, _slipped(rng)), 0.02))
        if rng.random() < 0.13:
            yield _misplace(rng, placed.corners), _NOT_A_CARD
    for corners in scene.props[-6:]:
        if np.abs(corners.mean(axis=0) - side / 2).max() < side / 2 + 0.15 * card_px:
            yield _loosen(rng, np.roll(corners, int(rng.random() < 0.15), axis=0), rng.uniform(0.01, 0.09)), _NOT_A_CARD
    for centre in rng.uniform(0, side, (3, 2)):
        if all(np.linalg.norm(centre - placed.corners.mean(axis=0)) > 0.6 * card_px for placed in scene.cards):
            anywhere = layouts.card_at((0, 0), rng.uniform(0, np.pi)) * card_px / log_uniform(rng, 70, 300) + centre
            yield _loosen(rng, anywhere, 0.06), _NOT_A_CARD


def _labelled(placed: PlacedCard, corners: Floats) -> tuple[Floats, Label]:
    covered = float(np.clip((0.96 - placed.visible) / 0.16, 0, 1))
    glare = float(np.clip((placed.glare - 0.1) / 0.25, 0, 1))
    shifts = warped(placed.corners, cv2.getPerspectiveTransform(corners, UNIT_SQUARE)) - UNIT_SQUARE
    features = (*placed.card.code[:3], _SHAPES.index(placed.card.shape))
    return corners, (*features, 1, covered, glare, *(shifts.ravel().clip(-0.5, 0.5) / io.SHIFT_UNIT))


def _shortest_side(corners: Floats) -> float:
    return float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).min())


def _on_card(corners: Floats, points: Floats) -> Floats:
    return warped(points, cv2.getPerspectiveTransform(UNIT_SQUARE, corners.astype(np.float32)))


def _loosen(rng: Rng, corners: Floats, error: float) -> Floats:
    """The corners as a finder might give them, each off by about `error` of the card."""
    shift, stretch = rng.normal(0, error * 0.7, 2), rng.normal(1, error * 1.2, 2)
    return _on_card(corners, (UNIT_SQUARE - 0.5) * stretch + 0.5 + shift + rng.normal(0, (error, error * 0.7), (4, 2)))


def _slipped(rng: Rng) -> Floats:
    """On a white table an outline can slip along the card, or miss one end."""
    slip = rng.uniform(-0.25, 0.25)
    ends = (slip, slip) if rng.random() < 0.5 else rng.permutation([slip, 0])
    slipped: Floats = UNIT_SQUARE + np.stack([np.zeros(4), np.repeat(ends, 2)], axis=1)
    return slipped


def _misplace(rng: Rng, corners: Floats) -> Floats:
    """An outline too wrong to read from: sideways, astride two cards, or round one symbol."""
    kind = rng.random()
    if kind < 0.3:
        return _loosen(rng, np.roll(corners, 1, axis=0), 0.03)
    if kind < 0.42:
        return _on_card(corners, (UNIT_SQUARE - 0.5) * (1, rng.uniform(1.7, 2.2)) + (0.5, rng.uniform(0, 1)))
    if kind < 0.8:
        shift = rng.permutation([rng.uniform(0.42, 0.7) * rng.choice([-1, 1]), rng.normal(0, 0.15)])
        return _loosen(rng, _on_card(corners, UNIT_SQUARE + shift), 0.03)
    part = (UNIT_SQUARE - 0.5) * (rng.uniform(0.6, 1), rng.uniform(0.3, 0.55)) + (0.5, rng.uniform(0.25, 0.75))
    return np.roll(_on_card(corners, part), int(rng.integers(2)), axis=0)
