"""A script of what arms, light and the camera do at a table. The film maker renders it."""

import math
from dataclasses import dataclass, field

import numpy as np

from setvision.game.cards import Shape
from training.render import layouts
from training.render.chance import any_colour, pale_colour
from training.render.faces import random_printing
from training.render.hands import random_skin
from training.render.surfaces import plain_surface, random_surface, wood_surface
from training.render.tables import fitted_view

PITCH = np.array([72.0, 103.0])
SLOTS = [(column, row) for column in (-1.5, -0.5, 0.5, 1.5, 2.5, -2.5, 3.5) for row in (-1, 0, 1)]
PILES = [(-330, 95), (-330, -95), (350, -95), (350, 95)]
# Where each seat's shoulder is, in millimetres: bottom, left, top and right of the picture.
SHOULDERS = np.array([(0, 620), (-760, 0), (0, -800), (760, 0)], float)
HAND_SPEED = 850
TURN_SECONDS = 0.8


@dataclass
class Hold:
    """A card in a hand. `corners` are from the palm, and without them the card is mostly under the hand."""

    card: object
    start: float
    end: float = math.inf
    corners: np.ndarray | None = None


@dataclass
class Arm:
    seat: int
    skin: tuple
    sleeve: tuple | None
    shoulder: np.ndarray
    path: list = field(default_factory=list)
    holds: list = field(default_factory=list)
    shadow: tuple | None = None
    """The depth and softness of an arm that passes above the view and shows only as a shadow."""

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
        self.pitch, self.places, self.flat_arms, self.noise = PITCH, None, False, 2.5
        self.arms, self.moves, self.bumps, self.lights, self.lamps, self.covers = [], [], [], [], [], []
        self.turns, self.face_down_until = [], {}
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
        if self.places:
            return self.places[slot]
        return layouts.card_at(self.pitch * SLOTS[slot] + self.rng.normal(0, 2, 2), self.rng.normal(0, 0.05))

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
        arm.holds.append(Hold(card, arm.time))

    def put(self, arm, card, place):
        arm.move(place.mean(axis=0))
        arm.wait(0.15)
        self.moves.append((arm.time, card, place))
        for hold in arm.holds:
            hold.end = min(hold.end, arm.time) if hold.card == card else hold.end

    def take(self, time, cards, seat, to_pile=False):
        arm = self.arm(time, seat)
        for card in cards:
            self.lift(arm, card)
            del self.slots[self.slot_of(card)]
        for card in cards if to_pile else ():
            self.put(arm, card, layouts.card_at(PILES[seat] + self.rng.normal(0, 3, 2), self.rng.normal(0, 0.15)))
        return arm.leave()

    def race(self, time, cards, seat, rival, lead, rests=0.15):
        """A rival's fingers reach the last card `lead` seconds after the taker's reach the first, and take nothing.

        Also returns when the taker's did.
        """
        end = self.take(time, cards, seat)
        taker, arm = self.arms[-1], self.arm(0, rival)
        place = next(place for _, card, place in reversed(self.moves) if card == cards[-1] and place is not None)
        arm.move(place.mean(axis=0))
        arm.wait(rests)
        arm.leave()
        delay = taker.path[1][0] + lead - arm.path[1][0]
        arm.path = [(when + delay, point) for when, point in arm.path]
        return max(end, arm.time), taker.path[1][0]

    def turn_up(self, time, cards, seat):
        """Turn over cards that were dealt face down."""
        arm = self.arm(time, seat)
        for card in cards:
            arm.move(self.where(card).mean(axis=0))
            arm.wait(0.3)
            self.face_down_until[card] = arm.time
            self.moves.append((arm.time, card, self.where(card)))
        return arm.leave()

    def deal(self, time, cards, seat, slots=None):
        arm = self.arm(time, seat)
        arm.holds += [Hold(card, time) for card in reversed(cards)]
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
        arm.holds.append(Hold(card, time))
        arm.move(self.rng.uniform(-90, 90, 2), speed=450)
        arm.wait(0.3)
        return arm.leave()

    def show(self, time, card, seat, seconds):
        """Hold a card still over the table by its very end, so that its symbols all show."""
        arm = self.arm(time, seat)
        towards = -arm.shoulder / np.linalg.norm(arm.shoulder)
        angle = math.atan2(towards[1], towards[0]) + math.pi / 2
        arm.holds.append(Hold(card, time, corners=1.1 * layouts.card_at(towards * 96, angle)))
        arm.move(self.rng.uniform(-110, 110, 2) - towards * 96, speed=450)
        arm.wait(seconds)
        return arm.leave()

    def slide(self, time, card, seat):
        """Push a card away and back with the fingertips, in plain view."""
        arm, place = self.arm(time, seat), self.where(card)
        grip = place.mean(axis=0) + 92 * arm.shoulder / np.linalg.norm(arm.shoulder)
        nudge = self.rng.normal(0, 2, 2)
        arm.move(grip)
        arm.holds.append(hold := Hold(card, arm.time, corners=place - grip))
        arm.move(grip + self.rng.normal(0, 22, 2), speed=70)
        arm.move(grip + nudge, speed=70)
        hold.end = arm.time
        self.moves += [(hold.start, card, None), (hold.end, card, place + nudge)]
        return arm.leave()

    def cast_shadow(self, time, card, seat, seconds):
        end = self.rest_hand(time, card, seat, seconds)
        self.arms[-1].shadow = (self.rng.uniform(0.25, 0.55), self.rng.choice([3, 15, 50]))
        return end

    def cut(self, time, cards):
        """The cards are gone from one frame to the next, as in an edited film."""
        for card in cards:
            self.moves.append((time, card, None))
            del self.slots[self.slot_of(card)]
        return time

    def switch_lamp(self, time):
        """Light from one side, in place of even light."""
        self.lamps.append((time, self.rng.uniform(0.5, 1.05, (2, 2, 1)) * self.rng.uniform(0.92, 1.05, 3)))
        return time

    def bump(self, time):
        self.bumps.append((time, self.rng.normal(0, (0.02, 0.012, 0.025))))
        return time + 0.3

    def turn_camera(self, time, quarters):
        """The phone is turned round its lens, and its picture changes shape when it ends up on its side."""
        self.turns.append((time, quarters))
        return time + TURN_SECONDS

    def change_lights(self, time):
        self.lights.append((time, self.rng.uniform(0.55, 1.05) * self.rng.uniform(0.9, 1.05, 3)))
        return time

    def cover_camera(self, time, seconds):
        self.covers.append((time, time + seconds))
        return time + seconds
