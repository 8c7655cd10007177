"""The part of `cv2` that lies between a frame and a ruling.

Each function takes a kernel where one fits, or NumPy for a few numbers, and otherwise calls opencv.js.
To bind another, add it here, most simply as one `call`, and add a case to tests/support/cv2_cases.py.
"""

from __future__ import annotations

import builtins
import math
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from browser import networks, pictures
from pyodide.ffi import JsException

from setvision.standalone.stand_ins import kernels, similarity
from setvision.standalone.stand_ins.kernels import Array, are_alike, is_bgr, is_bytes, is_floats, is_mask_of
from setvision.standalone.stand_ins.opencv_js import OUT, OUT_LIST, Changed, OpenCVError, call, constant

error = OpenCVError

# opencv.js knows the other constants.
IMREAD_COLOR = IMWRITE_JPEG_QUALITY = 1
INTER_NEAREST, INTER_LINEAR, INTER_AREA, WARP_INVERSE_MAP = 0, 1, 3, 16
BORDER_CONSTANT, BORDER_REPLICATE = 0, 1
MORPH_ERODE, MORPH_DILATE, MORPH_OPEN, MORPH_CLOSE, MORPH_GRADIENT = range(5)
COLOR_BGR2GRAY, COLOR_GRAY2BGR = 6, 8
THRESH_BINARY, NORM_INF, LINE_8, CV_32F, OPTFLOW_USE_INITIAL_FLOW = 0, 1, 8, 5, 4

_Size = Sequence[int]
_LEVELS = np.arange(256.0)
_COUNT_AND_EPSILON = 3


def __getattr__(name: str) -> int:
    if (value := constant(name)) is None:
        raise AttributeError(f"cv2.{name} has no binding in the browser")
    globals()[name] = value
    return value


def _array(name: str, *arguments: Any) -> Array:
    result: Array = call(name, *arguments)[0]
    return result


def _scalar(colour: float | Sequence[float]) -> tuple[float, ...]:
    return (*np.ravel(colour).tolist(), 0, 0, 0)[:4]


def _points(points: Array) -> Array:
    return points.reshape(-1, 1, 2)


# Pixel by pixel


def _combined(how: int, name: str, first: Array, second: Array) -> Array:
    return kernels.combine(how, first, second) if are_alike(first, second) else _array(name, first, second, OUT)


def max(src1: Array, src2: Array) -> Array:
    return kernels.combine(kernels.MAX, src1, src2) if are_alike(src1, src2) else np.maximum(src1, src2)


def min(src1: Array, src2: Array) -> Array:
    return kernels.combine(kernels.MIN, src1, src2) if are_alike(src1, src2) else np.minimum(src1, src2)


def subtract(src1: Array, src2: Array) -> Array:
    return _combined(kernels.SUBTRACT, "subtract", src1, src2)


def absdiff(src1: Array, src2: Array) -> Array:
    return np.abs(src1 - src2) if src1.dtype.kind == "f" else _combined(kernels.DISTANCE, "absdiff", src1, src2)


def divide(src1: Array, src2: Array, *, scale: float = 1) -> Array:
    return kernels.divide(src1, src2, scale) if are_alike(src1, src2) else _array("divide", src1, src2, OUT, scale)


def bitwise_not(src: Array) -> Array:
    return ~src


def bitwise_or(src1: Array, src2: Array) -> Array:
    either: Array = src1 | src2
    return either


def convertScaleAbs(src: Array, *, alpha: float = 1, beta: float = 0) -> Array:
    if is_bytes(src):
        return kernels.scale(src, [(alpha, beta)], absolute=True)
    if is_floats(src):
        return kernels.scale_floats(src, alpha, beta)
    return _array("convertScaleAbs", src, OUT, alpha, beta)


def LUT(src: Array, lut: Array) -> Array:
    return kernels.look_up(src, lut) if is_bytes(src) and lut.nbytes == 256 else _array("LUT", src, lut, OUT)


def threshold(src: Array, thresh: float, maxval: float, type: int) -> tuple[float, Array]:
    if type == THRESH_BINARY and is_bytes(src):
        table = np.zeros(256, np.uint8)
        table[builtins.max(math.floor(thresh) + 1, 0) :] = maxval
        return float(math.floor(thresh)), kernels.look_up(src, table)
    level, mask = call("threshold", src, OUT, thresh, maxval, type)
    return float(level), mask


