"""The tracker and the referee on rendered films: `python -m benchmarks.films tables|games [SEED...]`.

With `--photos FOLDER`, the cards and the table top are cut from real photos of at least 12 cards.
"""

from __future__ import annotations

import argparse
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import setvision
from setvision.live.game import Game, Keeping
from setvision.live.watcher import Watcher
from setvision.referee.ledger import cards_in
from setvision.referee.results import first_setup
from setvision.referee.rules import HouseRules
from setvision.tracking.events import TableReporter
from setvision.vision.arrays import UNIT_SQUARE
from tests.support.film import Camera
from tests.support.stories import PLAYERS, game_story, table_story
from training.render.optics import through_jpeg

_RATE = 10
_QUICK_RULING_SECONDS = 1.5


def _cut_from_photos(folder: Path, seed: int) -> dict[str, Any]:
    """The look of a film: real faces from a run of photos, on a strip of the first one's table."""
    paths, faces, surface = sorted(folder.glob("*.jpg")), {}, None
    for path in (paths[(seed * 11 + step) % len(paths)] for step in range(len(paths))):
        photo = np.asarray(cv2.imread(str(path)))
        cards = setvision.find(photo).cards
        for seen in (seen for seen in cards if seen.certain):
            warp = cv2.getPerspectiveTransform(
                np.array(seen.corners, np.float32), UNIT_SQUARE * np.array((102, 160), np.float32)
            )
            faces[seen.card] = cv2.warpPerspective(cv2.blur(photo, (2, 2)), warp, (102, 160))
        if surface is None and cards and (top := int(min(y for seen in cards for _, y in seen.corners))) > 120:
            strip = cv2.resize(photo[:top], (960, max(1, top * 960 // photo.shape[1])), interpolation=cv2.INTER_AREA)
            surface = np.pad(strip, ((0, 540), (0, 0), (0, 0)), "symmetric")[:540]
        if len(faces) >= 32 and surface is not None:
            break
    return {"deck": list(faces), "faces": faces, "surface": surface}


def _table_film(photos: Path | None, height: int, seed: int) -> Counter[str]:
    script, tables = table_story(
        seed, **(_cut_from_photos(photos, seed) if photos else {"size_wh": (height * 16 // 9, height)})
    )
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
    parser.add_argument("kind", choices=["tables", "games"])
    parser.add_argument("seeds", type=int, nargs="*")
    parser.add_argument("--photos", type=Path)
    parser.add_argument("--height", type=int, default=540, help="of rendered table films")
    options = parser.parse_args()
    film, count = (
        (partial(_table_film, options.photos, options.height), 30)
        if options.kind == "tables"
        else (partial(_game_film), 10)
    )
    total: Counter[str] = Counter()
    with Pool(2, cv2.setNumThreads, (1,)) as pool:
        for counts in pool.imap_unordered(film, options.seeds or range(count)):
            total.update(counts)
    print(dict(total))


if __name__ == "__main__":
    main()
