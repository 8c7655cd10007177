"""Train the network that tells a bare place from a hidden card."""

from __future__ import annotations

from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.network_io import INPUT_MIDDLE, INPUT_SPREAD
from setvision.watching import lookout_io as io
from training import lookout_data
from training.fitting import fit
from training.networks import Lookout

_PAIRS, _PARTS = 150_000, 20
_STEPS = 26_000
_BATCH = 64


def train(output: Path, seed: int, effort: float) -> None:
    """Render pairs and train on them. `effort` scales both."""
    pairs, labels = _rendered(seed, round(_PAIRS * effort / _PARTS))
    network = Lookout()

    def loss_at(step: int) -> Tensor:
        rng = np.random.default_rng([seed, 5, step])
        chosen = rng.integers(len(pairs), size=_BATCH)
        batch = torch.from_numpy(pairs[chosen]).flip([axis for axis in (1, 2) if rng.random() < 0.5])
        # As `as_batch` does, without its two slow copies of this many channels.
        logits = network(batch.permute(0, 3, 1, 2).float().sub_(INPUT_MIDDLE).div_(INPUT_SPREAD))
        bare, held, held_weight = torch.from_numpy(labels[chosen]).T
        chance_loss = functional.binary_cross_entropy_with_logits
        return chance_loss(logits[:, io.IS_BARE], bare) + 0.5 * chance_loss(logits[:, io.IS_HELD], held, held_weight)

    example = torch.zeros(1, io.LOOKOUT_CHANNELS, io.LOOKOUT_WH[1], io.LOOKOUT_WH[0])
    fit(network, loss_at, round(_STEPS * effort), 3e-3, example, output)


def _rendered(seed: int, part_size: int) -> tuple[Pixels, Floats]:
    """All the pairs and labels, rendered in parts on two cores."""
    pairs = np.empty((_PARTS, part_size, io.LOOKOUT_WH[1], io.LOOKOUT_WH[0], io.LOOKOUT_CHANNELS), np.uint8)
    labels = np.empty((_PARTS, part_size, 3), np.float32)
    render = partial(lookout_data.render_examples, count=part_size)
    with Pool(2) as renderers:
        for part, rendered in enumerate(renderers.imap(render, range(seed * _PARTS, (seed + 1) * _PARTS))):
            pairs[part], labels[part] = rendered
    return pairs.reshape(-1, *pairs.shape[2:]), labels.reshape(-1, 3)
