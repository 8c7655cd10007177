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
from setvision.referee import actions
from setvision.referee.ledger import Outcome
from setvision.video.sources import open_source
from setvision.web.access import Access
from setvision.web.own_camera import OwnCamera
from setvision.web.payloads import data_url
from setvision.web.photo_routes import decode_frame, view_payload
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
            await self._do(self._host.tick)
            await asyncio.sleep(_TICK_SECONDS)
        self._closing = True
        self._changed.set()

    def close(self) -> None:
        if self._camera:
            self._camera.stop()
        self._host.close()

    async def board(self, request: Request) -> Response:
        if request.query_params.get("seen") == str(self._host.board["version"]) and not self._closing:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_SECONDS)
        return JSONResponse(self._host.board)

    async def join(self, request: Request) -> Response:
        fields = await read_json(request)
        name = field(fields, "name", str).strip()
        return JSONResponse(
            {"name": name, "key": await self._do(lambda: self._host.join(name, str(fields.get("key"))))}
        )

    async def buzz(self, request: Request) -> Response:
        player = self._player(await read_json(request))
        return JSONResponse({"first": await self._do(lambda: actions.buzz(self._host.game.referee, player))})

    async def claim(self, request: Request) -> Response:
        self._player(await read_json(request))
        await self._do(lambda: actions.claim_no_set(self._host.game.referee))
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
            self._host.film(frame_bgr := decode_frame(content))
            return view_payload(self._host.watcher, frame_bgr)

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
        view = view_payload(self._host.watcher, latest)
        picture = data_url(await run_in_threadpool(as_jpeg, latest, _PREVIEW_SIDE))
        return JSONResponse({**view, "on": True, "picture": picture, "status": self._camera.trouble or view["status"]})

    async def replay(self, request: Request) -> Response:
        number = field(await read_json(request), "call", int)
        clip, buzzes = await self._do(lambda: self._host.game.dispute(number))
        start = clip[0][0]
        return JSONResponse(
            {
                "frames": [{"time": time - start, "picture": data_url(jpeg)} for time, jpeg in clip],
                "buzzes": [{"time": buzz["time"] - start, "player": buzz["player"]} for buzz in buzzes],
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
            "start": lambda: host.game,
            "claim": lambda: actions.claim_no_set(host.game.referee),
            "undo": lambda: actions.undo(host.game.referee),
            "end": lambda: actions.end_game(host.game.referee),
            "next": host.next_game,
            "players": lambda: actions.set_players(host.game.referee, field(fields, "names", list)),
            "rules": lambda: actions.set_rules(host.game.referee, field(fields, "rules", dict)),
            "seat": lambda: actions.move_seat(
                host.game.referee, fields["player"], (round(fields["x"] * 1e3) / 1e3, round(fields["y"] * 1e3) / 1e3)
            ),
            "wrong-call": lambda: actions.mark_wrong_call(host.game.referee, fields["player"]),
            "assign": lambda: actions.assign(host.game.referee, field(fields, "call", int), fields["player"]),
            "overrule": lambda: actions.overrule(
                host.game.referee, field(fields, "call", int), Outcome(fields["outcome"]), fields.get("player")
            ),
            "correct": lambda: host.correct(field(fields, "id", int), card_from_json(fields["card"])),
        }
        choices[fields["action"]]()

    def _player(self, fields: dict[str, Any]) -> str:
        if (player := self._host.player_with(field(fields, "key", str))) is None:
            raise HTTPException(403, "You are not in this game. Give your name again.")
        return player

    async def _do(self, action: Callable[[], T]) -> T:
        try:
            return await asyncio.wrap_future(self._host.submit(action))
        finally:
            self._wake_screens()

    def _wake_screens(self) -> None:
        if self._announced != (version := self._host.board["version"]):
            self._changed.set()
            self._announced, self._changed = version, asyncio.Event()
