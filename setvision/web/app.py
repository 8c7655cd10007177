"""The routes. /api/find is public. Those under /page/ are the page's own, and may change with it."""

from __future__ import annotations

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from setvision.record.history import Shelf
from setvision.web.access import Access, Gate, PlayerRoute
from setvision.web.game_routes import GameRoutes
from setvision.web.history_routes import HistoryRoutes
from setvision.web.live_routes import LiveRoutes
from setvision.web.payloads import Terms
from setvision.web.photo_routes import PhotoRoutes
from setvision.web.practice_routes import PracticeRoutes
from setvision.web.refusals import HANDLERS
from setvision.web.replay_routes import ReplayRoutes
from setvision.web.requests import MAX_FRAME_MB, Worker
from setvision.web.table_host import TableHost

_STATIC = Path(__file__).parent / "static"


def create_app(host: TableHost, access: Access, stopping: Callable[[], bool], terms: Terms, shelf: Shelf) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say text/plain, which modules refuse.
    game = GameRoutes(host, access, Worker(places=4, limit_mb=MAX_FRAME_MB))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        clock = asyncio.create_task(game.keep_time(stopping))
        yield
        await clock
        game.close()

    routes = [
        Route("/", _file(_STATIC / "index.html")),
        PlayerRoute("/play", _file(_STATIC / "play.html")),
        *_game_routes(game),
        *ReplayRoutes(host.game).routes(),
        *PhotoRoutes(terms).routes(),
        *LiveRoutes(terms).routes(),
        *PracticeRoutes(terms, shelf).routes(),
        *HistoryRoutes(shelf, lambda: host.game.ledger.rules).routes(),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Gate(Starlette(routes=routes, lifespan=lifespan, exception_handlers=HANDLERS), access, routes)


def _game_routes(game: GameRoutes) -> list[Route]:
    return [
        PlayerRoute("/page/board", game.board),
        PlayerRoute("/page/report", game.report),
        PlayerRoute("/page/join", game.join, methods=["POST"]),
        PlayerRoute("/page/buzz", game.buzz, methods=["POST"]),
        PlayerRoute("/page/claim", game.claim, methods=["POST"]),
        Route("/page/invitation", game.invitation),
        Route("/page/camera-view", game.camera_view),
        Route("/page/frame", game.frame, methods=["POST"]),
        Route("/page/camera", game.camera, methods=["POST"]),
        Route("/page/act", game.act, methods=["POST"]),
        Route("/page/replay", game.replay, methods=["POST"]),
    ]


def _file(path: Path) -> Callable[[Request], Awaitable[Response]]:
    async def send(_: Request) -> Response:
        return FileResponse(path)

    return send
