"""Simulated players, and the events of their games. They know nothing of how the coach models them.

Each has a way of searching, which gives the time at which they see a set. Games are written straight as events,
since thousands are needed.
"""

import json
import math
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import combinations, starmap

from setvision.coach.history import History
from setvision.coach.summary import summarise
from setvision.coach.timeline import Timeline
from setvision.game.reasons import broken_in
from setvision.record.log import FORMAT, LOG_NAME, VERSION
from setvision.referee.party import first_setup
from setvision.referee.rules import HouseRules
from setvision.table import events as ev
from setvision.table.seen import known_card
from tests.support.seen import quad_at

FIRST_DAY = datetime(2026, 1, 1, 19, tzinfo=UTC)


def kind_of(cards):
    return sum(len({card.code[feature] for card in cards}) > 1 for feature in range(4))


def scanning(rng, cards, sets):
    """Tries pairs in any order, and sees a set when one of its pairs comes up."""
    pairs = math.comb(len(cards), 2)
    tries = iter(rng.sample(range(pairs), min(pairs, 3 * len(sets))) * len(sets))
    return [1 + min(next(tries) for _ in range(3)) + rng.random() for _ in sets]


def glancing(rng, cards, sets):
    """Any set may leap out at any moment, after a first look."""
    return [2 + rng.expovariate(1 / 20) for _ in sets]


def pondering(rng, cards, sets):
    """Takes a very uneven time over a table, however many sets it holds."""
    first = rng.lognormvariate(math.log(10), 0.7)
    return [first * (1 + order) for order in rng.sample(range(len(sets)), len(sets))]


@dataclass(frozen=True)
class Player:
    """They take `slowness` times as long as their search does, and four times that over a set that they `overlook`."""

    name: str
    slowness: float = 1
    search: object = glancing
    overlooks: object = lambda cards: False
    slips: float = 0
    """Wrong takes for each table."""
    trips_on: str | None = None

    def first_seen(self, rng, cards, sets):
        times = self.search(rng, cards, sets)
        slowed = [self.slowness * (4 if self.overlooks(each) else 1) for each in sets]
        return min(zip(map(math.prod, zip(times, slowed, strict=True)), sets, strict=True), key=lambda seen: seen[0])

    def wrong_take(self, rng, cards, size):
        near = [take for take in combinations(cards, size) if len(broken_in(take)) == 1]
        own = [take for take in near if broken_in(take) == (self.trips_on,)]
        return rng.choice(own if own and rng.random() < 0.7 else near) if near else None


MATCHES = {
    "glancing": [Player("Ada", 1.5), Player("Ben", 2.17)],
    "scanning": [Player("Ada", 1, scanning), Player("Ben", 1.53, scanning)],
    "pondering": [Player("Ada", 1.5, pondering), Player("Ben", 2.1, pondering)],
    "unlike": [Player("Ada", 1, scanning), Player("Ben", 0.95, pondering, slips=0.05)],
}
"""In each, Ada wins about nine games in ten."""


@dataclass
class Played:
    events: list = field(default_factory=list)
    scores: dict = field(default_factory=dict)
    times: dict = field(default_factory=dict)


def play(players, seed, unevenness=0.25, **rules):
    """`unevenness` is the spread, as a logarithm, of how hard tables are for everyone."""
    rng, names = random.Random(seed), [player.name for player in players]
    variant, waits = HouseRules().changed(rules).played, rules.get("handicap", {})
    game = Played([first_setup(names, rules)], dict.fromkeys(names, 0), {name: [] for name in names})
    deck = rng.sample(variant.deck(), variant.deck_size)
    cards, deck = deck[: variant.layout], deck[variant.layout :]
    now = dealt_at = 1.0
    calls = 0

    def take(taken, player, began, broken=()):
        nonlocal calls
        calls += 1
        game.scores[player.name] += -1 if broken else 1
        facts = {"verdict": "not-set" if broken else "set", "broken": broken, "since_deal": began - dealt_at}
        game.events.append(ev.Take(time=began + 1, call=calls, player=player.name, cards=taken, **facts))

    while True:
        game.events.append(ev.TableSeen(time=now, cards=tuple(starmap(_laid, enumerate(cards))), deck=len(deck)))
        if sets := [tuple(cards[index] for index in found) for found in variant.find(cards)]:
            hardness = rng.lognormvariate(0, unevenness)
            grabs = []
            for player in players:
                seconds, seen = player.first_seen(rng, cards, sets)
                free_at = dealt_at + waits.get(player.name, 0) + 0.01
                grabs.append((max(now + seconds * hardness, free_at) + rng.uniform(0.2, 0.8), player, seen))
            began, finder, seen = min(grabs, key=lambda grab: grab[0])
            for player in players:
                if rng.random() < player.slips and (wrong := player.wrong_take(rng, cards, variant.take)):
                    take(wrong, player, max(now, began - 1.1), broken_in(wrong))
                    game.events.append(ev.Return(time=began, cards=wrong, call=calls, won=False, whole=True))
            take(seen, finder, began)
            game.times[finder.name].append(began - now)
            cards, now = [card for card in cards if card not in seen], began + 1
        elif not deck:
            break
        if deck and (not sets or len(cards) < variant.layout):
            new, deck = deck[: variant.take], deck[variant.take :]
            cards, now, dealt_at = cards + new, now + 4, now + 4
            game.events.append(ev.Deal(time=now, cards=tuple(new), deck=len(deck)))
    winners = tuple(name for name in names if game.scores[name] == max(game.scores.values()))
    game.events.append(ev.GameOver(time=now, scores=game.scores, winners=winners, adds_up=None))
    return game


def win_rate(players, games, **rules):
    """Of the first player, in fresh games. A tie is shared."""
    winners = (play(players, f"trial {game}", **rules).events[-1].winners for game in range(games))
    return sum((players[0].name in each) / len(each) for each in winners) / games


@cache
def _laid(index, card):
    return known_card(index + 1, card, quad_at(index // 3, index % 3))


def summary_of(game):
    return summarise(Timeline(game.events))


def history_of(games):
    return History((None, summary_of(game)) for game in games)


def store(folder, events, number=0):
    """As the record of a game played `number` days after the first."""
    record = folder / f"game-{number:04d}"
    record.mkdir(parents=True)
    header = {"format": FORMAT, "version": VERSION, "started": (FIRST_DAY + timedelta(number)).isoformat()}
    lines = [header, *(event.to_json() for event in events)]
    (record / LOG_NAME).write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return record
