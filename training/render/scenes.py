"""Messy random scenes to train on, with the truth about each card."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from setvision.game.cards import Card, Filling, Shape, full_deck
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped
from training.render import layouts
from training.render.backs import random_back
from training.render.canvas import NOT_A_CARD, Canvas
from training.render.chance import Rng, log_uniform, rotation
from training.render.covers import cover_part
from training.render.faces import CARD_MM, Printing, draw_face
from training.render.hands import add_hand, add_object
from training.render.lighting import add_light
from training.render.optics import film, photograph
from training.render.printed import random_printed
from training.render.printings import any_printing
from training.render.props import random_prop
from training.render.screens import captured, draw_screen
from training.render.sensor import with_false_filling
from training.render.surfaces import plain_surface, random_surface
from training.render.wear import ruled, worn

SYMBOL_ZONE = (
    np.stack(np.meshgrid(np.linspace(0.2, 0.8, 7), np.linspace(0.12, 0.88, 13)), -1).reshape(-1, 2).astype(np.float32)
)
_MIN_DEPTH = 0.45
_MAX_CARDS = 100
_TRUE_PITCH_MM = (0.85, 1.35)
_FINENESS = {False: 1.25, True: 2.0}  # A face's pixels for each of the picture's. A webcam skips some, and so aliases.
_DECKS = {angular: full_deck(angular) for angular in (Shape.DIAMOND, Shape.RECTANGLE)}

_Laid = list[tuple[Card | None, Floats]]
_Shadow = tuple[float, float, float]


@dataclass(frozen=True)
class PlacedCard:
    """`visible` is the share of the symbols' zone that shows, and `glare` its mean strength. A back has no `card`."""

    card: Card | None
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
    laid: _Laid
    if rng.random() < 0.06:
        canvas, shown = draw_screen(rng, size_wh, card_px)
        laid, props = list(shown), list[Floats]()
        picture, glare = captured(rng, canvas.picture, card_px), np.zeros(canvas.owner.shape, np.float32)
    else:
        is_webcam = rng.random() < 0.4
        canvas, laid, props = _draw_table(rng, size_wh, card_px, is_webcam)
        lit, glare = add_light(rng, canvas.picture, card_px)
        picture = (film if is_webcam else photograph)(rng, lit, max_blur)
    if laid and card_px > 85 and rng.random() < 0.07:
        _crop_to_one_card(rng, picture, canvas, laid)
        props = []
    cards = [
        PlacedCard(card, corners, canvas.visible_share(index, corners, SYMBOL_ZONE), _mean_inside(glare, corners))
        for index, (card, corners) in enumerate(laid)
    ]
    return Scene(picture, cards, props, canvas.owner)


def _draw_table(
    rng: Rng, size_wh: tuple[int, int], card_px: float, is_webcam: bool
) -> tuple[Canvas, _Laid, list[Floats]]:
    printing = any_printing(rng)
    if not printing.speckled and printing.pattern_period < 2.3 and rng.random() < 0.25 + 0.4 * is_webcam:
        printing = replace(printing, pattern_period=rng.uniform(*_TRUE_PITCH_MM), stroke=rng.uniform(0.5, 1.1))
    canvas = Canvas(_table_top(rng, size_wh, card_px, printing))
    reach = max(size_wh) / card_px * CARD_MM[1] * 0.55
    tilt = rng.choice([rng.uniform(0, 30), rng.uniform(30, 55), rng.uniform(55, 73)], p=[0.53, 0.3, 0.17])
    yaw, roll = (
        rng.normal(0, 0.1) + rng.integers(4) * np.pi / 2 if rng.random() < 0.6 else rng.uniform(0, 7) for _ in range(2)
    )
    view = layouts.camera_view(size_wh, card_px, tilt, max(220, reach * rng.uniform(1.6, 5)), yaw, roll)
    if rng.random() < 0.25:
        _lay_mat(rng, canvas, card_px, printing)

    dx, dy = rng.normal(0, 0.008 * card_px + 0.2, 2)
    shadow = (dx, dy, rng.uniform(0.03, 0.6))
    outlines = [
        warped(place, view) for place in _random_places(rng, reach) if layouts.nearness(place, view) > _MIN_DEPTH
    ]
    in_view = [corners for corners in outlines if (corners.max(0) > 0).all() and (corners.min(0) < size_wh).all()]
    laid, props = _deal(rng, canvas, in_view[:_MAX_CARDS], printing, shadow, is_webcam)
    if rng.random() < 0.17:
        props += _lay_printed(rng, canvas, view, reach, shadow)
    if rng.random() < 0.2:
        for _, corners in laid:
            if rng.random() < 0.35:
                cover_part(rng, canvas, corners, printing.paper)
    for _ in range(rng.integers(3) if rng.random() < 0.3 else 0):
        props.append(_lay_at_edge(rng, canvas, card_px, shadow))
    for add, chance in ((add_hand, 0.2), (add_object, 0.18), (add_object, 0.08)):
        if rng.random() < chance:
            add(rng, canvas, rng.uniform((0, 0), size_wh), card_px)
    return canvas, laid, props


def _table_top(rng: Rng, size_wh: tuple[int, int], card_px: float, printing: Printing) -> Pixels:
    if rng.random() > 0.12:
        return random_surface(rng, size_wh, card_px, printing.paper)
    sheet = plain_surface(rng, size_wh, tuple(np.multiply(printing.paper, rng.normal(1, 0.025))), 0.01)
    return ruled(rng, sheet, card_px) if rng.random() < 0.25 else sheet


