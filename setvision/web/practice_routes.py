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
from setvision.coach.advice import Advice
from setvision.coach.figures import KINDS
from setvision.coach.lesson import LESSON, Step
from setvision.game.cards import FEATURES, Card, card_json
from setvision.game.variants import STANDARD
from setvision.record.history import Shelf
from setvision.table.claims import judge_seen
from setvision.table.seen import known_card, pick
from setvision.table.table import Table
from setvision.web import payloads
from setvision.web.access import PlayerRoute, is_host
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
            PlayerRoute("/page/practisers", self._practisers),
            PlayerRoute("/page/lesson", self._lesson, methods=["POST"]),
            PlayerRoute("/page/puzzle", self._puzzle, methods=["POST"]),
            PlayerRoute("/page/pairs", self._pairs, methods=["POST"]),
            PlayerRoute("/page/try", self._try, methods=["POST"]),
        ]

    async def _practisers(self, request: Request) -> Response:
        """The advice for whoever has this `name`. Only the host is told who else has played."""
        name = request.query_params.get("name", "")

        def look_up() -> dict[str, Any]:
            history = self._shelf.read()
            player, keenest = history.player(name), sorted(history.players, key=lambda each: -len(each.outings))
            return {
                "name": player.name if player else name,
                "advice": _advice_payload(player.advice) if player and player.advice else None,
                "players": [each.name for each in keenest] if is_host(request) else [],
            }

        return JSONResponse(await run_in_threadpool(look_up))

    async def _lesson(self, request: Request) -> Response:
        terms = self._terms_in(request)
        return JSONResponse({"steps": [_step_payload(step, terms) for step in LESSON], "red": terms.red or "red"})

    async def _puzzle(self, request: Request) -> Response:
        """Among drawn cards, or on the `table` of a photo whose readings the player has agreed to."""
        fields, terms = await read_json(request), self._terms_in(request)
        weakness = _weakness(fields)
        if "table" in fields:
            if not is_host(request):  # It would find the sets of the game that is being played.
                raise HTTPException(403, "Only the host can do that.")
            table = payloads.table_from_page(field(fields, "table", dict), terms)
            agreed = tuple(known_card(seen.id, seen.card, seen.corners) for seen in table.cards)
            table = replace(table, cards=agreed, unread=())
        else:
            table = _drawn(await run_in_threadpool(drills.deal_puzzle, self._chance, weakness), terms)
        return JSONResponse(await run_in_threadpool(_puzzle_payload, table, weakness))

    async def _pairs(self, request: Request) -> Response:
        pairs = drills.deal_pairs(self._chance, _weakness(await read_json(request)))
        return JSONResponse({"rounds": [_pair_payload(pair, self._terms_in(request)) for pair in pairs]})

    async def _try(self, request: Request) -> Response:
        fields = await read_json(request)
        table = payloads.table_from_page(field(fields, "table", dict), self._terms_in(request))
        take = pick(table.cards, payloads.ids_from_page(fields))
        return JSONResponse(payloads.take_payload(table, take, judge_seen(take, red=table.red)))

    def _terms_in(self, request: Request) -> Terms:
        return replace(self._terms.asked_in(request), variant=STANDARD)


def _weakness(fields: dict[str, Any]) -> drills.Weakness:
    if fields.get("kind") not in (None, *KINDS, *FEATURES):
        raise HTTPException(400, "A kind of set is 1 to 4, or the feature that differs in it.")
    return fields.get("kind")


def _advice_payload(advice: Advice) -> dict[str, Any]:
    said = {"sentence": advice.sentence, "caption": advice.caption, "example": list(map(card_json, advice.example))}
    return {**said, "kind": advice.weakness, "drill": advice.drill}


def _step_payload(step: Step, terms: Terms) -> dict[str, Any]:
    def tried(card: Card) -> dict[str, Any]:
        table = _drawn([*step.pair, card], terms)
        ruled = payloads.take_payload(table, table.cards, judge_seen(table.cards, red=table.red))
        is_set, evidence = ruled["verdict"] == "set", ruled["evidence"]
        reason = "A set! Each row is all the same, or all different." if is_set else f"Not a set. {ruled['reason']}"
        return {"card": evidence["cards"][-1], "isSet": is_set, "reason": reason, "evidence": evidence}

    return {"words": step.words, "pair": list(map(card_json, step.pair)), "options": list(map(tried, step.options))}


def _drawn(cards: Sequence[Card], terms: Terms) -> Table:
    def laid(index: int) -> tuple[tuple[int, int], ...]:
        top, left = (100 * place for place in divmod(index, _COLUMNS))
        return (left, top), (left + 90, top), (left + 90, top + 60), (left, top + 60)

    seen = tuple(known_card(index + 1, card, laid(index)) for index, card in enumerate(cards))
    return Table(size_wh=(100 * _COLUMNS, 100 * len(cards) // _COLUMNS), cards=seen, red=terms.red or "red")


def _puzzle_payload(table: Table, weakness: drills.Weakness) -> dict[str, Any]:
    """Sets of the weak kind come first, so hints lead to those."""
    if not table.sets:
        raise HTTPException(400, "These cards hold no set to find. Deal three more, and take another photo.")
    if len(table.sets) > _MOST_SETS:
        raise HTTPException(400, f"These cards hold over {_MOST_SETS} sets. Take a photo of fewer.")
    ordered = sorted(table.sets, key=lambda trio: not drills.is_weak([seen.card for seen in trio], weakness))
    sets = [
        {"ids": [seen.id for seen in trio], "hints": drills.set_hints(trio, table.cards, table.red)} for trio in ordered
    ]
    return {"table": {**payloads.table_payload(table), "ink": table.red}, "sets": sets}


def _pair_payload(pair: drills.Pair, terms: Terms) -> dict[str, Any]:
    """Cards 1 and 2 are the pair."""
    cards = [*pair.cards, *pair.options]
    table = _drawn(cards, terms)
    return {
        "table": payloads.table_payload(table),
        "answer": cards.index(pair.answer) + 1,
        "hints": drills.pair_hints(pair, table.red),
    }
