"""Whole games as the tracker would report them, with the simulator's own account of what happened."""

import json
import random
from dataclasses import dataclass, field

from setvision.play import actions
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.referee.ledger import Ledger
from setvision.referee.party import first_setup
from setvision.referee.referee import Referee
from setvision.referee.rules import HouseRules
from setvision.table.events import Outcome, event_from_json
from setvision.table.seen import known_card
from setvision.tracking.state import Departure, TableState, Visit

PLAYERS = ("Ada", "Ben", "Cleo")
VARIANTS: dict[str, dict[str, object]] = {
    "ultraset": {"variant": "ultraset"},
    "last card": {"last_card_down": True},
    "quick start": {"quick_start": "green"},
}
TICK = 0.2
BACK = ((0, 0), (57, 0), (57, 89), (0, 89))


class Table:
    """Cards on a table in front of a referee. Nothing reaches it until time passes."""

    def __init__(self, cards, players=PLAYERS, joined=False, folder=None, **rules):
        self.game = Game(first_setup(players, rules, joined), Storage(folder))
        self.lying, self.hidden, self.departures, self.ids = {}, set(), {}, {}
        self.face_down, self.unread = set(), 0
        self.time, self.moved_at, self.blind, self.events = 0, -1, False, self.game.commit()
        self.put(*cards)
        self.wait(1)

    @property
    def referee(self):
        return self.game.referee

    @property
    def scores(self):
        return self.referee.ledger.standings().scores

    def named(self, *names):
        self.events += self.game.commit()
        return [event.to_json() for event in self.events if event.name in names]

    def restart(self, watching=True):
        """As when the program is killed and resumed: only the stored events last."""
        self.events += self.game.commit()
        stored = (event_from_json(json.loads(json.dumps(event.to_json()))) for event in self.events)
        self.game.referee, self.departures = Referee(Ledger(stored)), {}
        self.wait(1, watching)

    def put(self, *cards, face_down=False):
        for card in cards:
            card_id = self.ids.setdefault(card, len(self.ids) + 1)
            self.lying[card] = known_card(0 if face_down else card_id, card)
            self.face_down = self.face_down | {card} if face_down else self.face_down - {card}
        self.moved_at = self.time

    def remove(self, *cards, by=None):
        for card in cards:
            self.hidden.discard(card)
            self.face_down.discard(card)
            seats = self.referee.ledger.seats
            visits = (Visit(0, seats[by], self.time, self.time),) if by in seats else ()
            self.departures[self.lying.pop(card).id] = Departure(self.time, self.time, visits)
        self.moved_at = self.time

    def take(self, cards, by=None):
        self.remove(*cards, by=by)
        self.wait(1)

    def wait(self, seconds, watching=True):
        for _ in range(max(1, round(seconds / TICK))):
            self.time = round(self.time + TICK, 3)
            if watching:
                hidden = hidden, settled = (
                    frozenset(self.ids[card] for card in self.hidden),
                    self.time - self.moved_at >= 0.5,
                )
                self.referee.observe(
                    TableState(
                        self.time,
                        cards=tuple(seen for card, seen in self.lying.items() if card not in self.face_down),
                        hidden=hidden,
                        settled=settled and not self.blind,
                        blind=self.blind,
                        departures=self.departures,
                        unread=(BACK,) * self.unread,
                        face_down=(BACK,) * len(self.face_down),
                    )
                )
        self.events += self.game.commit()


@dataclass
class Account:
    """`takes` holds the cards, the ruling and the player of each."""

    takes: list = field(default_factory=list)
    scores: dict = field(default_factory=lambda: dict.fromkeys(PLAYERS, 0))
    wrong_rulings: int = 0
    unsure: int = 0


