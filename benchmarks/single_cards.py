"""Real cards, each cropped to its own edges: `python -m benchmarks.single_cards FOLDER`.

FOLDER holds labelled photos and labels.json. Only cards that are certain in their whole photo are cut out.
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
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels


def cropped(rng: np.random.Generator, photo_bgr: Pixels, corners: Floats) -> Pixels:
    """The card flattened or boxed, from 5% inside its edges to 3% beyond them, at any quarter turn."""
    corners = (corners - corners.mean(axis=0)) * rng.uniform(0.9, 1.06) + corners.mean(axis=0)
    if rng.random() < 0.3:
        left, top, width, height = cv2.boundingRect(corners.clip(0).astype(np.float32))
        return photo_bgr[top : top + height, left : left + width]
    length = int(rng.integers(120, 450))
    size = (int(length * rng.uniform(0.6, 0.75)), length)
    flatten = cv2.getPerspectiveTransform(corners.astype(np.float32), (UNIT_SQUARE * size).astype(np.float32))
    return np.rot90(cv2.warpPerspective(photo_bgr, flatten, size), int(rng.integers(4)))


def trials(folder: Path, every: int = 1) -> Iterator[tuple[Pixels, str]]:
    """Each picture, and how it was read."""
    rng = np.random.default_rng(0)
    for photo, cards in labelled_cards(folder):
        for card, corners in cards[::every]:
            found = setvision.find(picture := cropped(rng, photo, corners)).cards
            if any(seen.certain and seen.card != card for seen in found):
                yield picture, "certain but wrong"
            elif [seen.card for seen in found] == [card]:
                yield picture, "certain and right" if found[0].certain else "doubted but right"
            else:
                yield picture, "wrong or not alone" if found else "not found"


if __name__ == "__main__":
    outcomes = Counter(outcome for _, outcome in trials(Path(sys.argv[1])))
    print(f"{outcomes.total()} single cards: {dict(outcomes)}")
