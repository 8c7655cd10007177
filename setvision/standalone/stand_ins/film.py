"""Keep a game's film with no thread. The browser's disk takes a write at once, and stores it later."""

from __future__ import annotations

from setvision.record.film import FilmRecorder


class InlineFilmRecorder(FilmRecorder):
    def _start(self) -> None:
        """`flush` does the thread's work."""

    def flush(self) -> None:
        super().flush()
        if not self._waiting.empty():
            self._waiting.put(None)
            self._write()

    finish = close = flush
