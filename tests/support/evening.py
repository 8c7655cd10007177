"""A table for the page's tests, in scenes that a test plays one by one."""

import cv2
import numpy as np

from setvision.game.cards import Shape
from setvision.game.solver import find_sets, is_set
from tests.support.film import Camera
from tests.support.script import Script
from tests.support.stories import shuffled_deck
from training.render.surfaces import plain_surface

BOTTOM, LEFT, TOP, RIGHT = range(4)
RATE = 6


class Table:
    """Each method is a scene, and returns its frames. `rectangles` gives the edition with orange ink."""

    def __init__(self, seed=5, rectangles=False):
        cloth = plain_surface(np.random.default_rng(seed), (960, 540), (70, 90, 45), 0.015)
        self._script = Script(
            seed, tilt=12, angular=Shape.RECTANGLE if rectangles else Shape.DIAMOND, shake=0, surface=cloth
        )
        inks = self._script.printing.inks
        inks.update(red=(25.0, 110.0, 240.0) if rectangles else (45.0, 40.0, 225.0))
        inks.update(green=(80.0, 150.0, 10.0), purple=(130.0, 40.0, 85.0))
        self._time, self._held = 0.0, None
        self._lay_out()

    @property
    def cards(self):
        return [card for _, card in sorted(self._script.slots.items())]

    def a_set(self):
        return [self.cards[position] for position in find_sets(self.cards)[0]]

    def no_set(self):
        return next(cards for start in range(9) if not is_set(cards := self.cards[start : start + 3]))

    def still(self, seconds=0.1):
        return self._until(self._time + seconds)

    def take(self, cards, seat):
        self._held = cards, [self._script.slot_of(card) for card in cards], seat
        return self._until(self._script.take(self._time, cards, seat) + 0.3)

    def race(self, cards, seat, rival):
        """The rival's hand is on the cards first, and gives way."""
        return self._until(self._script.race(self._time + 2, cards, seat, rival, -1.4, rests=0.45)[0] + 0.3)

    def put_back(self):
        cards, slots, seat = self._held
        return self._until(self._script.deal(self._time, cards, seat, slots) + 0.3)

    def deal(self):
        return self._until(self._script.deal(self._time, [self._deck.pop() for _ in range(3)], LEFT) + 0.3)

    def new_deal(self):
        self._script.cut(self._time, self.cards)
        bare = self.still(1)
        self._lay_out()
        return bare + self.still(0.3)

    def _lay_out(self):
        script = self._script
        while len(find_sets((deck := shuffled_deck(script))[:12])) < 5:
            pass
        for slot, card in enumerate(deck[:12]):
            script.moves.append((self._time, card, script.place(slot)))
            script.slots[slot] = card
        self._deck = deck[12:]

    def _until(self, end):
        camera, times = Camera(self._script), np.arange(self._time, end - 1e-6, 1 / RATE)
        self._time = end
        return [camera.frame(time) for time in times]


def jpeg(frame_bgr):
    return cv2.imencode(".jpg", frame_bgr, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
