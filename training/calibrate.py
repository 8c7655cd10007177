"""Fit the weighing of the answers that the networks in models/ give: `python -m training.calibrate [SHARED]`.

On the pictures that it was trained on, a network knows best and is rightly sure. So the rendered scenes go through a
second round of processing that the networks have never met, and the real pictures in SHARED count for more.
"""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize  # type: ignore[import-untyped]
from scipy.special import log_softmax  # type: ignore[import-untyped]

from setvision import parse_card
from setvision.game.cards import FEATURES, Card, Shape
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.candidates import Candidate, FrameReader, apart
from setvision.vision.certainty import calibration
from setvision.vision.certainty.inks import KnownInks
from setvision.vision.finder import find_outlines
from setvision.vision.network_io import FEATURE_LOGITS
from setvision.vision.pipeline import READERS
from setvision.vision.search import search
from training.real_photos import COLLECTIONS, Labelled, as_poor_webcam, labelled
from training.render.chance import Rng, log_uniform
from training.render.scenes import Scene, random_scene

_SCENES = 400
_SCENE_WH = (480, 384)
_FINDER_SIDE = 288
_IN_VIEW, _HALF_IN_VIEW = 0.9, 0.5
_ON_THE_CARD, _OFF_THE_CARD = 0.4, 1
_SHRINKAGE = 1e-4
_REAL_COPIES = 4
_GHOST_COPIES = 5  # A card that is invented spoils more than one that is marked as unread.


@dataclass(frozen=True)
class Example:
    """What the readers said at one outline. `card` is None where no face lies."""

    candidate: Candidate
    card: Card | None
    is_in_view: bool
    inks: calibration.Likeness = field(default_factory=calibration.Likeness)
    is_real: bool = False


def scenes(seed: int, count: int) -> Iterator[Scene]:
    for index in range(count):
        rng = np.random.default_rng([seed, 7, index])
        card_px = log_uniform(rng, 70, 170)
        scene = random_scene(rng, _SCENE_WH, card_px, max_blur=card_px / 150)
        yield replace(scene, picture_bgr=_through_another_camera(rng, scene.picture_bgr))


def rendered_examples(rendered: Iterable[Scene]) -> Iterator[Example]:
    for scene in rendered:
        candidates = FrameReader(scene.picture_bgr).read(*find_outlines(scene.picture_bgr, _FINDER_SIDE))
        yield from _with_inks(list(_matched(candidates, scene)))


def real_examples(shared: Path) -> Iterator[Example]:
    """From the pictures that are not held out, as they are and as a poor webcam sees them."""
    rng = np.random.default_rng(0)
    for photo in (each for name in COLLECTIONS for each in labelled(shared / name) if not each.is_held_out):
        for picture in (pixels := photo.pixels(), as_poor_webcam(pixels, rng)):
            yield from _with_inks(list(_labelled(search(FrameReader(picture)), photo, picture.shape[1::-1])))


def _with_inks(found: Sequence[Example]) -> Iterator[Example]:
    inks = KnownInks()
    inks.learn([each.candidate for each in found if each.card])
    return (replace(each, inks=inks.likeness(each.candidate)) for each in found)


def _labelled(candidates: Sequence[Candidate], photo: Labelled, size_wh: Sequence[int]) -> Iterator[Example]:
    """Outlines that are near a card but not on it are left out."""
    places = [(tuple(np.multiply(each["centre"], size_wh)), each["card"]) for each in photo.label["cards"]]
    reach = photo.label["card_size"] * max(size_wh) / 2
    for candidate in apart(sorted(candidates, key=lambda each: -each.strength)):
        quad = candidate.view.quad
        names = [name for place, name in places if off_centre(quad, place) < _ON_THE_CARD]
        if len(names) == 1 and names[0]:
            yield Example(candidate, parse_card(names[0]), True, is_real=True)
        elif all(math.dist(place, centre(quad)) > reach for place, _ in places):
            yield Example(candidate, None, False, is_real=True)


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
        distance, hidden, card = min(distances, key=lambda found: found[:2], default=(np.inf, 0, None))
        if distance > _OFF_THE_CARD:
            yield Example(candidate, None, False)
        elif distance < _ON_THE_CARD and -hidden > _HALF_IN_VIEW:
            yield Example(candidate, card, -hidden > _IN_VIEW)


def fitted(found: Sequence[Example], reader: str) -> dict[str, dict[str, float]]:
    """The weight of each term, for each feature and then for being a card."""
    features, answers, cards, is_card = [], [], [], []
    for each in (one for one in found for _ in range(_REAL_COPIES if one.is_real else 1)):
        learned = each.candidate.learned if reader != "measured" else None
        measured = each.candidate.measured if reader != "learned" else None
        terms = calibration.card_terms(each.candidate.strength, learned, measured)
        copies = 1 if each.card else _GHOST_COPIES
        cards += [[np.zeros(len(terms)), terms]] * copies
        is_card += [int(each.card is not None)] * copies
        if each.card and each.is_in_view:
            features.append(calibration.feature_terms(learned, measured, each.candidate.view, each.inks))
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

    bounds = [(None if name == "constant" else 0, None) for name in names]
    best = minimize(loss_and_slope, np.ones(len(names)), jac=True, bounds=bounds).x * terms.any(axis=(0, 1))
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def store(found: Sequence[Example]) -> None:
    output = Path(__file__).parents[1] / "models" / "calibration.json"
    output.write_text(json.dumps({reader: fitted(found, reader) for reader in READERS}, indent=1) + "\n")
    print(f"Wrote {output} from {len(found)} outlines.")


if __name__ == "__main__":
    real = real_examples(Path(sys.argv[1])) if sys.argv[1:] else ()
    store([*rendered_examples(scenes(1, _SCENES)), *real])
