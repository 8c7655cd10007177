"""Routes for what the coach knows: the history, and the handicap that it suggests."""

from __future__ import annotations

from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from setvision.coach.handicap import suggest_handicap
from setvision.record import symbols
from setvision.record.history import Shelf, history_html
from setvision.referee.players import checked_players
from setvision.referee.rules import HouseRules
from setvision.web.access import PlayerRoute
from setvision.web.requests import field, read_json


class HistoryRoutes:
    """`rules` gives those in force. Mount these before the static files."""

    def __init__(self, shelf: Shelf, rules: Callable[[], HouseRules]) -> None:
        self._shelf, self._rules = shelf, rules

    def routes(self) -> list[Route]:
        return [
            Route("/history", self._history),
            Route("/page/handicap", self._handicap, methods=["POST"]),
            PlayerRoute("/static/symbols.js", self._symbols),
        ]

    async def _history(self, _: Request) -> Response:
        page = await run_in_threadpool(lambda: history_html(self._shelf.read()))
        return HTMLResponse(page.encode(errors="xmlcharrefreplace"))

    async def _handicap(self, request: Request) -> Response:
        players, rules = checked_players(field(await read_json(request), "players", list)), self._rules()
        suggestion = await run_in_threadpool(lambda: suggest_handicap(self._shelf.read(), players, rules))
        return JSONResponse({"handicap": suggestion.handicap, "text": suggestion.sentence})

    async def _symbols(self, _: Request) -> Response:
        return Response(symbols.as_script(), media_type="text/javascript")