def transform(src: Array, m: Array) -> Array:
    if is_bgr(src) and len(m) == 3 and np.count_nonzero(m[:, :3]) == np.count_nonzero(m.diagonal()):
        return kernels.scale(src, [(row[at], sum(row[3:])) for at, row in enumerate(m.tolist())], absolute=False)
    return _array("transform", src, OUT, m.astype(float))


def cvtColor(src: Array, code: int) -> Array:
    if code == COLOR_GRAY2BGR and src.ndim == 2:
        return src.repeat(3).reshape(*src.shape, 3)
    return kernels.grey(src) if code == COLOR_BGR2GRAY and is_bgr(src) else _array("cvtColor", src, OUT, code)


def split(m: Array) -> tuple[Array, ...]:
    if is_bgr(m):
        return tuple(kernels.channel(m, index) for index in range(3))
    return tuple(np.atleast_3d(m).transpose(2, 0, 1).copy())


def merge(mv: Sequence[Array]) -> Array:
    fits = all(is_bgr(each) and each.shape == mv[0].shape for each in mv)
    return kernels.merge(mv) if fits else np.dstack(mv)


def copyTo(src: Array, mask: Array, dst: Array) -> Array:
    if are_alike(src, dst) and is_mask_of(src, mask):
        dst[:] = kernels.copy_where(src, mask, dst)
    else:
        dst[mask != 0] = src[mask != 0]
    return dst


def flip(src: Array, flipCode: int) -> Array:
    return src[:: -1 if flipCode <= 0 else 1, :: -1 if flipCode else 1].copy()


def transpose(src: Array) -> Array:
    return src.swapaxes(0, 1).copy()


# Figures of a picture


def mean(src: Array, mask: Array | None = None) -> tuple[float, ...]:
    if not (is_bytes(src) and is_mask_of(src, mask)):
        return tuple(map(float, call("mean", src, mask)[0]))
    counts = kernels.histogram(src, mask)
    return (*(counts.dot(_LEVELS) / (counts[0].sum() or 1)).tolist(), 0.0, 0.0, 0.0)[:4]


def meanStdDev(src: Array, *, mask: Array | None = None) -> tuple[Array, Array]:
    middle, spread = call("meanStdDev", src, OUT, OUT, mask)
    return middle, spread


def calcHist(images: Sequence[Array], channels: _Size, mask: Array | None, histSize: _Size, ranges: _Size) -> Array:
    [picture], [channel] = images, channels
    if (*histSize, *ranges) != (256, 0, 256) or not (is_bytes(picture) and is_mask_of(picture, mask)):
        raise error("calcHist is bound for the 256 levels of a uint8 picture alone.")
    counts: Array = kernels.histogram(picture, mask)[channel]
    return counts.astype(np.float32)


def countNonZero(src: Array) -> int:
    return int(np.count_nonzero(src))


