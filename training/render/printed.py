"""Things on a games table that carry pictures of cards: the box, the rule sheet and a phone."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.game.cards import full_deck
from setvision.pictures.arrays import Floats, Pixels
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import Bgr, Rng, any_colour, from_hsv, pale_colour
from training.render.doodles import random_text, scatter_doodles, write
from training.render.faces import CARD_MM, draw_face
from training.render.printings import any_printing, bold_printing

_PIXELS_PER_MM = 2
_BLACK = (20.0, 18.0, 18.0)
_FLAT = (0, 0, 0)


@dataclass(frozen=True)
class Printed:
    """`telltale` are the corners, in shares of the face, of those pictures that even close up are no real cards."""

    face_bgr: Pixels
    size_mm: Floats
    telltale: list[Floats]


def random_printed(rng: Rng) -> Printed:
    return (box_lid, box_lid, box_lid, rule_sheet, phone)[rng.integers(5)](rng)


def box_lid(rng: Rng) -> Printed:
    """Loud colours, lettered tiles, and a few cards of up to life size, mostly drawn with a dark edge."""
    size_mm = np.array([rng.uniform(100, 170), rng.uniform(150, 260)])
    hue = rng.choice([0, 275, rng.uniform(0, 360)])
    loud = [from_hsv(each + rng.normal(0, 7), rng.uniform(0.7, 1), rng.uniform(0.6, 1)) for each in (hue, 55)]
    loud[1] = loud[1] if rng.random() < 0.6 else any_colour(rng)
    canvas = _blank(size_mm, loud[0])
    size = size_mm * _PIXELS_PER_MM
    middle, step = rng.uniform(0.1, 0.9, 2) * size, rng.uniform(25, 110)
    for radius in np.arange(step / 2, size.max(), step) if rng.random() < 0.75 else ():
        centre = (middle + rng.normal(0, step / 8, 2)).astype(int).tolist()
        cv2.circle(canvas.picture, centre, int(radius), loud[1], int(step * rng.uniform(0.15, 0.55)))
    scatter_doodles(rng, canvas.picture, int(rng.integers(8)), rng.uniform(10, 45))
    for _ in range(rng.integers(2, 6)):
        colour = (_BLACK, pale_colour(rng))[rng.integers(2)]
        write(canvas.picture, random_text(rng, 14), tuple(rng.uniform(0, size)), rng.uniform(10, 26), colour)
    printing = any_printing(rng) if rng.random() < 0.75 else bold_printing(rng)
    deck, scale = full_deck(printing.angular), rng.uniform(0.4, 1.05)
    edge_mm = rng.uniform(1.5, 4) * (rng.random() < 0.75)
    telltale = []
    places = (np.array(layouts.scatter(rng, 40, size_mm.max() / scale / 2, 62)) * scale + size_mm / 2) * _PIXELS_PER_MM
    for place in places[((places > -10) & (places < size + 10)).all(axis=(1, 2))][: rng.integers(3, 8)]:
        is_letter = rng.random() < 0.25
        face = _lettered(rng) if is_letter else draw_face(rng, deck[rng.integers(81)], printing, int(220 * scale))
        _print_card(canvas, face, place, edge_mm)
        if edge_mm or is_letter:
            telltale.append(place / size)
    return Printed(canvas.picture, size_mm, telltale)


def rule_sheet(rng: Rng) -> Printed:
    """Small print, with rows of three example cards."""
    size_mm = np.array([rng.uniform(90, 210), rng.uniform(140, 290)])
    canvas, printing = _blank(size_mm, pale_colour(rng)), any_printing(rng)
    deck, scale, turn = full_deck(printing.angular), rng.uniform(0.2, 0.45), rng.integers(2) * np.pi / 2
    pitch, top = np.roll(CARD_MM, int(turn > 0)) * scale * rng.uniform(1.08, 1.3), 10.0
    while top < size_mm[1] - pitch[1]:
        if rng.random() < 0.7:
            write(canvas.picture, random_text(rng, int(size_mm[0] / 3.2)), (14, top * _PIXELS_PER_MM), 6, _BLACK)
            top += 5
            continue
        left = rng.uniform(5, max(6, size_mm[0] - 3 * pitch[0]))
        for column in range(3):
            place = layouts.card_at((0, 0), turn) * scale + (left, top) + pitch * (column + 0.5, 0.5)
            _print_card(canvas, draw_face(rng, deck[rng.integers(81)], printing, 90), place * _PIXELS_PER_MM, 0.5)
        top += pitch[1] + 5
    return Printed(canvas.picture, size_mm, [])


def phone(rng: Rng) -> Printed:
    """A phone or a small tablet that shows a table of cards."""
    size_mm = np.array([72, 150]) * (rng.uniform(0.9, 1.1) if rng.random() < 0.75 else rng.uniform((1.5, 1.2), 1.7))
    canvas, printing = _blank(size_mm, _BLACK), bold_printing(rng) if rng.random() < 0.6 else any_printing(rng)
    canvas.picture[16:-16, 7:-7] = any_colour(rng) if rng.random() < 0.7 else pale_colour(rng)
    deck = full_deck(printing.angular)
    places = np.array(layouts.grid(rng, 12, *((3, 7) if rng.random() < 0.5 else (4, 7)), 0))
    places = places[..., ::-1][:, ::-1] if np.ptp(places[..., 0]) > 200 else places
    places *= (size_mm * (0.85, 0.75) / np.ptp(places, axis=(0, 1))).min()
    for place in (places + size_mm / 2) * _PIXELS_PER_MM:
        _print_card(canvas, draw_face(rng, deck[rng.integers(81)], printing, 80), place, 0)
    return Printed(canvas.picture, size_mm, [])


def _blank(size_mm: Floats, colour: Bgr) -> Canvas:
    width, height = (size_mm * _PIXELS_PER_MM).astype(int)
    return Canvas(np.full((height, width, 3), colour, np.uint8))


def _lettered(rng: Rng) -> Pixels:
    tile = np.full((100, 64, 3), pale_colour(rng), np.uint8)
    write(tile, str(rng.choice(list("SET"))), (10, 74), rng.uniform(42, 58), _BLACK)
    return tile


def _print_card(canvas: Canvas, face_bgr: Pixels, corners: Floats, edge_mm: float) -> None:
    if edge_mm:
        outward = corners - corners.mean(axis=0)
        outward *= 1.4 * edge_mm * _PIXELS_PER_MM / np.linalg.norm(outward, axis=1, keepdims=True)
        canvas.lay(np.full_like(face_bgr, _BLACK), corners + outward, shadow=_FLAT)
    canvas.lay(face_bgr, corners, shadow=_FLAT)
