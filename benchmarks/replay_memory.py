"""The memory that replays hold over a long game with sound: `python -m benchmarks.replay_memory`. Linux only."""

from __future__ import annotations

import resource
import time
from pathlib import Path

import cv2
import numpy as np

import setvision
from setvision.errors import SetvisionError
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.play.evidence import Evidence
from setvision.record.sound import SAMPLES_A_SECOND, Sound
from setvision.tracking.state import TableState

HELD_MB, PROCESS_MB = 130, 160

_MINUTES, _RATE, _TAKE_SECONDS, _MOVING_SECONDS = 60, 15, 30, 6
_SIZE_WH = (1280, 914)
_GRAIN = 6  # Grey levels of sensor noise, as in a dim room. It makes JPEGs large.


def _resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def _can_replay(evidence: Evidence, call: int) -> bool:
    try:
        return bool(evidence.dispute(call).sound)
    except SetvisionError:
        return False


def main() -> None:
    rng = np.random.default_rng(0)
    picture = cv2.resize(np.asarray(cv2.imread(str(shipped(SAMPLE_PHOTO)))), _SIZE_WH, interpolation=cv2.INTER_AREA)
    cards = tuple(setvision.find(picture).cards)
    frame = (picture + rng.normal(0, _GRAIN, (*picture.shape[:2], 1))).clip(0, 255).astype(np.uint8)
    evidence = Evidence(None, lambda _path, _content: None)
    before, started, held, grown, calls = _resident_mb(), time.process_time(), 0.0, 0.0, 0
    for second in range(60 * _MINUTES):
        settled = second % _TAKE_SECONDS < _TAKE_SECONDS - _MOVING_SECONDS
        for tick in range(_RATE):
            evidence.observe(TableState(second + tick / _RATE, cards=cards, settled=settled), frame, 0)
        for quarter in range(4):
            evidence.hear(Sound(second + quarter / 4, rng.bytes(SAMPLES_A_SECOND // 2)))
        if (second + 1) % _TAKE_SECONDS == 0:
            evidence.mark(calls := calls + 1, second + 1, [seen.card for seen in cards[:3]])
        held, grown = max(held, evidence.replay_bytes / 2**20), max(grown, _resident_mb() - before)
    cost = 1000 * (time.process_time() - started) / (60 * _MINUTES * _RATE)
    kept = sum(_can_replay(evidence, call) for call in range(1, calls + 1))
    print(f"{_MINUTES} minutes, {calls} takes: the last {kept} can be replayed, at {cost:.1f} ms of CPU a frame")
    print(f"Pictures and sound: at most {held:.0f} MB, of {HELD_MB} allowed")
    print(f"The process grew by at most {grown:.0f} MB, of {PROCESS_MB} allowed")
    if held > HELD_MB or grown > PROCESS_MB:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
