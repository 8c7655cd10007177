"""A film maker: a script of what arms do at a table, rendered as video."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from setvision.game.cards import Shape
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import any_colour, pale_colour, smooth_noise
from training.render.faces import draw_face, random_printing
from training.render.hands import random_skin
from training.render.surfaces import plain_surface, random_surface, wood_surface
from training.render.tables import fitted_view

PITCH = np.array([72.0, 103.0])
SLOTS = [(column, row) for column in (-1.5, -0.5, 0.5, 1.5, 2.5, -2.5, 3.5) for row in (-1, 0, 1)]
PILES = [(-330, 95), (-330, -95), (350, -95), (350, 95)]
# Where each seat's shoulder is, in millimetres: bottom, left, top and right of the picture.
SHOULDERS = np.array([(0, 620), (-760, 0), (0, -800), (760, 0)], float)
HAND_SPEED = 850


@dataclass
class Arm:
    seat: int
    skin: tuple
    sleeve: tuple | None
    shoulder: np.ndarray
    path: list = field(default_factory=list)
    holds: list = field(default_factory=list)

    @property
    def time(self):
        return self.path[-1][0]

    def move(self, point, speed=HAND_SPEED):
        self.path.append((self.time + max(0.12, math.dist(point, self.path[-1][1]) / speed), np.array(point, float)))

    def wait(self, seconds):
        self.path.append((self.time + seconds, self.path[-1][1]))

    def leave(self):
        self.move(self.path[0][1])
        return self.time

    def at(self, time):
        times, points = zip(*self.path, strict=True)
        return np.array([np.interp(time, times, axis) for axis in np.array(points).T])


class Script:
    """Each action takes a start time and returns the time when its arm is out of the picture."""

    def __init__(self, seed, size_wh=(960, 540), tilt=None, angular=None, surface=None, shake=None, faces=None):
        self.rng = rng = np.random.default_rng(seed)
        self.size_wh = size_wh
        self.printing = random_printing(rng, angular)
        self.tilt = rng.choice([rng.uniform(0, 25), rng.uniform(35, 52)], p=[0.7, 0.3]) if tilt is None else tilt
        self.shake = rng.choice([0, 0.8, 2.5]) if shake is None else shake
        self.view = fitted_view(
            np.array([(-385, -175), (385, -175), (385, 175), (-385, 175)], np.float32), size_wh, self.tilt, 1.0
        )
        self.surface = self._surface() if surface is None else surface
        self.faces = faces or {}
        self.players = [(random_skin(rng), any_colour(rng) if rng.random() < 0.6 else None) for _ in SHOULDERS]
        self.arms, self.moves, self.bumps, self.lights, self.covers = [], [], [], [], []
        self.slots = {}
        self.duration = 0

    @property
    def angular(self) -> Shape:
        return self.printing.angular

    @property
    def table(self):
        return set(self.slots.values())

    def _surface(self):
        kind = self.rng.random()
        if kind < 0.4:
            return wood_surface(self.rng, self.size_wh)
        if kind < 0.55:
            return plain_surface(self.rng, self.size_wh, pale_colour(self.rng), 0.03)
        return random_surface(self.rng, self.size_wh, self.size_wh[0] / 8, self.printing.paper)

    def place(self, slot):
        return layouts.card_at(PITCH * SLOTS[slot] + self.rng.normal(0, 2, 2), self.rng.normal(0, 0.05))

    def where(self, card):
        return next(place for _, moved, place in reversed(self.moves) if moved == card and place is not None)

    def slot_of(self, card):
        return next(slot for slot, held in self.slots.items() if held == card)

    def free_slot(self):
        return next(slot for slot in range(len(SLOTS)) if slot not in self.slots)

    def lay_out(self, cards):
        for card in cards:
            self.moves.append((0, card, self.place(self.free_slot())))
            self.slots[self.free_slot()] = card

    def lay_pile(self, card, pile):
        self.moves.append((0, card, layouts.card_at(PILES[pile], self.rng.normal(0, 0.3))))

    def arm(self, time, seat):
        shoulder = SHOULDERS[seat] + self.rng.normal(0, 45, 2)
        arm = Arm(seat, *self.players[seat], shoulder, [(time, shoulder * 0.82)])
        self.arms.append(arm)
        return arm

    def lift(self, arm, card):
        arm.move(self.where(card).mean(axis=0))
        arm.wait(0.15)
        self.moves.append((arm.time, card, None))
        arm.holds.append([arm.time, math.inf, card])

    def put(self, arm, card, place):
        arm.move(place.mean(axis=0))
        arm.wait(0.15)
        self.moves.append((arm.time, card, place))
        for hold in arm.holds:
            hold[1] = min(hold[1], arm.time) if hold[2] == card else hold[1]

    def take(self, time, cards, seat, to_pile=False):
        arm = self.arm(time, seat)
        for card in cards:
            self.lift(arm, card)
            del self.slots[self.slot_of(card)]
        for card in cards if to_pile else ():
            self.put(arm, card, layouts.card_at(PILES[seat] + self.rng.normal(0, 3, 2), self.rng.normal(0, 0.15)))
        return arm.leave()

    def deal(self, time, cards, seat, slots=None):
        arm = self.arm(time, seat)
        arm.holds += [[time, math.inf, card] for card in reversed(cards)]
        for index, card in enumerate(cards):
            slot = slots[index] if slots else self.free_slot()
            self.put(arm, card, self.place(slot))
            self.slots[slot] = card
        return arm.leave()

    def rest_hand(self, time, card, seat, seconds):
        arm = self.arm(time, seat)
        arm.move(self.where(card).mean(axis=0))
        arm.wait(seconds)
        return arm.leave()

    def swap(self, time, old, new, seat):
        """Under the hand, with neither card seen to move."""
        end = self.rest_hand(time, old, seat, 0.8)
        middle = self.arms[-1].path[1][0] + 0.4
        self.moves += [(middle, old, None), (middle, new, self.where(old))]
        self.slots[self.slot_of(old)] = new
        return end

    def tidy(self, time, card, seat, to_free_slot=False):
        """Turn a card round and nudge it, or slide it to an empty place."""
        arm, slot = self.arm(time, seat), self.slot_of(card)
        target = self.free_slot() if to_free_slot else slot
        self.lift(arm, card)
        self.put(arm, card, np.roll(self.place(target), 2, axis=0) + self.rng.normal(0, 2, 2))
        self.slots[target] = self.slots.pop(slot)
        return arm.leave()

    def carry_through(self, time, card, seat):
        arm = self.arm(time, seat)
        arm.holds.append([time, math.inf, card])
        arm.move(self.rng.uniform(-90, 90, 2), speed=450)
        arm.wait(0.3)
        return arm.leave()

    def bump(self, time):
        self.bumps.append((time, self.rng.normal(0, (0.02, 0.012, 0.025))))
        return time + 0.3

    def change_lights(self, time):
        self.lights.append((time, self.rng.uniform(0.55, 1.05) * self.rng.uniform(0.9, 1.05, 3)))
        return time

    def cover_camera(self, time, seconds):
        self.covers.append((time, time + seconds))
        return time + seconds


class Camera:
    """Renders a script. The table is drawn again only when a card moves."""

    def __init__(self, script: Script, noise=2.5):
        self.script = script
        self._rng = np.random.default_rng(1)
        width, height = script.size_wh
        self._noise = (self._rng.standard_normal((height + 64, width, 3)) * noise).round().astype(np.int8)
        self._cloth = cv2.convertScaleAbs(smooth_noise(self._rng, script.size_wh, (14, 14)), alpha=9, beta=225)
        self._moves = sorted(script.moves, key=lambda move: move[0])
        self._drawn, self._table = -1, None

    def frames(self, rate=15):
        for index in range(round(self.script.duration * rate)):
            yield index / rate, self.frame(index / rate)

    def frame(self, time):
        script = self.script
        canvas = Canvas(self._table_at(time).copy())
        for arm in script.arms:
            if arm.path[0][0] <= time <= arm.time:
                self._draw_arm(canvas, arm, time)
        picture = self._shaken(canvas.picture, time)
        if any(start <= time < end for start, end in script.covers):
            picture = np.full_like(picture, (18, 16, 30))
        gains = next((gains for start, gains in reversed(script.lights) if start <= time), np.ones(3))
        picture = cv2.transform(picture, np.diag(gains * (1 + 0.07 * math.sin(time / 2.3))))
        offset = self._rng.integers(64)
        return cv2.add(picture, self._noise[offset : offset + len(picture)], dtype=cv2.CV_8U)

    def _face(self, card):
        if card not in self.script.faces:
            self.script.faces[card] = draw_face(self._rng, card, self.script.printing, self.script.size_wh[0] // 6)
        return self.script.faces[card]

    def _table_at(self, time):
        done = [move for move in self._moves if move[0] <= time]
        if len(done) != self._drawn:
            lying = {}
            for _, card, place in done:
                lying.pop(card, None)
                lying.update({} if place is None else {card: place})
            canvas = Canvas(self.script.surface.copy())
            for card, place in lying.items():
                corners = layouts.project(place, self.script.view)
                size = (1.3 * np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)).round().astype(int).tolist()
                canvas.lay(cv2.resize(self._face(card), size, interpolation=cv2.INTER_AREA), corners)
            self._drawn, self._table = len(done), cv2.GaussianBlur(canvas.picture, (0, 0), 0.6)
        return self._table

    def _draw_arm(self, canvas, arm, time):
        view, palm = self.script.view, arm.at(time)
        back = (arm.shoulder - palm) / np.linalg.norm(arm.shoulder - palm)
        side = np.array([-back[1], back[0]])
        for order, (start, end, card) in enumerate(arm.holds):
            if start <= time < end:
                place = layouts.card_at(palm - back * 38, math.atan2(back[1], back[0]) + math.pi / 2 + 0.1 * order)
                canvas.lay(self._face(card), layouts.project(place, view), shadow=(4, 5, 0.3))

        def limb(mask, start, end, width):
            along = (end - start) / np.linalg.norm(end - start)
            angles = np.linspace(-math.pi / 2, math.pi / 2, 7)
            cap = np.outer(np.cos(angles), along) + np.outer(np.sin(angles), (-along[1], along[0]))
            outline = np.vstack([end + cap * width / 2, start - cap * width / 2])
            cv2.fillConvexPoly(mask, layouts.project(outline, view).astype(np.int32), 255)

        hand, sleeve = np.zeros((2, *canvas.owner.shape), np.uint8)
        far_end = arm.shoulder * (0.62 if arm.seat == 0 and self.script.tilt > 30 else 1.1)
        limb(hand, palm - back * 8, palm + back * 30, 84)
        limb(hand, palm + back * 40, far_end, 60)
        for offset in (-33, -11, 11, 33):
            limb(hand, palm + side * offset * 0.9, palm - back * (62 - abs(offset) * 0.4) + side * offset * 1.1, 20)
        if arm.sleeve and np.dot(far_end - palm, back) > 160:
            limb(sleeve, palm + back * 150, far_end, 88)
        left, top, width, height = cv2.boundingRect(cv2.dilate(hand | sleeve, np.ones((25, 25), np.uint8)))
        if not width:
            return
        region = (slice(top, top + height), slice(left, left + width))
        smear = np.abs(np.subtract(*layouts.project([palm, arm.at(time - 0.012)], view))).clip(0, 14).astype(int) + 2
        for mask, colour in ((hand, arm.skin), (sleeve, arm.sleeve or arm.skin)):
            layer = cv2.merge([cv2.convertScaleAbs(self._cloth[region], alpha=level / 225) for level in colour])
            alpha = cv2.blur(mask[region], tuple(smear.tolist())).astype(np.float32) / 255
            canvas.cover(region, layer, alpha, 255, (6, 8, 0.25))

    def _shaken(self, picture, time):
        script = self.script
        width, height = script.size_wh
        x, y, turn = sum((size * np.clip((time - start) / 0.2, 0, 1) for start, size in script.bumps), np.zeros(3))
        sway = script.shake * np.array(
            [math.sin(time * 5.1) + 2 * math.sin(time * 0.9), math.sin(time * 6.7 + 1) + 2 * math.sin(time * 1.3)]
        )
        if not (x or script.shake):
            return picture
        warp = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(turn) + 0.05 * sway[0], 1)
        warp[:, 2] += sway + np.array([x, y]) * width
        return cv2.warpAffine(picture, warp, script.size_wh, borderMode=cv2.BORDER_REPLICATE)


def write_film(script, path, rate=15, codec="MJPG", noise=2.5):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, script.size_wh)
    for _, frame in Camera(script, noise).frames(rate):
        writer.write(frame)
    writer.release()
    return path
