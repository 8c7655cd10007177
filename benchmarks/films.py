"""The tracker and the referee on films: `python -m benchmarks.films tables|rough|photos|games [SEED...]`."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2

from benchmarks.photo_stories import photo_story
from setvision.game.cards import Card
from setvision.play.game import Game, Keeping
from setvision.referee.ledger import cards_in
from setvision.referee.results import first_setup
from setvision.referee.rules import HouseRules
from setvision.tracking.events import TableReporter
from setvision.watching.watcher import Watcher
from tests.support.film import Camera
from tests.support.script import Script
from tests.support.stories import PLAYERS, game_story, rough_story, table_story
from training.render.optics import through_jpeg

_RATE = 10
_TABLE_FILMS, _GAMES = 30, 10
_QUICK_RULING_SECONDS = 1.5

Story = Callable[[int], tuple[Script, list[tuple[float, set[Card]]]]]


def _table_film(story: Story, seed: int) -> Counter[str]:
    script, tables = story(seed)
    watcher, reporter = Watcher(), TableReporter()
    events = [
        event
        for time, frame in Camera(script).frames(_RATE)
        if (event := reporter.report(watcher.watch(time, through_jpeg(frame, 85))))
    ]
    exact = [set(cards_in(event["cards"])) for event in events] == [cards for _, cards in tables]
    for event in () if exact else events:
        off = min((set(cards_in(event["cards"])) ^ cards for _, cards in tables), key=len)
        print(f"Film {seed} at {event['time']} s: {len(event['cards'])} cards, off by {sorted(map(str, off))}")
    delay = max(event["time"] - gone for event, (gone, _) in zip(events, tables, strict=True)) if exact else 0
    print(
        f"Film {seed}: {f'exact, slowest table {delay:.1f} s after the hand left' if exact else 'NOT EXACT'}",
        flush=True,
    )
    return Counter({"films": 1, "exact": exact, "with a table over 1 s late": delay > 1})


def _game_film(seed: int) -> Counter[str]:
    script, takes = game_story(seed, hurried=seed % 2 == 1)
    watcher, game = Watcher(), Game(first_setup(PLAYERS, HouseRules()), Keeping(None, "a film", print))
    for time, frame in Camera(script).frames(_RATE):
        game.observe(watcher.watch(time, through_jpeg(frame, 85)), None)
        game.commit()
    calls = list(game.referee.ledger.calls)
    counts = Counter({"games": 1, "ended": bool(game.referee.ledger.over), "takes": len(takes)})
    for take in takes:
        call = next((call for call in calls if frozenset(call.cards) == take.cards and call.outcome != "unsure"), None)
        if call is None or call.player != take.player or call.time - take.hand_gone > _QUICK_RULING_SECONDS:
            ruling = call and f"{call.outcome} for {call.player} at {call.time:.1f} s"
            print(f"Game {seed}: {take.player}'s take ending at {take.hand_gone:.1f} s got {ruling}")
        if call is None:
            counts["not ruled"] += 1
            continue
        calls.remove(call)
        counts["wrong rulings"] += (call.outcome == "not-set") == take.is_set
        counts[f"within {_QUICK_RULING_SECONDS} s"] += call.time - take.hand_gone <= _QUICK_RULING_SECONDS
        counts[
            "to nobody"
            if call.player is None
            else "to the right player"
            if call.player == take.player
            else "to a wrong player"
        ] += 1
    counts["wrong rulings"] += sum(call.outcome != "unsure" for call in calls)
    print(f"Game {seed}: {dict(counts)}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["tables", "rough", "photos", "games"])
    parser.add_argument("seeds", type=int, nargs="*")
    parser.add_argument("--folder", type=Path, default=Path("../shared/photos"), help="of the real photos")
    options = parser.parse_args()
    stories: dict[str, Story] = {
        "tables": table_story,
        "rough": rough_story,
        "photos": partial(photo_story, options.folder),
    }
    film = partial(_table_film, stories[options.kind]) if options.kind in stories else partial(_game_film)
    count = _TABLE_FILMS if options.kind in stories else _GAMES
    total: Counter[str] = Counter()
    with Pool(2, cv2.setNumThreads, (1,)) as pool:
        for counts in pool.imap_unordered(film, options.seeds or range(count)):
            total.update(counts)
    print(dict(total))


if __name__ == "__main__":
    main()
