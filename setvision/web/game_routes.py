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

from setvision.play import actions
from setvision.referee.players import checked_players, matching
from setvision.web.access import Access, PlayerRoute, is_host
from setvision.web.game_payloads import FOR_PLAYERS
from setvision.web.requests import field, read_json
from setvision.web.table_host import TableHost

_POLL_SECONDS = 0.7  # A screen takes a silence of under two seconds to mean that the server is gone.
_MOST_BUZZ_DELAY_SECONDS = 0.4
_SHORT_NAMES = {  # As earlier releases called these actions.
    "next": "next_game",
    "claim": "claim_no_set",
    "seat": "move_seat",
    "rules": "set_rules",
    "joined": "set_joined",
    "area": "choose_area",
}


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
            Route("/page/turn-away", self._turn_away, methods=["POST"]),
            Route("/page/invitation", self._invitation),
        ]

    async def _board(self, request: Request) -> Response:
        """The board, or only its version if that is still the one `seen` after a short wait."""
        host, received = self._host, self._host.clock()
        seen, key = request.query_params.get("seen"), request.query_params.get("key", "")
        host.phones.player_with(key)
        if not host.board:
            await host.publish()
        if seen == host.board["version"]:
            await host.wait_for_news(_POLL_SECONDS)
        names = ["version"] if seen == host.board["version"] else host.board if is_host(request) else FOR_PLAYERS
        board = {name: host.board[name] for name in names}
        phone = {"you": host.phones.player_with(key), "asking": host.phones.is_asking(key)}
        return JSONResponse({**board, **phone, "time": host.time, **self._times(received)})

    async def _clock(self, _: Request) -> Response:
        return JSONResponse(self._times(self._host.clock()))

    async def _join(self, request: Request) -> Response:
        """Once the game has started, a new name waits for the host. It may be a player's own, mistyped."""
        fields = await read_json(request)
        game, phones = self._host.game, self._host.phones
        name, old_key = field(fields, "name", str), str(fields.get("key"))
        players = game.ledger.lineup.players
        known = matching(name, players)
        if known and known in phones.players and known != phones.player_with(old_key) and not fields.get("anyway"):
            raise HTTPException(409, f"{known} has a buzzer already.")

        def join() -> dict[str, object]:
            player = known or checked_players([*players, name])[-1]
            asks = not known and bool(players) and game.view.started
            if not (known or asks):
                game.act(actions.add_player, player)
            phones.turn_away(game.evening.buzzers.get(old_key))
            key = game.buzzer_key(player)
            if asks:
                phones.ask(key)
            return {"name": player, "key": key, "asking": asks}

        return JSONResponse(await self._host.do(join))

    async def _turn_away(self, request: Request) -> Response:
        self._host.phones.turn_away(field(await read_json(request), "name", str))
        await self._host.publish()
        return JSONResponse({})

    async def _buzz(self, request: Request) -> Response:
        """`at` is when it was pressed, on the server's clock."""
        fields = await read_json(request)
        claimed = fields.get("at")
        pressed = self._host.stamp(claimed if isinstance(claimed, int | float) else math.inf, _MOST_BUZZ_DELAY_SECONDS)
        return await self._do("buzz", {**fields, "player": self._player(fields), "pressed_at": pressed})

    async def _claim(self, request: Request) -> Response:
        self._player(fields := await read_json(request))
        return await self._do("claim_no_set", fields)

    async def _guess(self, request: Request) -> Response:
        fields = await read_json(request)
        return await self._do("guess", {**fields, "player": self._player(fields)})

    async def _act(self, request: Request) -> Response:
        fields = await read_json(request)
        name = str(fields.get("action")).replace("-", "_")
        return await self._do(_SHORT_NAMES.get(name, name), fields)

    async def _do(self, name: str, fields: dict[str, Any]) -> Response:
        """`game` and `question` say what the screen showed. The other fields are the action's arguments."""
        try:
            arguments = (action := actions.ACTIONS[name]).arguments_in(fields)
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise HTTPException(400, "That action is unknown, or its fields are wrong.") from error
        game, question = fields.get("game"), fields.get("question")
        await self._host.do(lambda: self._host.game.answer(game, question, action, **arguments))
        return JSONResponse({})

    async def _report(self, request: Request) -> Response:
        """Of the evening's game with this number, or else of the latest."""
        view = await run_in_threadpool(lambda: self._host.game.view)
        numbers = [str(number) for number in range(1, len(view.results) + 1)]
        if (asked := request.query_params.get("game", numbers[-1])) not in numbers:
            raise HTTPException(404, "There is no such game.")
        if not view.started:
            raise HTTPException(404, "No game has been played yet.")
        if view.results[int(asked) - 1] is None and not is_host(request):
            raise HTTPException(403, "The report is ready when the game is over.")
        return HTMLResponse(await run_in_threadpool(self._host.game.report, int(asked) - 1))

    async def _invitation(self, _: Request) -> Response:
        address = self._access.address(for_host=False)
        code = segno.make(address).svg_data_uri(light="white", border=3, omitsize=True)
        return JSONResponse({"address": address, "code": code, "lan": self._access.pairing is not None})

    def _player(self, fields: dict[str, Any]) -> str:
        if (player := self._host.phones.player_with(field(fields, "key", str))) is None:
            raise HTTPException(403, "You are not in this game. Pick your name again.")
        return player

    def _times(self, received: float) -> dict[str, dict[str, float]]:
        """From which a phone works out this server's clock."""
        return {"clock": {"received": received, "sent": self._host.clock(), "wall": time.time()}}
