"""The `table` event: a settled table that differs from the last one reported."""

from __future__ import annotations

from setvision.game.cards import Code
from setvision.table.events import TableSeen
from setvision.tracking.state import TableState


class TableReporter:
    def __init__(self) -> None:
        self._reported: tuple[list[Code], int] = [], 0

    def report(self, state: TableState) -> TableSeen | None:
        if not state.settled:
            return None
        if (table := (sorted([seen.card.code for seen in state.cards]), len(state.face_down))) == self._reported:
            return None
        self._reported = table
        backs = tuple(tuple((round(x), round(y)) for x, y in outline) for outline in state.face_down)
        return TableSeen(time=round(state.time, 3), cards=state.cards, face_down=backs, size=state.size_wh)
