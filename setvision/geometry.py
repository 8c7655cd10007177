"""Plane geometry on cards' outlines, in plain Python."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from setvision.errors import SetvisionError

Point = tuple[float, float]
Quad = tuple[Point, ...]
"""A card's four corners: clockwise on screen, along a short side first."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Homography = tuple[float, ...]
"""Nine numbers, row by row."""
IDENTITY: Homography = (1, 0, 0, 0, 1, 0, 0, 0, 1)
CARD_ASPECT = 89 / 57
SAME_PLACE = 0.5
"""Two outlines are of one card when `off_centre` between them is under this."""

POINTS_ON_A_CARD = [(across, along) for across in (-0.6, 0, 0.6) for along in (-0.72, -0.36, 0, 0.36, 0.72)]
_JITTER = 0.1


def rounded(quad: Quad) -> Quad:
    """In whole pixels, as outlines are stored and sent."""
    return tuple((round(x), round(y)) for x, y in quad)


def centre(quad: Quad) -> Point:
    a, b, c, d = quad
    return (a[0] + b[0] + c[0] + d[0]) / 4, (a[1] + b[1] + c[1] + d[1]) / 4


def card_length(quad: Quad) -> float:
    """The longest side as seen, in pixels."""
    return max(math.dist(quad[index - 1], quad[index]) for index in range(4))


def narrower_way(quad: Quad) -> float:
    """The card's size in pixels, in the direction in which it is smallest."""
    width, length, area = _sides(quad)
    return area / max(width, length, 1)


def size_among(quad: Quad, others: Sequence[Quad]) -> float:
    """Its area over that of whichever of the three nearest cards is most like it. 1 where there are too few."""
    nearest = sorted(others, key=lambda other: math.dist(centre(other), centre(quad)))[:3]
    ratios = [max(_sides(quad)[2], 1) / max(_sides(other)[2], 1) for other in nearest]
    return min(ratios, key=lambda ratio: abs(math.log(ratio))) if len(ratios) == 3 else 1


def flatness(quad: Quad) -> float:
    """About the cosine of the camera's tilt from overhead: the ratio of the view's two singular values."""
    width, length, area = _sides(quad)
    squares, product = (width * CARD_ASPECT) ** 2 + length**2, area * CARD_ASPECT
    return 2 * product / (squares + math.sqrt(max(squares**2 - 4 * product**2, 0)) + 1e-9)


def _sides(quad: Quad) -> tuple[float, float, float]:
    across, along = half_axes(quad)
    return 2 * math.hypot(*across), 2 * math.hypot(*along), 4 * abs(across[0] * along[1] - across[1] * along[0])


def half_axes(quad: Quad) -> tuple[Point, Point]:
    """From the card's centre to the middle of a long side, and to the middle of a short one."""
    a, b, c, d = quad
    across = (b[0] - a[0] + c[0] - d[0]) / 4, (b[1] - a[1] + c[1] - d[1]) / 4
    along = (d[0] - a[0] + c[0] - b[0]) / 4, (d[1] - a[1] + c[1] - b[1]) / 4
    return across, along


def on_card(quad: Quad, point: Point) -> Point:
    """Where `point` lies across and along the card, from its centre. The card's edges are at 1 and -1."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = quad  # All four times their size, and written out, since this runs often.
    across_x, across_y, along_x, along_y = bx - ax + cx - dx, by - ay + cy - dy, dx - ax + cx - bx, dy - ay + cy - by
    x, y = 4 * point[0] - ax - bx - cx - dx, 4 * point[1] - ay - by - cy - dy
    determinant = across_x * along_y - across_y * along_x or 1e-9
    return (x * along_y - y * along_x) / determinant, (y * across_x - x * across_y) / determinant


def off_centre(quad: Quad, point: Point) -> float:
    """0 at the card's centre, 1 on its edge, and more beyond it."""
    across, along = on_card(quad, point)
    return max(abs(across), abs(along))


def lengths_from(quad: Quad, point: Point) -> float:
    """How far a point is from a card's middle, in that card's lengths, whatever the perspective."""
    across, along = on_card(quad, point)
    return math.hypot(across / CARD_ASPECT, along) / 2


def same_outline(first: Quad, second: Quad, slack: float = _JITTER) -> bool:
    """Whether two outlines differ only as two readings of a still card do, or by `slack` with the card's edge at 1."""
    if first == second:
        return True
    ours, theirs = ([on_card(first, corner) for corner in quad] for quad in (first, second))
    return all(any(abs(x - u) <= slack and abs(y - v) <= slack for u, v in ours) for x, y in theirs)


