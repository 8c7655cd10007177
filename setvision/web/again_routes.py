"""Routes that set a new evening up as the last one was. They read the stored games, and so follow a rename."""

from __future__ import annotations

from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setvision.errors import SetvisionError
from setvision.play import actions
from setvision.record.history import Shelf
from setvision.record.log import is_sample, load_record, records_in, start_order
from setvision.referee.party import Party
from setvision.referee.rules import HouseRules
from setvision.web.table_host import TableHost


class AgainRoutes:
    def __init__(self, host: TableHost, shelf: Shelf) -> None:
        self._host, self._shelf = host, shelf

    def routes(self) -> list[Route]:
        return [Route("/page/last-players", self._players), Route("/page/again", self._again, methods=["POST"])]

    async def _players(self, _: Request) -> Response:
        return JSONResponse({"players": (await run_in_threadpool(self._last_party)).players})

    async def _again(self, _: Request) -> Response:
        await self._host.do(self._set_up)
        return JSONResponse({})

    def _last_party(self) -> Party:
        """Of the latest game that the family played."""
        for record in sorted(records_in(self._shelf.folder), key=start_order, reverse=True):
            with suppress(SetvisionError):
                if not is_sample(record) and (ledger := load_record(record).ledger).table and ledger.lineup.players:
                    return ledger.lineup
        return Party()

    def _set_up(self) -> None:
        """Rules that have been chosen for this evening already are kept."""
        game, last = self._host.game, self._last_party()
        if game.ledger.lineup.players:  # Another screen was quicker.
            return
        game.act(actions.set_players, last.players)
        for name, seat in last.seats.items():
            game.act(actions.move_seat, name, *seat)
        if game.ledger.lineup.rules == HouseRules():
            game.act(actions.set_rules, last.rules.to_json())
