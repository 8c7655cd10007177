"""One self-contained HTML page for a game."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from setvision.coach import missed
from setvision.coach.figures import Figures
from setvision.coach.summary import summarise
from setvision.coach.timeline import Timeline
from setvision.game.cards import Card
from setvision.game.notation import colour_name, spoken_name
from setvision.record import symbols
from setvision.record.charts import score_chart
from setvision.record.report_pictures import Pictures
from setvision.record.report_rulings import rulings_of
from setvision.record.templates import day_name, filled
from setvision.referee.announcing import about_result
from setvision.referee.ledger import Ledger
from setvision.referee.results import tally
from setvision.table.events import Adjust, Event, Guess
from setvision.wording import clock, counted


def report_html(events: Sequence[Event], started: str, record: Path | None, damaged: bool = False) -> str:
    """`record` is the folder that holds the pictures, if there is one. `damaged` says that events were lost."""
    timeline, pictures = Timeline(events), Pictures(record)
    ledger, summary = timeline.ledger, summarise(timeline)
    scores = {name: showing.points for name, showing in summary.players.items()} | ledger.standings().scores
    ranked = sorted(scores, key=lambda name: -scores[name])
    overlooked = [(each, pictures.marked(each.table, each.cards)) for each in missed.missed_sets(timeline)]
    claims = [
        (claim, claim.answer and pictures.marked(claim.table, claim.answer.cards))
        for claim in missed.wrong_claims(timeline)
    ]
    drawn: dict[str, Card] = {}
    return filled(
        "report.html",
        ledger=ledger,
        headline=(about_result(ledger).detail or "Game over.") if ledger.over else "This game is not finished.",
        facts=_facts(timeline, started, summary.way),
        damaged=damaged or any(call.made is None for call in ledger.calls),
        scores={name: scores[name] for name in ranked},
        wins=tally(ledger) if any(ledger.party.wins.values()) else {},
        chart=score_chart(ledger, ranked) if any(call.points and call.player for call in ledger.calls) else None,
        players={
            name: (Figures([(name, summary)]), _other_points(ledger, name))
            for name in ranked
            if name in summary.players
        },
        missed=overlooked,
        least_seconds=missed.LEAST_SECONDS,
        claims=claims,
        rulings=rulings_of(timeline, pictures),
        pictures=pictures,
        symbols=symbols,
        name_of=partial(spoken_name, red=ledger.red),
        ink_of=partial(colour_name, red=ledger.red),
        drawn=drawn,
        face_id=partial(_face_id, drawn),
    )


def _face_id(drawn: dict[str, Card], card: Card) -> str:
    """Each card is drawn once, at the end of the page, and used wherever it shows."""
    face_id = f"{card.shape}-{card.number}-{card.colour}-{card.filling}"
    drawn[face_id] = card
    return face_id


def _facts(timeline: Timeline, started: str, way: str) -> list[str]:
    ledger, rules = timeline.ledger, timeline.ledger.rules
    played = timeline.clock.played_by(ledger.time)
    facts = [_when(started), way, f"{clock(played)} of play" if ledger.table else ""]
    facts += ["last card face down"] * rules.last_card_down
    facts += [f"the computer waits {rules.computer_after:g} s"] if rules.computer_after else []
    facts += [f"{name} waits {wait:g} s" for name, wait in rules.handicap.items() if wait]
    return [fact for fact in facts if fact]


def _when(started: str) -> str:
    try:
        when = datetime.fromisoformat(started)
    except ValueError:
        return started
    return f"{day_name(when.date())}, {when:%H:%M}"


def _other_points(ledger: Ledger, name: str) -> list[str]:
    """Sentences for the points that came from no take."""
    calls = [call for call in ledger.calls if call.player == name]
    sentences = ["Named the face-down card." for call in calls if isinstance(call.made, Guess) and call.won]
    if given := sum(call.points for call in calls if isinstance(call.made, Adjust)):
        sentences.append(f"The host {'gave' if given > 0 else 'took'} {counted(abs(given), 'point')}.")
    return sentences
