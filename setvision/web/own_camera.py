"""Film a game with the computer's own camera, in place of a browser's."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import closing

from setvision.video.frames import Frame, Source


class OwnCamera:
    """On its own thread, `feed` gets each frame, and `note` hears whether it still runs and what is wrong."""

    def __init__(self, source: Source, feed: Callable[[Frame], None], note: Callable[[bool, str | None], None]) -> None:
        self._source, self._feed, self._note = source, feed, note
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            with closing(self._source):
                self._pump()
        except Exception as error:  # Whatever it was, the screens must learn that nothing films.
            self._note(False, str(error) or repr(error))
        else:
            self._note(False, None)

    def _pump(self) -> None:
        source, last_time, last_fed = self._source, 0.0, time.monotonic()
        while not (source.ended or self._stopping.is_set()):
            frame = source.read()
            self._note(True, source.trouble)
            if frame is None:
                continue
            if not source.is_live:  # A film plays no faster than it was made.
                self._stopping.wait(frame.time - last_time - (time.monotonic() - last_fed))
                last_time, last_fed = frame.time, time.monotonic()
            self._feed(frame)
