"""Screenshots of SET puzzles: flat colours, bold symbols, and cards that may have only a thin border."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.game.cards import Card, full_deck
from setvision.pictures.arrays import Floats, Pixels
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import Rng, any_colour, log_uniform, pale_colour, rotation
from training.render.doodles import random_text, write
from training.render.faces import CARD_MM, draw_face
from training.render.optics import through_jpeg
from training.render.printings import any_printing, bold_printing


def draw_screen(rng: Rng, size_wh: tuple[int, int], card_px: float) -> tuple[Canvas, list[tuple[Card, Floats]]]:
    """A page with rows of cards about `card_px` long, and each card with its corners."""
    printing = bold_printing(rng) if rng.random() < 0.8 else any_printing(rng)
    ground = ((255, 255, 255), pale_colour(rng), any_colour(rng))[rng.choice(3, p=[0.4, 0.2, 0.4])]
    canvas = Canvas(np.full((size_wh[1], size_wh[0], 3), ground, np.uint8))
    for _ in range(rng.integers(8)):
        origin = rng.uniform((-20, 0), size_wh)
        write(canvas.picture, random_text(rng, 14), tuple(origin), card_px * rng.uniform(0.06, 0.2), any_colour(rng))
    columns, rows = int(rng.integers(2, 6)), int(rng.integers(2, 5))
    to_page = np.diag([rng.uniform(0.88, 1.18), 1]) @ rotation(np.pi / 2 * (rng.random() < 0.7)) * card_px / CARD_MM[1]
    middle = np.multiply(size_wh, rng.uniform(0.4, 0.6, 2))
    bordered, rounding = rng.random() < (0.9 if min(ground) > 225 else 0.3), rng.uniform(0, 0.17)
    border, border_px = np.full((16, 10, 3), rng.uniform(0, 200), np.uint8), max(0.7, card_px * rng.uniform(0, 0.02))
    shadow = (card_px / 60, card_px / 60, rng.uniform(0, 0.5) * (rng.random() < 0.3))
    deck, laid = full_deck(printing.angular), list[tuple[Card, Floats]]()
    for place in layouts.grid(rng, columns * rows, columns, log_uniform(rng, 3, 30), 0):
        corners, card = (place @ to_page + middle).astype(np.float32), deck[rng.integers(len(deck))]
        if bordered:
            edge = corners + border_px * np.sign(corners - corners.mean(axis=0))
            canvas.lay(cv2.resize(border, (64, 100)), edge, shadow=shadow, rounding=rounding)
        face = draw_face(rng, card, printing, int(card_px * 1.25))
        canvas.lay(face, corners, len(laid), (0, 0, 0) if bordered else shadow, rounding)
        laid.append((card, corners))
    return canvas, laid


def captured(rng: Rng, screen_bgr: Pixels, card_px: float) -> Pixels:
    """The screen as a file holds it: perhaps enlarged from small pictures, perhaps a JPEG."""
    scale = min(1, rng.uniform(70, 220) / card_px)
    small = cv2.resize(screen_bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    enlarging = int(rng.choice([cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_CUBIC]))
    picture = cv2.resize(small, screen_bgr.shape[1::-1], interpolation=enlarging)
    return through_jpeg(picture, int(rng.integers(60, 98))) if rng.random() < 0.6 else picture
