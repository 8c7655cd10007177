"""The `table` event: a settled table that differs from the last one reported."""

from __future__ import annotations

from collections import Counter

from setvision.game.cards import Card
from setvision.table.events import TableSeen
from setvision.tracking.state import TableState


class TableReporter:
    def __init__(self) -> None:
        self._reported: tuple[Counter[Card], int] = Counter(), 0

    def report(self, state: TableState) -> TableSeen | None:
        table = Counter(seen.card for seen in state.cards), len(state.face_down)
        if not state.settled or table == self._reported:
            return None
        self._reported = table
        backs = tuple(tuple((round(x), round(y)) for x, y in outline) for outline in state.face_down)
        return TableSeen(time=round(state.time, 3), cards=state.cards, face_down=backs, size=state.size_wh)
