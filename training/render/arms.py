"""Jointed, shaded arms and heads seen from above: any skin, any sleeve, and the colours of the table and the cards."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, warped
from training.render.chance import Bgr, Rng, any_colour, from_hsv, log_uniform, rotation, smooth_noise
from training.render.faces import CARD_MM
from training.render.hands import random_skin
from training.render.surfaces import plain_surface

# Lengths are in card lengths. A hand's knuckles lie along x = 0, with its arm towards +x and its thumb towards -y.
_KNUCKLES = np.array([(0, -0.33), (-0.04, -0.11), (0, 0.11), (0.1, 0.32)])
_FINGER_LENGTHS = np.array([0.95, 1.05, 0.97, 0.78])
# How far each finger reaches, from the index to the little one, when seen from above.
_POSES = {
    "flat": (1, 1, 1, 1),
    "grasping": (0.65, 0.65, 0.6, 0.55),
    "pinching": (0.7, 0.5, 0.3, 0.2),
    "fist": (0.2, 0.2, 0.2, 0.2),
    "pointing": (1, 0.2, 0.15, 0.15),
    "two fingers": (1, 1, 0.2, 0.15),
}
_CAP = np.linspace(-np.pi / 2, np.pi / 2, 6)
_SUBPIXEL_BITS = 3


@dataclass(frozen=True)
class Figure:
    """Convex outlines in millimetres on the table. `spine` runs from the fingertips to beyond the shoulder."""

    body: list[Floats]
    fingers: list[Floats]
    nails: list[Floats]
    clothes: list[Floats]
    spine: Floats


def random_arm(rng: Rng, tip_mm: Floats, radians: float) -> Figure:
    """An arm that grips at `tip_mm`, and comes from the direction `radians`."""
    reaches = np.array(list(_POSES.values())[rng.integers(len(_POSES))]) * rng.uniform(0.8, 1.1, 4)
    spread, thickness = rng.uniform(0, 1.1) ** 2, rng.uniform(0.17, 0.25)
    fingers, ends = [], []
    for knuckle, length in zip(_KNUCKLES, reaches * _FINGER_LENGTHS, strict=True):
        way = np.array([-1, 0]) @ rotation(-knuckle[1] * spread * 1.6 + rng.normal(0, 0.05))
        joint = knuckle + way * length * 0.55
        ends.append(joint + way @ rotation(rng.normal(0, 0.12)) * length * 0.45)
        fingers.append(
            np.vstack([_limb(knuckle, joint, thickness * 1.1, thickness), _limb(joint, ends[-1], thickness)])
        )
    wrist, thumb_root = np.array([rng.uniform(0.85, 1.15), 0]), np.array([0.7, -0.27])
    thumb_way = np.array([-1, 0]) @ rotation(rng.uniform(0.1, 1.3))
    thumb_joint = thumb_root + thumb_way * 0.5
    thumb_end = thumb_joint + thumb_way @ rotation(rng.normal(-0.2, 0.3)) * rng.uniform(0.1, 0.6)
    fingers.append(_limb(thumb_joint, thumb_end, thickness * 1.25, thickness))
    forearm = np.array([1, 0]) @ rotation(rng.normal(0, 0.17))
    elbow = wrist + forearm * rng.uniform(2.5, 5)
    shoulder = elbow + forearm @ rotation(rng.normal(0, 0.3) * rng.integers(2)) * 30
    slim, stout = rng.uniform(0.5, 0.72), rng.uniform(0.65, 1.15)
    body = [
        np.vstack([_limb(_KNUCKLES[0], _KNUCKLES[3], 0.27), _limb(wrist / 2, wrist, 0.9, slim)]),
        _limb(thumb_root, thumb_joint, 0.45, thickness * 1.3),
        _limb(wrist, elbow, slim, stout),
        _limb(elbow, shoulder, stout),
    ]
    cuff, loose = wrist + (elbow - wrist) * rng.uniform(0.1, 1), rng.uniform(1.05, 1.5)
    clothes = [_limb(cuff, elbow, stout, stout * loose), _limb(elbow, shoulder, stout * loose)] * (rng.random() < 0.5)
    if rng.random() < 0.15:  # A watch.
        clothes.append(_limb((wrist[0] + 0.2, -slim / 2.4), (wrist[0] + 0.2, slim / 2.4), 0.22))
    nails = [_limb(end, (end[0] + 0.04, end[1]), thickness * 0.6) for end in ends]
    front = min(end[0] for end in ends)
    tip = np.mean([end for end in ends if end[0] < front + 0.15], axis=0)
    stretch = np.array([rng.uniform(0.85, 1.15), rng.choice([-1, 1])]) * CARD_MM[1] * log_uniform(rng, 0.55, 1.45)

    def placed(outlines: list[Floats]) -> list[Floats]:
        return [(each - tip) * stretch @ rotation(radians) + tip_mm for each in outlines]

    [spine] = placed([np.array([tip, wrist, elbow, shoulder])])
    return Figure(placed(body), placed(fingers), placed(nails), placed(clothes), spine)


def random_head(rng: Rng, crown_mm: Floats, radians: float) -> Figure:
    """Someone who leans in from the direction `radians`."""
    size, shoulders = CARD_MM[1] * log_uniform(rng, 1.8, 5), rng.uniform(1.2, 2.4)
    head, neck, back = _limb((0.5, 0), (0.7, 0), 1), rng.uniform(0.9, 1.3), np.array([[0, 0], [30, 0]])
    trunk = np.array([(neck, -0.5), (neck, 0.5), (30, 0.5), (30, -0.5)]) * (1, shoulders)
    head, trunk, spine = (each * size @ rotation(radians) + crown_mm for each in (head, trunk, back))
    return Figure([head, trunk], [], [], [trunk] * (rng.random() < 0.7), spine)


def _limb(start: Floats | tuple[float, float], end: Floats | tuple[float, float], *widths: float) -> Floats:
    """A rounded outline, with one width or one for each end."""
    along = np.subtract(end, start)
    along = along / np.linalg.norm(along)
    cap = np.outer(np.cos(_CAP), along) + np.outer(np.sin(_CAP), (-along[1], along[0]))
    return np.vstack([end + cap * widths[-1] / 2, start - cap * widths[0] / 2])


def silhouette(outlines: list[Floats], view: Floats, size_wh: tuple[int, int]) -> Pixels:
    mask = np.zeros(size_wh[::-1], np.uint8)
    for outline in outlines:
        points = (in_picture(outline, view) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillConvexPoly(mask, cv2.convexHull(points), 255, cv2.LINE_8, _SUBPIXEL_BITS)
    return mask


def in_picture(points_mm: Floats, view: Floats) -> Floats:
    """Points through a view. Those behind the camera are first drawn in towards the table's middle."""
    depth = points_mm @ view[2, :2]
    return warped(points_mm * (0.8 / np.maximum(-depth, 0.8))[:, None], view)


