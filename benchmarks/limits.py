"""Where reading fails on rendered scenes, by camera angle and by cover: `python -m benchmarks.limits`."""

from __future__ import annotations

from collections import Counter

import numpy as np

import setvision
from setvision.game.cards import Shape, full_deck
from tests.support.hiding import DEGREES, covered_by_degrees
from training.render.tables import render_table

_TABLES = 20


def _by_tilt(tilt: int) -> None:
    counts: Counter[str] = Counter()
    for seed in range(_TABLES):
        deck = full_deck(Shape.RECTANGLE if seed % 2 else Shape.DIAMOND)
        cards = [deck[index] for index in np.random.default_rng(seed).permutation(81)[:12]]
        result = setvision.find(render_table(cards, seed=seed, tilt_degrees=tilt, fill=0.7).picture_bgr)
        counts["right"] += len({seen.card for seen in result.cards} & set(cards))
        counts["certain"] += sum(seen.certain for seen in result.cards)
        counts["certain but wrong"] += sum(seen.certain and seen.card not in cards for seen in result.cards)
        counts["tables told to raise the camera"] += any("Raise the camera" in warning for warning in result.warnings)
    print(f"{tilt} degrees, {12 * _TABLES} cards: {dict(counts)}")


def main() -> None:
    for tilt in (55, 60, 65, 70, 75, 80):
        _by_tilt(tilt)
    counts: dict[float, Counter[str]] = {degree: Counter() for degree in DEGREES}
    for index, (card, picture) in enumerate(covered_by_degrees(1000, cards=200)):
        certain = [seen.card for seen in setvision.find(picture).cards if seen.certain]
        counts[DEGREES[index % len(DEGREES)]].update(
            cards=1, certain=len(certain), wrong=sum(other != card for other in certain)
        )
    for degree, count in counts.items():
        print(f"{degree:.0%} hidden: {dict(count)}")


if __name__ == "__main__":
    main()
