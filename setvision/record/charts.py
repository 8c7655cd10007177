"""The two charts, laid out in percent of their box so that they fit any screen and their words keep their size."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from statistics import median

from setvision.geometry import Point
from setvision.record.templates import day_name
from setvision.referee.ledger import Ledger
from setvision.wording import clock

_MOST_TICKS = 5
_LEAST_SMOOTHED_GAMES = 5
_LINES_APART = 1.1  # Percent. Players with the same score would hide each other.

Tick = tuple[float, str]


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    dots: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    lines: Sequence[Line]
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]


@dataclass(frozen=True)
class _Scale:
    """From `start`, which is 0%, to `end`."""

    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(100 * (value - self.start) / (self.end - self.start), 2)


def score_chart(ledger: Ledger, names: Sequence[str]) -> Chart:
    """A line for each name, by the calls as they stand now."""
    steps: dict[str | None, list[Point]] = {name: [(0, 0)] for name in names}
    for call in ledger.calls:
        if call.points and (line := steps.get(call.player)):
            line += [(call.time, line[-1][1]), (call.time, line[-1][1] + call.points)]
    end = max(1, (ledger.over or ledger).time, *(line[-1][0] for line in steps.values()))
    scores = [score for line in steps.values() for _, score in line]
    levels = _levels(min(scores), max(1, *scores))
    x, y, lines = _Scale(0, end), _Scale(levels[-1], levels[0]), []
    for index, line in enumerate(steps.values()):
        shift = _LINES_APART * (index - (len(names) - 1) / 2)
        points = [(x(time), round(y(score) + shift, 2)) for time, score in [*line, (end, line[-1][1])]]
        lines.append(Line(points, points[-1:]))
    step = _step(end, (5, 10, 15, 30), unit=60)
    times = [(x(time), clock(time)) for time in range(0, int(end) + 1, step)]
    return Chart(lines, times, [(y(level), str(level)) for level in levels])


def pace_chart(paces: Sequence[tuple[date | None, float]]) -> Chart:
    """A dot for each game in order, and a line through the median of its neighbours once there are enough."""
    seconds = [pace for _, pace in paces]
    levels = _levels(0, max(1, *seconds))
    x, y = _Scale(-0.5, len(paces) - 0.5), _Scale(levels[-1], 0)
    reach = max(2, len(paces) // 12) if len(paces) > _LEAST_SMOOTHED_GAMES else 0
    trend = (median(seconds[max(0, index - reach) : index + reach + 1]) for index in range(len(paces)))
    points, dots = ([(x(index), y(pace)) for index, pace in enumerate(each)] for each in (trend, seconds))
    days = [(x(index), day_name(paces[index][0])) for index in sorted({0, len(paces) - 1})]
    if len(days) == 2 and days[0][1] == days[1][1]:
        days = [(50, days[0][1])]
    return Chart([Line(points, dots)], days, [(y(level), f"{level} s") for level in levels])


def _levels(least: float, most: float) -> range:
    """A few round numbers that span these."""
    step = _step(most - least)
    return range(math.floor(least / step) * step, math.ceil(most / step) * step + 1, step)


def _step(span: float, small: Iterable[int] = (), unit: int = 1) -> int:
    """The least step that needs few ticks: one of the `small` ones, or a round number of units."""
    rounds = (unit * digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for steps in (small, rounds) for step in steps if span / step <= _MOST_TICKS)
