"""The time of a long game's report, and of a long history: `python -m benchmarks.records`. Not for Windows."""

from __future__ import annotations

import os
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from setvision.files import SAMPLE_PHOTO, shipped
from setvision.record.log import picture_path
from setvision.table.events import Event, GameOver, Return, Take
from tests.support.players import Player, play, store

REPORT_BOUND_SECONDS, STATS_BOUND_SECONDS = 5, 2

_PLAYERS = [Player("Ada"), Player("Ben", 1.5, slips=0.1), Player("Cleo", 2, slips=0.1)]
_TAKES = (750, 1500, 3000)
_GAMES, _DIFFERENT_GAMES = 1000, 50


def _long_game(takes: int) -> list[Event]:
    """Deck after deck, as one game."""
    events: list[Event] = []
    calls = 0
    for seed in count():
        start, earlier_calls = events[-1].time if events else 0, calls
        for event in play(_PLAYERS, seed).events[bool(events) : -1]:
            if isinstance(event, Take | Return):
                event = replace(event, call=(calls := earlier_calls + event.call))
            events.append(replace(event, time=start + event.time))
            if calls == takes:
                return [*events, GameOver(time=events[-1].time, scores={}, winners=(), adds_up=None)]
    raise AssertionError


def _timed(label: str, data: Path, *arguments: object) -> float:
    """Of the whole command. Processor time is what counts, since a busy machine hardly changes it."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "setvision", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "SETVISION_DATA": str(data)})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label}: {seconds:.2f} s of processor time, {time.perf_counter() - start:.2f} s in all", flush=True)
    return seconds


def main() -> bool:
    with TemporaryDirectory() as name:
        data = Path(name)
        photo = shutil.copy(shipped(SAMPLE_PHOTO), data)
        for takes in _TAKES:
            record = store(data / "long", _long_game(takes), takes)
            for call in range(1, takes + 1):
                picture_path(record, call).hardlink_to(photo)
            report = _timed(f"The report of {takes} takes", data, "report", record)
        print(f"It is {(record / 'report.html').stat().st_size / 1e6:.0f} MB")
        games = [play(_PLAYERS, seed).events for seed in range(_DIFFERENT_GAMES)]
        for number in range(_GAMES):
            store(data / "games", games[number % _DIFFERENT_GAMES], number)
        _timed(f"Stats of {_GAMES} games, the first time", data, "stats")
        seen = _timed("Once seen", data, "stats")
        store(data / "games", play(_PLAYERS, _GAMES).events, _GAMES)
        grown = _timed("After one more game", data, "stats")
    return report < REPORT_BOUND_SECONDS and max(seen, grown) < STATS_BOUND_SECONDS


if __name__ == "__main__":
    sys.exit(not main())
