"""Accuracy on labelled real photos: `python -m benchmarks.accuracy FOLDER`.

FOLDER holds the scorer, score.py, and photos/, hard-photos/ and webcam/, each with *.jpg and labels.json.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import setvision
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import Pixels
from training.real_photos import COLLECTIONS, Labelled, as_poor_webcam, labelled

_NOT_IN_FULL_VIEW = {"cut-off", "overlap", "no-cards"}


def _score(shared: Path, title: str, results: Sequence[tuple[Labelled, setvision.Result]], *options: str) -> None:
    print(f"\n{title}", flush=True)
    lines = "\n".join(json.dumps({**result.to_json(), "source": photo.path.name}) for photo, result in results)
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder) / "labels.json"
        labels.write_text(json.dumps({photo.path.stem: photo.label for photo, _ in results}))
        subprocess.run([sys.executable, shared / "score.py", labels, *options], input=lines, text=True, check=True)


def _changed_by_turning(photo: Pixels, upright: setvision.Result) -> Iterator[bool]:
    """For each card that is certain both upright and in another orientation, whether its reading differs."""
    for turns, mirrored in ((turns, mirrored) for turns in range(4) for mirrored in (False, True) if turns or mirrored):
        for seen in setvision.find(np.rot90(photo[:, ::-1] if mirrored else photo, turns)).cards:
            (x, y), (width, height) = centre(seen.corners), (upright.width, upright.height)
            x, y = ((x, y), (width - y, x), (width - x, height - y), (y, height - x))[turns]
            point = (width - x if mirrored else x, y)
            for other in upright.cards:
                if seen.certain and other.certain and off_centre(other.corners, point) < 0.5:
                    yield str(seen) != str(other)


def main(shared: Path) -> None:
    found = {name: [(each, setvision.find(each.path)) for each in labelled(shared / name)] for name in COLLECTIONS}
    for name, results in found.items():
        for part, is_held_out in (("held out", True), ("tuned on", False)):
            if chosen := [pair for pair in results if pair[0].is_held_out == is_held_out]:
                _score(shared, f"{name}, {part}", chosen, "--misses", *["--tags"] * (name == "webcam"))
    _score(shared, "All the photos", found["photos"], "--tags")
    held_out = [pair for name in COLLECTIONS for pair in found[name] if pair[0].is_held_out]
    rng, photos = np.random.default_rng(0), [photo for photo, _ in held_out]
    poorly = [(each, setvision.find(as_poor_webcam(each.pixels(), rng))) for each in photos]
    _score(shared, "All held out, as a poor webcam sees them", poorly, "--misses")
    for reader in ("measured", "learned"):
        alone = [(each, setvision.find(each.path, reader=reader)) for each in photos]
        _score(shared, f"All held out, by the {reader} reader alone", alone)
    in_full_view = [
        result.judge_no_set().verdict != "unsure"
        for photo, result in held_out
        if not _NOT_IN_FULL_VIEW & set(photo.label["tags"]) and all(card["card"] for card in photo.label["cards"])
    ]
    print(f'\nOutright answers to "no set": {sum(in_full_view)} of {len(in_full_view)} held out and in full view')
    changed = [each for photo, result in held_out for each in _changed_by_turning(photo.pixels(), result)]
    print(f"Certain readings held out that turning or mirroring changes: {sum(changed)} of {len(changed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
