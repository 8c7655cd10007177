"""The training loop that the networks share, with checkpoints and export to ONNX."""

from __future__ import annotations

import copy
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

_WARM_UP_STEPS = 200
_CHECKPOINT_STEPS = 500


def fit(
    network: nn.Module, loss_at: Callable[[int], Tensor], steps: int, rate: float, example: Tensor, output: Path
) -> None:
    """Train with AdamW and linear decay. An unfinished run resumes from the checkpoint beside `output`."""
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.03, fused=True)
    checkpoint, first = output.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    started, total = time.monotonic(), 0.0
    for step in range(first, steps):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        loss = loss_at(step)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        total += loss.item()
        if (step + 1) % _CHECKPOINT_STEPS == 0:
            minutes = (time.monotonic() - started) / 60
            print(
                f"{output.stem}: step {step + 1}/{steps}, loss {total / _CHECKPOINT_STEPS:.4f}, {minutes:.1f} min",
                flush=True,
            )
            total = 0.0
            torch.save((step + 1, network.state_dict(), optimiser.state_dict()), checkpoint)
            _export(network, example, output)
    _export(network, example, output)
    checkpoint.unlink(missing_ok=True)


def _export(network: nn.Module, example: Tensor, output: Path) -> None:
    frozen = copy.deepcopy(network).eval()
    has_dense_layer = any(isinstance(layer, nn.Linear) for layer in network.modules())
    with warnings.catch_warnings(action="ignore"):  # The tracing exporter is deprecated, but OpenCV 4 reads its files.
        torch.onnx.export(
            frozen,
            (example,),
            output,
            input_names=["pictures"],
            output_names=["answers"],
            # OpenCV 4 cannot load a dense layer whose input has no fixed size.
            dynamic_axes={"pictures": {0: "count"} if has_dense_layer else {0: "count", 2: "height", 3: "width"}},
            opset_version=13,
            dynamo=False,
        )
