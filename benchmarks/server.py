"""The server under load, on loopback: `python -m benchmarks.server`. Linux only."""

from __future__ import annotations

import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import cycle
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


def _film(served: Served, path: str, frames: list[bytes]) -> float:
    """Results a second, with one frame in flight and the film playing in real time."""
    started, results = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < _SECONDS:
        results += served.ask(path, frames[int(15 * elapsed) % len(frames)])[0] == 200
    return results / _SECONDS


def _buzzes(served: Served, filming: Future[float]) -> list[float]:
    """The milliseconds that each accepted buzz took. A refused one is answered sooner, and does not count."""
    keys = [served.ask("/page/join", {"name": name})[1]["key"] for name in ("Ada", "Ben")]
    milliseconds = []
    for key in cycle(keys):
        if filming.done():
            break
        started = time.perf_counter()
        if served.ask("/page/buzz", {"key": key})[0] == 200:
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
        live = _film(served, "/page/live?reveal", frames)
        print(f"Live at 720p, with every set revealed: {live:.0f} results a second")
        for _ in range(3):
            answers = clients.map(lambda _: served.ask("/api/find", photo), range(_CLIENTS))
            kinds = Counter(
                "busy" if status == 503 else "right" if len(answer.get("sets", ())) == 13 else "WRONG"
                for status, answer in answers
            )
            print(f"{_CLIENTS} uploads of 12 MP at once: {dict(kinds)}, peak memory {_peak_mb(served)} MB")
        buzzes = _buzzes(served, clients.submit(_film, served, "/page/frame", frames))
        slow = np.percentile(buzzes, 99)
        print(f"A buzz while a game is filmed: {slow:.0f} ms at the 99th percentile of {len(buzzes)}")
        print(f"Peak memory with the game as well: {_peak_mb(served)} MB")


if __name__ == "__main__":
    main()
