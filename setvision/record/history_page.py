"""One self-contained HTML page for every player's history."""

from __future__ import annotations

from setvision.coach.history import History
from setvision.record.charts import pace_chart
from setvision.record.templates import filled


def history_html(history: History) -> str:
    players = sorted(history.players, key=lambda player: -player.figures.games)
    return filled("history.html", history=history, players=players, pace_chart=pace_chart)
