"""Routes for a refereed game. Screens learn of changes by long polling, since iOS may refuse WebSockets here."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import segno
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from setvision.game.cards import card_from_json
from setvision.pictures.encoding import as_jpeg
from setvision.referee import actions, arranging
from setvision.table.events import Buzz, Outcome
from setvision.table.seen import seen_json
from setvision.video.sources import open_source
from setvision.web.access import Access
from setvision.web.own_camera import OwnCamera
from setvision.web.payloads import data_url
from setvision.web.photo_routes import decode_frame
from setvision.web.requests import Worker, field, read_json
from setvision.web.table_host import TableHost

_POLL_SECONDS = 15
_TICK_SECONDS = 0.1
_PREVIEW_SIDE = 800

T = TypeVar("T")


class GameRoutes:
    def __init__(self, host: TableHost, access: Access, frames: Worker) -> None:
        self._host, self._access, self._frames = host, access, frames
        self._changed = asyncio.Event()
        self._announced = 0
        self._camera: OwnCamera | None = None
        self._closing = False

    async def keep_time(self, stopping: Callable[[], bool]) -> None:
        while not stopping():
            await self._do(self._host.game.tick)
            await asyncio.sleep(_TICK_SECONDS)
        self._closing = True
        self._changed.set()

    def close(self) -> None:
        if self._camera:
            self._camera.stop()
        self._host.game.close()

    async def board(self, request: Request) -> Response:
        if request.query_params.get("seen") == str(self._host.board["version"]) and not self._closing:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_SECONDS)
        return JSONResponse(self._host.board)

    async def join(self, request: Request) -> Response:
        fields = await read_json(request)
        name = field(fields, "name", str).strip()
        return JSONResponse({"name": name, "key": await self._do(lambda: self._host.join(name))})

    async def buzz(self, request: Request) -> Response:
        player = self._player(await read_json(request))
        return JSONResponse(
            {
                "first": bool(await self._do(lambda: self._host.game.act(actions.buzz, player)))
                and self._host.game.view.holder == player
            }
        )

    async def claim(self, request: Request) -> Response:
        self._player(await read_json(request))
        await self._do(lambda: self._host.game.act(actions.claim_no_set))
        return JSONResponse({})

    async def report(self, request: Request) -> Response:
        if not self._host.board["started"]:
            raise HTTPException(404, "No game has been played yet.")
        if request.scope["role"] != "host" and not self._host.board["over"]:
            raise HTTPException(403, "The report is ready when the game is over.")
        return HTMLResponse(await run_in_threadpool(self._host.game.report))

    async def invitation(self, _: Request) -> Response:
        address = self._access.address(for_host=False)
        code = segno.make(address).svg_data_uri(light="white", border=3, omitsize=True)
        return JSONResponse({"address": address, "code": code, "lan": self._access.pairing is not None})

    async def frame(self, request: Request) -> Response:
        def film(content: bytes) -> dict[str, Any]:
            self._host.film(decode_frame(content))
            return self._view_payload()

        if self._camera:
            raise HTTPException(409, "The computer's camera is filming. Stop it first.")
        view = await self._frames.run(request, film)
        self._wake_screens()
        return JSONResponse(view)

    async def camera(self, request: Request) -> Response:
        wanted = field(await read_json(request), "on", bool)
        if self._camera and not wanted:
            await run_in_threadpool(self._camera.stop)
            self._camera = None
        elif wanted and not self._camera:
            self._camera = OwnCamera(open_source(self._host.camera), self._host)  # On the main thread, for macOS.
        return JSONResponse({})

    async def camera_view(self, _: Request) -> Response:
        if not self._camera or (latest := self._camera.latest) is None:
            return JSONResponse({"on": bool(self._camera)})
        view = self._view_payload()
        picture = data_url(await run_in_threadpool(as_jpeg, latest, _PREVIEW_SIDE))
        return JSONResponse({**view, "on": True, "picture": picture, "status": self._camera.trouble or view["status"]})

    async def replay(self, request: Request) -> Response:
        number = field(await read_json(request), "call", int)
        clip = [(each.time, each.jpeg) for each in self._host.game.evidence.dispute(number).frames]
        buzzes = [each for each in self._host.game.events if isinstance(each, Buzz)]
        start = clip[0][0]
        return JSONResponse(
            {
                "frames": [{"time": time - start, "picture": data_url(jpeg)} for time, jpeg in clip],
                "buzzes": [{"time": buzz.time - start, "player": buzz.player} for buzz in buzzes],
            }
        )

    async def act(self, request: Request) -> Response:
        fields = await read_json(request)
        try:
            await self._do(lambda: self._host_action(fields))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise HTTPException(400, "That action is unknown, or its fields are wrong.") from error
        return JSONResponse(self._host.board)

    def _host_action(self, fields: dict[str, Any]) -> None:
        host = self._host
        choices: dict[str, Callable[[], object]] = {
            "start": lambda: host.game.act(actions.start),
            "claim": lambda: host.game.act(actions.claim_no_set),
            "undo": lambda: host.game.act(actions.undo),
            "end": lambda: host.game.act(actions.end_game),
            "next": host.game.next_game,
            "players": lambda: host.game.act(arranging.set_players, field(fields, "names", list)),
            "rules": lambda: host.game.act(arranging.set_rules, field(fields, "rules", dict)),
            "seat": lambda: host.game.act(
                arranging.move_seat, fields["player"], (round(fields["x"] * 1e3) / 1e3, round(fields["y"] * 1e3) / 1e3)
            ),
            "wrong-call": lambda: host.game.act(actions.mark_wrong_call, fields["player"]),
            "assign": lambda: host.game.act(actions.assign, field(fields, "call", int), fields["player"]),
            "overrule": lambda: host.game.act(
                actions.overrule, field(fields, "call", int), Outcome(fields["outcome"]), fields.get("player")
            ),
            "correct": lambda: host.game.correct(field(fields, "id", int), card_from_json(fields["card"])),
        }
        choices[fields["action"]]()

    def _view_payload(self) -> dict[str, Any]:
        view = self._host.game.view
        (width, height), cards = (
            view.table.size_wh,
            [{**seen_json(seen), "name": str(seen)} for seen in view.table.cards],
        )
        return {"width": width, "height": height, "cards": cards, "area": view.table.area, "status": view.aiming}

    def _player(self, fields: dict[str, Any]) -> str:
        if (player := self._host.game.player_keys.holder_of(field(fields, "key", str))) is None:
            raise HTTPException(403, "You are not in this game. Give your name again.")
        return player

    async def _do(self, action: Callable[[], T]) -> T:
        try:
            return await run_in_threadpool(action)
        finally:
            self._wake_screens()

    def _wake_screens(self) -> None:
        if self._announced != (version := self._host.board["version"]):
            self._changed.set()
            self._announced, self._changed = version, asyncio.Event()
