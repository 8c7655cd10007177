"""The labelled real pictures, split by photographer. No network trains on either part."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels
from training.render.optics import through_jpeg

COLLECTIONS = ("photos", "hard-photos", "webcam")
_FIRST_TUNED = "j"


@dataclass(frozen=True)
class Labelled:
    path: Path
    label: dict[str, Any]

    @property
    def is_held_out(self) -> bool:
        """Thresholds and the calibration are fitted on the others alone. The split goes by the photographer's name."""
        return bool(self.label["source"]["repository"].lower() < _FIRST_TUNED)

    def pixels(self) -> Pixels:
        return np.asarray(cv2.imread(str(self.path)))


def labelled(folder: Path) -> Iterator[Labelled]:
    """The pictures of one collection."""
    for name, label in json.loads((folder / "labels.json").read_bytes()).items():
        yield Labelled(folder / f"{name}.jpg", label)


def as_poor_webcam(photo_bgr: Pixels, rng: np.random.Generator) -> Pixels:
    scale = 640 / max(photo_bgr.shape[:2])
    small = cv2.GaussianBlur(cv2.resize(photo_bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    return through_jpeg((small + rng.normal(0, 3, small.shape)).round().clip(0, 255).astype(np.uint8), 70)
