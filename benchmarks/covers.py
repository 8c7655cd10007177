"""Real cards, partly hidden by covers of their paper's own colour: `python -m benchmarks.covers FOLDER [SEED]`.

FOLDER holds labelled photos and labels.json. Such a cover has no edge, so three symbols can look like two.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import setvision
from benchmarks.labelled import labelled_cards
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped
from setvision.vision.straighten import paper_colour, straighten

_ROUNDS = 3
_GROUPS = 3  # A picture has covers on one card in so many.


def cover(rng: np.random.Generator, photo_bgr: Pixels, corners: Floats) -> None:
    """Hide 10% to 60% of a card, from an end or a side. Half the covers overhang it."""
    hidden, overhang = rng.uniform(0.1, 0.6), rng.uniform(0, 0.25) * rng.integers(2)
    sheet = UNIT_SQUARE * (1 + 2 * overhang, hidden + overhang) - overhang
    side = rng.choice(4, p=[0.4, 0.1, 0.4, 0.1])
    outline = warped(sheet, cv2.getPerspectiveTransform(UNIT_SQUARE, np.roll(corners, side, axis=0)))
    paper = paper_colour(straighten(photo_bgr, corners)).tolist()
    cv2.fillConvexPoly(photo_bgr, outline.round().astype(np.int32), paper)


def trials(folder: Path, seed: int) -> Iterator[tuple[Pixels, Floats, str]]:
    """A picture, the outline of a card that is covered in it, and how that card was read."""
    rng = np.random.default_rng(seed)
    for photo, cards in labelled_cards(folder):
        for turn in range(_ROUNDS * _GROUPS):
            picture, chosen = photo.copy(), cards[turn % _GROUPS :: _GROUPS]
            for _, corners in chosen:
                cover(rng, picture, corners)
            certain = [seen for seen in setvision.find(picture).cards if seen.certain] if chosen else []
            for card, corners in chosen:
                quad = tuple(map(tuple, corners.tolist()))
                there = {seen.card for seen in certain if off_centre(quad, centre(seen.corners)) < 1}
                yield picture, corners, "certain but wrong" if there - {card} else "certain" if there else "not certain"


if __name__ == "__main__":
    outcomes = Counter(outcome for *_, outcome in trials(Path(sys.argv[1]), int(*sys.argv[2:3])))
    print(f"{outcomes.total()} covered cards: {outcomes['certain']} certain and right,", end=" ")
    print(f"{outcomes['certain but wrong']} certain but wrong")