def _deal(
    rng: Rng, canvas: Canvas, outlines: list[Floats], printing: Printing, shadow: _Shadow, is_webcam: bool
) -> tuple[_Laid, list[Floats]]:
    """Lay a card, a back or some other thing at each outline."""
    prop_share = rng.choice([0, 0.12, 1], p=[0.52, 0.43, 0.05])
    back_share = rng.choice([0, 0.25, 1], p=[0.78, 0.16, 0.06])
    deck, laid, props = _DECKS[printing.angular], _Laid(), []
    for corners in outlines:
        long_px = int(np.clip(np.linalg.norm(corners[3] - corners[0]) * _FINENESS[is_webcam], 24, 640))
        size = (long_px * 16 // 25, long_px)
        if rng.random() < prop_share:
            canvas.lay(cv2.resize(random_prop(rng), size, interpolation=cv2.INTER_AREA), corners, shadow=shadow)
            props.append(corners)
            continue
        card = None if rng.random() < back_share else deck[rng.integers(len(deck))]
        if card:
            face = draw_face(rng, card, printing, long_px)
            if is_webcam and card.filling is Filling.PATTERNED and long_px > 150 and rng.random() < 0.45:
                face = with_false_filling(rng, face)
        else:
            face = cv2.resize(random_back(rng), size, interpolation=cv2.INTER_AREA)
        _lay_card(
            rng, canvas, worn(rng, face), corners, len(laid), shadow, in_pile=rng.random() < (0.03 if card else 0.3)
        )
        laid.append((card, corners))
    return laid, props


def _crop_to_one_card(rng: Rng, picture_bgr: Pixels, canvas: Canvas, laid: _Laid) -> None:
    """Black out all but the box round the middle card, as a picture cropped to one card is padded to be searched."""
    middle = np.array(canvas.owner.shape[::-1]) / 2
    corners = min((corners for _, corners in laid), key=lambda each: float(np.linalg.norm(each.mean(axis=0) - middle)))
    slack = np.ptp(corners, axis=0) * (rng.uniform(-0.05, 0.08) + rng.normal(0, 0.015, (2, 2)))
    (left, top), (right, bottom) = np.maximum([corners.min(0) - slack[0], corners.max(0) + slack[1]], 0).astype(int)
    outside = np.ones(canvas.owner.shape, bool)
    outside[top:bottom, left:right] = False
    picture_bgr[outside], canvas.owner[outside] = 0, NOT_A_CARD


def _random_places(rng: Rng, reach: float) -> list[Floats]:
    kinds = {"grid": 0.35, "tight": 0.14, "shingled": 0.07, "scatter": 0.2, "heap": 0.17, "fan": 0.04, "none": 0.03}
    kind = rng.choice(list(kinds), p=list(kinds.values()))
    if kind == "none":
        return []
    if kind == "fan":
        return layouts.fan(int(rng.integers(2, 5)), rng.uniform(0.25, 0.75), rng.uniform(45, 110))
    if kind in ("scatter", "heap"):
        spacing = rng.uniform(72, 110) if kind == "scatter" else rng.uniform(38, 72)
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
    places = layouts.grid(rng, columns * rows, columns, gap, untidiness)
    if kind == "shingled":
        overlap = rng.permutation([rng.uniform(0.1, 0.45), rng.uniform(-0.3, 0.1)])
        places = [place - place.mean(axis=0) * overlap + rng.normal(0, 3, 2) for place in places]
        places = places[:: int(rng.choice([-1, 1]))]
    return [place + offset for place in places if rng.random() < 0.94]


def _lay_card(
    rng: Rng, canvas: Canvas, face: Pixels, corners: Floats, index: int, shadow: _Shadow, in_pile: bool
) -> None:
    length = float(np.linalg.norm(corners[3] - corners[0])) * 1.25
    if rng.random() < 0.3:  # A curled card has a wedge of shadow under one corner.
        lifted = corners.copy()
        lifted[rng.integers(4)] += rng.normal(0, length * 0.015, 2)
        canvas.lay(np.full_like(face, rng.integers(30, 170)), lifted, shadow=(0, 0, 0))
    if in_pile:
        height, untidiness = rng.normal(0, length * 0.06, 2), length * log_uniform(rng, 0.003, 0.03)
        for depth in (1, 0.75, 0.5, 0.25):
            canvas.lay(np.full_like(face, 215), corners + height * depth + rng.normal(0, untidiness, 2), shadow=shadow)
    if rng.random() < 0.3:  # Cards are cut a little off their print.
        face = np.roll(face, rng.normal(0, len(face) * 0.008, 2).round().astype(int), (0, 1))
    canvas.lay(face, corners, index, (shadow[0], shadow[1], shadow[2] * rng.uniform(0.4, 1.3)))


def _lay_printed(rng: Rng, canvas: Canvas, view: Floats, reach: float, shadow: _Shadow) -> list[Floats]:
    """Lay the box, the rules or a phone, and give the corners of the pictures on it that a reader could tell."""
    thing = random_printed(rng)
    place = (UNIT_SQUARE - 0.5) * thing.size_mm @ rotation(rng.uniform(0, 7)) + rng.uniform(-reach, reach, 2) * 0.7
    if layouts.nearness(place, view) < _MIN_DEPTH:
        return []
    corners = warped(place, view)
    canvas.lay(thing.face_bgr, corners, shadow=shadow, rounding=0.02)
    return [warped(each, cv2.getPerspectiveTransform(UNIT_SQUARE, corners)) for each in thing.telltale]


def _lay_at_edge(rng: Rng, canvas: Canvas, card_px: float, shadow: _Shadow) -> Floats:
    """The box and other clutter are often half out of the picture."""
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
