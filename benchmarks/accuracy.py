"""Accuracy on labelled real photos: `python -m benchmarks.accuracy FOLDER`.

FOLDER holds the scorer, score.py, and photos/ and hard-photos/, each with *.jpg and labels.json.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import setvision
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import Pixels
from training.render.optics import through_jpeg

_NOT_IN_FULL_VIEW = {"cut-off", "overlap", "no-cards"}


def as_poor_webcam(photo_bgr: Pixels, rng: np.random.Generator) -> Pixels:
    scale = 640 / max(photo_bgr.shape[:2])
    small = cv2.GaussianBlur(cv2.resize(photo_bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    return through_jpeg((small + rng.normal(0, 3, small.shape)).round().clip(0, 255).astype(np.uint8), 70)


def _pixels(path: Path) -> Pixels:
    return np.asarray(cv2.imread(str(path)))


def _score(folder: Path, title: str, results: dict[Path, setvision.Result], *options: str) -> None:
    print(f"\n{title}", flush=True)
    labels = next(iter(results)).with_name("labels.json")
    lines = "\n".join(json.dumps({**result.to_json(), "source": path.name}) for path, result in results.items())
    subprocess.run(
        [sys.executable, folder / "score.py", labels, *options],
        input=lines,
        text=True,
        check=True,
    )


def _changed_by_turning(path: Path, upright: setvision.Result) -> Iterator[bool]:
    """For each card that is certain both upright and in another orientation, whether its reading differs."""
    photo = _pixels(path)
    for turns, mirrored in ((turns, mirrored) for turns in range(4) for mirrored in (False, True) if turns or mirrored):
        for seen in setvision.find(np.rot90(photo[:, ::-1] if mirrored else photo, turns)).cards:
            (x, y), (width, height) = centre(seen.corners), (upright.width, upright.height)
            x, y = ((x, y), (width - y, x), (width - x, height - y), (y, height - x))[turns]
            point = (width - x if mirrored else x, y)
            for other in upright.cards:
                if seen.certain and other.certain and off_centre(other.corners, point) < 0.5:
                    yield str(seen) != str(other)


def main(folder: Path) -> None:
    paths, rng = sorted((folder / "photos").glob("*.jpg")), np.random.default_rng(0)
    labels = json.loads((folder / "photos/labels.json").read_text())
    results = {path: setvision.find(path) for path in paths}
    _score(folder, "As they are", results, "--tags", "--misses")
    _score(
        folder,
        "As a poor webcam sees them",
        {path: setvision.find(as_poor_webcam(_pixels(path), rng)) for path in paths},
        "--misses",
    )
    hard = sorted((folder / "hard-photos").glob("*.jpg"))
    _score(folder, "The hard photos", {path: setvision.find(path) for path in hard}, "--misses")
    _score(folder, "The measured reader alone", {path: setvision.find(path, reader="measured") for path in paths})
    _score(folder, "The learned reader alone", {path: setvision.find(path, reader="learned") for path in paths})
    in_full_view = [
        result.judge_no_set().verdict != "unsure"
        for path, result in results.items()
        if not _NOT_IN_FULL_VIEW & set(labels[path.stem]["tags"])
        and all(card["card"] for card in labels[path.stem]["cards"])
    ]
    print(f'\nOutright answers to "no set": {sum(in_full_view)} of {len(in_full_view)} photos with every card in view')
    changed = [each for path, result in results.items() for each in _changed_by_turning(path, result)]
    print(f"Certain readings changed by turning or mirroring: {sum(changed)} of {len(changed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
