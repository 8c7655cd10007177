"""Fit the weighing of the answers that the networks in models/ give: `python -m training.calibrate`.

On the pictures that it was trained on, a network knows best and is rightly sure. Real cameras differ from the
renderer's, so these scenes go through a second round of processing that the networks have never met.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.special import log_softmax  # type: ignore[import-untyped]

from setvision.game.cards import FEATURES, Card, Shape
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.candidates import Candidate, FrameReader
from setvision.vision.certainty import calibration
from setvision.vision.certainty.inks import ink_likeness
from setvision.vision.finder import find_outlines
from setvision.vision.network_io import FEATURE_LOGITS
from setvision.vision.pipeline import READERS
from training.render.chance import Rng, log_uniform
from training.render.scenes import Scene, random_scene

_SCENES = 600
_SCENE_WH = (480, 384)
_FINDER_SIDE = 288
_IN_VIEW, _HALF_IN_VIEW = 0.9, 0.5
_ON_THE_CARD, _OFF_THE_CARD = 0.4, 1
_SHRINKAGE = 1e-4
_GHOST_COPIES = {"both": 25, "learned": 25, "measured": 3}  # Real clutter fools the network more than rendered does.
# The network has learnt the renderer's habits and the measured reader has not, so these scenes undervalue the latter.
_LEAST_WEIGHTS = {"constant": None, "measured, large card": 0.8, "measured, tidy": 1.5, "like the table's inks": 0.5}


@dataclass(frozen=True)
class Example:
    """What the readers said at one outline. `card` is None where no face lies."""

    candidate: Candidate
    card: Card | None
    is_in_view: bool
    inks: tuple[float, ...] = (1, 1, 1)


def scenes(seed: int, count: int) -> Iterator[Scene]:
    for index in range(count):
        rng = np.random.default_rng([seed, 7, index])
        card_px = log_uniform(rng, 70, 170)
        scene = random_scene(rng, _SCENE_WH, card_px, max_blur=card_px / 150)
        yield replace(scene, picture_bgr=_through_another_camera(rng, scene.picture_bgr))


def examples(rendered: Iterable[Scene]) -> Iterator[Example]:
    for scene in rendered:
        outlines = find_outlines(scene.picture_bgr, _FINDER_SIDE)
        found = list(_matched(FrameReader(scene.picture_bgr).read(*outlines), scene))
        faces = [each for each in found if each.card]
        for each, inks in zip(faces, ink_likeness([each.candidate for each in faces]), strict=True):
            yield replace(each, inks=inks)
        yield from (each for each in found if not each.card)


def _through_another_camera(rng: Rng, picture_bgr: Pixels) -> Pixels:
    picture = cv2.bilateralFilter(picture_bgr, 5, rng.uniform(5, 45), 2) if rng.random() < 0.5 else picture_bgr
    light, *colours = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    if rng.random() < 0.4:
        light = cv2.createCLAHE(rng.uniform(0.5, 2.5), (6, 6)).apply(light)
    turn = np.eye(3, 4)
    turn[1:, 1:] = cv2.getRotationMatrix2D((128, 128), rng.normal(0, 7), 1)
    picture = cv2.cvtColor(cv2.transform(cv2.merge([light, *colours]), turn), cv2.COLOR_YCrCb2BGR)
    curves = 255 * np.linspace(0, 1, 256)[:, None, None] ** np.exp(rng.normal(0, 0.1, 3))
    return cv2.LUT(picture, curves.astype(np.uint8))


def _matched(candidates: Sequence[Candidate], scene: Scene) -> Iterator[Example]:
    """Outlines that are partly on a face are left out, since either answer is fair for them."""
    faces = [(tuple(map(tuple, each.corners.tolist())), each) for each in scene.cards if each.card]
    for candidate in candidates:
        middle = centre(candidate.view.quad)
        distances = ((off_centre(quad, middle), -each.visible, each.card) for quad, each in faces)
        apart, hidden, card = min(distances, key=lambda found: found[:2], default=(np.inf, 0, None))
        if apart > _OFF_THE_CARD:
            yield Example(candidate, None, False)
        elif apart < _ON_THE_CARD and -hidden > _HALF_IN_VIEW:
            yield Example(candidate, card, -hidden > _IN_VIEW)


def fitted(found: Sequence[Example], reader: str) -> dict[str, dict[str, float]]:
    """The weight of each term, for each feature and then for being a card."""
    features, answers, cards, is_card = [], [], [], []
    for each in found:
        learned = each.candidate.learned if reader != "measured" else None
        measured = each.candidate.measured if reader != "learned" else None
        terms = calibration.card_terms(each.candidate.strength, learned, measured)
        copies = 1 if each.card else _GHOST_COPIES[reader]
        cards += [[np.zeros(len(terms)), terms]] * copies
        is_card += [int(each.card is not None)] * copies
        if each.card and each.is_in_view:
            inks = each.inks if measured else (1, 1, 1)
            features.append(calibration.feature_terms(learned, measured, each.candidate.view, inks))
            answers.append((*each.card.code[:3], list(Shape).index(each.card.shape)))
    weights = {
        name: _likeliest_weights(calibration.FEATURE_TERMS, np.array(features)[:, part], right)
        for name, part, right in zip(FEATURES, FEATURE_LOGITS, np.array(answers).T, strict=True)
    }
    return weights | {"card": _likeliest_weights(calibration.CARD_TERMS, np.array(cards), np.array(is_card))}


def _likeliest_weights(names: Sequence[str], terms: Floats, right: Floats) -> dict[str, float]:
    """Multinomial logistic regression on terms (examples, choices, terms). No evidence may count against itself."""
    chosen = np.eye(terms.shape[1])[right]

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(terms @ weights, axis=1)
        slope = np.einsum("ec,ect->t", np.exp(logs) - chosen, terms) / len(terms) + 2 * _SHRINKAGE * weights
        return -(logs * chosen).sum() / len(terms) + _SHRINKAGE * weights @ weights, slope

    bounds = [(_LEAST_WEIGHTS.get(name, 0), None) for name in names]
    best = minimize(loss_and_slope, np.ones(len(names)), jac=True, bounds=bounds).x * terms.any(axis=(0, 1))
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def store(found: Sequence[Example]) -> None:
    output = Path(__file__).parents[1] / "models" / "calibration.json"
    output.write_text(json.dumps({reader: fitted(found, reader) for reader in READERS}, indent=1) + "\n")
    print(f"Wrote {output} from {len(found)} outlines.")


if __name__ == "__main__":
    store(list(examples(scenes(1, _SCENES))))
