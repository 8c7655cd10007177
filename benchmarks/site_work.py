"""The work that benchmarks.site times. This same text runs in the browser, and natively under any release."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

import setvision

_pictures: list[Any] = []
_games: list[setvision.Game] = []


def hold(jpegs: Sequence[bytes]) -> None:
    """Decoding is not timed."""
    _pictures[:] = [cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) for jpeg in jpegs]


def read() -> list[int]:
    return [len(setvision.find(picture).cards) for picture in _pictures]


def begin(players: Sequence[str]) -> None:
    _games[:] = [setvision.Game(players)]


def feed(times: Sequence[float]) -> list[dict[str, Any]]:
    return [
        event.to_json() for time, frame in zip(times, _pictures, strict=True) for event in _games[0].feed(time, frame)
    ]


def _serve() -> None:
    """Answer each call on standard input with its result and the CPU seconds that it took."""
    import pickle
    from time import process_time

    cv2.setNumThreads(1)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        name, arguments = pickle.load(sys.stdin.buffer)
        started = process_time()
        pickle.dump((globals()[name](*arguments), process_time() - started), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
