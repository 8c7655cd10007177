"""The route for the Live tab: a frame goes in, and what may be shown about it comes out."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setvision.pictures.arrays import Pixels
from setvision.table.naming import place_of, red_name
from setvision.table.seen import pick
from setvision.table.table import Table
from setvision.watching.aiming import aiming_status
from setvision.watching.watcher import Watcher
from setvision.web import payloads
from setvision.web.payloads import Terms
from setvision.web.photo_routes import decode_frame
from setvision.web.requests import MAX_FRAME_MB, Worker, hint_in

_MOST_VIEWERS = 4
_LONGEST_GAP_SECONDS = 1.0  # After more than this without a frame, the table may be another.
_MOST_CROPS = 6  # With one frame, so that its answer stays quick.
_LOOK_AT_IT = "check for yourself"


@dataclass
class _Viewing:
    """One unbroken run of frames. A card's id means nothing outside it."""

    watcher: Watcher = field(default_factory=Watcher)
    ink: str | None = None
    answered: float = 0.0


@dataclass(frozen=True)
class _Asked:
    """`chosen` are the cards to rule on, and `crops` those whose pictures the page lacks."""

    viewer: str
    terms: Terms
    reveal: bool
    hint: int | None
    chosen: Sequence[int]
    crops: Sequence[int]


class LiveRoutes:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._frames = Worker(places=_MOST_VIEWERS, limit_mb=MAX_FRAME_MB)
        self._viewings: dict[str, _Viewing] = {}

    def routes(self) -> list[Route]:
        return [Route("/page/live", self._live, methods=["POST"])]

    async def _live(self, request: Request) -> Response:
        """Without `reveal` in the query, nothing is said about sets. With it, `hint` holds some of that back."""
        query, terms = request.query_params, self._terms.asked_in(request)
        chosen, crops = (_ids(query.get(name, "")) for name in ("chosen", "crops"))
        asked = _Asked(query.get("viewer", "")[:40], terms, "reveal" in query, hint_in(request), chosen, crops)
        return JSONResponse(await self._frames.run(request, lambda content: self._watch(content, asked)))

    def _watch(self, content: bytes, asked: _Asked) -> dict[str, Any]:
        now, frame_bgr = time.monotonic(), decode_frame(content)
        viewing = self._viewings.pop(asked.viewer, None)
        if viewing is None or now - viewing.answered > _LONGEST_GAP_SECONDS:
            viewing = _Viewing()
        self._viewings[asked.viewer] = viewing
        if len(self._viewings) > _MOST_VIEWERS:
            del self._viewings[next(iter(self._viewings))]
        viewing.watcher.set_variant(asked.terms.variant)
        viewing.watcher.watch(now, frame_bgr)
        payload = _live_payload(viewing, frame_bgr, asked)
        viewing.answered = time.monotonic()
        return payload


def _live_payload(viewing: _Viewing, frame_bgr: Pixels, asked: _Asked) -> dict[str, Any]:
    state = viewing.watcher.state
    # With most of its cards out of sight, the tracker's table is a memory: the camera may be on another.
    lost = state.blind or 2 * len(state.hidden) > len(state.cards)
    cards = () if lost else state.cards
    viewing.ink = viewing.ink or (red_name(cards) if state.settled else None)
    red = asked.terms.red or viewing.ink or red_name(cards) or "red"
    current = state.is_current and not lost
    table = Table(size_wh=state.size_wh, variant=state.variant, red=red) if lost else replace(state, red=red)
    status = "Most of the cards are out of sight." if lost and not state.blind else aiming_status(state)
    in_sight = [seen for seen in cards if seen.id in asked.crops and seen.id not in state.hidden]
    payload: dict[str, Any] = {
        **payloads.marks_payload(table),
        "current": current,
        "status": status,
        "crops": payloads.crops_of(in_sight[:_MOST_CROPS], frame_bgr),
    }
    for fields, seen in zip(payload["cards"], table.cards, strict=True):
        fields["place"] = place_of(seen, table.cards)
    if asked.reveal and current:
        payload["claim"] = payloads.claim_payload(table, _LOOK_AT_IT)
        payload["reveal"] = payloads.reveal_payload(table, asked.hint)
    if current and len({seen.id for seen in cards} & {*asked.chosen}) == len(asked.chosen) == table.variant.take:
        take = pick(cards, asked.chosen)
        payload["ruling"] = payloads.take_payload(table, take, table.judge(take, _LOOK_AT_IT))
    return payload


def _ids(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",") if part]
    except ValueError:
        raise HTTPException(400, "Choose the cards again.") from None
