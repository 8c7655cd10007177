"""The `table` event: a settled table that differs from the last one reported."""

from __future__ import annotations

from setvision.game.cards import Code
from setvision.geometry import rounded
from setvision.table.events import TableSeen
from setvision.tracking.state import TableState


class TableReporter:
    def __init__(self) -> None:
        self._reported: tuple[list[Code], int, int] = [], 0, 0

    def report(self, state: TableState) -> TableSeen | None:
        if not state.settled:
            return None
        table = sorted(seen.card.code for seen in state.cards), len(state.face_down), len(state.unread)
        if table == self._reported:
            return None
        self._reported = table
        backs, unread = (tuple(map(rounded, quads)) for quads in (state.face_down, state.unread))
        return TableSeen(
            time=round(state.time, 3), cards=state.cards, face_down=backs, unread=unread, size=state.size_wh
        )
