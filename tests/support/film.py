"""The film maker: it renders a script as video."""

import math

import cv2
import numpy as np

from setvision.pictures.arrays import warped
from tests.support.script import TURN_SECONDS, Script
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import smooth_noise
from training.render.faces import draw_face
from training.render.props import card_back


class Camera:
    """Renders a script. The table is drawn again only when a card moves."""

    def __init__(self, script: Script):
        self.script = script
        self._rng = np.random.default_rng(1)
        width, height = script.size_wh
        self._noise = (self._rng.standard_normal((height + 64, width, 3)) * script.noise).round().astype(np.int8)
        weave = smooth_noise(self._rng, script.size_wh, (14, 14))
        self._cloth = cv2.convertScaleAbs(weave, alpha=0 if script.flat_arms else 9, beta=225)
        self._back = cv2.resize(
            card_back(np.random.default_rng(2)), (width // 9, width // 6), interpolation=cv2.INTER_AREA
        )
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
        picture = self._shaken(self._under_lamp(canvas.picture, time), time)
        if any(start <= time < end for start, end in script.covers):
            picture = np.full_like(picture, (18, 16, 30))
        gains = next((gains for start, gains in reversed(script.lights) if start <= time), np.ones(3))
        picture = cv2.transform(picture, np.diag(gains * (1 + 0.07 * math.sin(time / 2.3))))
        offset = self._rng.integers(64)
        return self._turned(cv2.add(picture, self._noise[offset : offset + len(picture)], dtype=cv2.CV_8U), time)

    def _turned(self, picture, time):
        for start, quarters in self.script.turns:
            height, width = picture.shape[:2]
            if time >= start + TURN_SECONDS:
                picture = np.ascontiguousarray(np.rot90(picture, quarters))
            elif time > start:
                warp = cv2.getRotationMatrix2D(
                    (width / 2, height / 2), 90 * quarters * (time - start) / TURN_SECONDS, 1
                )
                picture = cv2.blur(cv2.warpAffine(picture, warp, (width, height), borderValue=(60, 70, 80)), (15, 15))
        return picture

    def _under_lamp(self, picture, time):
        corners = next((corners for start, corners in reversed(self.script.lamps) if start <= time), None)
        if corners is None:
            return picture
        return cv2.multiply(picture, cv2.resize((corners * 200).astype(np.uint8), self.script.size_wh), scale=1 / 200)

    def _face(self, card, time):
        if time < self.script.face_down_until.get(card, 0):
            return self._back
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
                corners = warped(place, self.script.view)
                size = (1.3 * np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)).round().astype(int).tolist()
                canvas.lay(cv2.resize(self._face(card, time), size, interpolation=cv2.INTER_AREA), corners)
            self._drawn, self._table = len(done), cv2.GaussianBlur(canvas.picture, (0, 0), 0.6)
        return self._table

    def _draw_arm(self, canvas, arm, time):
        view, palm = self.script.view, arm.at(time)
        back = (arm.shoulder - palm) / np.linalg.norm(arm.shoulder - palm)
        side = np.array([-back[1], back[0]])
        for order, hold in enumerate(arm.holds):
            if hold.start <= time < hold.end:
                in_palm = layouts.card_at(-back * 38, math.atan2(back[1], back[0]) + math.pi / 2 + 0.1 * order)
                place = palm + (in_palm if hold.corners is None else hold.corners)
                canvas.lay(self._face(hold.card, time), warped(place, view), shadow=(4, 5, 0.3))

        def limb(mask, start, end, width):
            along = (end - start) / np.linalg.norm(end - start)
            angles = np.linspace(-math.pi / 2, math.pi / 2, 7)
            cap = np.outer(np.cos(angles), along) + np.outer(np.sin(angles), (-along[1], along[0]))
            outline = np.vstack([end + cap * width / 2, start - cap * width / 2])
            cv2.fillConvexPoly(mask, warped(outline, view).astype(np.int32), 255)

        hand, sleeve = np.zeros((2, *canvas.owner.shape), np.uint8)
        far_end = arm.shoulder * (0.62 if arm.seat == 0 and self.script.tilt > 30 else 1.1)
        limb(hand, palm - back * 8, palm + back * 30, 84)
        limb(hand, palm + back * 40, far_end, 60)
        for offset in (-33, -11, 11, 33):
            limb(hand, palm + side * offset * 0.9, palm - back * (62 - abs(offset) * 0.4) + side * offset * 1.1, 20)
        if arm.sleeve and np.dot(far_end - palm, back) > 160:
            limb(sleeve, palm + back * 150, far_end, 88)
        if arm.shadow:
            depth, softness = arm.shadow
            shade = cv2.blur(cv2.dilate(hand | sleeve, np.ones((41, 41), np.uint8)), (softness, softness))
            light = cv2.cvtColor(cv2.convertScaleAbs(shade, alpha=-depth, beta=255), cv2.COLOR_GRAY2BGR)
            canvas.picture = cv2.multiply(canvas.picture, light, scale=1 / 255)
            return
        left, top, width, height = cv2.boundingRect(cv2.dilate(hand | sleeve, np.ones((25, 25), np.uint8)))
        if not width:
            return
        region = (slice(top, top + height), slice(left, left + width))
        smear = np.abs(np.subtract(*warped([palm, arm.at(time - 0.012)], view))).clip(0, 14).astype(int) + 2
        for mask, colour in ((hand, arm.skin), (sleeve, arm.sleeve or arm.skin)):
            layer = cv2.merge([cv2.convertScaleAbs(self._cloth[region], alpha=level / 225) for level in colour])
            alpha = cv2.blur(mask[region], tuple(smear.tolist())).astype(np.float32) / 255
            canvas.cover(region, layer, alpha, 255, (6, 8, 0 if self.script.flat_arms else 0.25))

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


def write_film(script, path, rate=15, codec="MJPG"):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, script.size_wh)
    for _, frame in Camera(script).frames(rate):
        writer.write(frame)
    writer.release()
    return path
