"""Film a game with the computer's own camera, in place of a browser's."""

from __future__ import annotations

import threading
from contextlib import closing

from setvision.errors import SetvisionError
from setvision.pictures.arrays import Pixels
from setvision.video.frames import Source
from setvision.web.table_host import TableHost


class OwnCamera:
    def __init__(self, source: Source, host: TableHost) -> None:
        self.latest: Pixels | None = None
        self._source = source
        self._failure: str | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(host,), daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> str | None:
        return self._failure or self._source.trouble

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self, host: TableHost) -> None:
        with closing(self._source) as source:
            try:
                while not source.ended and not self._stopping.wait(0 if source.is_live else 1 / source.rate):
                    if frame := source.read():
                        host.film(frame.pixels_bgr)
                        self.latest = frame.pixels_bgr
            except SetvisionError as error:
                self._failure = str(error)
