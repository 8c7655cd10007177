"""Messy random scenes to train on, with the truth about each card."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.game.cards import Card, full_deck
from setvision.pictures.arrays import Floats, Pixels, warped
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import Rng, log_uniform
from training.render.faces import CARD_MM, Printing, add_wear, draw_face, random_printing
from training.render.hands import add_hand, add_object
from training.render.optics import add_light, photograph
from training.render.props import random_prop
from training.render.surfaces import random_surface

_SYMBOL_ZONE = (
    np.stack(np.meshgrid(np.linspace(0.2, 0.8, 7), np.linspace(0.12, 0.88, 13)), -1).reshape(-1, 2).astype(np.float32)
)
_MIN_DEPTH = 0.45
_MAX_CARDS = 100


@dataclass(frozen=True)
class PlacedCard:
    """`visible` is the share of the symbols' zone that shows, and `glare` its mean strength."""

    card: Card
    corners: Floats
    visible: float
    glare: float


@dataclass(frozen=True)
class Scene:
    """`owner` gives the index into `cards` at each pixel. `props` are the corners of non-cards."""

    picture_bgr: Pixels
    cards: list[PlacedCard]
    props: list[Floats]
    owner: Pixels


def random_scene(rng: Rng, size_wh: tuple[int, int], card_px: float, max_blur: float) -> Scene:
    """A scene whose cards are about `card_px` long at its centre."""
    printing = random_printing(rng)
    canvas = Canvas(random_surface(rng, size_wh, card_px, printing.paper))
    reach = max(size_wh) / card_px * CARD_MM[1] * 0.55
    tilt = rng.choice([rng.uniform(0, 30), rng.uniform(30, 55), rng.uniform(55, 73)], p=[0.55, 0.28, 0.17])
    yaw, roll = (
        rng.normal(0, 0.1) + rng.integers(4) * np.pi / 2 if rng.random() < 0.6 else rng.uniform(0, 7) for _ in range(2)
    )
    view = layouts.camera_view(size_wh, card_px, tilt, max(220, reach * rng.uniform(1.6, 5)), yaw, roll)
    if rng.random() < 0.25:
        _lay_mat(rng, canvas, card_px, printing)

    dx, dy = rng.normal(0, 0.008 * card_px + 0.2, 2)
    shadow = (dx, dy, rng.uniform(0.03, 0.6))
    prop_share = rng.choice([0, 0.12, 1], p=[0.48, 0.45, 0.07])
    deck = full_deck(printing.angular)
    laid: list[tuple[Card, Floats]] = []
    props = []
    for place in _random_places(rng, reach):
        corners = warped(place, view)
        if layouts.nearness(place, view) < _MIN_DEPTH or (corners.max(0) < 0).any() or (corners.min(0) > size_wh).any():
            continue
        long_px = int(np.clip(np.linalg.norm(corners[3] - corners[0]) * 1.25, 24, 640))
        if rng.random() < prop_share:
            face = cv2.resize(random_prop(rng), (long_px * 16 // 25, long_px), interpolation=cv2.INTER_AREA)
            canvas.lay(face, corners, shadow=shadow)
            props.append(corners)
        elif len(laid) < _MAX_CARDS:
            card = deck[rng.integers(len(deck))]
            _lay_card(rng, canvas, draw_face(rng, card, printing, long_px), corners, len(laid), shadow)
            laid.append((card, corners))

    for _ in range(rng.integers(3) if rng.random() < 0.3 else 0):
        props.append(_lay_at_edge(rng, canvas, card_px, shadow))
    for add, chance in ((add_hand, 0.2), (add_object, 0.18), (add_object, 0.08)):
        if rng.random() < chance:
            add(rng, canvas, rng.uniform((0, 0), size_wh), card_px)
    lit, glare = add_light(rng, canvas.picture, card_px)
    cards = [
        PlacedCard(card, corners, canvas.visible_share(index, corners, _SYMBOL_ZONE), _mean_inside(glare, corners))
        for index, (card, corners) in enumerate(laid)
    ]
    return Scene(photograph(rng, lit, max_blur), cards, props, canvas.owner)


def _random_places(rng: Rng, reach: float) -> list[Floats]:
    kind = rng.choice(["grid", "tight", "scatter", "heap", "fan", "none"], p=[0.42, 0.17, 0.22, 0.1, 0.06, 0.03])
    if kind == "none":
        return []
    if kind == "fan":
        return layouts.fan(int(rng.integers(2, 5)), rng.uniform(0.25, 0.75), rng.uniform(45, 110))
    if kind in ("scatter", "heap"):
        spacing = rng.uniform(72, 110) if kind == "scatter" else rng.uniform(35, 70)
        return layouts.scatter(rng, int(rng.integers(2, 26)), reach, spacing)
    most_columns, most_rows = (int(np.clip(2 * reach / side + 1, 2, 9)) for side in CARD_MM)
    columns, rows = (
        int(rng.integers(most_columns // 2, most_columns + 1)),
        int(rng.integers(most_rows // 2, most_rows + 1)),
    )
    gap, untidiness = (
        (log_uniform(rng, 4, 35), rng.uniform(0.1, 1.5))
        if kind == "grid"
        else (rng.uniform(-1, 3), rng.uniform(0, 0.4))
    )
    offset = rng.normal(0, min(reach * 0.2, 40), 2)
    return [
        place + offset for place in layouts.grid(rng, columns * rows, columns, gap, untidiness) if rng.random() < 0.94
    ]


def _lay_card(
    rng: Rng, canvas: Canvas, face: Pixels, corners: Floats, index: int, shadow: tuple[float, float, float]
) -> None:
    if rng.random() < 0.08:
        add_wear(rng, face)
    if rng.random() < 0.08:  # A glossy sleeve, or a card that reflects the ceiling.
        haze = rng.uniform(0.05, 0.35)
        face = cv2.convertScaleAbs(face, alpha=1 - haze, beta=240 * haze)
    face = cv2.convertScaleAbs(face, alpha=rng.uniform(0.95, 1.03))
    if rng.random() < 0.03:  # The top of a pile.
        for _ in range(3):
            canvas.lay(np.full_like(face, 215), corners + rng.normal(0, len(face) * 0.025, 2), shadow=shadow)
    canvas.lay(face, corners, index, shadow)


def _lay_at_edge(rng: Rng, canvas: Canvas, card_px: float, shadow: tuple[float, float, float]) -> Floats:
    """The deck, the box and other clutter are often half out of the picture."""
    centre = rng.permutation([rng.random(), float(rng.integers(2))]) * canvas.owner.shape[::-1] + rng.normal(
        0, card_px * 0.15, 2
    )
    corners: Floats = layouts.card_at((0, 0), rng.uniform(0, np.pi)) * card_px / rng.uniform(65, 130) + centre
    canvas.lay(random_prop(rng), corners, shadow=shadow)
    return corners


def _lay_mat(rng: Rng, canvas: Canvas, card_px: float, printing: Printing) -> None:
    """A second surface over part of the first: a mat, a laptop, or the floor beyond the table's edge."""
    height, width = canvas.picture.shape[:2]
    corners = layouts.card_at((0, 0), rng.uniform(0, np.pi)) * width / rng.uniform(60, 200) + rng.uniform(
        (0, 0), (width, height)
    )
    mat = random_prop(rng) if rng.random() < 0.35 else random_surface(rng, (160, 250), card_px / 2, printing.paper)
    canvas.lay(mat, corners)


def _mean_inside(plane: Floats, corners: Floats) -> float:
    centre = corners.mean(axis=0)
    points = np.vstack([centre, (corners + centre) / 2]).clip(0, np.array(plane.shape[::-1]) - 1).astype(int)
    return float(plane[points[:, 1], points[:, 0]].mean())
