"""Fill in the templates in pages/. Whatever is put in them stays text."""

from __future__ import annotations

from datetime import date, datetime
from functools import cache
from typing import TYPE_CHECKING

from setvision.coach.drills import example_of
from setvision.coach.history import in_seconds
from setvision.game.cards import FEATURES
from setvision.game.notation import colour_name, spoken_name
from setvision.record import symbols
from setvision.wording import capitalised, clock, counted

if TYPE_CHECKING:
    from jinja2 import Environment


def filled(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def day_name(day: date | None) -> str:
    return f"{day.day} {day:%b %Y}" if day else ""


def time_name(started: str) -> str:
    try:
        when = datetime.fromisoformat(started)
    except ValueError:
        return started
    return f"{day_name(when.date())}, {when:%H:%M}"


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Every game imports this, and few make a page.

    environment = Environment(
        loader=PackageLoader("setvision.record", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(capitalised=capitalised, clock=clock, counted=counted, day=day_name, seconds=in_seconds)
    environment.filters.update(spoken=spoken_name, ink=colour_name, example=lambda kind: example_of(FEATURES[:kind]))
    environment.globals.update(symbols=symbols)
    return environment
