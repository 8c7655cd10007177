"""Render sample_images/ and the README's picture again: `python -m benchmarks.make_samples`."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np

import setvision
from setvision.files import SAMPLE_FILM, SAMPLE_PHOTO
from setvision.game.cards import Card, Colour, Shape, full_deck
from setvision.game.solver import find_sets, is_set
from tests.support.film import write_film
from tests.support.script import Script
from training.render import layouts
from training.render.faces import Printing, random_printing
from training.render.surfaces import plain_surface
from training.render.tables import render_table

_SIZE_WH = (1400, 1000)


def _deck_with_sets(rng: np.random.Generator, angular: Shape, on_table: int, sets: int) -> list[Card]:
    while True:
        deck = [full_deck(angular)[index] for index in rng.permutation(81)]
        if len(find_sets(deck[:on_table])) == sets:
            return deck


def _printing(rng: np.random.Generator, angular: Shape) -> Printing:
    printing = random_printing(rng, angular)
    red = (25.0, 110.0, 240.0) if angular is Shape.RECTANGLE else (45.0, 40.0, 225.0)
    printing.inks.update({Colour.RED: red, Colour.GREEN: (80.0, 150.0, 10.0), Colour.PURPLE: (130.0, 40.0, 85.0)})
    return printing


def _photos(rng: np.random.Generator) -> None:
    tables = {
        SAMPLE_PHOTO: (Shape.RECTANGLE, layouts.grid(rng, 12, 4, 22, 0.8), 14, (70.0, 100.0, 135.0)),
        "sample_images/diamond-edition.jpg": (
            Shape.DIAMOND,
            layouts.scatter(rng, 15, 250, 104),
            20,
            (205.0, 212.0, 215.0),
        ),
        "sample_images/low-camera.jpg": (Shape.DIAMOND, layouts.grid(rng, 12, 4, 14, 0.6), 58, (60.0, 80.0, 40.0)),
    }
    for path, (angular, places, tilt, colour) in tables.items():
        cards = _deck_with_sets(rng, angular, len(places), 3)[: len(places)]
        surface = plain_surface(rng, _SIZE_WH, colour, 0.06)
        table = render_table(
            cards,
            _SIZE_WH,
            tilt_degrees=tilt,
            places=places,
            printing=_printing(rng, angular),
            surface_bgr=surface,
            fill=0.86,
        )
        cv2.imwrite(path, table.picture_bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])


def _film(rng: np.random.Generator) -> None:
    """The bottom seat takes a set. The top seat takes three that are none, puts them back, and then takes a set."""
    script = Script(
        5, tilt=12, angular=Shape.DIAMOND, shake=0, surface=plain_surface(rng, (960, 540), (70, 90, 45), 0.015)
    )
    script.printing, script.noise = _printing(rng, Shape.DIAMOND), 0
    deck = _deck_with_sets(rng, Shape.DIAMOND, 12, 5)
    script.lay_out(deck[:12])

    def a_set() -> list[Card]:
        cards = list(script.slots.values())
        return [cards[position] for position in find_sets(cards)[0]]

    time = script.deal(script.take(1.5, a_set(), 0, to_pile=True) + 1.5, deck[12:15], 1)
    wrong = next(cards for start in range(9) if not is_set(cards := [script.slots[start + step] for step in range(3)]))
    slots = [script.slot_of(card) for card in wrong]
    time = script.deal(script.take(time + 1.5, wrong, 2) + 2, wrong, 2, slots)
    script.duration = script.deal(script.take(time + 1.5, a_set(), 2, to_pile=True) + 1, deck[15:18], 1) + 1.5
    write_film(script, SAMPLE_FILM, rate=10, codec="mp4v")


def main() -> None:
    rng = np.random.default_rng(7)
    _photos(rng)
    _film(rng)
    overlay = setvision.find(SAMPLE_PHOTO).draw(strip=True)
    overlay.thumbnail((1300, 1300))
    overlay.save(Path("docs/overlay.jpg"), quality=85)


if __name__ == "__main__":
    main()
