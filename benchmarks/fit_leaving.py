"""Fit the tracker's score for "gone" on stored looks: `python -m benchmarks.fit_leaving VIDEO...`.

The videos come from benchmarks.make_films, whose truth says when each card lay where. It prints the weights for
setvision/tracking/leaving.py. Films hold few of the rarer signs, so each weight is drawn towards what sense expects.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.looks import events_of, stored_looks
from setvision.game.notation import parse_card
from setvision.pictures.arrays import Floats, logistic
from setvision.tracking.leaving import WEIGHTS, Signs, signs_of
from setvision.tracking.look import Look
from setvision.tracking.track import Track

_EXPECTED = Signs(-2, 7, -3, -6, 8, 3, 5, 3, 2, -3, -10, 6)
_PULL = np.array([1e4 if name in ("unseen", "still", "sudden") else 30 for name in Signs._fields])
"""The three that are held bound how long a wrong memory lasts, and how long a hand may pass for the table."""


def _examples(video: Path, looks: list[Look]) -> list[tuple[Signs, bool]]:
    """The signs of each card that a look did not show, and whether it had been lifted since it was last seen."""
    moves = json.loads(video.with_suffix(".json").read_text())["moves"]
    lifts = {parse_card(name): [t for t, at in each if not at] for name, each in moves.items() if name[0].isdigit()}
    examples = []

    def noted(track: Track, look: Look, *others: Any) -> Signs:
        signs = signs_of(track, look, *others)
        if track.card in lifts:
            examples.append((signs, any(track.seen_at - 0.3 < time <= look.time for time in lifts[track.card])))
        return signs

    with patch("setvision.tracking.tracker.signs_of", noted):
        events_of(looks)
    return examples


def _fitted(signs: Floats, gone: Floats) -> Floats:
    """A logistic regression, by damped Newton steps."""
    weights = np.zeros(len(_EXPECTED))
    for _ in range(60):
        chances = logistic(signs @ weights)
        slope = signs.T @ (gone - chances) - _PULL * (weights - _EXPECTED)
        curvature = (signs.T * chances * (1 - chances)) @ signs + _PULL * np.eye(len(weights))
        weights += np.linalg.solve(curvature, slope) / 2
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--store", type=Path, default=Path("build/looks"))
    options = parser.parse_args()
    looked = ((video, stored_looks(video, options.store, every)) for video in options.videos for every in (1, 3))
    signs, gone = map(np.array, zip(*(each for pair in looked for each in _examples(*pair)), strict=True))
    fitted = _fitted(signs, gone).round(1)
    print(f"{len(gone)} unseen cards, {gone.sum()} of them gone")
    for name, weights in (("Now", np.array(WEIGHTS)), ("Fitted", fitted)):
        sure = signs @ weights > 3
        print(f"{name}: {Signs(*weights.tolist())}\n  over 3: {(sure & gone).sum()} gone, {(sure & ~gone).sum()} there")


if __name__ == "__main__":
    main()
