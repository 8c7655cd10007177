"""A resumed evening may be given its film again from the start. What was ruled on must not be ruled on twice."""

from __future__ import annotations

import math
from collections.abc import Sequence

from setvision.referee.referee import Referee
from setvision.table.events import Event, TableSeen
from setvision.tracking.state import TableState

_SAME_MOMENT_SECONDS = 3


class Rerun:
    """A film is known by what it shows, since two films often have one name and one film may be renamed."""

    def __init__(self, games: Sequence[Sequence[Event]] = ()) -> None:
        """`games` are the evening's, in order."""
        self.is_same_film = False
        self._games = games if any(map(_first_tables, games)) else ()
        self._ruled_until = -math.inf

    def is_ruled_already(self, state: TableState, referee: Referee) -> bool:
        """Whether this is a part of the film that the evening has seen, or may be. It then only primes the watcher."""
        if self._games:
            if not (state.settled and state.cards):
                return True
            self._recognise(state, referee)
            self._games = ()
        if is_ruled := not referee.begun and round(state.time, 3) < self._ruled_until:
            referee.stock.recognise(state.cards)
        return is_ruled

    def _recognise(self, first: TableState, referee: Referee) -> None:
        cards, has_begun = {seen.card for seen in first.cards}, False
        for events in self._games:
            tables = _first_tables(events)
            same = [
                table
                for table in tables
                if {seen.card for seen in table.cards} == cards
                and abs(_film_time(table) - first.time) < _SAME_MOMENT_SECONDS
            ]
            # A later game of the same film begins further on in it.
            later = [table for table in tables[:1] if has_begun and _film_time(table) >= self._ruled_until]
            if began := next(iter(same[::-1] + later), None):
                zero, has_begun = _film_time(began) - began.time, True
                self._ruled_until = round(zero + max(event.time for event in events), 3)
                if events is self._games[-1]:
                    self.is_same_film = True
                    referee.follow_film(zero)


def _first_tables(events: Sequence[Event]) -> list[TableSeen]:
    """The table that each source first showed. Version 1 records mark none."""
    tables = [event for event in events if isinstance(event, TableSeen)]
    return tables[:1] + [table for table in tables[1:] if table.source_time is not None]


def _film_time(table: TableSeen) -> float:
    return table.time if table.source_time is None else table.source_time
