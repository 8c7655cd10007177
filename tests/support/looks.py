"""Looks at a table with no pictures, as fractional and as restless as the lookout's."""

import math
import random
from dataclasses import replace

from setvision.game.cards import full_deck
from setvision.game.variants import STANDARD
from setvision.geometry import IDENTITY, centre, off_centre, points_on
from setvision.referee.seats import spaced_seats
from setvision.referee.takes import Takes
from setvision.table.seen import known_card
from setvision.tracking.look import Fingertips, Look, Place
from setvision.tracking.reporting import TableReporter
from setvision.tracking.tracker import Tracker
from tests.support.seen import laid_out

DECK = full_deck()
SEATS = spaced_seats(["South", "West", "North", "East"])


def read(card, quad):
    return replace(known_card(0, card, quad), confidence=0.999)


class Table:
    """Stands in for the picture. `hands` holds fingertips by seat and number, and the other collections outlines.

    A `shaded` card cannot be read, though its ink shows. What is `card_like` is only so to the lookout.
    """

    def __init__(self, others=(), area=None, variant=STANDARD, rate=10):
        self.seen = [*(read(each.card, each.corners) for each in laid_out(DECK[: variant.layout])), *others]
        self.covered, self.held, self.card_like, self.backs, self.hands = set(), set(), set(), [], {}
        self.shaded, self.paleness, self.untouched_for, self.variant, self.rate = set(), 0.2, 1, variant, rate
        self.to_frame, self.states, self._rng, self._was_covered = IDENTITY, [], random.Random(0), set()
        self.tracker, self.reporter, self.takes = Tracker(area, variant), TableReporter(), Takes()
        self.is_stalled, self.to_wrist = False, (0, 0)
        self.time, self.events, self.taken, self.state = 0, [], [], self.tracker.state()
        self.wait(1)

    def at(self, quad):
        if quad not in self._places:
            self._places[quad] = self._place(quad, self._rng)
        return self._places[quad]

    def _place(self, quad, rng):
        middle = centre(quad)

        def share(quads, least=0.8):
            near = [each for each in quads if math.dist(each[0], middle) < 2 * math.dist(quad[0], quad[2])]
            if quad in near or not near:
                return bool(near) * rng.uniform(least, 0.98)
            points = [any(off_centre(each, point) < 1 for each in near) for point in points_on(quad)]
            return sum(points) / len(points) * rng.uniform(least, 0.98)

        covered = max(share(self.covered, 0.55), rng.uniform(0, 0.04))
        cards = share([*(seen.corners for seen in self.seen), *self.backs, *self.card_like, *self.shaded])
        card = max(cards, rng.uniform(0, self.paleness)) * (1 - covered)
        alike = max(share(self.shaded, 0.7), rng.uniform(0, 0.15))
        still_for = 0 if share(self._stirred) else self.untouched_for
        return Place(covered, card, share(self.held, 0.6), still_for, alike=alike)

    def wait(self, seconds=1):
        for _ in range(max(1, round(seconds * self.rate))):
            self.time, self._places = self.time + 1 / self.rate, {}
            self._stirred, self._was_covered = self.covered ^ self._was_covered, set(self.covered)
            sightings = tuple(replace(seen) for seen in self.seen if seen.corners not in self.covered)
            backs = tuple(quad for quad in self.backs if quad not in self.covered)
            tips = tuple(Fingertips(point, SEATS[seat], self.to_wrist) for (seat, _), point in self.hands.items())
            look = Look(self.time, self, sightings, backs, tips, size_wh=(700, 700), to_frame=self.to_frame)
            self.tracker.look(replace(look, repeated=self.is_stalled))
            before, self.state = self.state, self.tracker.state()
            self.states.append(self.state)
            self.events += filter(None, [self.reporter.report(self.state)])
            for seen in before.cards:
                if seen.card not in self.ids and seen.id in self.state.departures:
                    self.takes.note_gone(seen, self.state)
            for seen in self.state.cards:
                self.takes.forget(seen.card)
            self.taken += iter(lambda: self.takes.next_take(self.state, SEATS, self.variant), None)

    def lift(self, *grips, seconds=0.4):
        """Each grip is a hand, which is a seat and a number, and the card that it takes at the same moment."""
        lifted = [seen for seen in self.seen if seen.card in [card for _, card in grips]]
        self.hands |= {hand: centre(self.corners(card)) for hand, card in grips}
        self.covered = {seen.corners for seen in lifted}
        self.wait(seconds)
        self.seen, self.covered = [seen for seen in self.seen if seen not in lifted], set()

    def withdraw(self):
        self.hands = {}
        self.wait(1.5)

    def corners(self, card):
        return next(seen.corners for seen in self.seen if seen.card == card)

    @property
    def ids(self):
        return {seen.card: seen.id for seen in self.state.cards}

    @property
    def rulings(self):
        return [({seen.card for seen in each.cards}, each.clear, each.player) for each in self.taken]

    def take(self, seat, cards):
        for card in cards:
            self.lift(((seat, 1), card))
        self.withdraw()