def minMaxLoc(src: Array) -> tuple[float, float, tuple[int, ...], tuple[int, ...]]:
    least, most = (divmod(int(at), src.size // len(src))[::-1] for at in (src.argmin(), src.argmax()))
    return float(src.min()), float(src.max()), least, most


def norm(src1: Array, src2: Array, normType: int) -> float:
    if normType == NORM_INF:
        return float(absdiff(src1, src2).max())
    return float(call("norm1", src1, src2, normType)[0])


# Neighbourhoods


def morphologyEx(src: Array, op: int, kernel: Array) -> Array:
    if op > MORPH_GRADIENT or not ((is_bytes(src) or is_floats(src)) and np.count_nonzero(kernel) == kernel.size):
        return _array("morphologyEx", src, OUT, op, kernel)
    if op <= MORPH_DILATE:
        return kernels.spread(kernels.MAX if op == MORPH_DILATE else kernels.MIN, src, *kernel.shape)
    if op == MORPH_GRADIENT:
        return subtract(dilate(src, kernel), erode(src, kernel))
    return dilate(erode(src, kernel), kernel) if op == MORPH_OPEN else erode(dilate(src, kernel), kernel)


def dilate(src: Array, kernel: Array) -> Array:
    return morphologyEx(src, MORPH_DILATE, kernel)


def erode(src: Array, kernel: Array) -> Array:
    return morphologyEx(src, MORPH_ERODE, kernel)


def GaussianBlur(src: Array, ksize: _Size, sigmaX: float) -> Array:
    if (*ksize, sigmaX) == (3, 3, 0) and is_bytes(src) and builtins.min(src.shape[:2]) > 1:
        return kernels.blur(src)
    return _array("GaussianBlur", src, OUT, tuple(ksize), sigmaX)


def Laplacian(src: Array, ddepth: int) -> Array:
    return _array("Laplacian", src, OUT, ddepth)


def distanceTransform(src: Array, distanceType: int, maskSize: int, *, dstType: int = CV_32F) -> Array:
    return _array("distanceTransform", src, OUT, distanceType, maskSize, dstType)


def connectedComponents(image: Array) -> tuple[int, Array]:
    count, labels = call("connectedComponents", image, OUT)
    return count, labels


# Resizing and warping


def resize(
    src: Array, dsize: _Size | None, *, fx: float = 0, fy: float = 0, interpolation: int = INTER_LINEAR
) -> Array:
    width, height = map(int, dsize or (0, 0))
    if width > 0 and height > 0 and is_bgr(src):
        factor = len(src) // height
        is_whole = src.shape[:2] == (factor * height, factor * width)
        if is_whole and (interpolation == INTER_AREA or (interpolation, factor) == (INTER_LINEAR, 2)):
            return kernels.shrink(src, factor)
        if interpolation == INTER_LINEAR:
            return kernels.resize(src, width, height)
    return _array("resize", src, OUT, (width, height), fx, fy, interpolation)


def warpPerspective(
    src: Array, M: Array, dsize: _Size, dst: Array | None = None, flags: int = INTER_LINEAR, borderMode: int = 0
) -> Array:
    if dst is not None:
        dst[:] = _array("warpPerspective", src, Changed(dst), M, tuple(dsize), flags, borderMode)
        return dst
    if not (is_bgr(src) and flags & ~WARP_INVERSE_MAP == INTER_LINEAR and borderMode <= BORDER_REPLICATE):
        return _array("warpPerspective", src, OUT, M, tuple(dsize), flags, borderMode)
    to_source = M.reshape(3, 3) if flags & WARP_INVERSE_MAP else _inverse(M)
    return kernels.warp(src, to_source, int(dsize[0]), int(dsize[1]), borderMode)


def _inverse(homography: Array) -> Array:
    """Zeros where there is none, as in OpenCV."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    rows = (e * i - f * h, c * h - b * i, b * f - c * e), (f * g - d * i, a * i - c * g, c * d - a * f)
    last = d * h - e * g, b * g - a * h, a * e - b * d
    determinant = a * rows[0][0] + b * rows[1][0] + c * last[0]
    inverse: Array = np.array([*rows, last]) * (determinant and 1 / determinant)
    return inverse


def warpAffine(src: Array, M: Array, dsize: _Size, *, flags: int = INTER_LINEAR, borderMode: int = 0) -> Array:
    if is_bgr(src):
        return warpPerspective(src, np.array([*M.tolist(), (0, 0, 1)]), dsize, None, flags, borderMode)
    return _array("warpAffine", src, OUT, M, tuple(dsize), flags, borderMode)


def remap(src: Array, map1: Array, map2: Array, interpolation: int, *, borderMode: int = 0) -> Array:
    if is_bgr(src) and map1.ndim == 2 and interpolation == INTER_LINEAR and borderMode <= BORDER_REPLICATE:
        return kernels.remap(src, map1, map2, borderMode)
    return _array("remap", src, OUT, map1, map2, interpolation, borderMode)


# Points and contours


def getPerspectiveTransform(src: Array, dst: Array) -> Array:
    return _array("getPerspectiveTransform", src, dst)


def getAffineTransform(src: Array, dst: Array) -> Array:
    return _array("getAffineTransform", src, dst)


def perspectiveTransform(src: Array, m: Array) -> Array:
    if is_floats(src) and src.shape[2:] == (2,) and m.shape == (3, 3):
        return kernels.project(src, m)
    return _array("perspectiveTransform", src, OUT, m)


def findContours(image: Array, mode: int, method: int) -> tuple[tuple[Array, ...], Array | None]:
    *contours, hierarchy = call("findContours", image, OUT_LIST, OUT, mode, method)
    return tuple(contours), hierarchy if contours else None


def boundingRect(array: Array) -> tuple[int, int, int, int]:
    numbers = array.ravel().tolist()
    xs, ys = numbers[::2], numbers[1::2]
    left, top = math.floor(builtins.min(xs)), math.floor(builtins.min(ys))
    return left, top, math.floor(builtins.max(xs)) + 1 - left, math.floor(builtins.max(ys)) + 1 - top


def contourArea(contour: Array) -> float:
    numbers = contour.ravel().tolist()
    xs, ys = numbers[::2], numbers[1::2]
    return math.fabs(_dot(xs, ys[1:] + ys[:1]) - _dot(ys, xs[1:] + xs[:1])) / 2


_dot: Any = getattr(math, "sumprod", None)  # Python 3.12 brought it, and the browser's is later.


def convexHull(points: Array) -> Array:
    return _array("convexHull", _points(points), OUT)


def isContourConvex(contour: Array) -> bool:
    return bool(call("isContourConvex", _points(contour))[0])


def moments(array: Array) -> dict[str, float]:
    return {name: float(moment) for name, moment in call("moments", array)[0].to_py().items()}


def drawContours(image: Array, contours: Sequence[Array], contourIdx: int, color: Any, thickness: int = 1) -> Array:
    image[:] = _array("drawContours", Changed(image), list(contours), contourIdx, _scalar(color), thickness)
    return image


def fillConvexPoly(img: Array, points: Array, color: Any) -> Array:
    img[:] = _array("fillConvexPoly", Changed(img), _points(points), _scalar(color))
    return img


def polylines(
    img: Array, pts: Sequence[Array], isClosed: bool, color: Any, thickness: int = 1, lineType: int = LINE_8
) -> Array:
    img[:] = _array("polylines", Changed(img), list(map(_points, pts)), isClosed, _scalar(color), thickness, lineType)
    return img


# Motion


def goodFeaturesToTrack(image: Array, maxCorners: int, qualityLevel: float, minDistance: float) -> Array | None:
    corners = _array("goodFeaturesToTrack", image, OUT, maxCorners, qualityLevel, minDistance)
    return corners if corners.size else None


def calcOpticalFlowPyrLK(
    prevImg: Array,
    nextImg: Array,
    prevPts: Array,
    nextPts: Array | None,
    *,
    winSize: _Size,
    maxLevel: int,
    flags: int = 0,
) -> tuple[Array, ...]:
    guess = OUT if nextPts is None else Changed(nextPts)
    options = tuple(winSize), maxLevel, (_COUNT_AND_EPSILON, 30, 0.01), flags
    return tuple(call("calcOpticalFlowPyrLK", prevImg, nextImg, prevPts, guess, OUT, OUT, *options))


def estimateAffine2D(from_: Array, to: Array, *, ransacReprojThreshold: float = 3) -> tuple[Array | None, Array]:
    motion, inliers = call(
        "estimateAffine2D", _points(from_), _points(to), OUT, constant("RANSAC"), ransacReprojThreshold
    )
    return motion if motion.size else None, inliers


def estimateAffinePartial2D(from_: Array, to: Array, *, ransacReprojThreshold: float = 3) -> tuple[Array | None, Array]:
    return similarity.estimate(from_, to, ransacReprojThreshold)


# JPEGs and networks


def imencode(ext: str, img: Array, params: Sequence[int] = (IMWRITE_JPEG_QUALITY, 95)) -> tuple[bool, Array]:
    if ext != ".jpg" or params[0] != IMWRITE_JPEG_QUALITY or not is_bgr(img):
        raise error("imencode is bound for BGR pictures as JPEGs alone.")
    rgb = kernels.reverse(img)
    return True, np.frombuffer(pictures.encode(id(rgb), params[1]).to_bytes(), np.uint8)


def imdecode(buf: Array, flags: int) -> Array | None:
    """JPEGs alone, as `IMREAD_COLOR` gives them."""
    buf = np.ascontiguousarray(buf)
    try:
        found = pictures.decode(id(buf))
    except JsException:
        return None
    pixels = np.frombuffer(found.pixels.to_bytes(), np.uint8).reshape(found.height, found.width, found.componentCount)
    return kernels.reverse(pixels if found.componentCount == 3 else pixels.repeat(3, axis=2))


class _Net:
    def __init__(self, onnx: Array) -> None:
        onnx = np.ascontiguousarray(onnx)
        try:
            self._number = networks.load(id(onnx))
        except JsException as fault:
            raise error(str(fault)) from None

    def setInput(self, blob: Array) -> None:
        self._input = np.ascontiguousarray(blob, np.float32)

    def forward(self) -> Array:
        answer = np.empty(networks.run(self._number, id(self._input)).to_py(), np.float32)
        networks.take(id(answer))
        return answer


dnn = SimpleNamespace(Net=_Net, readNetFromONNX=_Net)
