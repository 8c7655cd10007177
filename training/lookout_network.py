"""The lookout's layers."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from setvision.watching import lookout_io as io


def _conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, kernel: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Lookout(nn.Module):  # type: ignore[misc]  # torch is untyped here.
    """A picture and its backdrop to maps, at stride 4, of people, cards and fingertips."""

    def __init__(self) -> None:
        super().__init__()
        self.to_4 = nn.Sequential(_conv(io.LOOKOUT_CHANNELS, 16, 2), _conv(16, 24, 2))
        self.to_8 = nn.Sequential(_conv(24, 40, 2), _conv(40, 40))
        self.to_16 = nn.Sequential(_conv(40, 64, 2), _conv(64, 64))
        self.to_32 = nn.Sequential(_conv(64, 64, 2), _conv(64, 64), _conv(64, 64, dilation=2))
        self.back_16 = nn.Sequential(_conv(64, 64), _conv(64, 40, kernel=1))
        self.back_8 = nn.Sequential(_conv(40, 40), _conv(40, 24, kernel=1))
        self.head = nn.Sequential(_conv(24, 16), nn.Conv2d(16, io.LOOKOUT_OUTPUTS, 1))
        first = next(self.parameters())
        with (
            torch.no_grad()
        ):  # Half the first filters start as differences of the two pictures, which are slow to learn.
            first[::2, 3:] = -first[::2, :3]

    def forward(self, pictures: Tensor) -> Tensor:
        at_4 = self.to_4(pictures)
        at_8 = self.to_8(at_4)
        at_16 = self.to_16(at_8)
        at_16 = self.back_16(at_16 + functional.interpolate(self.to_32(at_16), scale_factor=2))
        at_8 = self.back_8(at_8 + functional.interpolate(at_16, scale_factor=2))
        cells: Tensor = self.head(at_4 + functional.interpolate(at_8, scale_factor=2))
        return cells
