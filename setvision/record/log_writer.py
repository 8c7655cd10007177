"""Append to a game's record. What a full disk holds back is kept, and written once there is room."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from setvision.errors import SetvisionError, os_cause
from setvision.files import dated_names, write_whole
from setvision.record.log import FORMAT, LOG_NAME, VERSION
from setvision.table.events import Event

LOCK_NAME = ".lock"
_MOST_HELD_BYTES = 32 << 20  # Of pictures. Events are never dropped.


def _locked(record: Path) -> FileLock:
    """Keep other processes off a record, until the lock is released."""
    lock = FileLock(record / LOCK_NAME, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise SetvisionError(f"The game in {record} is open in another setvision. Close that one first.") from error
    except OSError as error:
        raise SetvisionError(f"Cannot write the record in {record}: {os_cause(error)}.") from error
    return lock


@contextmanager
def holding(record: Path) -> Iterator[None]:
    lock = _locked(record)
    try:
        yield
    finally:
        lock.release()


class RecordWriter:
    """One process at a time holds a record. `warn` hears once of each spell of trouble. Any thread may call it."""

    def __init__(self, record: Path, warn: Callable[[str], None]) -> None:
        self.folder, self._warn = record, warn
        self.trouble: str | None = None
        """What to tell the host while something is not yet on disk."""
        self._busy = threading.RLock()
        self._held_files: dict[Path, bytes] = {}
        self._lock = _locked(record)
        try:
            self._log: BinaryIO = (record / LOG_NAME).open("a+b", buffering=0)
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 1))
            self._ends_mid_line = self._log.read(1) not in (b"", b"\n")
        except OSError as error:
            self._lock.release()
            raise SetvisionError(f"Cannot write the record in {record}: {os_cause(error)}.") from error
        self._unwritten = b""

    @classmethod
    def create(cls, parent: Path, warn: Callable[[str], None]) -> RecordWriter:
        """A new record in a folder of its own, so that none is ever overwritten."""
        try:
            parent.mkdir(parents=True, exist_ok=True)
            record = next(parent / name for name in dated_names("game") if _made(parent / name))
        except OSError as error:
            raise SetvisionError(f"Cannot keep a record in {parent}: {os_cause(error)}.") from error
        return cls(record, warn)

    def begin(self, game_id: str, started: str, source: str, is_sample: bool = False) -> None:
        """The header, which is written with the first events."""
        header = {"format": FORMAT, "version": VERSION, "started": started, "source": source, "id": game_id}
        with self._busy:
            self._unwritten = log_line({**header, "sample": True} if is_sample else header)

    def append(self, events: Iterable[Event]) -> None:
        """The events are on disk when this returns, or `trouble` says why not. Announce them afterwards."""
        with self._busy:
            if lines := b"".join(log_line(event.to_json()) for event in events):
                self._unwritten += b"\n" * self._ends_mid_line + lines
                self._ends_mid_line = False
            self.catch_up()

    def keep(self, path: Path, content: bytes) -> None:
        """Store a file in the record, whole or not at all."""
        with self._busy:
            if sum(map(len, self._held_files.values())) < _MOST_HELD_BYTES:
                self._held_files[path] = content
            self.catch_up()

    def catch_up(self) -> None:
        with self._busy:
            if self._log.closed:
                return
            try:
                self._write_events()
                self._write_files()
                self.trouble = None
            except OSError as error:
                self._fail(error)
            except SetvisionError as error:
                self._fail(error.__cause__ if isinstance(error.__cause__, OSError) else OSError(str(error)))

    def close(self) -> None:
        with self._busy:
            self.catch_up()
            if self._unwritten and not self._log.closed:
                self._warn(f"The end of this game could not be saved in {self.folder}.")
            with suppress(OSError):
                self._log.close()
            self._lock.release()

    def _write_events(self) -> None:
        if self._unwritten:
            while self._unwritten:
                self._unwritten = self._unwritten[self._log.write(self._unwritten) :]
            os.fsync(self._log.fileno())

    def _write_files(self) -> None:
        for path in list(self._held_files):
            path.parent.mkdir(exist_ok=True)
            write_whole(path, self._held_files[path])
            del self._held_files[path]

    def _fail(self, error: OSError) -> None:
        is_news = self.trouble is None
        self.trouble = f"This game is not being saved: {os_cause(error)}. Play on, and free some space."
        if is_news:
            self._warn(self.trouble)


def log_line(fields: Mapping[str, Any]) -> bytes:
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _made(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True
