"""Speed and memory on photos, against baselines from the same run: `python -m benchmarks.speed`."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import cv2
import numpy as np

import setvision
from setvision.game.cards import full_deck
from setvision.pictures.arrays import Pixels
from setvision.vision.candidates import FrameReader
from setvision.vision.conditions import View
from setvision.vision.finder import find_outlines
from setvision.vision.learned import read_learned
from setvision.vision.measured.measurements import measure
from setvision.vision.measured.reading import read_measured
from setvision.vision.measured.symbols import trace_symbols
from setvision.vision.snapping import snap
from training.render.tables import render_table

_DECODE = "import cv2, sys\nfor path in sys.argv[1:]: cv2.imread(path)"
# A small parent, because a child's peak memory starts from its parent's.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
_FIND = [sys.executable, "-m", "setvision", "find", "--json"]


def _milliseconds(works: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """The median time of each, taken in turns so that a busy moment slows them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats + 1):
        for work, taken in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            taken.append(1000 * (time.perf_counter() - started))
    return [median(taken[1:]) for taken in times]


def _compare(name: str, work: Callable[[], object], baseline: Callable[[], object], most: float, repeats: int) -> None:
    ours, theirs = _milliseconds([work, baseline], repeats)
    print(f"{name}: {ours:.1f} ms against {theirs:.1f} ms, {ours / theirs:.2f} times (at most {most})")


def _stages(frame: Pixels) -> None:
    rough = find_outlines(frame)[0]
    corners = snap(frame, rough)[0]

    def straightened() -> list[View]:
        return list(map(FrameReader(frame).view, corners))

    views = straightened()
    stages: dict[str, Callable[[], object]] = {
        "find": lambda: find_outlines(frame),
        "snap": lambda: snap(frame, rough),
        "straighten": straightened,
        "learned reader": lambda: read_learned(views),
        "measured reader": lambda: [
            read_measured(measure(trace_symbols(view.crop_bgr), 200, view.paper_bgr)) for view in views
        ],
        "all of it": lambda: setvision.find(frame).sets,
    }
    for name, taken in zip(stages, _milliseconds(list(stages.values()), 40), strict=True):
        print(f"{name:>16}: {taken:.1f} ms")


def _run(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _whole_processes(photo: str) -> None:
    for count, most in ((1, 2), (20, 0.8)):
        ours, theirs = [*_FIND, *[photo] * count], [sys.executable, "-c", _DECODE, *[photo] * count]
        _compare(f"Process on {count} of 12 MP", partial(_run, *ours), partial(_run, *theirs), most, repeats=5)
    for count in (1, 20, 200):
        print(f"Peak memory on {count}: {int(_run(sys.executable, '-c', _PEAK, *_FIND, *[photo] * count)) >> 10} MB")


def main() -> None:
    deck = [full_deck()[index] for index in np.random.default_rng(0).permutation(81)]
    frame, crowded = (render_table(cards).picture_bgr for cards in (deck[:12], deck))
    jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
    _stages(frame)
    _compare("720p, 12 cards", lambda: setvision.find(frame).sets, lambda: cv2.imdecode(jpeg, cv2.IMREAD_COLOR), 5, 60)
    _compare("81 cards against 12", lambda: setvision.find(crowded).sets, lambda: setvision.find(frame).sets, 7, 15)
    with tempfile.TemporaryDirectory() as folder:
        photo = str(Path(folder) / "table.jpg")
        cv2.imwrite(photo, render_table(deck[:12], (4032, 3024)).picture_bgr, [cv2.IMWRITE_JPEG_QUALITY, 92])
        _whole_processes(photo)


if __name__ == "__main__":
    main()
