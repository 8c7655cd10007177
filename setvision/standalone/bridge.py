"""How a request reaches the routes in a Web Worker: `setvision serve`'s app is called as a server would."""

from __future__ import annotations

import asyncio
import gc
import time
import traceback
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from typing import Any
from urllib.parse import unquote

from pyodide.ffi import to_js
from starlette.types import ASGIApp, Message, Send

from setvision.game.variants import variant_named
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.record.history import Shelf
from setvision.record.log import default_folder
from setvision.standalone.stand_ins import pillow
from setvision.web.access import Access
from setvision.web.app import create_app
from setvision.web.payloads import Terms
from setvision.web.table_host import TableHost

_HOST = "localhost"


class Bridge:
    """It carries on the evening that is stored on this device, or begins one."""

    def __init__(self) -> None:
        folder = default_folder()
        game = Game.opened(Storage(folder, "the web page", print), time.monotonic)
        rules = game.ledger.lineup.rules
        terms = Terms(variant_named(rules.variant), rules.colour_name or None)
        host = TableHost(game, "", print)
        self._app: ASGIApp = create_app(host, Access([_HOST], 0, None), lambda: False, terms, Shelf(folder))
        self._living = asyncio.ensure_future(
            self._call({"type": "lifespan"}, iter([{"type": "lifespan.startup"}]), _ignore)
        )
        gc.freeze()  # Or a full collection would go through every module, and hold up a frame.

    async def ask(self, request: Any, pieces: Any, bitmap: Any, answer: Any) -> None:
        """The body comes in `pieces`, or as a `bitmap` that the browser has decoded. `answer` hears each ASGI message.

        Python's memory never shrinks, so a file of games passes through it a piece at a time, both ways.
        """
        path, _, query = request.path.partition("?")
        headers = {"host": _HOST, "accept": request.accept, "sec-fetch-dest": "iframe", "content-length": request.size}
        scope = {
            "type": "http",
            "asgi": {"spec_version": "2.4"},
            "scheme": "http",
            "method": request.method,
            "path": unquote(path),
            "query_string": query.encode(),
            "headers": [(name.encode(), str(value).encode()) for name, value in headers.items()],
        }

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                answer.begin(
                    message["status"], to_js([[n.decode(), v.decode("latin-1")] for n, v in message["headers"]])
                )
            else:
                answer.add(to_js(message.get("body", b"")))

        with pillow.as_file(bitmap) if bitmap else nullcontext(b"") as last:
            body = ({"type": "http.request", "body": piece.to_bytes(), "more_body": True} for piece in pieces)
            await self._call(scope, chain(body, [{"type": "http.request", "body": last}]), send)

    async def _call(self, scope: dict[str, Any], messages: Iterator[Message], send: Send) -> None:
        async def receive() -> Message:
            return next(messages, None) or await asyncio.Future[Message]()  # Nobody ever hangs up.

        try:
            await self._app(scope, receive, send)
        except Exception:  # Starlette has sent its apology, and raises again for the log.
            traceback.print_exc()


async def _ignore(_: Message) -> None:
    """What the app says of its start."""
