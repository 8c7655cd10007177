"""Train the network that finds cards."""

from __future__ import annotations

import random
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from setvision.vision import network_io as io
from training import finder_data
from training.batches import answers_of, as_inputs, varied
from training.fitting import fit, started
from training.networks import Finder
from training.plan import Plan
from training.stock import stocked

_STEPS = 40_000
_PART = 64
_BATCH = {"cpu": 6, "cuda": 96}
_CAPACITY = {"cpu": 12_000, "cuda": 90_000}
_COSINES = (io.LONG_AXIS.start + 1, io.SHORT_AXIS.start + 1)
_SINES = (io.LONG_AXIS.start + 2, io.SHORT_AXIS.start + 2)


def train(output: Path, plan: Plan) -> None:
    device = plan.device
    random.seed(plan.seed)
    with stocked(finder_data.render_examples, plan.seed, _PART, _CAPACITY[device], plan.renderers, device) as stock:
        network = started(Finder(), output, plan, as_inputs(stock.draw(_PART)[0]))

        def loss_at(_: int) -> Tensor:
            pictures, wanted = _reflected(*stock.draw(_BATCH[device]))
            return _loss(answers_of(network, as_inputs(varied(pictures, 0.04))).permute(0, 2, 3, 1), wanted)

        example = torch.zeros(1, 3, finder_data.SIDE, finder_data.SIDE)
        fit(network, loss_at, round(_STEPS * plan.effort), 4e-3 * plan.pace, example, output, plan.minutes)
        print(f"finder: {stock.rendered} scenes")


def _reflected(pictures: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """A batch under a random one of the square's eight symmetries."""
    targets, negated = targets.float(), list[int]()
    for axis in (0, 1):
        if random.random() < 0.5:
            pictures, targets = pictures.flip(2 - axis), targets.flip(2 - axis)
            negated += [io.OFFSET.start + axis, io.TWIST.start + 1 - axis, *_SINES]
    if transposed := random.random() < 0.5:
        negated += [*_COSINES, io.TWIST.start, io.TWIST.start + 1]
    for channel in negated:
        targets[..., channel].neg_()
    if transposed:
        pictures, targets = pictures.swapaxes(1, 2), targets.swapaxes(1, 2)
        for pair in (io.OFFSET, io.TWIST):
            targets[..., pair] = targets[..., pair].flip(-1)
    return pictures, targets


def _loss(cells: Tensor, wanted: Tensor) -> Tensor:
    core_weight, weight = wanted[..., finder_data.CORE_WEIGHT], wanted[..., finder_data.OUTLINE_WEIGHT]
    core = functional.binary_cross_entropy_with_logits(cells[..., io.CORE], wanted[..., io.CORE], core_weight)
    error = (cells - wanted[..., : io.FINDER_CHANNELS]).abs()
    half_length = wanted[..., io.LONG_AXIS.start].exp()
    outline = (
        2 * error[..., io.OFFSET].sum(-1) / half_length.clamp(min=0.5)
        + 0.7 * error[..., io.LONG_AXIS.start : io.SHORT_AXIS.stop].sum(-1)
        + 1.3 * (error[..., io.LONG_AXIS.start] + error[..., io.SHORT_AXIS.start])
        + 0.15 * error[..., io.TWIST].sum(-1)
    )
    return 10 * core + (outline * weight).sum() / (weight.sum() + 1)
