"""Routes that bring the game its pictures, from one camera at a time, and show them on the host's other screens."""

from __future__ import annotations

import asyncio
import math
import sys
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setvision.errors import SetvisionError
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.play import actions
from setvision.video.frames import Frame, Source
from setvision.video.sources import open_source
from setvision.web.game_payloads import sight_payload
from setvision.web.own_camera import OwnCamera
from setvision.web.payloads import data_url
from setvision.web.photo_routes import decode_frame
from setvision.web.requests import MAX_FRAME_MB, Worker, field, read_json
from setvision.web.table_host import TableHost

_MOST_FRAME_DELAY_SECONDS = 4  # The page gives a frame up after three.
_PREVIEW_SIDE = 960
_NOBODY = ""
_WILL_NOT_OPEN = (
    "The computer's camera will not open. Plug it in, close other programs that use it and allow it in the "
    "computer's privacy settings, or film with a phone."
)
_LOST = "The computer's camera has stopped. Check its cable, or film with a phone."


class FilmingRoutes:
    def __init__(self, host: TableHost) -> None:
        self._host = host
        self._frames = Worker(places=2, limit_mb=MAX_FRAME_MB)
        self._own: OwnCamera | None = None
        self._device: str | None = None  # The browser that films. Until one is chosen, the first to send a frame is.
        self._choosing = asyncio.Lock()
        self._latest: Pixels | None = None

    def routes(self) -> list[Route]:
        return [
            Route("/page/frame", self._frame, methods=["POST"]),
            Route("/page/camera", self._choose, methods=["POST"]),
            Route("/page/camera-view", self._preview),
        ]

    def close(self) -> None:
        if self._own:
            self._own.stop()
        self._own, self._host.computer_films, self._host.camera_trouble = None, False, None

    async def _frame(self, request: Request) -> Response:
        """`at` is when it was taken, on the server's clock."""
        device = request.query_params.get("device")
        try:
            claimed = float(request.query_params.get("at", ""))
        except ValueError:
            claimed = math.inf

        def film(content: bytes) -> dict[str, Any]:
            taken = self._host.stamp(claimed, _MOST_FRAME_DELAY_SECONDS)
            # Two views of one table would look like cards that come and go.
            if self._host.computer_films or (device and self._device not in (None, device)):
                raise HTTPException(409, "Another camera is filming.")
            frame_bgr, self._device = decode_frame(content), device
            if device is None and not self._host.game.view.started:  # A program has no steps to go through.
                self._host.game.act(actions.start)
            self._feed(taken, frame_bgr, from_sensor=True)
            return sight_payload(self._host.game.view)

        sight = await self._frames.run(request, film)
        await self._host.publish()
        return JSONResponse(sight)

    async def _choose(self, request: Request) -> Response:
        """Film with the computer's camera if `on`, or else with the browser called `device`, or with none."""
        fields = await read_json(request)
        wants_own, device = field(fields, "on", bool), fields.get("device")
        async with self._choosing:
            if not (wants_own and self._own and self._host.computer_films):
                source = await self._open_own() if wants_own else None
                await run_in_threadpool(self.close)
                self._device = device if isinstance(device, str) and not source else _NOBODY
                if source:
                    self._host.computer_films = True
                    self._own = OwnCamera(source, self._feed_own, self._note_own)
        await self._host.publish()
        return JSONResponse({})

    async def _preview(self, _: Request) -> Response:
        def look() -> dict[str, Any]:
            view, latest = self._host.game.view, self._latest
            if latest is None or view.camera != "on":
                return {}
            return {**sight_payload(view), "picture": data_url(as_jpeg(latest, _PREVIEW_SIDE))}

        return JSONResponse(await run_in_threadpool(look))

    async def _open_own(self) -> Source:
        """It takes seconds, during which buzzes must go on."""
        try:
            try:
                return await run_in_threadpool(open_source, self._host.camera)
            except SetvisionError:
                if sys.platform != "darwin":
                    raise
                return open_source(self._host.camera)  # macOS asks for permission on the main thread only.
        except SetvisionError as error:
            self._host.tell(str(error))  # Its advice is for the terminal.
            raise HTTPException(400, _WILL_NOT_OPEN) from error

    def _feed(self, time: float, frame_bgr: Pixels, from_sensor: bool) -> None:
        self._host.game.feed(time, frame_bgr, from_sensor)
        self._latest = frame_bgr

    def _feed_own(self, frame: Frame) -> None:
        self._feed(self._host.clock(), frame.pixels_bgr, frame.from_sensor)

    def _note_own(self, running: bool, trouble: str | None) -> None:
        if trouble and not self._host.camera_trouble:
            self._host.tell(trouble)
        self._host.computer_films, self._host.camera_trouble = running, trouble and _LOST
