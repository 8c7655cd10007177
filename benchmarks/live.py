"""Speed and memory of `watch` at 720p, with the overlay drawn: `python -m benchmarks.live`. Linux only."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from setvision.video.frames import Frame
from setvision.video.video_file import VideoFile
from setvision.watching.watcher import Watcher
from setvision.window.table_view import TableView
from setvision.window.watch_screen import WatchScreen
from tests.support.film import write_film
from tests.support.stories import table_story

_RATE = 30


def _screen() -> WatchScreen:
    return WatchScreen(TableView(Watcher()), None, lambda *_: None, print)


def _frames(path: Path, seconds: float) -> Iterator[Frame]:
    """The film, over and over."""
    index = 0
    while True:
        with closing(VideoFile(path)) as film:
            while frame := film.read():
                if (index := index + 1) > seconds * _RATE:
                    return
                yield Frame(index / _RATE, frame.pixels_bgr)


def _resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def _still(path: Path) -> None:
    screen, started = _screen(), 0.0
    for frame in _frames(path, 22):
        screen.add(frame)
        screen.picture()
        started = started or (time.process_time() if frame.time >= 2 else 0)
    print(f"A still table: {(time.process_time() - started) / 20:.0%} of one core, decoding included")


def _busy(path: Path) -> None:
    screen, started, memory = _screen(), time.perf_counter(), {}
    for frame in _frames(path, 600):
        screen.add(frame)
        screen.picture()
        if frame.time in (60, 600):
            memory[frame.time] = _resident_mb()
    print(f"A busy table: {600 * _RATE / (time.perf_counter() - started):.0f} frames a second, decoding included")
    print(f"Memory: {memory[60]:.0f} MB after one minute of film, {memory[600]:.0f} MB after ten")


def main() -> None:
    script, _ = table_story(4, ["take", "tidy", "swap", "carry"], size_wh=(1280, 720), shake=0)
    with tempfile.TemporaryDirectory() as folder:
        busy = write_film(script, Path(folder) / "busy.mp4", _RATE, "mp4v")
        script.arms, script.moves, script.duration = [], [move for move in script.moves if not move[0]], 22
        _still(write_film(script, Path(folder) / "still.mp4", _RATE, "mp4v"))
        _busy(busy)


if __name__ == "__main__":
    main()
