"""Routes for a refereed game. Screens learn of changes by long polling, since iOS may refuse WebSockets here."""

from __future__ import annotations

import math
import time
from typing import Any

import segno
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from setvision.referee import actions, arranging
from setvision.referee.players import matching, player_named
from setvision.web.access import Access, PlayerRoute
from setvision.web.game_payloads import FOR_PLAYERS
from setvision.web.host_actions import host_action
from setvision.web.requests import field, read_json
from setvision.web.table_host import TableHost

_POLL_SECONDS = 0.7  # A screen takes a silence of under two seconds to mean that the server is gone.
_MOST_BUZZ_DELAY_SECONDS = 0.4


class GameRoutes:
    def __init__(self, host: TableHost, access: Access) -> None:
        self._host, self._access = host, access

    def routes(self) -> list[Route]:
        return [
            PlayerRoute("/page/board", self._board),
            PlayerRoute("/page/clock", self._clock),
            PlayerRoute("/page/report", self._report),
            PlayerRoute("/page/join", self._join, methods=["POST"]),
            PlayerRoute("/page/buzz", self._buzz, methods=["POST"]),
            PlayerRoute("/page/claim", self._claim, methods=["POST"]),
            PlayerRoute("/page/guess", self._guess, methods=["POST"]),
            Route("/page/act", self._act, methods=["POST"]),
            Route("/page/invitation", self._invitation),
        ]

    async def _board(self, request: Request) -> Response:
        """The board, or only its version if that is still the one `seen` after a short wait."""
        host, received = self._host, self._host.clock()
        seen, key = request.query_params.get("seen"), request.query_params.get("key", "")
        host.player_with(key)
        if not host.board:
            await host.publish()
        if seen == host.board["version"]:
            await host.wait_for_news(_POLL_SECONDS)
        names = ["version"] if seen == host.board["version"] else host.board if _is_host(request) else FOR_PLAYERS
        board = {name: host.board[name] for name in names}
        return JSONResponse({**board, "you": host.player_with(key), "time": host.time, **self._times(received)})

    async def _clock(self, _: Request) -> Response:
        return JSONResponse(self._times(self._host.clock()))

    async def _join(self, request: Request) -> Response:
        fields = await read_json(request)
        host, name = self._host, field(fields, "name", str)
        known = matching(name, host.game.ledger.players)
        is_anothers = known and known in host.buzzers and known != host.player_with(str(fields.get("key")))
        if is_anothers and not fields.get("anyway"):
            raise HTTPException(409, f"{known} has a buzzer already.")

        def join() -> dict[str, str]:
            if not known:
                host.game.act(arranging.add_player, name)
            player = player_named(name, host.game.ledger.players)
            return {"name": player, "key": host.game.player_keys.key_for(player)}

        return JSONResponse(await host.do(join))

    async def _buzz(self, request: Request) -> Response:
        """`at` is when it was pressed, on the server's clock."""
        fields = await read_json(request)
        claimed = fields.get("at")
        pressed = self._host.stamp(claimed if isinstance(claimed, int | float) else math.inf, _MOST_BUZZ_DELAY_SECONDS)
        player = self._player(fields)
        await self._host.do(lambda: self._host.game.act(actions.buzz, player, pressed))
        return JSONResponse({})

    async def _claim(self, request: Request) -> Response:
        self._player(await read_json(request))
        await self._host.do(lambda: self._host.game.act(actions.claim_no_set))
        return JSONResponse({})

    async def _guess(self, request: Request) -> Response:
        fields = await read_json(request)
        guess = {"action": "guess", "player": self._player(fields), "card": fields.get("card")}
        await self._host.do(host_action(self._host, guess))
        return JSONResponse({})

    async def _act(self, request: Request) -> Response:
        await self._host.do(host_action(self._host, await read_json(request)))
        return JSONResponse({})

    async def _report(self, request: Request) -> Response:
        """Of the evening's game with this number, or else of the latest."""
        games = (await run_in_threadpool(lambda: self._host.game.view)).games
        asked = request.query_params.get("game", str(len(games)))
        if (game := next((each for each in games if str(each.number) == asked), None)) is None:
            raise HTTPException(404, "There is no such game.")
        if not self._host.started:
            raise HTTPException(404, "No game has been played yet.")
        if not (game.over or _is_host(request)):
            raise HTTPException(403, "The report is ready when the game is over.")
        return HTMLResponse(await run_in_threadpool(self._host.game.report, game.number - 1))

    async def _invitation(self, _: Request) -> Response:
        address = self._access.address(for_host=False)
        code = segno.make(address).svg_data_uri(light="white", border=3, omitsize=True)
        return JSONResponse({"address": address, "code": code, "lan": self._access.pairing is not None})

    def _player(self, fields: dict[str, Any]) -> str:
        if (player := self._host.player_with(field(fields, "key", str))) is None:
            raise HTTPException(403, "You are not in this game. Pick your name again.")
        return player

    def _times(self, received: float) -> dict[str, dict[str, float]]:
        """From which a phone works out this server's clock."""
        return {"clock": {"received": received, "sent": self._host.clock(), "wall": time.time()}}


def _is_host(request: Request) -> bool:
    return bool(request.scope["role"] == "host")
