"""Call opencv.js with NumPy arrays. js/opencv.js is the other half."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from browser import opencv
from pyodide.ffi import JsException

from setvision.standalone.stand_ins.kernels import Array

OUT, OUT_LIST = "o", "l"
"""An argument that the function fills with an array, or with a list of them."""

DEPTHS = (np.uint8, np.int8, np.uint16, np.int16, np.int32, np.float32, np.float64)

_call, _peek, _take = opencv.call, opencv.peek, opencv.take


class OpenCVError(Exception):
    """`cv2.error`."""


@dataclass(frozen=True)
class Changed:
    """An array that the function both reads and writes. A copy is what changes."""

    array: Array


def call(name: str, *arguments: Any) -> list[Any]:
    """What the function returns, if anything, then each array that it fills. Arguments are in the order of its C++.

    None is no array. A tuple is a point or a size if it has two numbers, criteria if three, and a scalar if four.
    """
    letters, held = "", []
    values: list[float] = []
    for each in arguments:
        if isinstance(each, np.ndarray | Changed | list):
            arrays = each if isinstance(each, list) else [each.array if isinstance(each, Changed) else each]
            held.append(contiguous := [np.ascontiguousarray(array) for array in arrays])
            letters += "v" if isinstance(each, list) else "c" if isinstance(each, Changed) else "m"
            values += [len(arrays)] * isinstance(each, list) + list(map(id, contiguous))
        elif isinstance(each, tuple):
            letters += str(len(each))
            values += map(float, each)
        elif each is None or isinstance(each, str):
            letters += each or "e"
        else:
            letters += "n"
            values.append(float(each))
    try:
        answer = _call(name, letters, *values)
    except JsException as error:
        raise OpenCVError(f"{name}: {error}") from None
    results = [] if answer is None else [answer]
    while (header := int(_peek())) >= 0:
        rows, columns, channels = header >> 32, (header >> 8) & 0xFFFFFF, (header >> 3 & 31) + 1
        results.append(np.empty((rows, columns, channels)[: 2 + (channels > 1)], DEPTHS[header & 7]))
        _take(id(results[-1]))
    return results


def constant(name: str) -> int | None:
    found: int | None = opencv.constant(name)
    return found
