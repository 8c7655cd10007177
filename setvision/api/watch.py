"""`frames` and `watch`: a camera, a video or a stream, frame by frame or table by table."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from setvision.api.photo import Result, result_of
from setvision.errors import SourceError
from setvision.game.cards import Card
from setvision.game.notation import red_named
from setvision.game.variants import variant_named
from setvision.pictures.arrays import Pixels
from setvision.table.naming import red_name
from setvision.tracking.reporting import TableReporter
from setvision.tracking.state import TableState
from setvision.video.frames import Frame, Source
from setvision.video.sources import open_source
from setvision.watching.watcher import Watcher

SourceName = int | str | os.PathLike[str]

_GIVE_UP_SECONDS = 30


def frames(source: SourceName) -> Iterator[tuple[float, Pixels]]:
    """(time, frame_bgr) from a camera's number, a video file or a stream's URL. Times are seconds from its start.

    A live source gives its newest frame, and is opened again when it is lost. Raises SourceError
    for a source that will not open, a file that is cut short, or a live source that stays lost.
    """
    with closing(_opened(source)) as video:
        yield from ((frame.time, frame.pixels_bgr) for frame in _frames_of(video))


def watch(
    source: SourceName, *, area: Sequence[float] | None = None, variant: str = "set", colour_name: str | None = None
) -> Iterator[Result]:
    """A result each time that the table settles with other cards. A card keeps its id while it lies there."""
    played, tables = variant_named(variant), NewTables(colour_name and red_named(colour_name))
    watcher = Watcher(area, played)
    with closing(_opened(source)) as video:
        for frame in _frames_of(video):
            state = watcher.watch(frame.time, frame.pixels_bgr)
            if tables.is_new(state):
                yield result_of(video.name, frame.pixels_bgr, replace(state, red=tables.red))


class NewTables:
    """Picks out the settled tables that differ from the last, and keeps to one word for a deck's red ink."""

    def __init__(self, red: str | None = None) -> None:
        self._chosen = self._seen = red
        self._reporter = TableReporter()
        self._cards: set[Card] = set()

    @property
    def red(self) -> str:
        return self._chosen or self._seen or "red"

    def is_new(self, state: TableState) -> bool:
        if not self._reporter.report(state):
            return False
        cards = {seen.card for seen in state.cards}
        self._seen = (self._seen if cards & self._cards else None) or red_name(state.cards) or self._seen
        self._cards = cards
        return True


def _opened(source: object) -> Source:
    if isinstance(source, bool) or not isinstance(source, int | str | os.PathLike):
        raise SourceError(f"Cannot read a {type(source).__name__}. Give a camera's number, a file's path or a URL.")
    if isinstance(source, int) and not 0 <= source < 1000:
        raise SourceError("Cannot open that camera: their numbers start at 0, and are small.")
    return open_source(source if isinstance(source, os.PathLike) else str(source))


def _frames_of(source: Source) -> Iterator[Frame]:
    """A loop over these has no screen on which to learn of a lost camera, so it is not kept waiting for ever."""
    clock = source.clock
    asked_at = clock() if clock else 0
    while not source.ended:
        if frame := source.read():
            yield frame
            asked_at = clock() if clock else 0
        elif clock and clock() - asked_at > _GIVE_UP_SECONDS:
            raise SourceError(f"Lost {source.name}: no picture has come for {_GIVE_UP_SECONDS} seconds.")
