"""Rendered pairs of a table, with people over it and as it was without them, and what the lookout should answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from setvision.game.cards import card_from_code
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, warped
from setvision.watching import lookout_io as io
from training.lookout_camera import filmed
from training.render import arms, layouts
from training.render.canvas import NOT_A_CARD, Canvas
from training.render.chance import Bgr, Rng, any_colour, log_uniform, rotation, smooth_noise
from training.render.doodles import scatter_doodles
from training.render.faces import CARD_MM, draw_face, random_printing
from training.render.hands import add_object
from training.render.props import card_back, random_prop
from training.render.surfaces import plain_surface, random_surface

SIZE_WH = io.LOOKOUT_WH
CELLS_WH = (SIZE_WH[0] // io.LOOKOUT_STRIDE, SIZE_WH[1] // io.LOOKOUT_STRIDE)

_DECKS, _FACES_A_DECK, _PAIRS_A_TABLE = 50, 10, 4
_LYING, _HELD, _PERSON = range(3)  # What is on top.
_CHANGES = ("goes", "goes", "goes", "comes", "swapped", "nudged", "gap", "gap")
_TIP_SPREAD = 0.2  # Card lengths.
_PIXEL_CENTRES = np.dstack(np.meshgrid(*map(range, SIZE_WH))).astype(np.float32)
_CELL_CENTRES = (np.dstack(np.meshgrid(*map(range, CELLS_WH))) + 0.5) * io.LOOKOUT_STRIDE - 0.5

Laid = tuple[Pixels, Floats]
"""A face, and its corners in millimetres."""


@dataclass(frozen=True)
class _Table:
    surface_bgr: Pixels
    faces: list[Pixels]
    paper: Bgr
    card_px: float


def render_examples(seed: int, count: int) -> tuple[Pixels, Pixels]:
    """`count` pictures as the lookout takes them, and its answers, each spread over the levels 0 to 255."""
    rng = np.random.default_rng([seed, 4])
    examples = [_Scene(rng, table).example() for _, table in zip(range(count), _tables(rng), strict=False)]
    pictures, answers = map(np.stack, zip(*examples, strict=True))
    return pictures, answers


@cache
def _deck(number: int) -> tuple[list[Pixels], Bgr]:
    """Some faces, then a back, and their paper."""
    rng = np.random.default_rng([number, 6])
    printing = random_printing(rng)
    cards = [card_from_code(code, printing.angular) for code in rng.integers(3, size=(_FACES_A_DECK, 4)).tolist()]
    return [*(draw_face(rng, card, printing, 96) for card in cards), card_back(rng)], printing.paper


def _tables(rng: Rng) -> Iterator[_Table]:
    while True:
        faces, paper = _deck(int(rng.integers(_DECKS)))
        card_px = log_uniform(rng, 22, 46) if rng.random() < 0.75 else log_uniform(rng, 14, 80)
        face_wh = round(card_px * 0.8), round(card_px * 1.25)
        faces = [cv2.resize(face, face_wh, interpolation=cv2.INTER_AREA) for face in faces]
        surface = random_surface(rng, SIZE_WH, card_px, paper)
        if rng.random() < 0.36:
            surface = _under_a_sheet(rng, surface, paper, card_px)
        elif rng.random() < 0.12:
            scatter_doodles(rng, surface, int(rng.integers(10, 70)), card_px * rng.uniform(0.2, 0.7))
        if rng.random() < 0.2:  # A mat, or the floor.
            edge = smooth_noise(rng, SIZE_WH, (400, 400)) > 0
            surface[edge] = random_surface(rng, SIZE_WH, card_px, paper)[edge]
        for turn in range(_PAIRS_A_TABLE):
            flipped = surface[:: 1 - turn // 2 * 2, :: 1 - turn % 2 * 2]
            yield _Table(cv2.convertScaleAbs(flipped, alpha=rng.uniform(0.6, 1.05)), faces, paper, card_px)


def _under_a_sheet(rng: Rng, surface_bgr: Pixels, paper: Bgr, card_px: float) -> Pixels:
    """Creased paper or a white cloth, on which only its ink shows a card. It may be whiter than the cards are."""
    colour = np.multiply(paper, rng.uniform(0.85, 1.12) * np.exp(rng.normal(0, 0.045, 3)))
    light = np.exp(smooth_noise(rng, SIZE_WH, (card_px * log_uniform(rng, 0.5, 5),) * 2) * rng.uniform(0, 0.05))
    for turn in rng.integers(2, size=rng.integers(9)) * np.pi / 2 + rng.uniform(0, 7) * rng.integers(2):
        way = rotation(turn + rng.normal(0, 0.1))[0]
        beyond = (_PIXEL_CENTRES - rng.uniform((0, 0), SIZE_WH).astype(np.float32)) @ way
        fold = rng.normal(0, 0.04) * np.sign(beyond) / (1 + np.abs(beyond) / card_px)
        light *= 1 + fold + rng.normal(-0.05, 0.07) * (np.abs(beyond) < rng.uniform(0.4, 1.2))
    sheet = cv2.merge([cv2.convertScaleAbs(light, alpha=level) for level in colour])
    if rng.random() < 0.25:  # A pale print.
        sheet = cv2.addWeighted(sheet, 1 - (share := rng.uniform(0.05, 0.35)), surface_bgr, share, 0)
    if rng.random() < 0.5:
        corners = (
            UNIT_SQUARE + (UNIT_SQUARE - 0.5) * rng.uniform(-0.45, 0.3, 2) + rng.normal(0, 0.03, (4, 2))
        ) * SIZE_WH
        return np.asarray(cv2.copyTo(sheet, arms.silhouette([corners], np.eye(3), SIZE_WH), surface_bgr))
    return sheet


class _Scene:
    def __init__(self, rng: Rng, table: _Table) -> None:
        self.rng, self.table = rng, table
        self.reach = SIZE_WH[0] / table.card_px * CARD_MM[1] / 2
        tilt = rng.uniform(0, 25) if rng.random() < 0.6 else rng.uniform(25, 60)
        yaw = rng.normal(0, 0.05) + rng.integers(2) * np.pi / 2 if rng.random() < 0.75 else rng.uniform(0, 7)
        self.view = layouts.camera_view(SIZE_WH, table.card_px, tilt, self.reach * rng.uniform(2, 5), yaw)
        self.shadow = (rng.normal(0, 0.25 * table.card_px, 2), rng.uniform(0.1, 0.55) * (rng.random() < 0.8))
        self.places: list[Floats] = []
        self.gripped: list[Floats] = []
        self.tips = np.zeros(CELLS_WH[::-1])
        self.to_seat = np.zeros((*CELLS_WH[::-1], 2))

    def example(self) -> tuple[Pixels, Pixels]:
        rng, (earlier, later) = self.rng, self._cards()
        now, before = self._laid_out(later, earlier)
        if rng.random() < 0.3:  # A backdrop is patched together from several moments.
            patches = smooth_noise(rng, SIZE_WH, (self.table.card_px,) * 2) > 0
            before.picture[patches] = now.picture[patches]
        if rng.random() < 0.12:
            self._draw(before, arms.random_arm(rng, self._anywhere(), rng.uniform(0, 7)))
        beyond = self._beyond_the_table()
        for _ in range(rng.choice(4, p=[0.14, 0.44, 0.3, 0.12])):
            self._reach_in(now, later)
        if rng.random() < 0.06:
            self._draw(now, arms.random_head(rng, self._anywhere(), rng.uniform(0, 7)))
        if rng.random() < 0.06:  # What stays still for long seeps into a backdrop.
            seeped = (smooth_noise(rng, SIZE_WH, (self.table.card_px / 2,) * 2) > 0.5) & (now.owner == _PERSON)
            before.picture[seeped] = now.picture[seeped]
        now.picture[beyond] = before.picture[beyond] = plain_surface(rng, SIZE_WH, any_colour(rng), 0.05)[beyond]
        now.owner[beyond] = NOT_A_CARD
        if rng.random() < 0.01:  # A covered lens.
            now.picture = plain_surface(rng, SIZE_WH, tuple(np.multiply(any_colour(rng), rng.random())), 0.1)
            now.owner[:], self.tips[:], self.to_seat[:] = _PERSON, 0, 0
        picture = io.lookout_picture(*filmed(rng, now.picture, before.picture, self.table.card_px))
        return picture, self._answers(now.owner)

    def _answers(self, owner: Pixels) -> Pixels:
        answers = np.empty((*CELLS_WH[::-1], io.LOOKOUT_OUTPUTS))
        for channel, mask in ((io.PERSON, owner == _PERSON), (io.CARD, owner <= _HELD), (io.HELD, owner == _HELD)):
            answers[..., channel] = _in_cells(mask)
        answers[..., io.FINGERTIPS] = self.tips * (cv2.dilate(answers[..., io.PERSON], np.ones((5, 5))) > 0)
        answers[..., io.TO_SEAT] = (self.to_seat + 1) / 2
        return (answers * 255).round().astype(np.uint8)

    def _face(self, back_chance: float = 0.04) -> Pixels:
        return self.table.faces[-1 if self.rng.random() < back_chance else self.rng.integers(_FACES_A_DECK)]

    def _anywhere(self, at_edge: bool = False) -> Floats:
        offset = self.rng.uniform(-0.5, 0.5, 2)
        if at_edge:
            offset *= self.rng.uniform(0.42, 0.5) / np.abs(offset).max()
        return np.asarray(warped([(offset + 0.5) * SIZE_WH], np.linalg.inv(self.view))[0])

    def _cards(self) -> tuple[list[Laid], list[Laid]]:
        """What lay there earlier, and what lies there now."""
        rng = self.rng
        columns, rows = rng.integers(3, (7, 5)).tolist()
        places = layouts.grid(rng, columns * rows, columns, log_uniform(rng, 2, 35) - 2, log_uniform(rng, 0.1, 1.5))
        shift = rng.normal(0, self.reach / 8, 2)
        places = [place + shift for place in places] if rng.random() < 0.9 else layouts.scatter(rng, 12, self.reach, 70)
        self.places = places = [place for place in places if layouts.nearness(place, self.view) > 0.4]
        earlier, later, restless = [], [], rng.choice([0.1, 0.4, 0.9], p=[0.2, 0.72, 0.08])
        for place in places:
            laid, nudged = (self._face(), place), place + rng.normal(0, 5, 2)
            change = rng.choice(_CHANGES) if rng.random() < restless else ""
            earlier += [laid] * (change not in ("comes", "gap"))
            new = {"swapped": (self._face(0.2), nudged), "nudged": (laid[0], nudged)}.get(change, laid)
            later += [new] * (change not in ("goes", "gap"))
        for _ in range(rng.integers(3)):  # Piles, often new ones at the picture's edge, where they are like a fist.
            middle, turn = self._anywhere(at_edge=rng.random() < 0.6), rng.uniform(0, 7)
            heap = (layouts.card_at(middle + rng.normal(0, 6, 2), turn + rng.normal(0, 0.3)) for _ in range(3))
            pile = [(self._face(), place) for place in heap if layouts.nearness(place, self.view) > 0.4]
            earlier += pile * (rng.random() < 0.4)
            later += pile
        return earlier, later

    def _laid_out(self, later: list[Laid], earlier: list[Laid]) -> tuple[Canvas, Canvas]:
        rng, card_px, surface = self.rng, self.table.card_px, Canvas(self.table.surface_bgr)
        for _ in range(rng.binomial(3, 0.12)):
            prop = cv2.resize(random_prop(rng), self._face().shape[1::-1], interpolation=cv2.INTER_AREA)
            place = layouts.card_at((0, 0), rng.uniform(0, 7)) * rng.uniform(1.3, 2) + self._anywhere()
            surface.lay(prop, arms.in_picture(place, self.view))
        if rng.random() < 0.45:
            self._mark_places(surface.picture, self.places)
        canvases = Canvas(surface.picture.copy()), Canvas(surface.picture.copy())
        shadow = (rng.normal(0, 0.5), rng.normal(0, 0.5), rng.uniform(0, 0.7) ** 2)
        dimming = rng.uniform(0.82, 1) if rng.random() < 0.5 else 1
        for canvas, laid in zip(canvases, (later, earlier), strict=True):
            for face, place in laid:
                canvas.lay(cv2.convertScaleAbs(face, alpha=dimming), warped(place, self.view), _LYING, shadow)
            if rng.random() < 0.08:
                add_object(rng, canvas, rng.uniform((0, 0), SIZE_WH), card_px)
        return canvases

    def _mark_places(self, surface_bgr: Pixels, places: list[Floats]) -> None:
        """What a card uncovers may be unlike anything round it: a plain patch, a stain or another part of a print."""
        rng = self.rng
        patch = cv2.blur(surface_bgr, (int(rng.choice([3, 9, 31])),) * 2) * np.float32(np.exp(rng.normal(0, 0.08)))
        patch += smooth_noise(rng, SIZE_WH, (12, 12))[..., None] * rng.uniform(0, 8)
        larger = [(place - place.mean(axis=0)) * rng.uniform(1, 1.2) + place.mean(axis=0) for place in places]
        cv2.copyTo(cv2.convertScaleAbs(patch), arms.silhouette(larger, self.view, SIZE_WH), surface_bgr)

    def _beyond_the_table(self) -> Pixels:
        """Where a wall or a dark room swallows the arms, which is mostly nowhere."""
        if self.rng.random() < 0.85:
            return np.zeros(SIZE_WH[::-1], bool)
        far, left, right = self.rng.uniform(0, 0.3, 3)
        corners = np.array([(left, far), (1 - right, far), (1.1, 1), (-0.1, 1)]) * SIZE_WH
        return np.asarray(arms.silhouette([corners], np.eye(3), SIZE_WH) == 0)

    def _reach_in(self, canvas: Canvas, lying: list[Laid]) -> None:
        """A hand that touches a card, carries some, or does neither."""
        rng, radians = self.rng, self.rng.uniform(0, 2 * np.pi)
        tip = self._anywhere()
        if lying and rng.random() < 0.65:
            tip = lying[rng.integers(len(lying))][1].mean(axis=0) + rng.normal(0, 22, 2)
        if self.gripped and rng.random() < 0.4:  # A race, a tug or a handing over.
            tip = self.gripped[-1] + rng.normal(0, 45, 2)
        self.gripped.append(tip)
        figure = arms.random_arm(rng, tip, radians)
        if rng.random() < 0.08:  # Only its shadow is in the picture.
            self._shade(canvas, arms.silhouette([*figure.body, *figure.fingers], self.view, SIZE_WH))
            return
        for _, place in lying:
            if cv2.pointPolygonTest(place.astype(np.float32), tip.tolist(), True) > 0:
                canvas.owner[(arms.silhouette([place], self.view, SIZE_WH) > 0) & (canvas.owner == _LYING)] = _HELD
        carried = Canvas(canvas.picture.copy())
        ahead = -np.array([np.cos(radians), np.sin(radians)]) * rng.uniform(-15, 35)
        turn, scatter = rng.choice([0, np.pi / 2, rng.uniform(0, 7)]), log_uniform(rng, 2, 25)
        for _ in range(rng.integers(1, 5) * (rng.random() < 0.45)):
            place = layouts.card_at(rng.normal(0, scatter, 2), turn + rng.normal(0, scatter / 50)) * rng.uniform(1, 1.3)
            carried.lay(self._face(0.12), arms.in_picture(place + tip + ahead, self.view), _HELD)
        smear = tuple(rng.integers(1, 2 + int(self.table.card_px / 3), 2).tolist()) if rng.random() < 0.35 else (1, 1)
        self._cover(canvas, carried.picture, (carried.owner == _HELD) * np.uint8(255), _HELD, smear)
        self._note(figure, self._draw(canvas, figure, smear))

    def _draw(self, canvas: Canvas, figure: arms.Figure, smear: tuple[int, ...] = (1, 1)) -> Pixels:
        table = self.table
        layer, mask = arms.paint(self.rng, figure, self.view, table.card_px, table.surface_bgr, table.paper)
        self._shade(canvas, mask)
        self._cover(canvas, layer, mask, _PERSON, smear)
        covered = _in_cells(mask > 0)
        self.tips *= 1 - 0.7 * covered
        self.to_seat[covered > 0] = 0
        return mask

    def _shade(self, canvas: Canvas, mask: Pixels) -> None:
        offset, depth = self.shadow
        shade = cv2.warpAffine(mask, np.column_stack([np.eye(2), offset]), SIZE_WH, borderMode=cv2.BORDER_REPLICATE)
        shade = cv2.blur(shade, (int(log_uniform(self.rng, 1, self.table.card_px)),) * 2)
        depths = depth * (1 + self.rng.normal(0, 0.06) * np.array([-1, 0, 1]))
        light = cv2.merge([cv2.convertScaleAbs(shade, alpha=-each, beta=255) for each in depths])
        canvas.picture = cv2.multiply(canvas.picture, light, scale=1 / 255)

    def _cover(self, canvas: Canvas, layer_bgr: Pixels, mask: Pixels, owner: int, smear: tuple[int, ...]) -> None:
        if mask.any():
            alpha = cv2.GaussianBlur(cv2.blur(mask, smear), (3, 3), 0.5).astype(np.float32) / 255
            canvas.picture = cv2.blendLinear(cv2.blur(layer_bgr, smear), canvas.picture, alpha, 1 - alpha)
            canvas.owner[alpha > 0.5] = owner

    def _note(self, figure: arms.Figure, mask: Pixels) -> None:
        """Where this arm grips, and the way to its seat: to a little beyond where it leaves the picture."""
        spine = np.concatenate([np.linspace(*ends, 60) for ends in zip(figure.spine, figure.spine[1:], strict=False)])
        spine, margin = arms.in_picture(spine, self.view), 1.5 * self.table.card_px
        outside = ((spine < -margin) | (spine > np.add(SIZE_WH, margin))).any(axis=1)
        way = spine[outside.argmax() if outside.any() else -1] - _CELL_CENTRES
        covered = _in_cells(mask > 0) > 0
        self.to_seat[covered] = (way / np.linalg.norm(way, axis=2, keepdims=True))[covered]
        spread = max(_TIP_SPREAD * self.table.card_px, io.LOOKOUT_STRIDE)
        self.tips = np.maximum(self.tips, np.exp(-((_CELL_CENTRES - spine[0]) ** 2).sum(axis=2) / (2 * spread**2)))


def _in_cells(mask: Pixels) -> Floats:
    """The share of each cell that a boolean mask holds."""
    return np.asarray(cv2.resize(mask.astype(np.float32), CELLS_WH, interpolation=cv2.INTER_AREA))
