"""Each call as the report shows it: what was said, its cards feature by feature, and who touched first."""

from __future__ import annotations

from dataclasses import dataclass

from setvision.coach.timeline import Timeline
from setvision.game.cards import Card
from setvision.game.phrases import FeatureRow, feature_rows
from setvision.game.reasons import best_pairing
from setvision.record.report_pictures import Pictures
from setvision.referee.announcing import Announcement, about_call
from setvision.referee.calls import Call
from setvision.referee.first_touch import first_touch
from setvision.table.events import Guess


@dataclass(frozen=True)
class Ruling:
    """An UltraSet's `cards` are pair by pair, and `link` completes both pairs. `photos` go with the cards."""

    call: Call
    said: Announcement
    cards: tuple[Card, ...] = ()
    photos: tuple[str | None, ...] = ()
    rows: tuple[FeatureRow, ...] = ()
    link: Card | None = None
    doubted: tuple[Card, ...] = ()
    finding: str = ""
    picture: str | None = None


def rulings_of(timeline: Timeline, pictures: Pictures) -> list[Ruling]:
    """In order. Those that may be argued over have the first claim on the room for pictures."""
    calls = sorted(timeline.ledger.calls, key=lambda call: call.won and not _finding(call))
    return sorted((_ruling(call, timeline, pictures) for call in calls), key=lambda ruling: ruling.call.number)


def _ruling(call: Call, timeline: Timeline, pictures: Pictures) -> Ruling:
    said = about_call(call, timeline.ledger)
    if isinstance(call.made, Guess):
        return Ruling(call, said, (call.made.card,))
    if not (take := call.take) or any(map(timeline.is_face_down, take.cards)):
        return Ruling(call, said)
    pairing = best_pairing(take.cards) if len(take.cards) == 4 else None
    order = pairing.order if pairing else range(len(take.cards))
    cards = tuple(take.cards[index] for index in order)
    photos = tuple(pictures.of_card(call.number, index) for index in order)
    # Rows would claim more than the referee knew.
    rows = () if take.verdict == "unsure" else feature_rows(cards, call.rules.played, timeline.ledger.red)
    link = pairing.link if pairing and take.verdict == "set" else None
    finding = _finding(call)
    picture = pictures.of_take(call.number) if finding or not call.won or not all(photos) else None
    return Ruling(call, said, cards, photos, rows, link, take.doubted, finding, picture)


def _finding(call: Call) -> str:
    return finding.sentence if call.take and (finding := first_touch(call.take)).contested else ""
