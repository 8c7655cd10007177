"""Play back the seconds round a take: at speed, slowly or frame by frame, over a timeline of what happened."""

from __future__ import annotations

import time
from collections.abc import Sequence

import cv2
import numpy as np

from setvision.overlay.bars import PANEL, bar, filled, shortened
from setvision.overlay.scoreboard import draw_outlines, drawable
from setvision.overlay.text import AMBER, BLACK, GREY, WHITE, Bgr, label, paste
from setvision.pictures.arrays import Pixels, shrink
from setvision.play.replay import Replay
from setvision.window import keys
from setvision.window.canvas import Area, Canvas

_SLOW = 0.25
_REST_SECONDS = 0.5  # On the last frame, before it starts again.
_STEPS = {keys.LEFT: -1, ",": -1, keys.RIGHT: 1, ".": 1}
_PINS: dict[str, Bgr] = {"buzz": (233, 180, 86), "touch": AMBER, "ruling": WHITE}
_INSET = 0.02  # Of the timeline's width, at each end.
_MOST_LISTED = 10


class ReplayPlayer:
    """It opens paused on the first touch, or playing where that is unknown."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self._position, self._speed = replay.frames[replay.deciding].time, 1.0
        self._paused, self._ticked = replay.first_touch is not None, time.monotonic()
        self._decoded: tuple[int, Pixels] | None = None

    @property
    def index(self) -> int:
        """Of the frame that is showing."""
        return self.replay.frame_near(self._position)

    def key(self, key: str) -> bool:
        """False if the key is not one of the player's."""
        jumps = {keys.HOME: 0, keys.END: len(self.replay.frames) - 1, keys.ENTER: self.replay.deciding}
        if key in _STEPS:
            self._stop_at(self.index + _STEPS[key])
        elif key in jumps:
            self._stop_at(jumps[key])
        elif key == keys.SPACE:
            self._paused = not self._paused
        elif key == "z":
            self._speed, self._paused = _SLOW if self._speed == 1 else 1, False
        else:
            return False
        return True

    def seek(self, along: float) -> None:
        """To a fraction of the timeline's width."""
        self._stop_at(self.replay.frame_near((along - _INSET) / (1 - 2 * _INSET) * self._length))

    def draw(self, canvas: Canvas, scene: Area, timeline: Area, legend: Area, players: Sequence[str]) -> None:
        now = time.monotonic()
        self._position += 0 if self._paused else (now - self._ticked) * self._speed
        self._position, self._ticked = self._position * (self._position <= self._length + _REST_SECONDS), now
        self._draw_frame(canvas, scene)
        canvas.put(self._timeline(canvas.size_of(timeline)), timeline)
        canvas.put(self._legend(canvas.size_of(legend), players), legend)

    @property
    def _length(self) -> float:
        return max(self.replay.frames[-1].time, 0.1)

    def _stop_at(self, index: int) -> None:
        frames = self.replay.frames
        self._position, self._paused = frames[min(max(index, 0), len(frames) - 1)].time, True

    def _draw_frame(self, canvas: Canvas, scene: Area) -> None:
        frame = self.replay.frames[index := self.index]
        if not self._decoded or self._decoded[0] != index:
            pixels = cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), cv2.IMREAD_COLOR)
            self._decoded = (index, filled((16, 9), BLACK) if pixels is None else pixels)
        pixels = self._decoded[1]
        area = scene.fitting((pixels.shape[1], pixels.shape[0]))
        width, height = canvas.size_of(area)
        picture = shrink(pixels, (width, height)).copy()
        draw_outlines(picture, [tuple((x * width, y * height) for x, y in quad) for quad in frame.outlines])
        canvas.put(picture, area)
        manner = "paused" if self._paused else "slow" if self._speed != 1 else "playing"
        words = f"Replay of turn {self.replay.call}: {frame.time:.2f} s, {manner}"
        canvas.put(label(words, canvas.px(30), BLACK, AMBER), scene)

    def _timeline(self, size_wh: tuple[int, int]) -> Pixels:
        """A pin for each mark, with its number in the legend. Pins that would overlap stand side by side."""
        line, (width, height) = filled(size_wh, BLACK).copy(), size_wh
        side, rail, free = height * 2 // 5, height * 3 // 4, 0

        def along(seconds: float) -> int:
            return round(width * (_INSET + (1 - 2 * _INSET) * seconds / self._length))

        now = along(self.replay.frames[self.index].time)
        cv2.line(line, (along(0), rail), (along(self._length), rail), PANEL, height // 7)
        cv2.line(line, (along(0), rail), (now, rail), GREY, height // 7)
        cv2.circle(line, (now, rail), height // 6, WHITE, cv2.FILLED, cv2.LINE_AA)
        for number, mark in enumerate(self.replay.marks, 1):
            colour, x = _PINS[mark.kind], along(mark.time)
            pin = label(str(number), side, BLACK, colour)
            left = max(free, x - side // 2)
            cv2.line(line, (left + side // 2, side), (x, rail), colour, 2, cv2.LINE_AA)
            paste(line, pin, left, 3)
            free = left + pin.shape[1] + 2
        return line

    def _legend(self, size_wh: tuple[int, int], players: Sequence[str]) -> Pixels:
        legend, (width, height), marks = filled(size_wh, BLACK).copy(), size_wh, self.replay.marks
        step = height // max(_MOST_LISTED, min(len(marks), 2 * _MOST_LISTED))
        line = step * 3 // 4
        for row, mark in enumerate(marks):
            when = label(f"{mark.time:.2f} s", line, GREY)
            room, top = width - when.shape[1] - 2 * line, row * step + step // 8
            name = drawable(mark.player or "", players)
            words = (
                mark.label.replace(mark.player, shortened(name, line, room - 7 * line // 2), 1)
                if mark.player
                else mark.label
            )
            paste(legend, label(str(row + 1), line, BLACK, _PINS[mark.kind]), line // 4, top)
            paste(legend, bar(words, (room, line), line), 3 * line // 2, top)
            paste(legend, when, width - when.shape[1], top)
        return legend
