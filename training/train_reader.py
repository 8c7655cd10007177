"""Train the network that reads a straightened card."""

from __future__ import annotations

import random
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from setvision.vision import network_io as io
from training import reader_data as data
from training.batches import answers_of, as_inputs, varied
from training.fitting import fit, started
from training.networks import Reader
from training.plan import Plan
from training.stock import stocked

_STEPS = 47_000
_PART = 800
_BATCH = {"cpu": 64, "cuda": 1024}
_CAPACITY = {"cpu": 200_000, "cuda": 1_600_000}


def train(output: Path, plan: Plan) -> None:
    device = plan.device
    random.seed(plan.seed)
    mirrors = [torch.tensor(io.mirrored_shifts(torch.eye(8).numpy(), axis)).float().to(device) for axis in (0, 1)]
    with stocked(data.render_examples, plan.seed, _PART, _CAPACITY[device], plan.renderers, device) as stock:
        network = started(Reader(), output, plan, _inputs(*stock.draw(_PART)))

        def loss_at(_: int) -> Tensor:
            crops, labels = stock.draw(_BATCH[device])
            for axis in (0, 1):
                if random.random() < 0.5:
                    crops, labels[:, data.SHIFTS] = crops.flip(2 - axis), labels[:, data.SHIFTS] @ mirrors[axis]
            return _loss(answers_of(network, _inputs(crops, labels)), labels)

        example = torch.zeros(1, io.READER_CHANNELS, *io.READER_WH[::-1])
        fit(network, loss_at, round(_STEPS * plan.effort), 3e-3 * plan.pace, example, output, plan.minutes)
        print(f"reader: {stock.rendered} crops")


def _inputs(crops: Tensor, labels: Tensor) -> Tensor:
    papers = labels[:, None, None, data.PAPER]
    papers = (papers + 4 * torch.randn_like(papers)).expand(-1, *io.READER_WH[::-1], -1)
    return as_inputs(torch.cat([varied(crops, 0.008), papers], 3))


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    is_card, is_back, covered, glare = labels[:, data.CHANCES].T
    chance_loss = functional.binary_cross_entropy_with_logits
    misses = functional.smooth_l1_loss(logits[:, io.CORNER_SHIFTS], labels[:, data.SHIFTS], reduction="none", beta=0.3)
    features = sum(
        functional.cross_entropy(logits[:, columns], labels[:, feature].long(), reduction="none")
        for feature, columns in enumerate(io.FEATURE_LOGITS)
    )
    return (
        (features * is_card).mean()
        + 0.4 * (misses.mean(1) * (is_card + is_back)).mean()
        + 1.5 * chance_loss(logits[:, io.IS_CARD], is_card)
        + 0.5 * chance_loss(logits[:, io.IS_BACK], is_back)
        + 0.7 * chance_loss(logits[:, io.IS_COVERED], covered, is_card)
        + 0.15 * chance_loss(logits[:, io.IS_GLARING], glare, is_card)
    )