def paint(
    rng: Rng, figure: Figure, view: Floats, card_px: float, table_bgr: Pixels, paper: Bgr
) -> tuple[Pixels, Pixels]:
    """The figure's colours and its mask, at the size of `table_bgr`."""
    size_wh = table_bgr.shape[1], table_bgr.shape[0]
    table = tuple(np.median(table_bgr[::9, ::9], axis=(0, 1)))
    body, clothes = (silhouette(outlines, view, size_wh) for outlines in (figure.body, figure.clothes))
    mask = body | clothes | silhouette(figure.fingers, view, size_wh)
    hair = from_hsv(rng.uniform(10, 45), rng.uniform(0, 0.7), log_uniform(rng, 0.05, 0.8))
    skin = _disguised(rng, random_skin(rng) if figure.fingers else hair, table, paper)
    layer = plain_surface(rng, size_wh, skin, 0.1)
    if figure.nails and rng.random() < 0.5:
        nail = any_colour(rng) if rng.random() < 0.2 else np.minimum(np.multiply(skin, 1.15) + 15, 255)
        layer[silhouette(figure.nails, view, size_wh) > 0] = nail
    if figure.clothes:
        dye = tuple(np.multiply(any_colour(rng), 0.12 if rng.random() < 0.35 else 1))  # Many sleeves are black.
        cv2.copyTo(_fabric(rng, size_wh, _disguised(rng, dye, table, paper)), clothes, layer)
    if rng.random() < 0.8:
        light = _shading(rng, figure, mask, body | clothes, view, card_px)
        layer = cv2.multiply(layer, cv2.merge([cv2.convertScaleAbs(light, alpha=128)] * 3), scale=1 / 128)
    return layer, mask


def _disguised(rng: Rng, colour: Bgr, table: Bgr, paper: Bgr) -> Bgr:
    kind = rng.random()
    if kind < 0.33:
        way = rng.normal(0, 1, 3) + rng.normal(0, 1)
        return tuple(np.clip(table + way / np.abs(way).max() * log_uniform(rng, 6, 40), 0, 255))
    if kind < 0.39:
        return tuple(np.multiply(paper, rng.uniform(0.85, 1.04)))
    if kind < 0.43:
        return any_colour(rng)
    return tuple(np.multiply(colour, rng.uniform(0.55, 1.05) * np.exp(rng.normal(0, 0.07, 3))).clip(0, 255))


def _fabric(rng: Rng, size_wh: tuple[int, int], colour: Bgr) -> Pixels:
    cloth = plain_surface(rng, size_wh, colour, 0.25)
    if rng.random() < 0.3:
        grain = log_uniform(rng, 2, 15)
        cloth[smooth_noise(rng, size_wh, (grain, grain * log_uniform(rng, 1, 40))) > 0.3] = any_colour(rng)
    return cloth


def _shading(rng: Rng, figure: Figure, mask: Pixels, body: Pixels, view: Floats, card_px: float) -> Floats:
    """Gains for a round limb lit from one side, with creases between the fingers and tendons along the arm."""
    size_wh, parted = (mask.shape[1], mask.shape[0]), mask.copy()
    for finger in figure.fingers:
        cv2.polylines(parted, [cv2.convexHull(in_picture(finger, view).round().astype(np.int32))], True, 0)
    depth = np.minimum(cv2.distanceTransform(cv2.max(parted, body), cv2.DIST_L2, 3), card_px / 2) / (card_px / 2)
    height = cv2.GaussianBlur(np.sqrt(depth * (2 - depth)), (0, 0), 0.8)
    grain = card_px * rng.uniform(0.08, 0.4)
    height = height + smooth_noise(rng, size_wh, (grain, grain * log_uniform(rng, 0.2, 5))) * rng.uniform(0, 0.05)
    dx, dy = rng.normal(0, 0.03 * card_px, 2).tolist()
    slope = cv2.Sobel(height, -1, 1, 0, scale=dx) + cv2.Sobel(height, -1, 0, 1, scale=dy)
    roundness = rng.uniform(0, 0.7)
    return np.asarray((1 + roundness * (height - 0.75)) * (1 + np.clip(slope / 2, -0.55, 0.5)), np.float32)
