"""Every stored game in a folder, read into the players' history. Summaries are cached, so no game is read twice."""

from __future__ import annotations

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from setvision import __version__
from setvision.coach.history import History
from setvision.coach.summary import Summary, summarise, summary_from_json
from setvision.coach.timeline import Timeline
from setvision.errors import SetvisionError, os_cause
from setvision.files import data_folder, write_whole
from setvision.record.charts import pace_chart
from setvision.record.log import LOG_NAME, games_folder, is_sample, load_record
from setvision.record.templates import filled

_EDITION = 4  # Raise it when a summary's fields or meaning change within a release.


class Entry(NamedTuple):
    """`stamp` is the log's size and its times of change, as they were when it was read."""

    stamp: list[int]
    id: str
    started: str
    players: list[str]
    scores: dict[str, int]
    length: list[float]
    is_over: bool
    is_listed: bool
    """It got past setting up, and is no try of the sample."""
    damaged_line: int | None
    """The first, where more was lost than writing that was cut short."""
    summary: Summary


class Shelved(NamedTuple):
    """One game. Of its `records`, which are copies, the longest is first and is the one that counts."""

    entry: Entry
    records: list[Path]


def cache_path(folder: Path) -> Path:
    return data_folder() / "cache" / f"history-{sha256(bytes(folder.absolute())).hexdigest()[:16]}"


def load_entries(folder: Path) -> dict[str, Entry]:
    """By record's name. None of them, if the cache is missing, damaged or another version's."""
    try:
        seal, _, content = cache_path(folder).read_bytes().partition(b"\n")
    except OSError:
        return {}
    stored = json.loads(content) if seal == _seal(content) else {}
    return {name: Entry._make([*head, summary_from_json(game)]) for name, (*head, game) in stored.items()}


def save_entries(folder: Path, entries: Mapping[str, Entry]) -> None:
    path, content = cache_path(folder), json.dumps(entries, separators=(",", ":")).encode()
    with suppress(OSError, SetvisionError):
        if entries:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, _seal(content) + b"\n" + content)
        else:
            path.unlink()


def forget_entries() -> None:
    """Of every folder, since one folder can be reached by several paths."""
    for path in (data_folder() / "cache").glob("history-*"):
        path.unlink(missing_ok=True)


def _seal(content: bytes) -> bytes:
    return f"{__version__} {_EDITION} {sha256(content).hexdigest()}".encode()


class Shelf:
    """A folder of records, or one record. Nothing is written in it. Any thread may call it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = games_folder(folder)
        if self.folder.name == LOG_NAME:
            self.folder = self.folder.parent
        self._lock = threading.Lock()
        self._entries: dict[str, Entry] | None = None

    def read(self) -> History:
        """A damaged record is left out, and named in the history's `skipped`."""
        games, unreadable = self.games()
        skipped = list(unreadable.values())
        skipped += [
            f"Cannot use {records[0] / LOG_NAME}: line {entry.damaged_line} is damaged."
            for entry, records in games
            if entry.damaged_line
        ]
        counted = (entry for entry, _ in games if entry.is_listed and not entry.damaged_line)
        return History(((_when(entry)[1], entry.summary) for entry in counted), skipped)

    def games(self) -> tuple[list[Shelved], dict[Path, str]]:
        """The games, oldest first, and why each record that is not among them cannot be read."""
        with self._lock:
            seen = load_entries(self.folder) if self._entries is None else self._entries
            entries, unreadable = {}, {}
            for record in self._records():
                try:
                    entries[record] = _entry(record, seen.get(record.name))
                except (FileNotFoundError, NotADirectoryError):
                    continue
                except OSError as error:
                    unreadable[record] = f"Cannot read {record / LOG_NAME}: {os_cause(error)}."
                except SetvisionError as error:
                    unreadable[record] = str(error)
            self._entries = {record.name: entry for record, entry in entries.items()}
            if self._entries != seen:
                save_entries(self.folder, self._entries)
        games: dict[str, Shelved] = {}
        best_first = sorted(entries.items(), key=lambda each: (not each[1].damaged_line, each[1].length), reverse=True)
        for record, entry in best_first:
            games.setdefault(entry.id, Shelved(entry, [])).records.append(record)
        return sorted(games.values(), key=lambda game: (_when(game.entry)[0], game.records)), unreadable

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
    ledger = stored.ledger
    return Entry(
        stamp,
        stored.id,
        stored.started,
        list(ledger.players),
        ledger.standings().scores,
        stored.length,
        is_over=ledger.over is not None,
        is_listed=bool(ledger.table or ledger.calls or ledger.over) and not is_sample(record),
        damaged_line=None if stored.is_whole else stored.damaged_lines[0],
        summary=summarise(Timeline(stored.events)),
    )


def _when(entry: Entry) -> tuple[float, date | None]:
    """A game with no date is put in order by when it was last written."""
    with suppress(ValueError, OverflowError, OSError):
        started = datetime.fromisoformat(entry.started)
        return started.timestamp(), started.date()
    return entry.stamp[1] / 1e9, None


def history_html(history: History) -> str:
    players = sorted(history.players, key=lambda player: -player.figures.games)
    return filled("history.html", history=history, players=players, pace_chart=pace_chart)
