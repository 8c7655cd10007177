"""One self-contained HTML page for a game."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path

from setvision.game.cards import Card
from setvision.game.solver import find_sets
from setvision.record.log import picture_path
from setvision.referee.announcing import about_call, about_result
from setvision.referee.calls import Call
from setvision.referee.ledger import Ledger
from setvision.referee.results import tally
from setvision.table.events import Event, TableSeen
from setvision.wording import clock

# The page has the same inks and paths, in cards.js.
_INKS = {"red": "#d62d20", "green": "#0a8a43", "purple": "#6a2ca0"}
_PATHS = {
    "diamond": "M10 1 19 20 10 39 1 20Z",
    "rectangle": "M2 2H18V38H2Z",
    "oval": "M2 10a8 8 0 0 1 16 0V30a8 8 0 0 1-16 0Z",
    "squiggle": "M3 3C14-2 21 8 16 19 13 27 22 33 17 37 6 42-1 32 4 21 7 13-2 7 3 3Z",
}
_STYLE = Path(__file__).with_name("report.css")


def report_html(events: Sequence[Event], started: str, record: Path | None) -> str:
    """`record` is the folder that holds the pictures, if there is one."""
    ledger = Ledger(events)
    missed = missed_sets(events, ledger)
    stripes = "".join(
        f'<pattern id="{name}" width="4" height="4" patternUnits="userSpaceOnUse">'
        f'<rect width="4" height="1.3" fill="{ink}"/></pattern>'
        for name, ink in _INKS.items()
    )
    missed_items = (f"<li><p>On the table at {clock(time)}</p>{_cards(cards)}</li>" for time, cards in missed)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>SET game report</title><style>{_STYLE.read_text("utf-8")}</style></head><body>
<svg width="0" height="0" aria-hidden="true">{stripes}</svg>
<h1>{escape(str(about_result(ledger))) if ledger.over else "A game that is not finished"}</h1>
<p>Started {escape(started[:16].replace("T", " at "))}.{" The referee joined after the start." * ledger.joined}</p>
{_scores(ledger)}
<h2>Takes</h2>{_list((_take(call, ledger, record) for call in ledger.calls), "No cards were taken.")}
<h2>Sets that everyone missed</h2>{_list(missed_items, "None.")}
</body></html>
"""


def missed_sets(events: Sequence[Event], ledger: Ledger) -> list[tuple[float, tuple[Card, ...]]]:
    """Sets that lay on a settled table and were never taken. Those still there in a running game stay secret."""
    first_seen: dict[frozenset[Card], tuple[float, tuple[Card, ...]]] = {}
    for table in (event for event in events if isinstance(event, TableSeen)):
        cards = [seen.card for seen in table.cards if seen.certain]
        for positions in find_sets(cards):
            three = tuple(cards[position] for position in positions)
            first_seen.setdefault(frozenset(three), (table.time, three))
    taken = {frozenset(call.cards) for call in ledger.calls}
    won = {card for call in ledger.calls if call.won for card in call.out}
    return [found for cards, found in first_seen.items() if cards not in taken and (ledger.over or cards & won)]


def _scores(ledger: Ledger) -> str:
    wins = tally(ledger)
    ranked = sorted(ledger.standings().scores.items(), key=lambda entry: -entry[1])
    rows = "".join(
        f"<tr><th><bdi>{escape(name)}</bdi></th><td>{score}</td><td>{wins[name]}</td></tr>" for name, score in ranked
    )
    return (
        f"<h2>Scores</h2><table><tr><th>Player</th><th>Points</th><th>Games won</th></tr>{rows}</table>" if rows else ""
    )


def _take(call: Call, ledger: Ledger, record: Path | None) -> str:
    said, picture = about_call(call, ledger), ""
    if record:
        with suppress(OSError):
            encoded = base64.b64encode(picture_path(record, call.number).read_bytes()).decode()
            picture = f'<img alt="The table before take {call.number}" src="data:image/jpeg;base64,{encoded}">'
    return (
        f'<li class="{said.tone}"><h3>{call.number}. {escape(said.headline)}</h3>'
        f"<p>At {clock(call.time)}. {escape(said.detail)}</p>{picture}{_cards(call.cards)}</li>"
    )


def _cards(cards: Iterable[Card]) -> str:
    def drawn(card: Card) -> str:
        ink = _INKS[card.colour]
        fill = {"empty": "none", "patterned": f"url(#{card.colour})", "solid": ink}[card.filling]
        symbols = "".join(
            f'<path transform="translate({45 - 12.5 * card.number + 25 * index + 2.5} 8)" d="{_PATHS[card.shape]}"/>'
            for index in range(card.number)
        )
        paint = f'fill="{fill}" stroke="{ink}" stroke-width="1.6"'
        return f'<svg class="card" viewBox="0 0 90 56" role="img" {paint}><title>{card}</title>{symbols}</svg>'

    return "".join(map(drawn, cards))


def _list(items: Iterable[str], when_empty: str) -> str:
    joined = "\n".join(items)
    return f"<ol>{joined}</ol>" if joined else f"<p>{when_empty}</p>"
