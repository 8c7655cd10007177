"""Fit the scores for "gone" and for the taker on stored looks: `python -m benchmarks.fit_signs VIDEO...`.

The videos come from benchmarks.make_films, whose truth says when each card lay where and who took it. It prints the
weights for setvision/tracking/leaving.py and setvision/referee/taker.py. Films hold few of the rarer signs, so each
weight is drawn towards what sense expects.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.looks import events_of, stored_looks
from setvision.game.notation import parse_card
from setvision.pictures.arrays import Floats
from setvision.referee import taker
from setvision.referee.takes import Taken, Takes
from setvision.tracking import leaving
from setvision.tracking.look import Look
from setvision.tracking.track import Track

_GONE = leaving.Signs(-2, 7, -3, -6, 8, 3, 5, 3, 2, -3, -10, 6)
_GONE_PULL = [1e4 if name in ("unseen", "still", "sudden") else 30 for name in _GONE._fields]
"""The three that are held bound how long a wrong memory lasts, and how long a hand may pass for the table."""
_TAKER, _TAKER_PULL = taker.Signs(2, 0, 0, 0, 0, 0), [0.3, 0.3, 0.05, 0.01, 0.01, 0.01]

Example = tuple[Sequence[Sequence[float]], int]
"""The signs for each answer, and the right one."""


def _examples(video: Path, looks: list[Look], gone: list[Example], takers: list[Example]) -> None:
    """Add each card that a look did not show, and each take that was ruled on."""
    truth = json.loads(video.with_suffix(".json").read_text())
    moves = {parse_card(name): each for name, each in truth["moves"].items() if name[0].isdigit()}
    players = {frozenset(map(parse_card, take["cards"])): take["player"] for take in truth["takes"]}
    signs_for, next_take, weighed = taker.signs_for, Takes.next_take, []

    def missed(track: Track, look: Look, *others: Any) -> leaving.Signs:
        signs = leaving.signs_of(track, look, *others)
        if track.card in moves:
            was_lifted = any(not at and track.seen_at - 0.3 < time <= look.time for time, at in moves[track.card])
            gone.append(([[0] * len(signs), signs], was_lifted))
        return signs

    def weighing(*given: Any) -> dict[str, taker.Signs]:
        weighed.append(signs_for(*given))
        return weighed[-1]

    def taking(*given: Any) -> Taken | None:
        weighed.clear()
        taken = next_take(*given)
        if taken and weighed and (player := players.get(frozenset(seen.card for seen in taken.cards))):
            takers.append((list(weighed[-1].values()), list(weighed[-1]).index(player)))
        return taken

    with (
        patch("setvision.tracking.tracker.signs_of", missed),
        patch.object(taker, "signs_for", weighing),
        patch.object(Takes, "next_take", taking),
    ):
        events_of(looks)


def _chances(signs: Floats, weights: Floats) -> Floats:
    odds: Floats = np.exp(signs @ weights)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _fit(examples: list[Example], now: Any, expected: Sequence[float], pull: Sequence[float]) -> None:
    """A logistic regression, by damped Newton steps."""
    signs, right = np.array([each for each, _ in examples], float), np.array([answer for _, answer in examples])
    rows, weights = np.arange(len(right)), np.zeros(len(expected))
    for _ in range(60):
        chances = _chances(signs, weights)
        apart = signs - (chances[..., None] * signs).sum(axis=1, keepdims=True)
        curvature = np.einsum("ea,eas,eat->st", chances, apart, apart) + np.diag(pull)
        weights += np.linalg.solve(curvature, apart[rows, right].sum(axis=0) - pull * (weights - expected)) / 2
    for name, each in (("Now", np.array(now)), ("Fitted", weights.round(1))):
        loss = -np.log(_chances(signs, each)[rows, right]).mean()
        print(f"{name}, with a log loss of {loss:.3f} on {len(right)}: {type(now)(*each.tolist())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--store", type=Path, default=Path("build/looks"))
    options = parser.parse_args()
    gone: list[Example] = []
    takers: list[Example] = []
    for video in options.videos:
        for every in (1, 3):
            _examples(video, stored_looks(video, options.store, every), gone, takers)
    _fit(gone, leaving.WEIGHTS, _GONE, _GONE_PULL)
    _fit(takers, taker.WEIGHTS, _TAKER, _TAKER_PULL)


if __name__ == "__main__":
    main()
