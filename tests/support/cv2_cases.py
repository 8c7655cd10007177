"""Calls of each `cv2` function that the site binds. They run with the real OpenCV and in the browser, and must agree."""

import cv2
import numpy as np

_chance = np.random.default_rng(0)


def _blotches(height, width):
    return cv2.resize(_chance.integers(0, 256, (height // 6, width // 6, 3), np.uint8), (width, height))


# Odd sizes, so that the kernels' last few bytes are tried too.
_bgr, _big = _blotches(61, 83), _blotches(120, 168)
_grey, _quad = _big[..., 1].copy(), np.array([[12.5, 8], [70, 14.25], [95, 57], [-6, 49]], np.float32)
_mask = (_grey > 150) * np.uint8(255)
_contours = cv2.findContours(_mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
_points = _chance.uniform(20, 100, (40, 1, 2)).astype(np.float32)
_moved = _points @ np.float32([[0.98, 0.1], [-0.1, 0.98]]) + _chance.normal(3, 0.3, _points.shape).astype(np.float32)
_moved[::4] += 9
INPUTS = {
    "bgr": _bgr,
    "noise": _chance.integers(0, 256, _bgr.shape, np.uint8),
    "big": _big,
    "grey": _grey,
    "mask": _mask,
    "floats": _chance.normal(0, 1, (23, 31)).astype(np.float32),
    "contour": max(_contours, key=len),
    "contours": _contours,
    "quad": _quad,
    "square": np.float32([[0, 0], [39, 0], [39, 59], [0, 59]]),
    "warp": np.array([[0.9, 0.12, -4], [-0.07, 1.1, 3], [0.0006, -0.0004, 1]]),
    "xs": _chance.uniform(-5, 90, (9, 33)).astype(np.float32),
    "ys": _chance.uniform(-5, 70, (9, 33)).astype(np.float32),
    "points": _points,
    "moved": _moved,
    "jpeg": cv2.imencode(".jpg", _big)[1],
}

EXACT = """
cv2.max(bgr, noise), cv2.min(bgr, noise), cv2.max(grey[::2], mask[::2]), cv2.max(floats, -floats), cv2.min(floats, -floats)
cv2.subtract(bgr, noise), cv2.subtract(floats, floats * 3), cv2.absdiff(bgr, noise), cv2.absdiff(floats, -floats)
cv2.divide(bgr, noise, scale=255), cv2.divide(floats, floats + 9)
cv2.bitwise_not(mask), cv2.bitwise_or(mask, grey)
cv2.convertScaleAbs(noise, alpha=1.37, beta=-80), cv2.convertScaleAbs(grey[3:9, 2:7]), cv2.convertScaleAbs(floats, alpha=99)
cv2.LUT(noise, grey.ravel()[:256]), cv2.LUT(grey, floats.ravel()[:256])
cv2.convertScaleAbs(floats.astype(float), alpha=99, beta=3)
cv2.threshold(grey, 99.6, 255, cv2.THRESH_BINARY), cv2.threshold(grey, -1, 255, cv2.THRESH_BINARY)
cv2.threshold(grey[4:-4:2, 8:-8:2], 0, 255, cv2.THRESH_OTSU)
cv2.cvtColor(noise, cv2.COLOR_BGR2GRAY), cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
cv2.split(bgr), cv2.split(bgr[5:9, ::2]), cv2.merge([bgr, noise]), cv2.merge([floats, floats])
cv2.copyTo(big, mask, big[::-1].copy()), cv2.copyTo(floats, mask[:23, :31], -floats)
cv2.flip(bgr, 0), cv2.flip(bgr, 1), cv2.flip(bgr, -1), cv2.transpose(bgr)
cv2.mean(bgr), cv2.mean(grey, mask), cv2.mean(big, mask * 0), cv2.mean(floats), cv2.meanStdDev(grey, mask=mask)
cv2.calcHist([grey], [0], mask, [256], [0, 256]).ravel(), cv2.countNonZero(mask), cv2.minMaxLoc(floats)
cv2.norm(bgr, noise, cv2.NORM_INF), cv2.norm(floats, -floats, cv2.NORM_INF), cv2.norm(bgr, noise, cv2.NORM_L1)
[cv2.dilate(noise, np.ones(size, np.uint8)) for size in ((3, 3), (2, 2), (15, 7))], cv2.dilate(floats, np.ones((5, 5), np.uint8))
[cv2.erode(each, np.ones((4, 7), np.uint8)) for each in (noise, mask, noise[:2, :2], floats)]
[cv2.morphologyEx(noise, op, np.ones((2, 3), np.uint8)) for op in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE, cv2.MORPH_GRADIENT)]
cv2.GaussianBlur(noise, (3, 3), 0), cv2.GaussianBlur(grey[:2, :5], (3, 3), 0), cv2.GaussianBlur(grey, (5, 5), 0)
cv2.Laplacian(grey, cv2.CV_16S), cv2.distanceTransform(mask, cv2.DIST_L1, 3, dstType=cv2.CV_8U)
cv2.connectedComponents(mask)
[cv2.resize(big, size, interpolation=cv2.INTER_AREA) for size in ((84, 60), (56, 40), (42, 30))], cv2.resize(big, (84, 60))
cv2.resize(noise, (33, 52), interpolation=cv2.INTER_NEAREST)
cv2.getPerspectiveTransform(quad, square), cv2.getAffineTransform(quad[:3], square[:3])
cv2.perspectiveTransform(points, warp), cv2.perspectiveTransform(quad[None].astype(float), warp)
cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE), cv2.findContours(mask * 0, 0, 2)
[(cv2.boundingRect(each), cv2.contourArea(each)) for each in (*contours, quad)]
cv2.convexHull(contour), cv2.isContourConvex(quad), cv2.isContourConvex(quad[[0, 2, 1, 3]])
cv2.moments(contour), cv2.moments(floats**2)
cv2.drawContours(mask * 0, contours, -1, 255, cv2.FILLED), cv2.fillConvexPoly(mask * 0, quad.astype(np.int32), 255)
cv2.goodFeaturesToTrack(grey, 30, 0.01, 14), cv2.goodFeaturesToTrack(grey * 0, 30, 0.01, 14)
cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.imdecode(jpeg[300:], cv2.IMREAD_COLOR)
"""
WITHIN_A_HUNDREDTH = """
cv2.estimateAffinePartial2D(points, moved, ransacReprojThreshold=0.7), cv2.estimateAffinePartial2D(quad[:2], square[:2])
cv2.estimateAffine2D(points[:, 0], moved[:, 0], ransacReprojThreshold=2)
cv2.calcOpticalFlowPyrLK(grey, np.roll(grey, 2, 1), points, points + 1, winSize=(13, 13), maxLevel=3, flags=cv2.OPTFLOW_USE_INITIAL_FLOW)[:2]
"""
WITHIN_A_LEVEL = """
cv2.transform(noise, np.diag([0.7, 1.2, 3.1])), cv2.transform(noise, np.float32([[2, 0, 0, 2], [0, 1, 0, 0], [0, 0, 0.5, -1]]))
cv2.transform(noise, warp), cv2.transform(contour, np.array([[16, 0], [-3.3, 16]]))
cv2.norm(big, cv2.imdecode(cv2.imencode(".jpg", big, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR), cv2.NORM_L1) / big.size
cv2.resize(noise, (50, 40)), cv2.resize(noise, (200, 131)), cv2.resize(noise, (50, 40), interpolation=cv2.INTER_AREA)
cv2.resize(grey, (50, 40)), cv2.resize(bgr, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC)
"""
# OpenCV 4 places its samples to a thirty-second of a pixel, and OpenCV 5 exactly.
WITHIN_EIGHT_LEVELS = """
cv2.warpPerspective(bgr, warp, (90, 70)), cv2.warpPerspective(grey, warp, (90, 70))
cv2.warpPerspective(bgr, warp, (90, 70), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE)
cv2.warpPerspective(big, np.array([[1, 0, 9.0], [0, 1, -4], [0, 0, 1]]), (83, 61), noise.copy(), borderMode=cv2.BORDER_TRANSPARENT)
cv2.warpAffine(bgr, warp[:2], (20, 30), borderMode=cv2.BORDER_REPLICATE), cv2.warpAffine(grey, warp[:2], (20, 30))
cv2.remap(bgr, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), cv2.remap(grey, xs, ys, cv2.INTER_LINEAR)
cv2.polylines(big.copy(), [(quad + 20).astype(np.int32)], True, (60, 200, 255), 3, cv2.LINE_AA)
"""
CASES = {
    line: tolerance
    for lines, tolerance in ((EXACT, 1e-5), (WITHIN_A_HUNDREDTH, 0.01), (WITHIN_A_LEVEL, 1), (WITHIN_EIGHT_LEVELS, 8))
    for line in lines.strip().splitlines()
}
