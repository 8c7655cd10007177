"""What the page is sent about cards, and how it sends them back. The server keeps nothing about a photo."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from starlette.exceptions import HTTPException

from setvision.game.cards import card_from_json
from setvision.table import hints
from setvision.table.advice import table_warnings
from setvision.table.claims import judge_no_set
from setvision.table.seen import Doubt, Evidence, Reading, SeenCard, reading_of, seen_json, sets_among

_MOST_CARDS = 200
_HEADLINES = {"has-set": "There is a set", "no-set": "No set", "unsure": "Check this card"}


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def table_payload(cards: Sequence[SeenCard], size_wh: tuple[int, int]) -> dict[str, Any]:
    """The cards with all that lies behind their readings, and the answer at each hint level."""
    ruling, sets = judge_no_set(cards, "tap it to correct it"), sets_among(cards)
    levels = [*range(hints.MAX_HINT + 1), None]
    return {
        "width": size_wh[0],
        "height": size_wh[1],
        "cards": [{**seen_json(seen), "name": str(seen), "reading": _reading_json(reading_of(seen))} for seen in cards],
        "verdict": ruling.verdict,
        "headline": _HEADLINES[ruling.verdict] if cards else "No cards found",
        "reason": ruling.reason,
        "reveals": [
            {"text": hints.summary(cards, sets, level), "sets": hints.revealed_ids(sets, level)} for level in levels
        ],
        "warnings": table_warnings(cards, size_wh) if cards else [],
    }


def _reading_json(reading: Reading) -> dict[str, Any]:
    evidence = list(map(asdict, reading.evidence))
    return {
        "odds": reading.odds,
        "options": reading.options,
        "doubt": reading.doubt and reading.doubt.name,
        "evidence": evidence,
    }


def cards_from_page(sent: list[Any]) -> list[SeenCard]:
    try:
        if len(sent) > _MOST_CARDS:
            raise ValueError("too many")
        return list(map(_card_from_page, sent))
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise HTTPException(400, "Those are not cards as this server sends them.") from error


def _card_from_page(fields: dict[str, Any]) -> SeenCard:
    sent = fields["reading"]
    odds = tuple((float(a), float(b), float(c)) for a, b, c in sent["odds"])
    options = tuple(tuple(dict.fromkeys(map((0, 1, 2).index, values))) for values in sent["options"])
    corners = corners_from_page(fields["corners"])
    if len(odds) != 4 or len(options) != 4 or not all(options):
        raise ValueError("not four features")
    evidence = tuple(Evidence(**each) for each in sent["evidence"])
    reading = Reading(
        odds,
        options,
        Doubt[sent["doubt"]] if sent["doubt"] else None,
        lambda: evidence,
    )
    return SeenCard(
        int(fields["id"]), card_from_json(fields), float(fields["confidence"]), reading.doubt is None, corners, reading
    )


def corners_from_page(sent: Any) -> tuple[tuple[float, float], ...]:
    a, b, c, d = ((round(x), round(y)) for x, y in sent)
    return a, b, c, d
