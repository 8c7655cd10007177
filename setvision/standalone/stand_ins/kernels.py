"""The Python side of js/kernels.ts, for uint8 pictures. Those that warp and resize take three channels.

A kernel checks nothing, so each array is made contiguous, and its size is checked, here.
"""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from browser import kernels
from numpy.typing import NDArray

Array = NDArray[Any]

MAX, MIN, SUBTRACT, DISTANCE = range(4)

_whole, _BYTE = np.ascontiguousarray, np.dtype(np.uint8)
_tables = np.empty((3, 256), np.uint8)
# Looking a function up in JavaScript costs more than calling it.
_wasm = SimpleNamespace(**kernels.to_py())


def is_bytes(picture: Array) -> bool:
    return picture.dtype == _BYTE and 2 <= picture.ndim <= 3 and picture.size > 0


def is_floats(picture: Array) -> bool:
    return picture.dtype == np.float32 and 2 <= picture.ndim <= 3


def is_bgr(picture: Array) -> bool:
    return picture.shape[2:] == (3,) and is_bytes(picture)


def are_alike(first: Array, second: object) -> bool:
    return isinstance(second, np.ndarray) and first.shape == second.shape and is_bytes(first) and is_bytes(second)


def is_mask_of(picture: Array, mask: Array | None) -> bool:
    return mask is None or (mask.shape == picture.shape[:2] and is_bytes(mask))


def combine(how: int, first: Array, second: Array) -> Array:
    first, second, out = _whole(first), _whole(second), np.empty(first.shape, _BYTE)
    _wasm.combine(how, id(first), id(second), id(out))
    return out


def divide(first: Array, second: Array, scale: float) -> Array:
    first, second, out = _whole(first), _whole(second), np.empty(first.shape, _BYTE)
    _wasm.divide(id(first), id(second), float(scale), id(out))
    return out


def spread(how: int, picture: Array, height: int, width: int) -> Array:
    picture, between, out = (
        _whole(picture),
        np.empty(picture.shape, picture.dtype),
        np.empty(picture.shape, picture.dtype),
    )
    _wasm.spread(how, id(picture), picture.itemsize > 1, width, height, id(between), id(out))
    return out


def look_up(picture: Array, tables: Array) -> Array:
    """`tables` has 256 levels, for all channels or for each of three."""
    picture, tables, out = _whole(picture), _whole(tables), np.empty(picture.shape, _BYTE)
    _wasm.lookUp(id(picture), id(tables), 256 * (tables.size > 256), id(out))
    return out


def scale(picture: Array, lines: Sequence[tuple[float, float]], absolute: bool) -> Array:
    """`lines` has a gain and an offset, for all channels or for each of three."""
    for row, (gain, offset) in enumerate(lines):
        _wasm.line(id(_tables), row, float(gain), float(offset), absolute)
    return look_up(picture, _tables[: len(lines)])


def scale_floats(picture: Array, gain: float, offset: float) -> Array:
    picture, out = _whole(picture), np.empty(picture.shape, _BYTE)
    _wasm.scaleFloats(id(picture), float(gain), float(offset), id(out))
    return out


def channel(picture: Array, index: int) -> Array:
    picture, out = _whole(picture), np.empty(picture.shape[:2], _BYTE)
    _wasm.channel(id(picture), index, id(out))
    return out


def merge(pictures: Sequence[Array]) -> Array:
    """Each has three channels."""
    out = np.empty((*pictures[0].shape[:2], 3 * len(pictures)), _BYTE)
    for index, picture in enumerate(map(_whole, pictures)):
        _wasm.insert(id(picture), id(out), 3 * index)
    return out


def reverse(picture: Array) -> Array:
    """The first three of three or four channels, in the other order."""
    picture, out = _whole(picture), np.empty((*picture.shape[:2], 3), _BYTE)
    _wasm.reverse(id(picture), id(out))
    return out


def copy_where(picture: Array, mask: Array, onto: Array) -> Array:
    picture, mask, out = _whole(picture), _whole(mask), onto.copy()
    _wasm.copyWhere(id(picture), id(mask), id(out))
    return out


def grey(picture: Array) -> Array:
    picture, out = _whole(picture), np.empty(picture.shape[:2], _BYTE)
    _wasm.grey(id(picture), id(out))
    return out


def histogram(picture: Array, mask: Array | None) -> Array:
    """Each channel's count of each level, (channels, 256)."""
    picture, mask = _whole(picture), None if mask is None else _whole(mask)
    counts = np.zeros((picture.shape[2] if picture.ndim == 3 else 1, 256), np.int32)
    _wasm.histogram(id(picture), 0 if mask is None else id(mask), id(counts))
    return counts


def blur(picture: Array) -> Array:
    picture, sums, out = _whole(picture), np.empty(picture[0].size, np.uint16), np.empty(picture.shape, _BYTE)
    _wasm.blur(id(picture), id(sums), id(out))
    return out


def shrink(picture: Array, factor: int) -> Array:
    picture, out = _whole(picture), np.empty((len(picture) // factor, picture.shape[1] // factor, 3), _BYTE)
    _wasm.shrink(id(picture), factor, id(out))
    return out


def resize(picture: Array, width: int, height: int) -> Array:
    picture, columns, out = _whole(picture), np.empty((width, 2), np.int32), np.empty((height, width, 3), _BYTE)
    _wasm.resize(id(picture), id(columns), id(out))
    return out


def warp(picture: Array, to_source: Array, width: int, height: int, border: int) -> Array:
    picture, to_source, out = _whole(picture), _whole(to_source, np.float32), np.empty((height, width, 3), _BYTE)
    _wasm.warp(id(picture), id(to_source), border, id(out))
    return out


def remap(picture: Array, xs: Array, ys: Array, border: int) -> Array:
    picture, xs, ys = _whole(picture), _whole(xs, np.float32), _whole(ys, np.float32).reshape(xs.shape)
    out = np.empty((*xs.shape, 3), _BYTE)
    _wasm.remap(id(picture), id(xs), id(ys), border, id(out))
    return out


def project(points: Array, homography: Array) -> Array:
    points, homography, out = _whole(points), _whole(homography, float), np.empty(points.shape, np.float32)
    _wasm.project(id(points), id(homography), id(out))
    return out
