"""`read_record`. It needs no OpenCV."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

from setvision.record.log import find_record, load_record
from setvision.table.events import Event


def read_record(path: str | os.PathLike[str]) -> list[Event]:
    """The events of a stored game: its folder, its log, or the latest game in a folder of them.

    A damaged line is passed over with a warning. Raises SetvisionError where there is no game to read.
    """
    stored = load_record(find_record(Path(path)))
    if stored.warning:
        warnings.warn(stored.warning, stacklevel=2)
    return list(stored.events)
