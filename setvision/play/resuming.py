"""A resumed game may be given its film again from the start. What was ruled on must not be ruled on twice."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.referee.referee import Referee
from setvision.table.events import Event, TableSeen
from setvision.tracking.state import TableState

_SAME_MOMENT_SECONDS = 3


class Rerun:
    """A film is known by what it shows, since two films often have one name and one film may be renamed."""

    def __init__(self, stored: Sequence[Event] = ()) -> None:
        self.is_same_film = False
        self._tables = [event for event in stored if isinstance(event, TableSeen)]

    def is_ruled_already(self, state: TableState, referee: Referee) -> bool:
        """Whether this is a part of the film that the game has seen, or may be. It then only primes the watcher."""
        if self._tables:
            if not (state.settled and state.cards):
                return True
            zero, self._tables = _zero_if_same_film(self._tables, state), []
            if zero is not None:
                self.is_same_film = True
                referee.follow_film(zero)
        return self.is_same_film and not referee.begun and referee.game_time(state.time) < referee.ledger.time


def _zero_if_same_film(tables: Sequence[TableSeen], first: TableState) -> float | None:
    """The film's time when the game's clock read zero, if its `first` table is the one that the record began with."""
    began = next((table for table in reversed(tables) if table.source_time is not None), tables[0])
    source_time = began.time if began.source_time is None else began.source_time
    is_same = {seen.card for seen in began.cards} == {seen.card for seen in first.cards}
    return source_time - began.time if is_same and abs(first.time - source_time) < _SAME_MOMENT_SECONDS else None
