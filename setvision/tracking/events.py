"""The `table` event: a settled table that differs from the last one reported."""

from __future__ import annotations

from collections import Counter
from typing import Any

from setvision.game.cards import Card
from setvision.table.seen import seen_json
from setvision.tracking.state import TableState

Event = dict[str, Any]
"""A JSON object with `event` and `time`."""


def event(name: str, time: float, **fields: object) -> Event:
    return {"event": name, "time": round(time, 3), **fields}


class TableReporter:
    def __init__(self) -> None:
        self._reported: Counter[Card] = Counter()

    def report(self, state: TableState) -> Event | None:
        if not state.settled or (cards := Counter(seen.card for seen in state.cards)) == self._reported:
            return None
        self._reported = cards
        return event("table", state.time, cards=[seen_json(seen) for seen in state.cards])
