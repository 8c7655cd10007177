"""Try the tracker and the referee on stored looks, with no pictures: `python -m benchmarks.looks VIDEO...`.

Each video is looked at once, and what the tracker was told is kept in --store. Use --again after a change to
setvision/watching, setvision/vision or the weights. A video's truth lies beside it as .json: `takes`, each with its
`cards`, `player`, and the times `start`, `touched` and `end`, and in a race `rival` and `rival_touched`; and the `last`
table. Players are named for their seats.
"""

from __future__ import annotations

import argparse
import gzip
import json
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import cv2

from setvision.game.notation import parse_card
from setvision.referee.ledger import Ledger
from setvision.referee.party import first_setup
from setvision.referee.referee import Referee
from setvision.table.events import Event, TableSeen, Take
from setvision.table.seen import SeenCard, reading_of, with_reading
from setvision.tracking.look import Look
from setvision.tracking.tracker import Tracker
from setvision.video.video_file import VideoFile
from setvision.watching.eyes import Eyes

_PLAYERS = ["South", "West", "North", "East"]
_ON_TIME_SECONDS, _NEAR_TOUCH_SECONDS = 1.5, 0.4


def stored_looks(video: Path, store: Path, every: int = 1, again: bool = False) -> list[Look]:
    path = store / (f"{video.stem}-every-{every}.looks" if every > 1 else f"{video.stem}.looks")
    if again or not path.exists():
        store.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(pickle.dumps(list(_looks_at(video, every))), 1))
    looks: list[Look] = pickle.loads(gzip.decompress(path.read_bytes()))
    return looks


def _looks_at(video: Path, every: int) -> Iterator[Look]:
    @cache
    def without_pictures(seen: SeenCard) -> SeenCard:
        return with_reading(seen, replace(reading_of(seen), explain=tuple))

    eyes = None
    with closing(VideoFile(video)) as film:
        for frame in islice(iter(film.read, None), 0, None, every):
            eyes = eyes or Eyes(frame.time, frame.pixels_bgr)
            if eyes.is_due(frame.time):
                look = eyes.look(frame.time, frame.pixels_bgr)
                yield replace(look, sightings=tuple(map(without_pictures, look.sightings)))


def events_of(looks: Iterable[Look]) -> list[Event]:
    tracker, referee = Tracker(), Referee(Ledger(), zero=0)
    referee.emit(first_setup(_PLAYERS, {}, False))
    for look in looks:
        tracker.look(look)
        referee.observe(tracker.state())
    return referee.drain()


def _marks(take: dict[str, Any], ruling: Take) -> Iterator[str]:
    """What was right and wrong about a ruling. The faults are in capitals."""
    if ruling.verdict == "unsure":
        yield "UNSURE"
    else:
        yield "right" if ruling.time <= take["end"] + _ON_TIME_SECONDS else "LATE"
    yield {take["player"]: "credited", None: "to nobody"}.get(ruling.player, "TO A WRONG PLAYER")
    if "rival" in take:
        is_on_time = ruling.first and abs(ruling.touches[0].time - take["rival_touched"]) < _NEAR_TOUCH_SECONDS
        named = {take["rival"]: "first right" if is_on_time else "first mistimed", None: "first untold"}
        yield named.get(ruling.first, "FIRST WRONG")
    else:  # Here a hand that hovered, or snatched the third card, can really be first.
        yield {take["player"]: "taker first", None: "nobody first"}.get(ruling.first, "another first")


def _score(video: Path, looks: list[Look]) -> Counter[str]:
    truth, events = json.loads(video.with_suffix(".json").read_text()), events_of(looks)
    rulings = [event for event in events if isinstance(event, Take)]
    notes: list[tuple[float, str, str]] = []
    for take in truth["takes"]:
        wanted = set(map(parse_card, take["cards"]))
        ruling = next((each for each in rulings if each.time > take["start"] and set(each.cards) == wanted), None)
        whose = f"{take['player']}'s {take.get('style', 'take')}"
        notes += [(take["start"], mark, whose) for mark in (_marks(take, ruling) if ruling else ["MISSED"])]
        rulings = [each for each in rulings if each is not ruling]
    notes += [(each.time, "NEEDLESS" if each.verdict == "unsure" else "FALSE", "") for each in rulings]
    last = next((event.cards for event in reversed(events) if isinstance(event, TableSeen)), ())
    if {seen.card for seen in last} != set(map(parse_card, truth["last"])):
        notes.append((looks[-1].time, "LAST TABLE WRONG", ""))
    for time, mark, whose in notes:
        if mark not in ("right", "credited", "first right", "taker first", "nobody first"):
            print(f"{video.stem} at {time:.1f} s: {mark} {whose}", flush=True)
    marks = Counter(mark for _, mark, _ in notes)
    return marks + Counter(games=1, clean=not any(map(str.isupper, marks)), takes=len(truth["takes"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--store", type=Path, default=Path("build/looks"))
    parser.add_argument("--every", type=int, default=1, help="keep one frame in so many")
    parser.add_argument("--again", action="store_true", help="look at the videos afresh")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    total: Counter[str] = Counter()
    for video in options.videos:
        total += _score(video, stored_looks(video, options.store, options.every, options.again))
    print(dict(total))


if __name__ == "__main__":
    main()
