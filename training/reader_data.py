"""Straightened crops of rendered cards and non-cards, with what the reader should answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from setvision.game.cards import Shape
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped
from setvision.vision import network_io as io
from setvision.vision.straighten import CROP_WH, MARGIN, balance, paper_colour, straighten
from training.render import layouts
from training.render.canvas import NOT_A_CARD, Canvas
from training.render.chance import Rng, log_uniform, rotation
from training.render.covers import sheet_over
from training.render.faces import CARD_MM
from training.render.scenes import SYMBOL_ZONE, PlacedCard, Scene, random_scene

Label = tuple[float, ...]
"""Number, colour, filling and shape as class indices, then CHANCES and SHIFTS."""

CHANCES = slice(4, 8)  # Of a card, a back, a cover and glare.
SHIFTS = slice(8, 16)
PAPER = slice(16, 19)

_NOT_A_CARD: Label = (0,) * SHIFTS.stop
_MIN_VISIBLE = 0.3
_MIN_SIDE_PX = 15
_MAX_CARDS_A_SCENE = 12
_SHAPES = list(Shape)
_STEPS = np.linspace(0.02, 0.98, 25)


def render_examples(seed: int, count: int) -> tuple[Pixels, Floats]:
    """`count` crops at the reader's size, and their labels with the paper's colour last."""
    crops = np.empty((count, io.READER_WH[1], io.READER_WH[0], 3), np.uint8)
    labels = np.empty((count, PAPER.stop), np.float32)
    for index, (crop, label) in zip(range(count), _examples(seed), strict=False):
        paper = paper_colour(crop)
        crops[index], labels[index] = io.reader_picture(balance(crop, paper)), (*label, *paper)
    return crops, labels


def _examples(seed: int) -> Iterator[tuple[Pixels, Label]]:
    rng = np.random.default_rng([seed, 1])
    while True:
        card_px = log_uniform(rng, 46, 110) if rng.random() < 0.3 else log_uniform(rng, 95, 225)
        side = int(min(card_px * 3.8, card_px * 1.7 + 180))
        scene = random_scene(rng, (side, side), card_px, max_blur=rng.uniform(0.3, 0.5 + card_px / 120))
        for corners, label in _outlines(rng, scene, card_px):
            yield straighten(scene.picture_bgr, corners), label
        for index, placed in list(enumerate(scene.cards))[-5:]:
            if placed.visible < 0.97 or _shortest_side(placed.corners) < 1.5 * _MIN_SIDE_PX:
                continue
            if rng.random() < 0.17:
                yield _cropped_to_its_edges(rng, scene, placed)
            if placed.card and rng.random() < 0.3:
                yield from _under_its_own_paper(rng, scene, index)


def _outlines(rng: Rng, scene: Scene, card_px: float) -> Iterator[tuple[Floats, Label]]:
    side = len(scene.picture_bgr)
    readable = [
        (index, placed)
        for index, placed in enumerate(scene.cards)
        if placed.visible >= _MIN_VISIBLE and _shortest_side(placed.corners) >= _MIN_SIDE_PX
    ]
    for index, placed in readable[-_MAX_CARDS_A_SCENE:]:
        for corners in _framings(rng, scene, index):
            yield _labelled(placed, corners)
        if rng.random() < 0.1:
            yield _misplace(rng, placed.corners), _NOT_A_CARD
    for corners in scene.props[-6:]:
        if np.abs(corners.mean(axis=0) - side / 2).max() < side / 2 + 0.15 * card_px:
            yield _loosen(rng, np.roll(corners, int(rng.random() < 0.15), axis=0), rng.uniform(0.01, 0.09)), _NOT_A_CARD
    for centre in rng.uniform(0, side, (3, 2)):
        if all(np.linalg.norm(centre - placed.corners.mean(axis=0)) > 0.6 * card_px for placed in scene.cards):
            anywhere = layouts.card_at((0, 0), rng.uniform(0, np.pi)) * card_px / log_uniform(rng, 70, 300) + centre
            yield _loosen(rng, anywhere, 0.06), _NOT_A_CARD


def _framings(rng: Rng, scene: Scene, index: int) -> Iterator[Floats]:
    """Outlines that the finder might give for one card, from the right one to the misled."""
    corners, visible = scene.cards[index].corners, scene.cards[index].visible
    if visible > 0.6 or rng.random() < 0.5:
        yield _loosen(rng, corners, rng.uniform(0.003, 0.025))
    if visible > 0.75 and rng.random() < 0.6:
        yield _loosen(rng, corners, log_uniform(rng, 0.015, 0.1))
    if visible > 0.75 and rng.random() < 0.25:
        yield _loosen(rng, _on_card(corners, _slipped(rng) if rng.random() < 0.4 else _skewed(rng)), 0.025)
    if visible < 0.95 and rng.random() < 0.45:
        yield _loosen(rng, _on_card(corners, _round_what_shows(rng, scene, index)), rng.uniform(0.003, 0.025))


def _round_what_shows(rng: Rng, scene: Scene, index: int) -> Floats:
    """The part of a card that is not hidden, taken for the whole of one with fewer symbols."""
    grid = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
    x, y = _on_card(scene.cards[index].corners, grid).round().astype(int).T
    last = len(scene.owner) - 1
    shows = (scene.owner[y.clip(0, last), x.clip(0, last)] == index) & (x == x.clip(0, last)) & (y == y.clip(0, last))
    shares = shows.reshape(len(_STEPS), -1)
    spans = [_STEPS[(share := shares.mean(axis=axis)) >= 0.6 * share.max()] for axis in (0, 1)]
    low, high = np.array([span[0] - 0.02 for span in spans]), np.array([span[-1] + 0.02 for span in spans])
    room = np.maximum(0.5 - (high - low), 0) / 2 + (1 - (high - low)) * rng.uniform(-0.2, 0.55, (2, 2)).clip(0)
    part: Floats = low - room[0] + UNIT_SQUARE * (high - low + room.sum(axis=0))
    return part


def _under_its_own_paper(rng: Rng, scene: Scene, index: int) -> Iterator[tuple[Pixels, Label]]:
    """Crops of a card with a part hidden by a sheet that matches its paper exactly, so only its layout tells."""
    placed, canvas = scene.cards[index], Canvas(scene.picture_bgr.copy())
    sheet = sheet_over(rng, placed.corners).round().astype(np.int32)
    cv2.fillConvexPoly(canvas.picture, sheet, paper_colour(straighten(canvas.picture, placed.corners)).tolist())
    canvas.owner[:] = scene.owner
    cv2.fillConvexPoly(canvas.owner, sheet, NOT_A_CARD)
    placed = replace(placed, visible=canvas.visible_share(index, placed.corners, SYMBOL_ZONE))
    hidden = replace(scene, owner=canvas.owner)
    # An outline is drawn out over the sheet, or past the card's other end, until what shows looks centred.
    towards = (sheet.mean(axis=0) - placed.corners.mean(axis=0)) * rng.uniform(-0.7, 0.5)
    drawn_out = placed.corners + towards * ((placed.corners - placed.corners.mean(axis=0)) @ towards > 0)[:, None]
    framings = [placed.corners, drawn_out, _on_card(placed.corners, _round_what_shows(rng, hidden, index))]
    for choice in rng.permutation(3)[:2]:
        corners, label = _labelled(placed, _loosen(rng, framings[choice], rng.uniform(0.003, 0.025)))
        yield straighten(canvas.picture, corners), label


def _cropped_to_its_edges(rng: Rng, scene: Scene, placed: PlacedCard) -> tuple[Pixels, Label]:
    """The crop from a picture that holds one card and nothing round it."""
    window = (UNIT_SQUARE - 0.5) * (rng.uniform(0.88, 1.12) + rng.normal(0, 0.025, 2)) + 0.5
    corners, label = _labelled(placed, _loosen(rng, _on_card(placed.corners, window), rng.uniform(0, 0.02)))
    crop, (side, end) = straighten(scene.picture_bgr, corners), (round(MARGIN * length) for length in CROP_WH)
    return cv2.copyMakeBorder(crop[end:-end, side:-side], end, end, side, side, cv2.BORDER_CONSTANT), label


def _labelled(placed: PlacedCard, corners: Floats) -> tuple[Floats, Label]:
    covered = float(np.clip((0.94 - placed.visible) / 0.16, 0, 1))
    glare = float(np.clip((placed.glare - 0.1) / 0.25, 0, 1))
    shifts = warped(placed.corners, cv2.getPerspectiveTransform(corners, UNIT_SQUARE)) - UNIT_SQUARE
    card = placed.card
    kind = (*card.code[:3], _SHAPES.index(card.shape), 1, 0) if card else (0, 0, 0, 0, 0, 1)
    return corners, (*kind, covered, glare, *(np.nan_to_num(shifts).ravel().clip(-0.5, 0.5) / io.SHIFT_UNIT))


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


def _skewed(rng: Rng) -> Floats:
    """In a heap on a white table an outline can follow another card's edges."""
    shear = np.eye(2) + rng.normal(0, 0.18, (2, 2)) * (1 - np.eye(2))
    skewed: Floats = (UNIT_SQUARE - 0.5) * CARD_MM @ rotation(rng.normal(0, 0.2)) @ shear / CARD_MM + 0.5
    return skewed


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
