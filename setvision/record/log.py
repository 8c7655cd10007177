"""Finding and reading a game's record: a folder with an append-only log of events, and pictures."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from setvision.errors import SetvisionError, os_cause
from setvision.files import data_folder
from setvision.referee.ledger import Ledger
from setvision.table.events import Buzz, Called, Claim, Event, Hint, Setup, TableSeen, Undo, event_from_json
from setvision.wording import listed

FORMAT = "setvision-game"
VERSION = 2
LOG_NAME = "events.jsonl"
ID_BYTES = 6
MAX_LOG_BYTES = 64 << 20

_READABLE_VERSIONS = (1, 2)  # Version 2 only adds events, fields and rules.
_LINES_NAMED = 5
_EVENT_START = b'{"event"'
_NUMBERED_NAME = re.compile(r"game-\d+-\d+-(\d+)")  # One of several that started in the same second.
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, SetvisionError)


@dataclass(frozen=True)
class StoredGame:
    """`ledger` has taken in all the events. `damaged_lines` are numbered from 1.

    `id` is the same in a copy, and after a player's new name.
    """

    folder: Path
    id: str
    started: str
    source: str
    events: tuple[Event, ...]
    ledger: Ledger
    damaged_lines: tuple[int, ...]
    is_whole: bool
    """Any damage is only writing that was cut short, of which nobody had been told."""
    length: list[float]
    """To compare copies by: its last time, and then its lines. Events would not do, as a merge can make two alike."""

    @property
    def warning(self) -> str | None:
        if not self.damaged_lines:
            return None
        lines, more = self.damaged_lines[:_LINES_NAMED], ["more"] if self.damaged_lines[_LINES_NAMED:] else []
        which = f"Line {lines[0]} is" if len(lines) == 1 else f"Lines {listed([*lines, *more])} are"
        return f"{which} damaged in {self.folder / LOG_NAME}, so the scores may be short."


def default_folder() -> Path:
    return data_folder() / "games"


def games_folder(place: Path | None) -> Path:
    """A data folder stands for the games that are one level down in it."""
    if place and not (place / LOG_NAME).is_file() and not records_in(place) and (place / "games").is_dir():
        return place / "games"
    return place or default_folder()


def picture_path(record: Path, call: int) -> Path:
    return record / f"take-{call:03d}.jpg"


def table_picture_path(record: Path, number: int) -> Path:
    return record / f"table-{number:03d}.jpg"


def find_record(place: Path | None) -> Path:
    """The record at `place`, which may be its log. In a folder of records, the latest that was played."""
    place = games_folder(place)
    if place.is_file() and place.name == LOG_NAME:
        return place.parent
    if place.is_file():
        raise SetvisionError(f"{place} is not a game record. Give a game's folder, which holds {LOG_NAME}.")
    if (place / LOG_NAME).is_file():
        return place
    if not (records := sorted(records_in(place), key=start_order, reverse=True)):
        raise no_record_at(place)
    return next(filter(_may_have_been_played, records), records[0])


def no_record_at(place: Path) -> SetvisionError:
    return SetvisionError(f'There is no game record at {place}. Play one with "setvision referee".')


def records_in(folder: Path) -> list[Path]:
    return [log.parent for log in folder.glob(f"*/{LOG_NAME}") if log.is_file()]


def start_order(record: Path) -> tuple[float, ...]:
    """It sorts records by when they started. Of two copies the longer comes later, and else the original."""
    log = record / LOG_NAME
    status, numbered = log.stat(), _NUMBERED_NAME.fullmatch(record.name)
    started = status.st_mtime
    with suppress(OSError, *DAMAGE):
        started = datetime.fromisoformat(_header_of(record)["started"]).timestamp()
    return started, int(numbered[1]) if numbered else 1, status.st_size, -len(record.name)


def is_sample(record: Path) -> bool:
    """Whether it is only a try of the sample film, and so none of the family's games."""
    return _header_of(record).get("sample") is True


def load_record(record: Path) -> StoredGame:
    return parsed_log(read_log(record), record)


