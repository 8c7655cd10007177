"""What an evening holds besides its games. It is stored with the game under way, and so outlasts a crash."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from setvision.record.log import (
    DAMAGE,
    LOG_NAME,
    find_record,
    is_sample,
    load_record,
    records_in,
    start_order,
    table_picture_path,
)
from setvision.referee.opening import Opening
from setvision.table.fields import fields_from_json, fields_to_json

EVENING_NAME = "evening.json"
OLDER_KEYS_NAME = "buzzers.json"
_EVENING_SECONDS = 8 * 3600


@dataclass
class Evening:
    earlier: tuple[str, ...] = ()
    """The folders of the games before this one, in order. They lie beside it."""
    opening: Opening = field(default_factory=Opening)
    area: tuple[float, ...] | None = None
    keeps_film: bool = False
    buzzers: Mapping[str, str] = field(default_factory=dict)
    """The player whom each phone's key stands for."""
    resumed: float = 0
    """When this game was last taken up again, in seconds of the calendar."""

    def to_bytes(self) -> bytes:
        return json.dumps(fields_to_json(self)).encode()


def load_evening(record: Path) -> Evening:
    """Without a readable file, the evening is that one game."""
    with suppress(OSError, *DAMAGE):
        return Evening(**fields_from_json(Evening, json.loads((record / EVENING_NAME).read_bytes())))
    with suppress(OSError, *DAMAGE):
        return Evening(**fields_from_json(Evening, {"buzzers": json.loads((record / OLDER_KEYS_NAME).read_bytes())}))
    return Evening()


def running_record(place: Path, of_sample: bool = False) -> Path | None:
    """The game that was under way: the record at `place`, or in a folder of them the last to be started or resumed."""

    def when(record: Path) -> tuple[float, ...]:
        started, *rest = start_order(record)
        return max(started, load_evening(record).resumed), *rest

    if place.is_file() or (place / LOG_NAME).is_file():
        return find_record(place)
    records = [record for record in records_in(place) if is_sample(record) == of_sample]
    return next(filter(_was_set_up, sorted(records, key=when, reverse=True)), None)


def is_past(record: Path) -> bool:
    """Whether this game is over, and began so long ago that the next one is another evening's."""
    return time.time() - start_order(record)[0] > _EVENING_SECONDS and load_record(record).ledger.over is not None


def _was_set_up(record: Path) -> bool:
    """A crash while a record is being made leaves less than its header and players. The game before is then the one."""
    with suppress(OSError), (record / LOG_NAME).open("rb") as log:
        log.readline()
        return log.readline().endswith(b"\n") or table_picture_path(record, 1).exists()
    return True
