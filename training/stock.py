"""Examples to train on, which other processes keep rendering while the training runs."""

from __future__ import annotations

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from setvision.pictures.arrays import Floats, Pixels

Render = Callable[[int, int], tuple[Pixels, Floats]]
"""A seed and a count to that many pictures and their labels."""

_PARTS_A_SEED = 1_000_000
_STEPS_A_LOOK = 8


class Stock:
    """Holds up to `parts` parts of `part_size` examples on the device. The newest part replaces the oldest."""

    def __init__(self, order: Callable[[int], AsyncResult[Path]], waiting: int, parts: int, device: str) -> None:
        self._order, self._parts, self._device = order, parts, device
        self._ordered = deque(map(order, range(waiting)))
        self._arrived = self._draws = self._count = 0
        self._held: list[Tensor] = []

    @property
    def rendered(self) -> int:
        return self._arrived * len(self._held[0]) // self._parts

    def draw(self, count: int) -> list[Tensor]:
        """Random pictures, and their labels."""
        self._draws += 1
        while not self._held or (self._draws % _STEPS_A_LOOK == 0 and self._ordered[0].ready()):
            self._take_in(self._ordered.popleft().get())
        chosen = torch.randint(self._count, (count,), device=self._device)
        return [held[chosen] for held in self._held]

    def _take_in(self, path: Path) -> None:
        with path.open("rb") as file:
            part = [torch.from_numpy(np.load(file)) for _ in range(2)]
        path.unlink()
        size = len(part[0])
        self._held = self._held or [
            new.new_empty((self._parts * size, *new.shape[1:]), device=self._device) for new in part
        ]
        start = self._arrived % self._parts * size
        for held, new in zip(self._held, part, strict=True):
            held[start : start + size] = new
        self._arrived += 1
        self._count = max(self._count, start + size)
        self._ordered.append(self._order(self._arrived + len(self._ordered)))


@contextmanager
def stocked(render: Render, seed: int, part_size: int, capacity: int, renderers: int, device: str) -> Iterator[Stock]:
    """A stock that `renderers` processes fill. Parts pass through files, since a pipe would hold up the training."""
    pool: Pool
    with tempfile.TemporaryDirectory() as folder, get_context("spawn").Pool(renderers, cv2.setNumThreads, (1,)) as pool:

        def order(part: int) -> AsyncResult[Path]:
            return pool.apply_async(_store, (render, seed * _PARTS_A_SEED + part, part_size, Path(folder)))

        yield Stock(order, 4 * renderers, max(1, capacity // part_size), device)


def _store(render: Render, seed: int, count: int, folder: Path) -> Path:
    path = folder / f"{seed}.npy"
    with path.open("wb") as file:
        for array in render(seed, count):
            np.save(file, array)
    return path
