"""Names for the arrays that pass between stages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs return arrays of no fixed dtype, so these aliases document and do not enforce.
Pixels = NDArray[Any]
"""uint8, (height, width, 3) in BGR order, or (height, width) for grey pictures and masks."""

Floats = NDArray[Any]
"""float32 unless a docstring says otherwise. Points are (x, y) in pixels."""

UNIT_SQUARE: Floats = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
"""A card's corners in their order everywhere: clockwise on screen, along a short side first."""
