"""The training loop that the networks share, with checkpoints and export to ONNX."""

from __future__ import annotations

import copy
import math
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from training.inheriting import inherit
from training.plan import Plan

_WARM_UP_STEPS = 200
_CHECKPOINT_STEPS = 1000


def started(network: nn.Module, output: Path, plan: Plan, inputs: Tensor) -> nn.Module:
    """The network on the plan's device, with the plan's earlier weights if it names any. `inputs` is a large batch."""
    if plan.start:
        inherit(network, plan.start / output.name, inputs.cpu())
    return network.to(plan.device)


def fit(
    network: nn.Module,
    loss_at: Callable[[int], Tensor],
    steps: int,
    rate: float,
    example: Tensor,
    output: Path,
    minutes: float = math.inf,
) -> None:
    """Train with AdamW, at a rate that falls to nothing by the last step or the last minute.

    An unfinished run resumes from the checkpoint beside `output`.
    """
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.03, fused=True)
    checkpoint, first = output.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    began, losses = time.monotonic(), []
    for step in range(first, steps):
        spent = (time.monotonic() - began) / 60
        if spent >= minutes:
            break
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps, 1 - spent / minutes)
        loss = loss_at(step)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.detach())
        if (step + 1) % _CHECKPOINT_STEPS == 0:
            print(f"{output.stem}: step {step + 1}, loss {torch.stack(losses).mean():.4f}, {spent:.1f} min", flush=True)
            losses = []
            torch.save((step + 1, network.state_dict(), optimiser.state_dict()), checkpoint)
            _export(network, example, output)
    _export(network, example, output)
    checkpoint.unlink(missing_ok=True)


def _export(network: nn.Module, example: Tensor, output: Path) -> None:
    frozen = copy.deepcopy(network).cpu().eval()
    has_dense_layer = any(isinstance(layer, nn.Linear) for layer in network.modules())
    with warnings.catch_warnings(action="ignore"):  # The tracing exporter is deprecated, but OpenCV 4 reads its files.
        torch.onnx.export(
            frozen,
            (example.cpu(),),
            output,
            input_names=["pictures"],
            output_names=["answers"],
            # OpenCV 4 cannot load a dense layer whose input has no fixed size.
            dynamic_axes={"pictures": {0: "count"} if has_dense_layer else {0: "count", 2: "height", 3: "width"}},
            opset_version=13,
            dynamo=False,
        )
