"""The networks. They use only layers that `cv2.dnn` runs quickly."""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional

from setvision.vision import network_io as io


def _conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel // 2), dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Finder(nn.Module):
    """A picture to a map, at stride 8, of card cores and each one's quadrilateral."""

    def __init__(self) -> None:
        super().__init__()
        self.to_8 = nn.Sequential(_conv(3, 8, 2), _conv(8, 24, 2), _conv(24, 32, 2), _conv(32, 32))
        self.to_16 = nn.Sequential(_conv(32, 48, 2), _conv(48, 48))
        self.to_32 = nn.Sequential(_conv(48, 64, 2), _conv(64, 64), _conv(64, 48, dilation=2))
        self.back_16 = nn.Sequential(_conv(48, 48), _conv(48, 32, kernel=1))
        self.head = nn.Sequential(_conv(32, 32), nn.Conv2d(32, io.FINDER_CHANNELS, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        at_8 = self.to_8(pictures)
        at_16 = self.to_16(at_8)
        at_16 = self.back_16(at_16 + functional.interpolate(self.to_32(at_16), scale_factor=2))
        cells: Tensor = self.head(at_8 + functional.interpolate(at_16, scale_factor=2))
        return cells


class Reader(nn.Module):
    """A straightened card to its features, and whether it is a card, a back, covered or under glare."""

    def __init__(self) -> None:
        super().__init__()
        cells = (io.READER_WH[0] // 16) * (io.READER_WH[1] // 16)
        self.layers = nn.Sequential(
            _conv(io.READER_CHANNELS, 16, 2),
            _conv(16, 32, 2),
            _conv(32, 32),
            _conv(32, 48, 2),
            _conv(48, 48),
            _conv(48, 64, 2),
            _conv(64, 64),
            nn.Flatten(),
            nn.Linear(64 * cells, 144, bias=False),
            nn.BatchNorm1d(144),
            nn.ReLU(inplace=True),
            nn.Linear(144, io.READER_OUTPUTS),
        )

    def forward(self, crops: Tensor) -> Tensor:
        logits: Tensor = self.layers(crops)
        return logits