class SimulatedGame:
    def __init__(self, seed, **rules):
        self.rng = random.Random(seed)
        self.variant = HouseRules().changed(rules).played
        self.deck = self.rng.sample(self.variant.deck(), self.variant.deck_size)
        self.strict = seed % 3 == 0
        self.table = Table([self.deck.pop() for _ in range(self.variant.layout)], wait_for_deal=self.strict, **rules)
        self.account = Account()
        self.largest_table = self.variant.layout
        self._settled_calls = 0

    def play(self):
        table, rng, variant = self.table, self.rng, self.variant
        while (sets := self._sets()) or self.deck:
            kind = rng.random()
            if not sets or (kind < 0.03 and self.deck and len(table.lying) < variant.layout + 2 * variant.take):
                self._deal(variant.take)
            elif kind < 0.13 and not variant.is_take(cards := rng.sample(list(table.lying), variant.take)):
                self._grab([cards], "not-set")
                self._put_back(cards)
            elif kind < 0.18:
                table.take([lifted := rng.choice(list(table.lying))], rng.choice(PLAYERS))
                self._put_back([lifted])
            else:
                self._good_grab(sets, hurried=kind > 0.7)
        table.wait(32 if table.face_down else 2)
        return self

    @property
    def went_right(self):
        """No wrong ruling, the right scores, and one end, whose last cards add up where they should."""
        ends = [end["adds_up"] for end in self.table.named("game-over")]
        scores_agree = self.table.scores == self.account.scores
        return not self.account.wrong_rulings and scores_agree and ends == [self.variant.sums_to_zero or None]

    def _sets(self):
        cards = list(self.table.lying)
        return [[cards[position] for position in found] for found in self.variant.find(cards)]

    def _good_grab(self, sets, hurried):
        first = self.rng.choice(sets)
        second = next((cards for cards in sets if not set(cards) & set(first)), None) if hurried else None
        if second and not self.strict and self.rng.random() < 0.7:
            self._grab([first, second], "set")
        else:
            self._grab([first], "set")
            if second and len(self.deck) > 1 and len(self.table.lying) < self.variant.layout:  # During the deal.
                self.table.put(self.deck.pop())
                self.table.wait(0.4)
                self._grab([second], "early" if self.strict else "set")
                if self.strict:
                    self._put_back(second)
        self._deal(self.variant.layout - len(self.table.lying))

    def _grab(self, grabs, ruling):
        """The cards go under the hands, and their places come into view one by one."""
        table, rng, schedule = self.table, self.rng, []
        for order, (cards, player) in enumerate(zip(grabs, rng.sample(PLAYERS, 2), strict=False)):
            start, pace = order * rng.choice([0, 0.4, 1]), rng.choice([0, 0.2, 0.2, 0.5, 1.4])
            seen_from = player if rng.random() < 0.85 else None
            schedule += [(start + index * pace, card, seen_from) for index, card in enumerate(cards)]
            table.hidden |= set(cards) if pace < 1 else set()
            self.account.takes.append((frozenset(cards), ruling, player))
            self.account.scores[player] += {"set": 1, "not-set": -1, "early": 0}[ruling]
        table.wait(0.2)
        began = table.time
        for when, card, seen_from in sorted(schedule, key=lambda step: step[0]):
            while table.time < began + when - 1e-6:
                table.wait(TICK, watching=rng.random() > 0.15)
            table.remove(card, by=seen_from)
        table.wait(1.4)
        self._act_as_host()

    def _act_as_host(self):
        """Check each new ruling, answer the referee's questions, and sometimes make a slip and undo it."""
        referee, account = self.table.referee, self.account
        if len(referee.ledger.calls) < len(account.takes):
            self.table.wait(5)
        truths = account.takes[self._settled_calls :]
        calls = referee.ledger.calls[self._settled_calls :]
        account.wrong_rulings += abs(len(calls) - len(truths))
        for call in sorted(calls, key=lambda call: call.outcome is Outcome.UNSURE)[: len(truths)]:
            truth = next((truth for truth in truths if truth[0] == frozenset(call.cards)), truths[0])
            truths.remove(truth)
            cards, ruling, player = truth
            if call.outcome is Outcome.UNSURE:
                account.unsure += 1
                actions.overrule(self.table.game, call.number, Outcome(ruling), player)
                continue
            account.wrong_rulings += (cards, ruling) != (frozenset(call.cards), call.outcome) or call.player not in (
                None,
                player,
            )
            if call.player is None:
                actions.assign(self.table.game, call.number, player)
            if self.rng.random() < 0.05 and not referee.ledger.over:
                actions.overrule(self.table.game, call.number, Outcome.VOID)
                actions.undo(self.table.game)
        self._settled_calls = len(account.takes)

    def _put_back(self, cards):
        self.table.put(*cards)
        self.table.wait(0.8)

    def _deal(self, count):
        for _ in range(min(count, len(self.deck))):
            self.table.put(self.deck.pop(), face_down=self.variant.last_card_down and not self.deck)
            self.table.wait(TICK, watching=self.rng.random() > 0.15)
        self.table.wait(0.8)
        self.largest_table = max(self.largest_table, len(self.table.lying))
