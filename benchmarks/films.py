"""The tracker and the referee on films: `python -m benchmarks.films KIND [SEED...]`."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2

import setvision
from benchmarks.photo_stories import photo_story
from setvision.game.cards import Card
from setvision.referee.first_touch import first_touch
from setvision.table.events import Event, GameOver, Take
from setvision.tracking.reporting import TableReporter
from setvision.watching.watcher import Watcher
from tests.support.film import Camera
from tests.support.script import Script
from tests.support.stories import PLAYERS, game_story, race_story, rough_story, table_story
from training.render.optics import through_jpeg

_RATE = 10
_TABLE_FILMS, _GAMES, _OF_A_VARIANT = 30, 10, 3
_GAME_RULES: dict[str, dict[str, object]] = {
    "games": {},
    "ultraset": {"variant": "ultraset"},
    "quick-start": {"quick_start": "green"},
    "last-card": {"last_card_down": True},
}
_QUICK_RULING_SECONDS = 1.5
_GUESSING_SECONDS = 33  # Nobody in a film names the face-down card, and the referee waits for that.

Story = Callable[[int], tuple[Script, list[tuple[float, set[Card]]]]]


def _table_film(story: Story, seed: int) -> Counter[str]:
    script, tables = story(seed)
    watcher, reporter = Watcher(), TableReporter()
    events = [
        event
        for time, frame in Camera(script).frames(_RATE)
        if (event := reporter.report(watcher.watch(time, through_jpeg(frame, 85))))
    ]
    exact = [{seen.card for seen in event.cards} for event in events] == [cards for _, cards in tables]
    for event in () if exact else events:
        off = min(({seen.card for seen in event.cards} ^ cards for _, cards in tables), key=len)
        print(f"Film {seed} at {event.time} s: {len(event.cards)} cards, off by {sorted(map(str, off))}")
    delay = max(event.time - gone for event, (gone, _) in zip(events, tables, strict=True)) if exact else 0
    print(
        f"Film {seed}: {f'exact, slowest table {delay:.1f} s after the hand left' if exact else 'NOT EXACT'}",
        flush=True,
    )
    return Counter({"films": 1, "exact": exact, "with a table over 1 s late": delay > 1})


def _played(script: Script, rules: Mapping[str, object]) -> list[Event]:
    with setvision.Game(PLAYERS, rules) as game:
        events = []
        for time, frame in Camera(script).frames(_RATE):
            events += game.feed(time, filmed := through_jpeg(frame, 85))
        for second in range(1, _GUESSING_SECONDS if rules.get("last_card_down") else 0):
            events += game.feed(time + second, filmed)
        return events


def _game_film(rules: Mapping[str, object], seed: int) -> Counter[str]:
    script, takes = game_story(seed, hurried=seed % 2 == 1, rules=rules)
    events = _played(script, rules)
    calls = [event for event in events if isinstance(event, Take) and event.verdict != "unsure"]
    counts = Counter({"games": 1, "ended": any(isinstance(event, GameOver) for event in events), "takes": len(takes)})
    for take in takes:
        call = next((call for call in calls if frozenset(call.cards) == take.cards), None)
        if call is None or call.player != take.player or call.time - take.hand_gone > _QUICK_RULING_SECONDS:
            ruling = call and f"{call.verdict} for {call.player} at {call.time:.1f} s"
            print(f"Game {seed}: {take.player}'s take ending at {take.hand_gone:.1f} s got {ruling}")
        if call is None:
            counts["not ruled"] += 1
            continue
        calls.remove(call)
        counts["wrong rulings"] += (call.verdict == "not-set") == take.is_set
        counts[f"within {_QUICK_RULING_SECONDS} s"] += call.time - take.hand_gone <= _QUICK_RULING_SECONDS
        counts[{None: "to nobody", take.player: "to the right player"}.get(call.player, "to a wrong player")] += 1
    counts["wrong rulings"] += len(calls)
    print(f"Game {seed}: {dict(counts)}", flush=True)
    return counts


def _race_film(seed: int) -> Counter[str]:
    script, races = race_story(seed)
    calls = {frozenset(event.cards): event for event in _played(script, {}) if isinstance(event, Take)}
    counts = Counter({"races": len(races)})
    for race in races:
        call = calls.get(race.cards)
        first, player = (first_touch(call).first, call.player) if call else (None, None)
        counts[{None: "nobody named first", race.first: "named the first"}.get(first, "named a wrong first")] += 1
        counts[{None: "to nobody", race.taker: "to the right player"}.get(player, "to a wrong player")] += 1
        print(
            f"Race {seed} at {race.touched:.1f} s, {race.first} by {abs(race.lead)} s: {first} named, {player} credited"
        )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["tables", "rough", "photos", "races", *_GAME_RULES])
    parser.add_argument("seeds", type=int, nargs="*")
    parser.add_argument("--folder", type=Path, default=Path("../shared/photos"), help="of the real photos")
    options = parser.parse_args()
    kinds: dict[str, tuple[Callable[[int], Counter[str]], int]] = {
        "tables": (partial(_table_film, table_story), _TABLE_FILMS),
        "rough": (partial(_table_film, rough_story), _TABLE_FILMS),
        "photos": (partial(_table_film, partial(photo_story, options.folder)), _TABLE_FILMS),
        "races": (_race_film, _GAMES),
    }
    kinds |= {
        kind: (partial(_game_film, rules), _OF_A_VARIANT if rules else _GAMES) for kind, rules in _GAME_RULES.items()
    }
    film, count = kinds[options.kind]
    total: Counter[str] = Counter()
    with Pool(2, cv2.setNumThreads, (1,)) as pool:
        for counts in pool.imap_unordered(film, options.seeds or range(count)):
            total.update(counts)
    print(dict(total))


if __name__ == "__main__":
    main()
