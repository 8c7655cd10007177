"""Train the network that maps the people, the cards and the fingertips over a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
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
from training.fitting import fit, started
from training.lookout_data import CELLS_WH, SIZE_WH, render_examples
from training.lookout_network import Lookout
from training.plan import Plan

_PART = 48  # Scenes.
_KEPT = 250 * _PART
_PARTS_A_SEED = 100_000
_CROP_WH = (192, 128)
_TO_SEAT_X, _TO_SEAT_Y = range(io.LOOKOUT_OUTPUTS)[io.TO_SEAT]


@dataclass(frozen=True)
class _Recipe:
    steps: int
    batch: int
    rate: float
    first_parts: int
    """Rendered before the first step. One more follows every `steps_a_part` steps."""
    steps_a_part: int
    cropped: float
    """The share of the batches that hold only the middle of their scenes, where most happens."""


_AFRESH, _CARRYING_ON = _Recipe(9_600, 64, 5e-3, 1, 12, 0), _Recipe(7_000, 12, 7e-4, 70, 120, 0.8)


def train(output: Path, plan: Plan) -> None:
    """Train on the latest scenes while more are rendered."""
    recipe, device = _CARRYING_ON if plan.start else _AFRESH, torch.device(plan.device)
    steps = round(recipe.steps * plan.effort)
    parts = _rendered(plan, recipe.first_parts + steps // recipe.steps_a_part + 1)
    pictures = torch.empty(_KEPT, *SIZE_WH[::-1], io.LOOKOUT_CHANNELS, dtype=torch.uint8, device=device)
    answers = torch.empty(_KEPT, *CELLS_WH[::-1], io.LOOKOUT_OUTPUTS, dtype=torch.uint8, device=device)
    rendered = 0

    def take_in_a_part() -> None:
        nonlocal rendered
        for kept, new in zip((pictures, answers), next(parts), strict=True):
            kept[rendered % _KEPT :][:_PART] = torch.as_tensor(new)
        rendered += _PART

    def loss_at(step: int) -> Tensor:
        if step % recipe.steps_a_part == 0:
            take_in_a_part()
        rng = np.random.default_rng([plan.seed, 5, step])
        chosen = torch.from_numpy(rng.integers(min(rendered, _KEPT), size=recipe.batch)).to(device)
        batch, wanted = pictures[chosen], answers[chosen]
        batch, wanted = _turned(
            rng, *(_cropped(rng, batch, wanted) if rng.random() < recipe.cropped else (batch, wanted))
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            maps = network(_as_input(batch))
        return _loss(maps.float(), wanted.permute(0, 3, 1, 2) / 255)

    for _ in range(max(1, round(recipe.first_parts * plan.effort))):
        take_in_a_part()
    network = started(Lookout(), output, plan, _as_input(pictures[:_PART]))
    network.train(not plan.start)  # Small batches would upset the norms that a trained network has settled on.
    fit(network, loss_at, steps, recipe.rate, _as_input(pictures[:1]), output, plan.minutes)


def _as_input(pictures: Tensor) -> Tensor:
    return pictures.permute(0, 3, 1, 2).float().sub_(INPUT_MIDDLE).div_(INPUT_SPREAD)


def _cropped(rng: np.random.Generator, pictures: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    stride, (width, height) = io.LOOKOUT_STRIDE, _CROP_WH
    left, top = (stride * rng.binomial(np.subtract(SIZE_WH, _CROP_WH) // stride, rng.beta(2, 2, 2))).tolist()
    cells = answers[:, top // stride : (top + height) // stride, left // stride : (left + width) // stride]
    return pictures[:, top : top + height, left : left + width].contiguous(), cells.contiguous()


def _rendered(plan: Plan, parts: int) -> Iterator[tuple[Pixels, Pixels]]:
    """A loader, unlike a pool, renders only a little ahead of what is used."""
    seeds: Any = range(plan.seed * _PARTS_A_SEED, plan.seed * _PARTS_A_SEED + parts)
    yield from DataLoader(seeds, None, num_workers=plan.renderers, collate_fn=_part)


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
        + 2 * errors[:, io.CARD]
        + 2 * errors[:, io.HELD] * wanted[:, io.CARD]
        + 8 * errors[:, io.FINGERTIPS]
        + 0.4 * (maps[:, io.TO_SEAT] - to_seat).abs().sum(dim=1) * on_arm
    ).mean()
