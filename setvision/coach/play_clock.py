"""The time spent playing: the game's clock, less its pauses."""

from __future__ import annotations

from bisect import bisect_right


class PlayClock:
    def __init__(self) -> None:
        self._changes = [(0.0, 0.0, True)]  # The game's time, the time played by then, and whether play went on.

    def set_running(self, time: float, running: bool) -> None:
        last_time, _, was_running = self._changes[-1]
        if running != was_running:
            time = max(time, last_time)
            self._changes.append((time, self.played_by(time), running))

    def played_by(self, time: float) -> float:
        index = bisect_right(self._changes, time, lo=1, key=lambda change: change[0])
        since, played, running = self._changes[index - 1]
        return played + (time - since) * running