def parsed_log(content: bytes, record: Path) -> StoredGame:
    """A line that cannot be read is passed over, and named. One that was written twice counts once."""
    log = record / LOG_NAME
    (_, first), *lines = list(_lines(content)) or [(1, b"")]
    header = _header(first, log)
    events: list[Event] = []
    ledger, damaged, seen = Ledger(), {}, {first}
    for number, line in lines:
        try:
            if line == first:
                continue
            event = event_from_json(json.loads(line))
            if not (line in seen and _is_repeat(event, events[-1], ledger)):
                ledger.apply(event)
                events.append(event)
            seen.add(line)
        except DAMAGE as error:
            damaged[number] = isinstance(error, json.JSONDecodeError | UnicodeDecodeError) and _is_torn(line)
    if damaged and not any(isinstance(event, Setup) for event in events):
        raise SetvisionError(f"Cannot read {log}: line {min(damaged)}, which names the players, is damaged.")
    started, source = str(header.get("started", "")), str(header.get("source", ""))
    game_id = str(header.get("id") or _id_from_moves(started, source, events))
    is_whole = not damaged or (all(damaged.values()) and all(call.made for call in ledger.calls))
    length = [ledger.time, len(lines) - len(damaged)]
    return StoredGame(record, game_id, started, source, tuple(events), ledger, tuple(damaged), is_whole, length)


def _is_repeat(event: Event, last: Event, ledger: Ledger) -> bool:
    """Whether an event that is just like an earlier one is that one again. With no time between, some can recur."""
    if isinstance(event, Called) or (isinstance(event, Undo) and event.number) or event.time < ledger.time:
        return True
    return event == last and not isinstance(event, Undo | Claim | Hint | Buzz)


def _is_torn(line: bytes) -> bool:
    return _EVENT_START.startswith(line[: len(_EVENT_START)]) and b"\0" not in line


def _id_from_moves(started: str, source: str, events: Sequence[Event]) -> str:
    """For a record with no id in its header. It goes by the moves up to the first call, and by no name."""
    moves: list[object] = [started, source]
    for event in events:
        if isinstance(event, TableSeen):
            moves += [float(event.time), sorted(seen.card.code for seen in event.cards)]
        elif isinstance(event, Called):
            moves += [event.name, float(event.time), [card.code for card in getattr(event, "cards", ())]]
            break
    return sha256(json.dumps(moves).encode()).hexdigest()[: 2 * ID_BYTES]


def read_log(record: Path) -> bytes:
    log = record / LOG_NAME
    try:
        if log.stat().st_size > MAX_LOG_BYTES:
            raise SetvisionError(f"Cannot read {log}: it is over {MAX_LOG_BYTES >> 20} MB, too large for a game.")
        return log.read_bytes()
    except OSError as error:
        raise SetvisionError(f"Cannot read {log}: {os_cause(error)}.") from error


def _lines(content: bytes) -> Iterator[tuple[int, bytes]]:
    """A power cut can leave zeros where the last writing was to go."""
    return ((number, line.rstrip(b"\0")) for number, line in enumerate(content.splitlines(), 1) if line.strip())


def _header_of(record: Path) -> dict[str, Any]:
    """Empty where it cannot be read."""
    with suppress(OSError, *DAMAGE), (record / LOG_NAME).open("rb") as log:
        return dict(json.loads(log.readline(MAX_LOG_BYTES)))
    return {}


def _header(line: bytes, log: Path) -> dict[str, Any]:
    header = None
    with suppress(ValueError, RecursionError):
        header = json.loads(line)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise SetvisionError(f"Cannot read {log}: it is not a game record, or its first line is damaged.")
    if header.get("version") not in _READABLE_VERSIONS:
        raise SetvisionError(f"Cannot read {log}: it is in format version {header.get('version')}. Update setvision.")
    return header


def _may_have_been_played(record: Path) -> bool:
    """Whether any event names a call. One that cannot be read counts, so that no older game is quietly opened."""
    try:
        return any(re.search(rb'"call":\s*[^n\s]', line) for _, line in _lines(read_log(record)))
    except SetvisionError:
        return True
