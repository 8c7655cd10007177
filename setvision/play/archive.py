"""All that one game keeps: its events, its record on disk, its evidence and its film."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from setvision.errors import SetvisionError
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.play.evidence import Evidence
from setvision.record.evening import EVENING_NAME, Evening
from setvision.record.film import FilmRecorder
from setvision.record.log import ID_BYTES, StoredGame, load_record, table_picture_path
from setvision.record.log_writer import RecordWriter
from setvision.record.report import report_html
from setvision.table.events import Buzz, Called, Event, TableSeen, Take, WrongCall

_TABLE_PICTURE_SIDE, _TABLE_PICTURE_QUALITY = 960, 70
_BUZZ_LEADS_SECONDS = 15


def _ignore(_: str) -> None:
    """The view's warnings say it too."""


def _now() -> str:
    return datetime.now().astimezone().isoformat()


@dataclass(frozen=True)
class Storage:
    """Where records go (None keeps nothing), what they say the source was, and who hears of trouble with them."""

    folder: Path | None = None
    source: str = "a program"
    warn: Callable[[str], None] = _ignore
    is_sample: bool = False


class Archive:
    """The record is made only when there is something to put in it, or on `open`."""

    def __init__(self, storage: Storage, evening: Evening) -> None:
        self.id, self.started = secrets.token_hex(ID_BYTES), _now()
        self.events: list[Event] = []
        self.evidence = Evidence(None, self.keep)
        self.folder: Path | None = None
        self._storage, self._evening, self._evening_kept = storage, evening, b""
        self._writer: RecordWriter | None = None
        self._film: FilmRecorder | None = None
        self._film_origin = 0.0
        self._unopened: str | None = None
        self._is_damaged = False

    @property
    def warnings(self) -> tuple[str, ...]:
        writing, filming = self._writer and self._writer.trouble, self._film and self._film.trouble
        damage = self._is_damaged and "Part of this game's record is damaged, so the scores may be short. Check them."
        return tuple(each for each in (self._unopened, writing, filming, damage) if isinstance(each, str))

    def report(self) -> str:
        return report_html(list(self.events), self.started, self.folder, self._is_damaged)

    def open(self) -> None:
        """Make the record now. Raises SetvisionError where it cannot be."""
        if self._storage.folder is not None and self._writer is None:
            writer = RecordWriter.create(self._storage.folder, self._storage.warn)
            self._attach(writer)
            self.keep_evening()  # First, so that no game is ever stored without its evening.
            self.started, self._unopened = _now(), None
            writer.begin(self.id, self.started, self._storage.source, self._storage.is_sample)
            writer.append(self.events)

    def read(self, record: Path) -> StoredGame:
        stored = load_record(record)
        if not stored.events:
            raise SetvisionError(f"The record at {record} holds no game. Start a new one.")
        self.id, self.started, self.folder, self.events = stored.id, stored.started, record, list(stored.events)
        self._is_damaged = bool(stored.damaged_lines)
        return stored

    def reopen(self, record: Path) -> StoredGame:
        """Carry on a stored game. It is locked before it is read, so that no other process adds to it meanwhile."""
        writer = RecordWriter(record, self._storage.warn)
        try:
            stored = self.read(record)
        except SetvisionError:
            writer.close()
            raise
        self._attach(writer)
        if stored.warning:
            self._storage.warn(stored.warning)
        return stored

    def keep_evening(self) -> None:
        if self.folder and (content := self._evening.to_bytes()) != self._evening_kept:
            self._evening_kept = content
            self.keep(self.folder / EVENING_NAME, content)

    def store(self, events: Sequence[Event], frame_bgr: Pixels | None) -> None:
        """`frame_bgr` is the latest frame."""
        self.catch_up(wanted=True)
        self.events += events
        if self._writer:
            self._writer.append(events)
        for event in events:
            if isinstance(event, Take | WrongCall):
                cards = event.cards if isinstance(event, Take) else ()
                self.evidence.mark(event.call, event.time, cards, self._start_of(event))
            elif isinstance(event, TableSeen) and self.folder and event.number and frame_bgr is not None:
                picture = as_jpeg(frame_bgr, _TABLE_PICTURE_SIDE, _TABLE_PICTURE_QUALITY)
                self.keep(table_picture_path(self.folder, event.number), picture)

    def catch_up(self, wanted: bool = False) -> None:
        """Try again whatever could not be written."""
        if self._writer:
            self._writer.catch_up()
        elif wanted or self._unopened:
            try:
                self.open()
            except SetvisionError as error:
                if not self._unopened:
                    self._storage.warn(str(error))
                self._unopened = "This game is not being saved. Play on, and check that the disk has room."

    def keep(self, path: Path, content: bytes) -> None:
        if self._writer:
            self._writer.keep(path, content)

    def film(self, time: float, frame_bgr: Pixels, replaying: bool) -> None:
        """With `replaying`, the film that is kept already came from this same file."""
        if self._film is None and self.folder:
            self._film = FilmRecorder(self.folder, self._storage.warn, replaying)
            self._film_origin = 0 if replaying else time
        if self._film:
            self._film.add(time - self._film_origin, frame_bgr)

    def pause_film(self) -> None:
        if self._film:
            self._film.flush()

    def close(self) -> None:
        """The film's last pictures may still be on their way to the disk."""
        self.catch_up()
        if self._film:
            self._film.finish()
        self.evidence.close()
        if self._writer:
            self._writer.close()

    def wait_for_film(self) -> None:
        if self._film:
            self._film.close()

    def _attach(self, writer: RecordWriter) -> None:
        self._writer, self.folder = writer, writer.folder
        self.evidence = Evidence(writer.folder, self.keep)

    def _start_of(self, call: Called) -> float:
        """The time of the first buzz or touch that led to this call."""
        times = [call.time, *(touch.time for touch in call.touches)] if isinstance(call, Take) else [call.time]
        for event in reversed(self.events):
            if call.time - event.time > _BUZZ_LEADS_SECONDS or (isinstance(event, Called) and event.call < call.call):
                break
            if isinstance(event, Buzz):
                times.append(event.time if event.pressed is None else event.pressed)
        return min(times)
