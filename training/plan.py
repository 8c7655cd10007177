"""How much to train, and on what."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Plan:
    """`effort` scales the number of steps, and `minutes` cuts them short.

    `start` is a folder of earlier weights, and `pace` scales the learning rate.
    """

    seed: int = 1
    effort: float = 1
    minutes: float = math.inf
    device: str = "cpu"
    renderers: int = 1
    start: Path | None = None
    pace: float = 1
