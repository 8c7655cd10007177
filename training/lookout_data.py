"""Rendered pairs of one place on a table, earlier and now, with what the lookout should answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from setvision.game.cards import card_from_code
from setvision.pictures.arrays import Floats, Pixels
from setvision.watching import lookout_io as io
from training.render.arms import Arm, arm_masks, random_arm
from training.render.canvas import NOT_A_CARD, Canvas
from training.render.chance import Bgr, Rng, log_uniform, rotation, smooth_noise
from training.render.faces import draw_face, random_printing
from training.render.hands import add_object
from training.render.props import card_back
from training.render.surfaces import random_surface

Label = tuple[float, float, float]
"""The chances of bare and of held, and the weight of the second: it means something only where a card shows."""

_SIZE_WH = (2 * io.LOOKOUT_WH[0], 2 * io.LOOKOUT_WH[1])  # Rendered at twice the size.
_MIDDLE = np.divide(_SIZE_WH, 2) - 0.5
_CARD = 2 * (io.LOOKOUT_CARD - io.LOOKOUT_CARD.mean(axis=0))
_CARD_WH = np.ptp(_CARD, axis=0)
_LENGTH = float(_CARD_WH[1])
_SURFACE_SIDE = 200
_PRINTINGS, _FACES_A_PRINTING, _PAIRS_A_TABLE = 150, 10, 6
_OWN, _OTHER, _ARM = range(3)  # What lies on top: the card of this place, another card or a new arm.

Laid = tuple[Pixels, Floats, int]
"""A face, its corners and whose it is."""


@dataclass(frozen=True)
class _Table:
    surface_bgr: Pixels
    faces: list[Pixels]
    paper: Bgr


def render_examples(seed: int, count: int) -> tuple[Pixels, Floats]:
    """`count` pairs as the lookout takes them, and their labels."""
    rng = np.random.default_rng([seed, 4])
    pairs = np.empty((count, io.LOOKOUT_WH[1], io.LOOKOUT_WH[0], io.LOOKOUT_CHANNELS), np.uint8)
    labels = np.empty((count, 3), np.float32)
    for index, table in zip(range(count), _tables(rng), strict=False):
        before, now, labels[index] = _scene(rng, table)
        pairs[index] = io.lookout_picture(*_filmed(rng, before, now))
    return pairs, labels


def _tables(rng: Rng) -> Iterator[_Table]:
    decks = []
    for printing in (random_printing(rng) for _ in range(_PRINTINGS)):
        codes = rng.integers(3, size=(_FACES_A_PRINTING, 4)).tolist()
        cards = [card_from_code(code, printing.angular) for code in codes]
        decks.append(([draw_face(rng, card, printing, 64) for card in cards], printing.paper))
    while True:
        faces, paper = decks[rng.integers(_PRINTINGS)]
        surface = random_surface(rng, (_SURFACE_SIDE,) * 2, _LENGTH, paper)
        if rng.random() < 0.15:  # The edge of a mat.
            edge = int(rng.integers(_SURFACE_SIDE))
            surface[edge:] = random_surface(rng, (_SURFACE_SIDE,) * 2, _LENGTH, paper)[edge:]
        for turns in range(_PAIRS_A_TABLE):
            left, top = rng.integers(np.subtract(_SURFACE_SIDE, _SIZE_WH))
            yield _Table(
                np.rot90(surface, turns)[top : top + _SIZE_WH[1], left : left + _SIZE_WH[0]].copy(), faces, paper
            )


def _scene(rng: Rng, table: _Table) -> tuple[Pixels, Pixels, Label]:
    kind = str(rng.choice(["taken", "stays", "arrives"], p=[0.38, 0.37, 0.25]))
    laid_before, laid_now = _cards(rng, table, kind)
    before, now = Canvas(table.surface_bgr.copy()), Canvas(table.surface_bgr.copy())
    if rng.random() < 0.3:
        _mark_places(rng, [now.picture, before.picture][: rng.integers(1, 3)], [each[1] for each in laid_before])
    dx, dy = rng.normal(0, 0.8, 2)
    shadow = (dx, dy, rng.uniform(0, 0.5))
    for canvas, laid in ((before, laid_before), (now, laid_now)):
        for face, corners, owner in laid:
            canvas.lay(face, corners, owner, shadow)
    if rng.random() < 0.25:
        leaning = _arm(
            rng, table, *(_reaching(rng, rng.uniform(0.55, 1.1)) if rng.random() < 0.6 else _passing(rng, 0.9))
        )
        for canvas in [before, now][: rng.integers(1, 3)]:
            leaning.draw(canvas, NOT_A_CARD)
    for _ in range(rng.binomial(1, {"taken": 0.5, "stays": 0.9, "arrives": 0.55}[kind]) + rng.binomial(1, 0.06)):
        _reach_in(rng, table, now, kind)
    if kind == "stays" and rng.random() < 0.08:
        add_object(rng, now, _MIDDLE + rng.normal(0, 8, 2), 2 * _LENGTH)
    shows = np.bincount(now.owner[_footprint(0.9)], minlength=NOT_A_CARD + 1) / _footprint(0.9).sum()
    bare = float(np.clip((shows[NOT_A_CARD] - 0.4) / 0.3, 0, 1)) * (kind == "taken")
    held = float(np.clip((now.owner[_footprint(1.25)] == _ARM).mean() / 0.03, 0, 1))
    return before.picture, now.picture, (bare, held, float(shows[_OWN] > 0.5))


def _cards(rng: Rng, table: _Table, kind: str) -> tuple[list[Laid], list[Laid]]:
    """What lies there earlier and now."""

    def card(centre: Floats, radians: float, owner: int = _OTHER) -> Laid:
        return table.faces[rng.integers(len(table.faces))], _CARD @ rotation(radians) + _MIDDLE + centre, owner

    pitch, untidiness = _CARD_WH + log_uniform(rng, 2, 30) - 2, log_uniform(rng, 0.2, 2.5)
    presence, restlessness = float(rng.choice([0.2, 0.6, 1])), float(rng.choice([0, 0.1, 0.4]))
    before, now = [], []
    for slot in (slot for slot in product((-1, 0, 1), repeat=2) if any(slot)):
        first, second = (
            card(pitch * slot + rng.normal(0, untidiness, 2), rng.normal(0, 0.04 * untidiness)) for _ in range(2)
        )
        there, changes = rng.random() < presence, rng.random() < restlessness
        before += [first] * there
        now += [second] * (not there or rng.random() < 0.3) if changes else [first] * there
    own = card(np.zeros(2), 0, _OWN)
    if kind == "taken":
        return [*before, own], now
    if kind == "stays":
        change = rng.random()
        moved = card(rng.normal(0, 6, 2), rng.normal(0, 0.25), _OWN)
        later = own if change < 0.8 else (own[0], *moved[1:]) if change < 0.9 else moved
        return [*before, own], [*now, (card_back(rng), *own[1:]) if change > 0.99 else later]
    if rng.random() < 0.4:  # It lies anyhow over the layout.
        turn, shift = rotation(rng.uniform(0, np.pi)), rng.uniform(-0.5, 0.5, 2) * pitch
        before, now = (
            [(face, (corners - _MIDDLE) @ turn + _MIDDLE + shift, _OTHER) for face, corners, _ in (*laid, own)]
            for laid in (before, now)
        )
    elif rng.random() < 0.4:
        before.append(own if rng.random() < 0.5 else card(np.zeros(2), 0))
    return before, [*now, card(np.zeros(2), 0, _OWN) if rng.random() < 0.7 else own]


def _mark_places(rng: Rng, pictures: list[Pixels], places: list[Floats]) -> None:
    """What a card uncovers may be unlike anything round it: a plain patch, a stain or another part of a print."""
    surface = pictures[0]
    smooth = cv2.blur(surface, (int(rng.choice([9, 25, 91])),) * 2).astype(np.float32)
    patch = smooth + rng.normal(0, rng.uniform(0, 7)) + rng.normal(0, 1.5, 3)
    patch += smooth_noise(rng, _SIZE_WH, (25, 25))[..., None] * rng.uniform(0, 7)
    patch_bgr = np.roll(surface, rng.integers(60, size=2), (0, 1)) if rng.random() < 0.2 else cv2.convertScaleAbs(patch)
    mask, size = np.zeros(surface.shape[:2], np.uint8), rng.uniform(1, 1.22)
    for corners in places:
        middle = corners.mean(axis=0)
        cv2.fillConvexPoly(mask, ((corners - middle) * size + middle).round().astype(np.int32), 255)
    for picture in pictures:
        cv2.copyTo(patch_bgr, mask, picture)


def _reaching(rng: Rng, short_by: float) -> tuple[Floats, float]:
    """A fingertip and the direction of its arm, stopping this many card lengths short of the card's middle."""
    radians = rng.uniform(0, 2 * np.pi) if rng.random() < 0.6 else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    return _MIDDLE + np.array([short_by, rng.normal(0, 0.17)]) * _LENGTH @ rotation(radians), radians


