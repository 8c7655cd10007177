"""The labelled cards of real photos, with the outlines at which they are read."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import setvision
from setvision.geometry import off_centre
from setvision.pictures.arrays import Floats, Pixels
from training.real_photos import labelled


def labelled_cards(folder: Path) -> Iterator[tuple[Pixels, list[tuple[setvision.Card, Floats]]]]:
    """Each photo that labels.json names, with those of its cards that are read rightly and for certain."""
    for picture in labelled(folder):
        photo = picture.pixels()
        height, width = photo.shape[:2]
        named = [
            (setvision.parse_card(each["card"]), (each["centre"][0] * width, each["centre"][1] * height))
            for each in picture.label["cards"]
            if each["card"]
        ]
        yield (
            photo,
            [
                (seen.card, np.array(seen.corners, np.float32))
                for seen in setvision.find(photo).cards
                if seen.certain and any(card == seen.card and off_centre(seen.corners, at) < 1 for card, at in named)
            ],
        )
