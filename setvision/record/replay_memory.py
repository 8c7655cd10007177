"""The last seconds of pictures and sound, and those round each ruling, in bounded memory. Times are the source's."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from setvision.geometry import Quad
from setvision.record.replay_files import Clip, Frame
from setvision.record.sound import Sound, joined

RECENT_SECONDS = 20
MAX_RECENT_BYTES, MAX_TAKES_BYTES = 32 << 20, 96 << 20

_AFTER_SECONDS = 1.5
_SOUND_AHEAD_SECONDS = 4  # On a slow link, sound overtakes the pictures.
_OVERLAP_SECONDS = 0.2
_MAX_PIECES = 400  # Of sound, however short.


@dataclass(frozen=True)
class Shot:
    """A frame with every card's outline, by id, since nobody knows yet which will be taken."""

    time: float
    jpeg: bytes
    outlines: Mapping[int, Quad]


@dataclass
class _Take:
    ids: Collection[int]
    frames: list[Frame]
    sounds: list[Sound]
    open_until: float

    def add(self, shot: Shot) -> None:
        outlines = tuple(shot.outlines[card_id] for card_id in self.ids if card_id in shot.outlines)
        self.frames.append(Frame(shot.time, shot.jpeg, outlines))

    def hear(self, sound: Sound) -> None:
        if sound.end > self.frames[0].time and sound.time < self.open_until and len(self.sounds) < _MAX_PIECES:
            self.sounds.append(sound)

    @property
    def size(self) -> int:
        return sum(len(frame.jpeg) for frame in self.frames) + sum(len(sound.samples) for sound in self.sounds)


class ReplayMemory:
    """When it is full, the oldest take goes. Sound is held only beside pictures, and goes with them."""

    def __init__(self) -> None:
        self._shots: deque[Shot] = deque()
        self._shot_bytes = 0
        self._sounds: deque[Sound] = deque(maxlen=_MAX_PIECES)
        self._takes: dict[int, _Take] = {}

    @property
    def size(self) -> int:
        """Bytes of pictures and sound. Those that two takes share count twice."""
        recent = self._shot_bytes + sum(len(sound.samples) for sound in self._sounds)
        return recent + sum(take.size for take in self._takes.values())

    def add(self, shot: Shot) -> None:
        self._shots.append(shot)
        self._shot_bytes += len(shot.jpeg)
        while self._shots[0].time < shot.time - RECENT_SECONDS or self._shot_bytes > MAX_RECENT_BYTES:
            self._shot_bytes -= len(self._shots.popleft().jpeg)
        while self._sounds and self._sounds[0].end < self._shots[0].time:
            self._sounds.popleft()
        if unfinished := [take for take in self._takes.values() if shot.time <= take.open_until]:
            for take in unfinished:
                take.add(shot)
            self._make_room()

    def hear(self, sound: Sound) -> None:
        """A piece may come late, after the ruling that it belongs to. One that repeats a time is dropped."""
        if self._sounds and sound.time < self._sounds[-1].end - _OVERLAP_SECONDS:
            return
        if self._shots and self._shots[0].time < sound.end < self._shots[-1].time + _SOUND_AHEAD_SECONDS:
            self._sounds.append(sound)
            for take in self._takes.values():
                take.hear(sound)

    def mark(self, call: int, start: float, ruled: float, ids: Collection[int]) -> None:
        take = _Take(ids, [], [], ruled + _AFTER_SECONDS)
        for shot in self._shots:
            if start <= shot.time <= take.open_until:
                take.add(shot)
        if take.frames:
            for sound in self._sounds:
                take.hear(sound)
            self._takes[call] = take
            self._make_room()

    def clip(self, call: int, zero: float) -> Clip | None:
        """In game time, which starts at `zero`. The take gains nothing more, so it stays as it is shown and stored."""
        if not (take := self._takes.get(call)):
            return None
        sound = joined(take.sounds, take.frames[0].time, take.frames[-1].time)
        take.open_until = take.frames[0].time - RECENT_SECONDS
        return Clip(tuple(Frame(round(each.time - zero, 3), each.jpeg, each.outlines) for each in take.frames), sound)

    def _make_room(self) -> None:
        size = sum(take.size for take in self._takes.values())
        while size > MAX_TAKES_BYTES:
            size -= self._takes.pop(next(iter(self._takes))).size
