"""One self-contained HTML page for a game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from setvision.coach import missed
from setvision.coach.figures import Figures
from setvision.coach.summary import summarise
from setvision.coach.timeline import Timeline
from setvision.game.cards import Card
from setvision.game.notation import colour_name, spoken_name
from setvision.record.charts import score_chart
from setvision.record.log import StoredGame
from setvision.record.report_pictures import Pictures
from setvision.record.templates import filled, time_name
from setvision.referee.announcing import about_call, result_sentence
from setvision.referee.calls import Call
from setvision.referee.first_touch import first_touch
from setvision.referee.judging import ruling_shown
from setvision.referee.ledger import Ledger
from setvision.referee.results import tally
from setvision.table.events import Adjust, Announcement, Event, Guess
from setvision.table.ruling import Ruling
from setvision.wording import clock, counted


@dataclass(frozen=True)
class _Entry:
    """One call. `photos` go with the ruling's cards, and `finding` says who touched first."""

    call: Call
    said: Announcement
    ruling: Ruling
    photos: tuple[str | None, ...]
    finding: str
    picture: str | None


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
        headline=(result_sentence(ledger) or "Game over.") if ledger.over else "This game is not finished.",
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
        entries=_entries(timeline, pictures),
        pictures=pictures,
        name_of=partial(spoken_name, red=ledger.red),
        ink_of=partial(colour_name, red=ledger.red),
        drawn=drawn,
        face_id=partial(_face_id, drawn),
    )


def stored_report(stored: StoredGame) -> bytes:
    page = report_html(stored.events, stored.started, stored.folder, bool(stored.damaged_lines))
    return page.encode(errors="xmlcharrefreplace")


def _entries(timeline: Timeline, pictures: Pictures) -> list[_Entry]:
    """In order. Those that may be argued over have the first claim on the room for pictures."""
    ledger, entries = timeline.ledger, []
    for call in sorted(ledger.calls, key=lambda call: call.won and not _finding(call)):
        ruling = Ruling() if any(map(timeline.is_face_down, call.cards)) else ruling_shown(call, ledger)
        photos = tuple(pictures.of_card(call.number, each.index) for each in ruling.cards)
        needs_picture = photos and (_finding(call) or not call.won or not all(photos))
        picture = pictures.of_take(call.number) if needs_picture else None
        entries.append(_Entry(call, about_call(call, ledger), ruling, photos, _finding(call), picture))
    return sorted(entries, key=lambda entry: entry.call.number)


def _finding(call: Call) -> str:
    return finding.sentence if call.take and (finding := first_touch(call.take)).contested else ""


def _face_id(drawn: dict[str, Card], card: Card) -> str:
    """Each card is drawn once, at the end of the page, and used wherever it shows."""
    face_id = f"{card.shape}-{card.number}-{card.colour}-{card.filling}"
    drawn[face_id] = card
    return face_id


def _facts(timeline: Timeline, started: str, way: str) -> list[str]:
    ledger, rules = timeline.ledger, timeline.ledger.rules
    played = ledger.clock.played_by(ledger.time)
    facts = [time_name(started), way, f"{clock(played)} of play" if ledger.table else ""]
    facts += ["last card face down"] * rules.last_card_down
    facts += [f"the computer waits {rules.computer_after:g} s"] if rules.computer_after else []
    facts += [f"{name} waits {wait:g} s" for name, wait in rules.handicap.items() if wait]
    return [fact for fact in facts if fact]


def _other_points(ledger: Ledger, name: str) -> list[str]:
    """Sentences for the points that came from no take."""
    calls = [call for call in ledger.calls if call.player == name]
    sentences = ["Named the face-down card." for call in calls if isinstance(call.made, Guess) and call.won]
    if given := sum(call.points for call in calls if isinstance(call.made, Adjust)):
        sentences.append(f"The host {'gave' if given > 0 else 'took'} {counted(abs(given), 'point')}.")
    return sentences
