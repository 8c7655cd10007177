"""Try the tracker and the grouping on stored looks, with no pictures: `python -m benchmarks.looks VIDEO...`.

Each video is looked at once, and what the tracker was told is kept in --store. Use --again after a change to
setvision/watching, setvision/vision or the weights. A video's truth lies beside it as .json: `takes`, each with its
`cards`, `player`, and the times `start`, `touched` and `end`; and the `last` table. Players are named for their seats.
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
from pathlib import Path
from typing import Any

import cv2

from setvision.game.cards import Card
from setvision.game.notation import parse_card
from setvision.game.variants import STANDARD
from setvision.referee.seats import spaced_seats
from setvision.referee.takes import Taken, Takes
from setvision.table.seen import SeenCard, reading_of, with_reading
from setvision.tracking.look import Look
from setvision.tracking.state import TableState
from setvision.tracking.tracker import Tracker
from setvision.video.video_file import VideoFile
from setvision.watching.eyes import Eyes

_SEATS = spaced_seats(["South", "West", "North", "East"])
_ON_TIME_SECONDS, _NEAR_TOUCH_SECONDS = 1.5, 0.5


def stored_looks(video: Path, store: Path, again: bool = False) -> list[Look]:
    path = store / f"{video.stem}.looks"
    if again or not path.exists():
        store.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(pickle.dumps(list(_looks_at(video))), 1))
    looks: list[Look] = pickle.loads(gzip.decompress(path.read_bytes()))
    return looks


def _looks_at(video: Path) -> Iterator[Look]:
    @cache
    def without_pictures(seen: SeenCard) -> SeenCard:
        return with_reading(seen, replace(reading_of(seen), explain=tuple))

    eyes = None
    with closing(VideoFile(video)) as film:
        while frame := film.read():
            eyes = eyes or Eyes(frame.time, frame.pixels_bgr)
            if eyes.is_due(frame.time):
                look = eyes.look(frame.time, frame.pixels_bgr)
                yield replace(look, sightings=tuple(map(without_pictures, look.sightings)))


def rulings(looks: Iterable[Look]) -> tuple[list[tuple[float, Taken]], TableState]:
    """Each take with the time when it was ruled on, and the last settled table."""
    tracker, takes, ruled = Tracker(), Takes(), []
    before = settled = TableState(0)
    for look in looks:
        tracker.look(look)
        state = tracker.state(look.time)
        was, now = ({seen.id: seen for seen in each.cards} for each in (before, state))
        for card_id in was.keys() - now.keys():
            takes.note_gone(was[card_id], state)
        for card_id in now.keys() - was.keys():
            takes.forget(now[card_id].card)
        while taken := takes.next_take(state, _SEATS, STANDARD):
            ruled.append((look.time, taken))
        before, settled = state, state if state.settled else settled
    return ruled, settled


def _marks(take: dict[str, Any], time: float, taken: Taken) -> Iterator[str]:
    """What was right and wrong about a ruling. The faults are in capitals."""
    if not taken.clear or not all(seen.certain for seen in taken.cards):
        yield "UNSURE"
    else:
        yield "right" if time <= take["end"] + _ON_TIME_SECONDS else "LATE"
    yield {take["player"]: "credited", None: "to nobody"}.get(taken.player, "TO A WRONG PLAYER")
    firsts = dict(reversed(taken.touches))
    is_near = abs(firsts.get(take["player"], -1) - take["touched"]) <= _NEAR_TOUCH_SECONDS
    yield "touch on time" if is_near else "touch off"
    earliest = sorted(firsts.items(), key=lambda touch: touch[1])
    if earliest and earliest[0][0] not in (None, take["player"]):
        is_a_tie = len(earliest) > 1 and earliest[1][1] - earliest[0][1] <= taken.touch_slack
        yield "too close to call" if is_a_tie else "WRONG PLAYER FIRST"


def _score(video: Path, looks: list[Look]) -> Counter[str]:
    truth = json.loads(video.with_suffix(".json").read_text())
    ruled, last = rulings(looks)
    notes: list[tuple[float, str, str]] = []
    for take in truth["takes"]:
        wanted = set(map(parse_card, take["cards"]))
        ruling = next((each for each in ruled if each[0] > take["start"] and _cards(each[1].cards) == wanted), None)
        notes += [(take["start"], mark, take["player"]) for mark in (_marks(take, *ruling) if ruling else ["MISSED"])]
        ruled = [each for each in ruled if each is not ruling]
    notes += [(time, "FALSE" if taken.clear else "NEEDLESS", taken.player or "") for time, taken in ruled]
    if _cards(last.cards) != set(map(parse_card, truth["last"])):
        notes.append((last.time, "LAST TABLE WRONG", ""))
    for time, mark, player in notes:
        if mark not in ("right", "credited", "touch on time"):
            print(f"{video.stem} at {time:.1f} s: {mark} {player}", flush=True)
    marks = Counter(mark for _, mark, _ in notes)
    return marks + Counter(games=1, clean=not any(map(str.isupper, marks)), takes=len(truth["takes"]))


def _cards(cards: Iterable[SeenCard]) -> set[Card]:
    return {seen.card for seen in cards}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--store", type=Path, default=Path("build/looks"))
    parser.add_argument("--again", action="store_true", help="look at the videos afresh")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    total: Counter[str] = Counter()
    for video in options.videos:
        total += _score(video, stored_looks(video, options.store, options.again))
    print(dict(total))


if __name__ == "__main__":
    main()