def _passing(rng: Rng, nearest: float) -> tuple[Floats, float]:
    """As `_reaching`, for an arm that goes by, at least this many card lengths to one side."""
    radians, aside = rng.uniform(0, 2 * np.pi), rng.choice([-1, 1]) * rng.uniform(nearest, 1.4)
    return _MIDDLE + np.array([-rng.uniform(0, 3), aside]) * _LENGTH @ rotation(radians), radians


def _arm(rng: Rng, table: _Table, tip: Floats, radians: float) -> Arm:
    blue, green, red = np.median(table.surface_bgr[::5, ::5], axis=(0, 1))
    return random_arm(rng, arm_masks(rng, _SIZE_WH, tip, radians, _LENGTH), _LENGTH, (blue, green, red), table.paper)


def _reach_in(rng: Rng, table: _Table, canvas: Canvas, kind: str) -> None:
    """An arm that covers the place, touches it or passes by, at times with a card in its hand."""
    covers = rng.random() < {"taken": 0.3, "stays": 0.9, "arrives": 0.05}[kind]
    tip, radians = _reaching(
        rng, -log_uniform(rng, 0.25, 3.5) if covers else rng.uniform(0.1, 0.6 if kind == "arrives" else 0.85)
    )
    if not covers and rng.random() < 0.3:
        tip, radians = _passing(rng, 0.6)
    if kind != "arrives" and rng.random() < 0.2:
        corners = _CARD * rng.uniform(1, 1.25) @ rotation(rng.uniform(0, np.pi)) + tip + rng.normal(0, 10, 2)
        canvas.lay(table.faces[-1], corners, _OTHER, (3, 3, rng.uniform(0, 0.3)))
    _arm(rng, table, tip, radians).draw(canvas, _ARM)


