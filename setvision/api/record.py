"""`read_record`. It needs no OpenCV."""

from __future__ import annotations

import os
import warnings
from dataclasses import replace
from pathlib import Path

from setvision.record.log import find_record, load_record
from setvision.referee.announcing import about_event
from setvision.referee.ledger import Ledger
from setvision.table.events import Event


def read_record(path: str | os.PathLike[str]) -> list[Event]:
    """The events of a stored game: its folder, its log, or the latest game in a folder of them.

    A damaged line is passed over with a warning. Raises SetvisionError where there is no game to read.
    """
    stored = load_record(find_record(Path(path)))
    if stored.warning:
        warnings.warn(stored.warning, stacklevel=2)
    ledger, events = Ledger(), []
    for event in stored.events:  # Older records do not hold what the players were told.
        ledger.apply(event)
        events.append(event if event.sentence else replace(event, sentence=str(about_event(event, ledger) or "")))
    return events
