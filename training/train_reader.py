"""Train the network that reads a straightened card."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from setvision.vision import network_io as io
from training import reader_data
from training.fitting import fit
from training.networks import Reader

_CROPS = 300_000
_STEPS = 29_000
_BATCH = 64


def train(output: Path, seed: int, effort: float) -> None:
    """Render crops and train on them. `effort` scales both."""
    crops, labels = reader_data.render_examples(seed, round(_CROPS * effort))
    network = Reader()

    def loss_at(step: int) -> Tensor:
        rng = np.random.default_rng([seed, 3, step])
        chosen = rng.integers(len(crops), size=_BATCH)
        batch, wanted = crops[chosen], labels[chosen]
        for axis in (0, 1):
            if rng.random() < 0.5:
                batch, wanted[:, -8:] = np.flip(batch, 2 - axis), io.mirrored_shifts(wanted[:, -8:], axis)
        inputs = torch.from_numpy(io.as_batch(batch))
        inputs *= torch.from_numpy(rng.uniform(0.85, 1.15, (_BATCH, 1, 1, 1)).astype(np.float32))
        return _loss(network(inputs.contiguous(memory_format=torch.channels_last)), torch.from_numpy(wanted))

    fit(network, loss_at, round(_STEPS * effort), 3e-3, torch.zeros(1, 3, io.READER_WH[1], io.READER_WH[0]), output)


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    is_card, covered, glare = labels[:, len(io.FEATURE_LOGITS) : -8].T
    chance_loss = functional.binary_cross_entropy_with_logits
    loss = 1.5 * chance_loss(logits[:, io.IS_CARD], is_card)
    misses = functional.smooth_l1_loss(logits[:, io.CORNER_SHIFTS], labels[:, -8:], reduction="none", beta=0.3)
    loss = loss + 0.6 * (misses.mean(1) * is_card).mean()
    loss = loss + 0.7 * chance_loss(logits[:, io.IS_COVERED], covered, is_card)
    loss = loss + 0.15 * chance_loss(logits[:, io.IS_GLARING], glare, is_card)
    for feature, columns in enumerate(io.FEATURE_LOGITS):
        loss = (
            loss
            + (
                functional.cross_entropy(logits[:, columns], labels[:, feature].long(), reduction="none") * is_card
            ).mean()
        )
    return loss
