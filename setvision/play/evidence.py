"""What one game keeps to settle arguments: each ruling's cards as the camera saw them, and its replay."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from time import monotonic

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.play.table_pictures import TablePictures
from setvision.record.log import picture_path
from setvision.record.replay_files import Clip, card_picture_path, clip_files, read_clip, read_jpeg
from setvision.record.replay_memory import ReplayMemory, Shot
from setvision.record.sound import Sound
from setvision.tracking.state import TableState

_BEFORE_SECONDS = 7  # A ruling comes after the grab, and disputes are about its start.
_LEAD_SECONDS = 2.5  # The shout comes before the hand.
_MOVING_GAP_SECONDS, _STILL_GAP_SECONDS = 0.06, 0.24
_LEGIBLE_CARD_PIXELS = 130  # Along a card's long side.
_LEAST_SIDE, _MOST_SIDE, _QUALITY = 640, 1600, 70
_CARD_PICTURES_HELD = 240
_LISTENING_SECONDS = 3


class Evidence:
    """Any thread may call it. `folder` is the record, and `keep` writes a file there and reports a full disk."""

    def __init__(self, folder: Path | None, keep: Callable[[Path, bytes], None]) -> None:
        self._folder, self._keep = folder, keep
        self._lock = threading.Lock()
        self._pictures, self._memory = TablePictures(), ReplayMemory()
        self._card_pictures: dict[tuple[int, int], bytes] = {}
        self._opened: tuple[int, Clip] | None = None
        self._zero, self._shot_at, self._heard_at = 0.0, -math.inf, -math.inf

    @property
    def listening(self) -> bool:
        """Whether sound is coming in."""
        return monotonic() - self._heard_at < _LISTENING_SECONDS

    @property
    def replay_bytes(self) -> int:
        with self._lock:
            return self._memory.size

    def observe(self, state: TableState, frame_bgr: Pixels, zero: float) -> None:
        """Game time is `state.time` less `zero`."""
        with self._lock:
            self._zero = zero
            self._pictures.offer(state, frame_bgr)
            if state.time - self._shot_at >= (_STILL_GAP_SECONDS if state.settled else _MOVING_GAP_SECONDS):
                self._shot_at = state.time
                self._memory.add(_shot(state, frame_bgr))

    def hear(self, sound: Sound) -> None:
        """Its time is on the clock of the frames."""
        with self._lock:
            self._heard_at = monotonic()
            self._memory.hear(sound)

    def mark(self, call: int, time: float, cards: Sequence[Card], since: float | None = None) -> None:
        """A ruling at that game time. The replay reaches back to `since`, the buzz or touch that began it."""
        start = min(time - _BEFORE_SECONDS, (time if since is None else since) - _LEAD_SECONDS)
        with self._lock:
            self._memory.mark(call, start + self._zero, time + self._zero, self._pictures.ids_of(cards))
            pictures = {index: jpeg for index, card in enumerate(cards) if (jpeg := self._pictures.card_picture(card))}
            self._card_pictures.update({(call, index): jpeg for index, jpeg in pictures.items()})
            self._card_pictures = dict(list(self._card_pictures.items())[-_CARD_PICTURES_HELD:])
            table = self._pictures.table_picture(cards) if self._folder else None
        if self._folder and table:
            self._keep(picture_path(self._folder, call), table)
            for index, jpeg in pictures.items():
                self._keep(card_picture_path(self._folder, call, index), jpeg)

    def card_picture(self, call: int, index: int) -> bytes | None:
        """A JPEG of one of a ruling's cards, or None where the camera had no view of it."""
        with self._lock:
            held = self._card_pictures.get((call, index))
        return held or (read_jpeg(card_picture_path(self._folder, call, index)) if self._folder else None)

    def dispute(self, call: int) -> Clip:
        """The seconds round a ruling, which now join the record. Slow the first time, but the game does not wait."""
        with self._lock:
            if self._opened and self._opened[0] == call:
                return self._opened[1]
            clip = self._memory.clip(call, self._zero)
        if clip and self._folder:
            for path, content in clip_files(self._folder, call, clip):
                self._keep(path, content)
        clip = clip or (read_clip(self._folder, call) if self._folder else None)
        if clip is None:
            raise SetvisionError("There is no replay of that.")
        with self._lock:
            self._opened = (call, clip)
        return clip

    def close(self) -> None:
        """Let go of all the pictures and sound that are not in the record."""
        with self._lock:
            self._pictures, self._memory, self._card_pictures, self._opened = TablePictures(), ReplayMemory(), {}, None


def _shot(state: TableState, frame_bgr: Pixels) -> Shot:
    """The frame is made only as small as leaves its cards legible."""
    height, width = frame_bgr.shape[:2]
    placed = [seen for seen in state.cards if seen.corners]
    lengths = [max(map(math.dist, seen.corners, seen.corners[1:])) for seen in placed]
    side = max(width, height) * _LEGIBLE_CARD_PIXELS / max(1, median(lengths or [1]))
    outlines = {seen.id: tuple((round(x / width, 4), round(y / height, 4)) for x, y in seen.corners) for seen in placed}
    return Shot(state.time, as_jpeg(frame_bgr, round(min(max(side, _LEAST_SIDE), _MOST_SIDE)), _QUALITY), outlines)
