"""Routes that list, move, rename and delete the stored games. They are the host's alone."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from typing import Any, BinaryIO

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from setvision.record import moving
from setvision.record.history import Shelf, Shelved
from setvision.record.library import RECORD_NAME, Library, OpponentsError, pictures_in, size_of
from setvision.record.log import load_record
from setvision.record.report import stored_report
from setvision.record.templates import time_name
from setvision.referee.players import name_key
from setvision.web.requests import chunks, field, read_json
from setvision.web.table_host import TableHost
from setvision.wording import counted, size_name

_MAX_IMPORT_MB, _IMPORT_SECONDS = 2000, 1800


class LibraryRoutes:
    def __init__(self, shelf: Shelf, host: TableHost) -> None:
        self._library, self._host = Library(shelf, host.game.letting_go), host

    def routes(self) -> list[Route]:
        return [
            Route("/page/games", self._games),
            Route("/page/games/report", self._report),
            Route("/page/games/export", self._export),
            Route("/page/games/import", self._import, methods=["POST"]),
            Route("/page/games/rename", self._rename, methods=["POST"]),
            Route("/page/games/delete", self._delete, methods=["POST"]),
        ]

    async def _games(self, _: Request) -> Response:
        return JSONResponse(await run_in_threadpool(self._listing))

    def _listing(self) -> dict[str, Any]:
        games, unreadable = self._library.games()
        rows = [_row(game) for game in reversed(games)]
        names = {name_key(name): name for entry, _ in games for name in [*entry.summary.players, *entry.players]}
        return {
            "games": rows,
            "unreadable": [record.name for record in unreadable if RECORD_NAME.fullmatch(record.name)],
            "players": [names[key] for key in sorted(names)],
            "total": f"{counted(len(rows), 'game')}, {size_name(sum(row['bytes'] for row in rows))}",
        }

    async def _report(self, request: Request) -> Response:
        def report() -> bytes:
            return stored_report(load_record(self._library.records(request.query_params.get("id", ""))[0]))

        return HTMLResponse(await run_in_threadpool(report))

    async def _export(self, request: Request) -> Response:
        """Of the game with this `id`, or else of them all."""

        def packed() -> BinaryIO:
            asked = request.query_params.get("id")
            games = moving.movable(game for game in self._library.games()[0] if asked in (None, game.entry.id))
            file = tempfile.TemporaryFile()  # noqa: SIM115  It is closed once it has been sent.
            moving.export_games(games, file)
            return file

        return StreamingResponse(_pieces(await run_in_threadpool(packed)), media_type="application/zip")

    async def _import(self, request: Request) -> Response:
        with tempfile.TemporaryFile() as file:
            async for chunk in chunks(request, _MAX_IMPORT_MB, _IMPORT_SECONDS):
                file.write(chunk)
            imported = await run_in_threadpool(moving.import_games, file, self._library.shelf)
        game = self._host.game
        if game.ledger.calls and not game.ledger.over:  # Or a crash would resume an import that started later.
            game.evening.resumed = time.time()
            await self._host.do(game.tick)
        return JSONResponse({"text": imported.sentence})

    async def _rename(self, request: Request) -> Response:
        fields = await read_json(request)
        old, new = field(fields, "old", str), field(fields, "new", str)
        try:
            count = await self._host.do(lambda: self._library.rename(old, new, fields.get("anyway") is True))
        except OpponentsError as error:
            raise HTTPException(409, str(error)) from error
        return JSONResponse({"text": f"{old} is now {new.strip()} in {counted(count, 'game')}."})

    async def _delete(self, request: Request) -> Response:
        """The game with this `id`, or with `all` every one. With `only_pictures`, the scores stay."""
        fields = await read_json(request)
        game_id = None if fields.get("all") is True else field(fields, "id", str)
        only_pictures = bool(fields.get("only_pictures"))
        await self._host.do(lambda: self._library.delete(self._library.records(game_id), only_pictures))
        return JSONResponse({"text": "The pictures and sound are deleted." if only_pictures else "Deleted."})


def _row(game: Shelved) -> dict[str, Any]:
    entry, size = game.entry, size_of(game.records)
    return {
        "id": entry.id,
        "when": time_name(entry.started) or "No date",
        "scores": sorted(entry.scores.items(), key=lambda score: -score[1]),
        "bytes": size,
        "size": size_name(size),
        "is_over": entry.is_over,
        "is_damaged": bool(entry.damaged_line),
        "has_pictures": any(map(pictures_in, game.records)),
    }


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(1 << 20):
            yield piece
