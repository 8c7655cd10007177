"""Carry on from exported weights, in a network of the same layers that may be narrower."""

from __future__ import annotations

import copy
from pathlib import Path

import onnx  # type: ignore[import-not-found, unused-ignore]
import torch
from torch import Tensor, nn
from torch.nn import functional

_RIDGE = 1e-4
_FILTER_NORM = 1.0  # Batch norm hides a filter's length, which then only sets how quickly it learns.


@torch.no_grad()  # type: ignore[untyped-decorator, unused-ignore]
def inherit(network: nn.Module, exported: Path, inputs: Tensor) -> None:
    """Make `network` answer as the ONNX file does. `inputs` is a large and typical batch.

    Exporting folds each batch norm into its convolution, so the norms are worked out again from `inputs`.
    """
    parent = _as_exported(network, exported)
    wanted: list[Tensor] = []
    for layer in _convolutions(parent):
        layer.register_forward_hook(lambda _layer, _given, output: wanted.append(output.clone()))
    parent(inputs)
    is_narrower = any(
        ours.weight.shape != theirs.weight.shape
        for ours, theirs in zip(_convolutions(network), _convolutions(parent), strict=True)
    )
    for ours, theirs in zip(network.modules(), parent.modules(), strict=True):
        if isinstance(ours, nn.Linear | nn.BatchNorm1d):
            ours.load_state_dict(theirs.state_dict())
    norms = iter(layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d))
    parents = iter(zip(_convolutions(parent), wanted, strict=True))

    def take_over(layer: nn.Conv2d, given: tuple[Tensor]) -> None:
        theirs, output = next(parents)
        weight, bias = _likest(layer, given[0], output) if is_narrower else (theirs.weight, theirs.bias)
        layer.weight.copy_(weight)
        if layer.bias is None:
            _unfold(layer, next(norms), bias, given[0])
        else:
            layer.bias.copy_(bias)

    hooks = [layer.register_forward_pre_hook(take_over) for layer in _convolutions(network)]
    network.eval()(inputs)
    network.train()
    for hook in hooks:
        hook.remove()


def _convolutions(network: nn.Module) -> list[nn.Conv2d]:
    return [layer for layer in network.modules() if isinstance(layer, nn.Conv2d)]


def _as_exported(network: nn.Module, exported: Path) -> nn.Module:
    """A copy with the file's weights and widths, whose batch norms after convolutions do nothing."""
    graph, parent = onnx.load(exported).graph, copy.deepcopy(network).eval()
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    nodes = [node for node in graph.node if node.op_type in ("Conv", "MatMul", "Gemm")]
    layers = [layer for layer in parent.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    for layer, node in zip(layers, nodes, strict=True):
        weight, *bias = (stored[name] for name in node.input[1:])
        layer.weight = nn.Parameter(weight.T if node.op_type == "MatMul" else weight)
        layer.bias = nn.Parameter(bias[0]) if bias else None
    parent.load_state_dict(stored, strict=False)
    for layer in parent.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.forward = lambda cells: cells  # type: ignore[assignment, method-assign, unused-ignore]
    return parent


def _likest(layer: nn.Conv2d, given: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """The weight and bias that come nearest to the first channels of `wanted`, by least squares."""
    patches = functional.unfold(given, layer.kernel_size, layer.dilation, layer.padding, layer.stride)
    rows = functional.pad(patches.transpose(1, 2).flatten(0, 1), (0, 1), value=1).double()
    answers = wanted[:, : layer.out_channels].permute(0, 2, 3, 1).flatten(0, 2).double()
    square = rows.T @ rows
    best = torch.linalg.solve(square + _RIDGE * square.diag().mean() * torch.eye(len(square)), rows.T @ answers)
    return best[:-1].T.reshape(layer.weight.shape).float(), best[-1].float()


def _unfold(layer: nn.Conv2d, norm: nn.BatchNorm2d, bias: Tensor, given: Tensor) -> None:
    scale = layer.weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _FILTER_NORM
    layer.weight /= scale[:, None, None, None]
    cells = functional.conv2d(given, layer.weight, None, layer.stride, layer.padding, layer.dilation)
    variance, mean = torch.var_mean(cells, (0, 2, 3))
    state = {"running_mean": mean, "running_var": variance}
    norm.load_state_dict(state | {"weight": scale * (variance + norm.eps).sqrt(), "bias": scale * mean + bias}, False)
