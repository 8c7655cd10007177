"""What the page is sent about cards, and how it sends them back. The server keeps nothing about a photo."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from setvision.game.cards import Card, card_from_json, card_json
from setvision.game.notation import red_named, spoken_name
from setvision.game.phrases import choice_words
from setvision.game.variants import STANDARD, Variant, variant_named
from setvision.game.verdict import Verdict, question_of
from setvision.geometry import Quad, rounded
from setvision.overlay.card_picture import card_picture
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.table import hints
from setvision.table.naming import evidence_of, where_and_what
from setvision.table.ruling import Ruling, seen_ruling
from setvision.table.seen import Doubt, Evidence, Reading, SeenCard, reading_of, seen_json
from setvision.table.table import Table
from setvision.web.requests import field
from setvision.wording import capitalised

TAP_IT = "tap it to correct it"

_MOST_CARDS = 200
_MOST_SETS = 60
_CROP_SIDE = 324


@dataclass(frozen=True)
class Terms:
    """What is played, and the word for red ink. With no word, it is called what it looks like."""

    variant: Variant = STANDARD
    red: str | None = None

    def asked_in(self, request: Request) -> Terms:
        """These, with whatever the request's query names in their place."""
        variant, red = map(request.query_params.get, ("variant", "colour_name"))
        return Terms(variant_named(variant) if variant else self.variant, red_named(red) if red else self.red)


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def crops_of(cards: Iterable[SeenCard], picture_bgr: Pixels) -> dict[int, str]:
    return {seen.id: data_url(as_jpeg(card_picture(picture_bgr, seen.corners), _CROP_SIDE, 85)) for seen in cards}


def marks_payload(table: Table) -> dict[str, Any]:
    """What static/overlay.js draws, short of the sets."""
    return {
        "width": table.size_wh[0],
        "height": table.size_wh[1],
        "cards": [{**seen_json(seen), "name": spoken_name(seen.card, table.red)} for seen in table.cards],
        "faceDown": list(map(rounded, table.face_down)),
        "unread": list(map(rounded, table.unread)),
        "red": table.red,
        "take": table.variant.take,
        "noun": table.variant.noun,
    }


def table_payload(table: Table) -> dict[str, Any]:
    """The cards with all that lies behind their readings, which `table_from_page` takes back."""
    marks = marks_payload(table)
    cards = [
        {**fields, "reading": _reading_json(seen, table.red)}
        for fields, seen in zip(marks["cards"], table.cards, strict=True)
    ]
    return {**marks, "cards": cards, "pictureWarnings": table.picture_warnings, "warnings": table.warnings}


def claim_payload(table: Table, otherwise: str) -> dict[str, Any]:
    """Whether there is a set, with none given away."""
    verdict, variant = table.judge_no_set(otherwise), table.variant
    headline = {"has-set": f"There is {variant.a_noun}", "no-set": f"No {variant.noun}", "unsure": "I cannot tell"}
    among = f"Among these {len(table.cards)} cards." if len(table.cards) > 1 else "I see only one card."
    return {
        **_verdict_payload(verdict, table.red),
        "headline": headline[verdict.verdict] if table.cards else "No cards found",
        "reason": verdict.reason if verdict.verdict == "unsure" else among,
    }


def take_payload(table: Table, take: Sequence[SeenCard], verdict: Verdict) -> dict[str, Any]:
    """The verdict on cards that were tapped, and its evidence."""
    variant, red = table.variant, table.red
    headline = {"set": capitalised(variant.a_noun), "not-set": f"Not {variant.a_noun}", "unsure": "I cannot tell"}
    ruling = seen_ruling(take, verdict, red, table.cards)
    broken = next((row.phrase for row in ruling.rows if row.state == "broken"), None)
    if verdict.verdict == "set":
        reason = "Number, colour, filling and shape are each all the same or all different." if len(take) == 3 else ""
    elif broken and all(seen.certain for seen in take):
        reason = f"{capitalised(broken)}."
    else:
        reason = verdict.reason
    return {
        **_verdict_payload(verdict, red),
        "ids": [seen.id for seen in take],
        "headline": headline[verdict.verdict],
        "reason": reason,
        "evidence": ruling_payload(ruling),
    }


