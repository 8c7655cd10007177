"""A resumed game may be given its film again from the start. What was ruled on must not be ruled on twice."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.table.events import Event, TableSeen
from setvision.tracking.state import TableState

_SAME_MOMENT_SECONDS = 3


def zero_if_same_film(events: Sequence[Event], first: TableState) -> float | None:
    """The film's time when the game's clock read zero, if its `first` table is the one that the record began with.

    A film is known by what it shows, since two films often have one name and one film may be renamed.
    """
    tables = [event for event in events if isinstance(event, TableSeen)]
    if not tables:
        return None
    began = next((table for table in reversed(tables) if table.source_time is not None), tables[0])
    source_time = began.time if began.source_time is None else began.source_time
    is_same = {seen.card for seen in began.cards} == {seen.card for seen in first.cards}
    return source_time - began.time if is_same and abs(first.time - source_time) < _SAME_MOMENT_SECONDS else None