def _footprint(size: float) -> Pixels:
    across, along = (
        np.abs(np.arange(side) - _MIDDLE[axis]) < size * _CARD_WH[axis] / 2 for axis, side in enumerate(_SIZE_WH)
    )
    return np.outer(along, across)


def _filmed(rng: Rng, before_bgr: Pixels, now_bgr: Pixels) -> list[Pixels]:
    """Both through one camera, which may have stirred, under light that may have changed."""
    exposure = rng.uniform(0.35, 1.2) * np.exp(rng.normal(0, 0.07, 3))
    shared = _light(rng, shadow_chance=0.1, unevenness=rng.uniform(0, 0.15))
    blur, noise, stir = log_uniform(rng, 0.5, 3), log_uniform(rng, 0.2, 2), log_uniform(rng, 0.1, 2.5)
    framing = np.hstack([rng.normal(0, 0.03, (2, 2)), rng.normal(0, 1, (2, 1))])
    in_frame = np.ones(io.LOOKOUT_WH[::-1], bool)
    for _ in range(rng.binomial(2, 0.15)):
        side = np.rot90(in_frame, int(rng.integers(4)))
        side[: rng.integers(len(side) // 3)] = False
    drift = log_uniform(rng, 0.005, 0.25 if rng.random() < 0.3 else 0.03)
    filmed = []
    for picture, shadow_chance in ((before_bgr, 0.08), (now_bgr, 0.25)):
        light = (
            shared
            * _light(rng, shadow_chance, drift)
            * (exposure * np.exp(rng.normal(0, 0.15 * drift, 3))).astype(np.float32)
        )
        warp = np.eye(2, 3) + framing + np.hstack([rng.normal(0, stir / 150, (2, 2)), rng.normal(0, stir, (2, 1))])
        warp[:, 2] += _MIDDLE - warp[:, :2] @ _MIDDLE
        seen = cv2.warpAffine(picture, warp, _SIZE_WH, borderMode=cv2.BORDER_REFLECT)
        small = cv2.resize(cv2.GaussianBlur(seen, (0, 0), blur * rng.uniform(0.9, 1.1)), io.LOOKOUT_WH) * light
        small += rng.standard_normal(small.shape, np.float32) * noise
        filmed.append(cv2.convertScaleAbs(small) * in_frame[..., None])
    return filmed


def _light(rng: Rng, shadow_chance: float, unevenness: float) -> Floats:
    """Gains (height, width, 3)."""
    light = np.exp(smooth_noise(rng, io.LOOKOUT_WH, (75, 75)) * unevenness)[..., None]
    if rng.random() < shadow_chance:
        shade = arm_masks(rng, _SIZE_WH, *_reaching(rng, rng.uniform(-3, 0.5)), _LENGTH * rng.uniform(1, 2))[0]
        shade = cv2.resize(cv2.blur(shade, (int(log_uniform(rng, 3, 50)),) * 2), io.LOOKOUT_WH)
        depth = rng.uniform(0.1, 0.6) * (1 + rng.normal(0, 0.05) * np.array([-1, 0, 1])) / 255
        light = light * (1 - shade[..., None] * depth.astype(np.float32))
    return np.asarray(light, np.float32)
