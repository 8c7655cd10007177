"""The server under load, on loopback: `python -m benchmarks.server`. Linux only."""

from __future__ import annotations

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from setvision.game.cards import full_deck
from setvision.pictures.encoding import as_jpeg
from tests.support.film import Camera
from tests.support.serving import Served, serving
from tests.support.stories import table_story
from training.render.tables import render_table

_SECONDS = 15
_CLIENTS = 20


def _live(served: Served, frames: list[bytes]) -> float:
    """Results a second, with one frame in flight and the film playing in real time."""
    started, results = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < _SECONDS:
        results += served.ask("/page/live", frames[int(15 * elapsed) % len(frames)])[0] == 200
    return results / _SECONDS


def _buzzes(served: Served) -> list[float]:
    keys = [served.ask("/page/join", {"name": name})[1]["key"] for name in ("Ada", "Ben")]
    milliseconds = []
    for turn in range(400):
        started = time.perf_counter()
        served.ask("/page/buzz", {"key": keys[turn % 2]})
        milliseconds.append(1000 * (time.perf_counter() - started))
        time.sleep(0.025)
    return milliseconds


def _peak_mb(served: Served) -> int:
    return int(Path(f"/proc/{served.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) >> 10


def main() -> None:
    script, _ = table_story(4, ["take", "tidy"], size_wh=(1280, 720))
    frames = [as_jpeg(frame, 1280, 85) for _, frame in Camera(script).frames(15)]
    photo = as_jpeg(render_table(full_deck()[:12], (4032, 3024)).picture_bgr, 4032, 92)
    with (
        TemporaryDirectory() as records,
        serving("--record", records) as served,
        ThreadPoolExecutor(_CLIENTS) as clients,
    ):
        served.ask("/page/live", frames[0])
        live = clients.submit(_live, served, frames)
        print(f"A buzz while Live runs: {np.percentile(_buzzes(served), 99):.0f} ms at the 99th percentile")
        print(f"Live at 720p: {live.result():.0f} results a second")
        for _ in range(3):
            answers = clients.map(lambda _: served.ask("/api/find", photo), range(_CLIENTS))
            kinds = Counter(
                "busy" if status == 503 else "right" if len(answer.get("sets", ())) == 13 else "WRONG"
                for status, answer in answers
            )
            print(f"{_CLIENTS} uploads of 12 MP at once: {dict(kinds)}, peak memory {_peak_mb(served)} MB")


if __name__ == "__main__":
    main()
