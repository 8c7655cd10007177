"""Routes for the Practice tab. The page holds a drill and its clock, and the server deals and explains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setvision.coach import drills
from setvision.coach.figures import KINDS
from setvision.game.cards import Card
from setvision.game.variants import STANDARD
from setvision.record.history import Shelf
from setvision.table.answer import Answer
from setvision.table.claims import judge_seen
from setvision.table.seen import known_card, pick
from setvision.web import payloads
from setvision.web.payloads import Terms
from setvision.web.requests import field, read_json

_COLUMNS = 3  # As static/practice.css lays them out, so that a hint's "top row, left" is true.
_MOST_SETS = 50


class PracticeRoutes:
    def __init__(self, terms: Terms, shelf: Shelf) -> None:
        self._terms, self._shelf = terms, shelf
        self._chance = Random()

    def routes(self) -> list[Route]:
        return [
            Route("/page/practisers", self._practisers),
            Route("/page/puzzle", self._puzzle, methods=["POST"]),
            Route("/page/pairs", self._pairs, methods=["POST"]),
            Route("/page/try", self._try, methods=["POST"]),
        ]

    async def _practisers(self, _: Request) -> Response:
        kinds = await run_in_threadpool(lambda: {each.name: each.weak_kind for each in self._shelf.read().players})
        players = [{"name": name, "kind": kind, "leaning": drills.leaning(name, kind)} for name, kind in kinds.items()]
        return JSONResponse({"players": players})

    async def _puzzle(self, request: Request) -> Response:
        """Among drawn cards, or on the `table` of a photo whose readings the player has agreed to."""
        fields, terms = await read_json(request), self._terms_in(request)
        kind = _kind(fields)
        if "table" in fields:
            answer = payloads.answer_from_page(field(fields, "table", dict), terms)
            agreed = tuple(known_card(seen.id, seen.card, seen.corners) for seen in answer.cards)
            answer = replace(answer, cards=agreed, unread=())
        else:
            answer = _drawn(await run_in_threadpool(drills.deal_puzzle, self._chance, kind), terms)
        return JSONResponse(await run_in_threadpool(_puzzle_payload, answer, kind))

    async def _pairs(self, request: Request) -> Response:
        kind, terms = _kind(await read_json(request)), self._terms_in(request)
        return JSONResponse({"rounds": [_pair_payload(pair, terms) for pair in drills.deal_pairs(self._chance, kind)]})

    async def _try(self, request: Request) -> Response:
        fields = await read_json(request)
        answer = payloads.answer_from_page(field(fields, "table", dict), self._terms_in(request))
        take = pick(answer.cards, payloads.ids_from_page(fields))
        return JSONResponse(payloads.take_payload(answer, take, judge_seen(take, red=answer.red)))

    def _terms_in(self, request: Request) -> Terms:
        return replace(self._terms.asked_in(request), variant=STANDARD)


def _kind(fields: dict[str, Any]) -> int | None:
    if fields.get("kind") not in (None, *KINDS):
        raise HTTPException(400, "A kind of set is 1, 2, 3 or 4.")
    return fields.get("kind")


def _drawn(cards: Sequence[Card], terms: Terms) -> Answer:
    def laid(index: int) -> tuple[tuple[int, int], ...]:
        top, left = (100 * place for place in divmod(index, _COLUMNS))
        return (left, top), (left + 90, top), (left + 90, top + 60), (left, top + 60)

    seen = tuple(known_card(index + 1, card, laid(index)) for index, card in enumerate(cards))
    return Answer((100 * _COLUMNS, 100 * len(cards) // _COLUMNS), seen, red=terms.red or "red")


def _puzzle_payload(answer: Answer, weak_kind: int | None) -> dict[str, Any]:
    """Sets of the weak kind come first, so hints lead to those."""
    if not answer.sets:
        raise HTTPException(400, "These cards hold no set to find. Deal three more, and take another photo.")
    if len(answer.sets) > _MOST_SETS:
        raise HTTPException(400, f"These cards hold over {_MOST_SETS} sets. Take a photo of fewer.")
    ordered = sorted(answer.sets, key=lambda trio: len(drills.differing([seen.card for seen in trio])) != weak_kind)
    sets = [
        {"ids": [seen.id for seen in trio], "hints": drills.set_hints(trio, answer.cards, answer.red)}
        for trio in ordered
    ]
    return {"table": {**payloads.table_payload(answer), "ink": answer.red}, "sets": sets}


def _pair_payload(pair: drills.Pair, terms: Terms) -> dict[str, Any]:
    """Cards 1 and 2 are the pair."""
    cards = [*pair.cards, *pair.options]
    answer = _drawn(cards, terms)
    return {
        "table": payloads.table_payload(answer),
        "answer": cards.index(pair.answer) + 1,
        "hints": drills.pair_hints(pair, answer.red),
    }