def ruling_payload(ruling: Ruling, pictures: Sequence[str | None] = (None,) * 4) -> dict[str, Any]:
    """What static/dispute/ruling.js paints. `pictures` are URLs, in the order that the cards were judged in."""

    def named(card: Card) -> dict[str, Any]:
        return {**card_json(card), "name": spoken_name(card, ruling.red)}

    return {
        "red": ruling.red,
        "cards": [{**named(each.card), "index": each.index, "picture": pictures[each.index]} for each in ruling.cards],
        "rows": list(map(asdict, ruling.rows)),
        "paired": ruling.is_paired,
        "needs": list(map(named, ruling.needs)),
        "note": ruling.note,
    }


def reveal_payload(table: Table, hint: int | None) -> dict[str, Any]:
    """What one hint level gives away. None gives every set, or of very many the first."""
    given = hints.hinted(table.sets, hint)
    lead = f" {hints.hint_lead(given, table.variant)}." if given else ""
    return {
        "text": table.headline + lead,
        "count": len(table.sets),
        "sets": hints.revealed_ids(table.sets[:_MOST_SETS], hint),
        "places": [where_and_what(seen, table.cards, table.red) for seen in given],
    }


def _verdict_payload(verdict: Verdict, red: str) -> dict[str, Any]:
    if (question := question_of(verdict)) is None:
        return {"verdict": verdict.verdict, "question": None}
    choices = [
        {"word": word, "card": card_json(card)}
        for word, card in zip(choice_words(question, red), question.choices, strict=True)
    ]
    return {"verdict": verdict.verdict, "question": {"id": question.card_id, "choices": choices}}


def _reading_json(seen: SeenCard, red: str) -> dict[str, Any]:
    reading = reading_of(seen)
    return {
        "odds": reading.odds,
        "options": reading.options,
        "doubt": reading.doubt and reading.doubt.name,
        "evidence": list(map(asdict, reading.evidence)),
        "shown": list(map(asdict, evidence_of(seen, red))),
    }


def table_from_page(sent: dict[str, Any], terms: Terms) -> Table:
    """`sent["ink"]` is what the red ink looked like when the photo was read, so a correction cannot change it."""
    try:
        cards, face_down, unread = (field(sent, name, list) for name in ("cards", "faceDown", "unread"))
        if len(cards) + len(face_down) + len(unread) > _MOST_CARDS:
            raise HTTPException(400, f"That is over the limit of {_MOST_CARDS} cards. Take a photo of fewer.")
        return Table(
            size_wh=(max(1, field(sent, "width", int)), max(1, field(sent, "height", int))),
            cards=tuple(map(_card_from_page, cards)),
            variant=terms.variant,
            red=terms.red or red_named(sent.get("ink") or "red"),
            face_down=tuple(map(corners_from_page, face_down)),
            unread=tuple(map(corners_from_page, unread)),
            picture_warnings=tuple(map(str, sent["pictureWarnings"])),
        )
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise HTTPException(400, "Those are not cards as this server sends them. Reload the page.") from error


def ids_from_page(fields: dict[str, Any]) -> list[int]:
    if not all(isinstance(card_id, int) for card_id in field(fields, "ids", list)):
        raise HTTPException(400, "Choose the cards again.")
    return list(fields["ids"])


def _card_from_page(fields: dict[str, Any]) -> SeenCard:
    sent = fields["reading"]
    odds = tuple((float(a), float(b), float(c)) for a, b, c in sent["odds"])
    options = tuple(tuple(dict.fromkeys(map((0, 1, 2).index, values))) for values in sent["options"])
    corners = corners_from_page(fields["corners"])
    if len(odds) != 4 or len(options) != 4 or not all(options):
        raise ValueError("not four features")
    evidence = tuple(Evidence(**{name: str(text) for name, text in dict(each).items()}) for each in sent["evidence"])
    reading = Reading(odds, options, Doubt[sent["doubt"]] if sent["doubt"] else None, lambda: evidence)
    return SeenCard(
        int(fields["id"]), card_from_json(fields), float(fields["confidence"]), reading.doubt is None, corners, reading
    )


def corners_from_page(sent: Any) -> Quad:
    a, b, c, d = ((round(x), round(y)) for x, y in sent)
    return a, b, c, d
