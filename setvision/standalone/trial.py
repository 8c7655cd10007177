"""Time this device on frames like a game's, so that set-up can say if it is too slow."""

from __future__ import annotations

import asyncio
import time
from statistics import median

import cv2
import numpy as np

from setvision.files import SAMPLE_PHOTO, shipped
from setvision.pictures.encoding import as_jpeg
from setvision.watching.watcher import Watcher

_FRAME_WH = (1280, 720)
_FRAMES, _WARMING_UP = 9, 2
_SKIN_BGR = (110, 140, 200)
_REPLAY_SIDE = 960
_ROOM_FOR_TAPS_SECONDS = 0.03


async def seconds_a_frame() -> float:
    """While something like an arm reaches over the sample's cards."""
    photo = cv2.imdecode(np.frombuffer(shipped(SAMPLE_PHOTO).read_bytes(), np.uint8), cv2.IMREAD_COLOR)
    assert photo is not None
    table, watcher, times = cv2.resize(photo, _FRAME_WH), Watcher(), []
    for index in range(_FRAMES):
        await asyncio.sleep(_ROOM_FOR_TAPS_SECONDS)
        frame = table.copy()
        frame[300:420, : 70 * index] = _SKIN_BGR
        started = time.perf_counter()
        watcher.watch(index / 8, frame)
        as_jpeg(frame, _REPLAY_SIDE)
        times.append(time.perf_counter() - started)
    return median(times[_WARMING_UP:])
