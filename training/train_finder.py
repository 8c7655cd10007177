"""Train the network that finds cards."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from setvision.vision import network_io as io
from training import finder_data
from training.fitting import fit
from training.networks import Finder

_SCENES = 18_000
_STEPS = 21_000
_BATCH = 6


def train(output: Path, seed: int, effort: float) -> None:
    """Render scenes and train on them. `effort` scales both."""
    pictures, targets = finder_data.render_examples(seed, round(_SCENES * effort))
    network = Finder()

    def loss_at(step: int) -> Tensor:
        rng = np.random.default_rng([seed, 2, step])
        chosen = rng.integers(len(pictures), size=_BATCH)
        batch, wanted = finder_data.reflect(rng, pictures[chosen], targets[chosen])
        inputs = torch.from_numpy(io.as_batch(batch)).contiguous(memory_format=torch.channels_last)
        return _loss(network(inputs).permute(0, 2, 3, 1), torch.from_numpy(wanted.copy()))

    fit(network, loss_at, round(_STEPS * effort), 4e-3, torch.zeros(1, 3, finder_data.SIDE, finder_data.SIDE), output)


def _loss(cells: Tensor, wanted: Tensor) -> Tensor:
    core_weight = wanted[..., finder_data.CORE_WEIGHT]
    core = functional.binary_cross_entropy_with_logits(cells[..., io.CORE], wanted[..., io.CORE], core_weight)
    on_card = wanted[..., finder_data.OUTLINE_WEIGHT] > 0
    cells, wanted = cells[on_card], wanted[on_card]
    error = (cells - wanted[:, : io.FINDER_CHANNELS]).abs()
    half_length = wanted[:, io.LONG_AXIS.start].exp()
    axis_weights = torch.tensor([2.0, 0.7, 0.7])
    outline = (
        2 * error[:, io.OFFSET].sum(1) / half_length.clamp(min=0.5)
        + error[:, io.LONG_AXIS] @ axis_weights
        + error[:, io.SHORT_AXIS] @ axis_weights
        + 0.15 * error[:, io.TWIST].sum(1)
    )
    weight = wanted[:, finder_data.OUTLINE_WEIGHT]
    return 8 * core + (outline * weight).sum() / (weight.sum() + 1)