def scaled_about_centre(quad: Quad, size: float) -> Quad:
    middle_x, middle_y = centre(quad)
    return tuple((middle_x + (x - middle_x) * size, middle_y + (y - middle_y) * size) for x, y in quad)


def projected(points: Quad, homography: Homography) -> Quad:
    if homography == IDENTITY:
        return points
    a, b, c, d, e, f, g, h, i = homography
    return tuple(((a * x + b * y + c) / (depth := g * x + h * y + i), (d * x + e * y + f) / depth) for x, y in points)


def angle_between(first: Point, second: Point) -> float:
    """In radians, about the picture's middle, for points in fractions of the picture."""
    turn = math.atan2(first[1] - 0.5, first[0] - 0.5) - math.atan2(second[1] - 0.5, second[0] - 0.5)
    return abs(math.remainder(turn, math.tau))


def in_box(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def area_box(area: Sequence[float], size_wh: tuple[int, int]) -> Box:
    """A user's area in pixels. It is taken as fractions of the picture when no number is over 1."""
    if len(area) != 4 or not all(map(math.isfinite, area)) or not (0 <= area[0] < area[2] and 0 <= area[1] < area[3]):
        raise SetvisionError("An area is left,top,right,bottom, with left under right and top under bottom.")
    width, height = size_wh
    x_unit, y_unit = size_wh if max(area) <= 1 else (1, 1)
    left, top, right, bottom = area[0] * x_unit, area[1] * y_unit, area[2] * x_unit, area[3] * y_unit
    if left >= width or top >= height:
        raise SetvisionError(f"The area lies outside the picture, which is {width} by {height} pixels.")
    return left, top, min(right, width), min(bottom, height)


def bounds(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def convex_hull(points: Sequence[Point]) -> list[Point]:
    """The hull's corners, clockwise on screen."""

    def chain(ordered: Iterable[Point]) -> list[Point]:
        kept: list[Point] = []
        for point in ordered:
            while len(kept) > 1 and _turn(kept[-2], kept[-1], point) <= 0:
                kept.pop()
            kept.append(point)
        return kept[:-1]

    return chain(sorted(points)) + chain(sorted(points, reverse=True))


def in_convex(hull: Sequence[Point], point: Point) -> bool:
    return len(hull) > 2 and all(_turn(hull[index - 1], hull[index], point) >= 0 for index in range(len(hull)))


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def reading_order(quads: Sequence[Quad]) -> list[int]:
    """Positions in `quads`, row by row from the top and each row from the left.

    A row is followed from card to neighbouring card, so it may slope or bend.
    """
    centres = [centre(quad) for quad in quads]
    rows: list[list[int]] = []
    for index in sorted(range(len(quads)), key=lambda index: centres[index]):
        _, top, _, bottom = bounds(quads[index])
        drop, row = min(((abs(centres[row[-1]][1] - centres[index][1]), row) for row in rows), default=(math.inf, []))
        if drop < 0.45 * (bottom - top):
            row.append(index)
        else:
            rows.append([index])
    rows.sort(key=lambda row: sum(centres[index][1] for index in row) / len(row))
    return [index for row in rows for index in row]


def gap(first: Quad, second: Quad) -> float:
    """About how much table lies between two cards, in card widths. Negative where they overlap."""

    def one_way(card: Quad, other: Quad) -> float:
        across, along = zip(*(on_card(card, corner) for corner in other), strict=True)
        return float(
            max(min(across) - 1, -1 - max(across), (min(along) - 1) * CARD_ASPECT, (-1 - max(along)) * CARD_ASPECT) / 2
        )

    return (one_way(first, second) + one_way(second, first)) / 2


def points_on(quad: Quad) -> list[Point]:
    """Points spread over a card, clear of its edges."""
    (x, y), (across, along) = centre(quad), half_axes(quad)
    return [(x + u * across[0] + v * along[0], y + u * across[1] + v * along[1]) for u, v in POINTS_ON_A_CARD]


def share_under(quad: Quad, others: Sequence[Quad]) -> float:
    """How much of a card lies under these."""
    points, near = points_on(quad), [other for other in others if off_centre(other, centre(quad)) < 2.5]
    return sum(any(off_centre(other, point) < 1 for other in near) for point in points) / len(points)
