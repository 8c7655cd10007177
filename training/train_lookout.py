"""Train the network that maps the people, the cards and the fingertips over a table."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from setvision.pictures.arrays import Pixels
from setvision.vision.network_io import INPUT_MIDDLE, INPUT_SPREAD
from setvision.watching import lookout_io as io
from training.fitting import fit
from training.lookout_data import CELLS_WH, SIZE_WH, render_examples
from training.lookout_network import Lookout

_STEPS, _BATCH = 9_600, 64
_PART, _STEPS_A_PART = 48, 12  # So many new scenes, every so many steps.
_KEPT = 250 * _PART
_TO_SEAT_X, _TO_SEAT_Y = range(io.LOOKOUT_OUTPUTS)[io.TO_SEAT]


def train(output: Path, seed: int, effort: float) -> None:
    """Train on the latest scenes while more are rendered. `effort` scales the steps."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    steps = round(_STEPS * effort)
    parts = _rendered(seed, steps // _STEPS_A_PART + 2)
    pictures = torch.empty(_KEPT, *SIZE_WH[::-1], io.LOOKOUT_CHANNELS, dtype=torch.uint8, device=device)
    answers = torch.empty(_KEPT, *CELLS_WH[::-1], io.LOOKOUT_OUTPUTS, dtype=torch.uint8, device=device)
    network, rendered = Lookout().to(device), 0

    def loss_at(step: int) -> Tensor:
        nonlocal rendered
        if step % _STEPS_A_PART == 0 or not rendered:
            for kept, new in zip((pictures, answers), next(parts), strict=True):
                kept[rendered % _KEPT :][:_PART] = torch.from_numpy(new)
            rendered += _PART
        rng = np.random.default_rng([seed, 5, step])
        chosen = torch.from_numpy(rng.integers(min(rendered, _KEPT), size=_BATCH)).to(device)
        batch, wanted = _turned(rng, pictures[chosen], answers[chosen])
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            maps = network(batch.permute(0, 3, 1, 2).float().sub_(INPUT_MIDDLE).div_(INPUT_SPREAD))
        return _loss(maps.float(), wanted.permute(0, 3, 1, 2) / 255)

    fit(network, loss_at, steps, 5e-3, torch.zeros(1, io.LOOKOUT_CHANNELS, *SIZE_WH[::-1], device=device), output)


def _rendered(seed: int, parts: int) -> Iterator[tuple[Pixels, Pixels]]:
    """A loader, unlike a pool, renders only a little ahead of what is used."""
    seeds: Any = range(seed * parts, (seed + 1) * parts)
    yield from DataLoader(seeds, None, num_workers=max(1, (os.cpu_count() or 1) - 1), collate_fn=_part)


def _part(seed: Any) -> tuple[Pixels, Pixels]:
    return render_examples(seed, _PART)


def _turned(rng: np.random.Generator, pictures: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    """Mirrored, on its side, or in other colours, so that no seat and no skin is special."""
    for axis, channel in ((1, _TO_SEAT_Y), (2, _TO_SEAT_X)):
        if rng.random() < 0.5:
            pictures, answers = pictures.flip(axis), answers.flip(axis)
            answers[..., channel] = 255 - answers[..., channel]
    if rng.random() < 0.25:
        pictures, answers = pictures.transpose(1, 2).contiguous(), answers.transpose(1, 2)
        answers[..., io.TO_SEAT] = answers[..., io.TO_SEAT].flip(-1)
    if rng.random() < 0.15:
        order = rng.permutation(3)
        pictures = pictures[..., [*order, *(order + 3)]]
    return pictures, answers


def _loss(maps: Tensor, wanted: Tensor) -> Tensor:
    chances = slice(io.TO_SEAT.start)
    errors = functional.binary_cross_entropy_with_logits(maps[:, chances], wanted[:, chances], reduction="none")
    to_seat = 2 * wanted[:, io.TO_SEAT] - 1
    on_arm = to_seat.square().sum(dim=1).gt(0.5) * (wanted[:, io.PERSON] + 4 * wanted[:, io.FINGERTIPS])
    return (
        2 * errors[:, io.PERSON]
        + errors[:, io.CARD]
        + 2 * errors[:, io.HELD] * wanted[:, io.CARD]
        + 8 * errors[:, io.FINGERTIPS]
        + 0.4 * (maps[:, io.TO_SEAT] - to_seat).abs().sum(dim=1) * on_arm
    ).mean()
