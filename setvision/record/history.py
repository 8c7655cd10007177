"""Read every stored game in a folder into the players' history. A game that was seen before is not read again."""

from __future__ import annotations

import threading
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from setvision.coach.history import History
from setvision.coach.summary import summarise
from setvision.coach.timeline import Timeline
from setvision.errors import SetvisionError, os_cause
from setvision.record.history_cache import Entry, load_entries, save_entries
from setvision.record.log import LOG_NAME, default_folder, load_record


class Shelf:
    """A folder of records, or one record. Nothing is written in it. Any thread may call `read`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()
        if self.folder.name == LOG_NAME:
            self.folder = self.folder.parent
        self._lock = threading.Lock()
        self._entries: dict[str, Entry] | None = None

    def read(self) -> History:
        """A damaged record is left out, and named in the history's `skipped`."""
        with self._lock:
            seen = load_entries(self.folder) if self._entries is None else self._entries
            entries, skipped = {}, []
            for record in self._records():
                try:
                    entries[record.name] = _entry(record, seen.get(record.name))
                except (FileNotFoundError, NotADirectoryError):
                    continue
                except OSError as error:
                    skipped.append(f"Cannot read {record / LOG_NAME}: {os_cause(error)}.")
                except SetvisionError as error:
                    skipped.append(str(error))
            if entries != seen:
                save_entries(self.folder, entries)
            self._entries = entries
        dated = sorted(((*_when(entry), entry.summary) for entry in entries.values()), key=lambda game: game[0])
        return History(((day, summary) for _, day, summary in dated), skipped)

    def _records(self) -> list[Path]:
        try:
            return [self.folder] if (self.folder / LOG_NAME).is_file() else sorted(self.folder.iterdir())
        except FileNotFoundError:
            return []
        except OSError as error:
            raise SetvisionError(f"Cannot read the games in {self.folder}: {os_cause(error)}.") from error


def _entry(record: Path, seen: Entry | None) -> Entry:
    """The stamp is taken first, so that a game which grows while it is read is read again."""
    log = record / LOG_NAME
    status = log.stat()
    stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    if seen and seen.stamp == stamp:
        return seen
    if not log.is_file():
        raise SetvisionError(f"Cannot read {log}: it is not a file.")
    stored = load_record(record)
    if stored.damaged_lines:
        raise SetvisionError(f"Cannot use {log}: line {stored.damaged_lines[0]} is damaged.")
    return Entry(stamp, stored.started, summarise(Timeline(stored.events)))


def _when(entry: Entry) -> tuple[float, date | None]:
    """A game with no date is put in order by when it was last written."""
    with suppress(ValueError, OverflowError, OSError):
        started = datetime.fromisoformat(entry.started)
        return started.timestamp(), started.date()
    return entry.stamp[1] / 1e9, None
