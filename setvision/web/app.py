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
from setvision.web.again_routes import AgainRoutes
from setvision.web.filming_routes import FilmingRoutes
from setvision.web.game_routes import GameRoutes
from setvision.web.history_routes import HistoryRoutes
from setvision.web.library_routes import LibraryRoutes
from setvision.web.live_routes import LiveRoutes
from setvision.web.payloads import Terms
from setvision.web.photo_routes import PhotoRoutes
from setvision.web.practice_routes import PracticeRoutes
from setvision.web.refusals import HANDLERS
from setvision.web.replay_routes import ReplayRoutes
from setvision.web.table_host import TableHost

_STATIC = Path(__file__).parent / "static"


def create_app(host: TableHost, access: Access, stopping: Callable[[], bool], terms: Terms, shelf: Shelf) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say text/plain, which modules refuse.
    filming = FilmingRoutes(host)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        clock = asyncio.create_task(host.keep_time(stopping))
        yield
        await clock
        filming.close()
        host.game.close()

    routes = [
        Route("/", _file(_STATIC / "index.html")),
        PlayerRoute("/play", _file(_STATIC / "play.html")),
        PlayerRoute("/practice", _file(_STATIC / "practice.html")),
        *GameRoutes(host, access).routes(),
        *AgainRoutes(host, shelf).routes(),
        *filming.routes(),
        *ReplayRoutes(host.game).routes(),
        *PhotoRoutes(terms).routes(),
        *LiveRoutes(terms).routes(),
        *PracticeRoutes(terms, shelf).routes(),
        *HistoryRoutes(shelf, lambda: host.game.ledger.lineup.rules).routes(),
        *LibraryRoutes(shelf, host).routes(),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Gate(Starlette(routes=routes, lifespan=lifespan, exception_handlers=HANDLERS), access, routes)


def _file(path: Path) -> Callable[[Request], Awaitable[Response]]:
    async def send(_: Request) -> Response:
        return FileResponse(path)

    return send
