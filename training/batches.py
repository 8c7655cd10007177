"""From stocked pictures to a network's input, on the training's own device."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from setvision.vision import network_io as io


def varied(pictures_bgr: Tensor, tint: float) -> Tensor:
    """Pictures (n, height, width, 3) as floats, each a little brighter, more vivid, tinted or noisier."""
    count, pictures = len(pictures_bgr), pictures_bgr.float()
    gain, vividness, noise = torch.rand(3, count, 1, 1, 1, device=pictures.device)
    tints = 1 + tint * torch.randn(count, 1, 1, 3, device=pictures.device)
    pictures = torch.lerp(pictures.mean(3, keepdim=True), pictures, 0.85 + 0.3 * vividness) * (
        tints * (0.9 + 0.2 * gain)
    )
    grain = torch.randn_like(pictures[:1])  # Drawing one for each picture would take a fifth of the training's time.
    return pictures.addcmul_(grain, 3 * noise**3).clamp_(0, 255)


def as_inputs(pictures: Tensor) -> Tensor:
    """Pictures (n, height, width, channels) as a network takes them."""
    return ((pictures.float() - io.INPUT_MIDDLE) / io.INPUT_SPREAD).permute(0, 3, 1, 2)


def answers_of(network: nn.Module, inputs: Tensor) -> Tensor:
    is_quicker = inputs.is_cuda or torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(inputs.device.type, torch.bfloat16, enabled=is_quicker):
        return network(inputs).float()
