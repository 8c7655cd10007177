"""The one game that a server hosts, and the board that its screens wait on."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from setvision.play.game import Game
from setvision.web.game_payloads import board_payload
from setvision.web.phones import Phones

_TICK_SECONDS = 0.1
_CLOCK_TROUBLE = "Something went wrong. Check the scores."
_CLOCK_TROUBLE_SECONDS = 20

T = TypeVar("T")


class TableHost:
    """`clock` is the game's own. `camera` names the computer's camera, and `tell` reaches whoever started the server.

    The board is read and replaced on the event loop only.
    """

    def __init__(
        self, game: Game, camera: str, tell: Callable[[str], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.game, self.camera, self.tell, self.clock = game, camera, tell, clock
        self.phones = Phones(game, clock)
        self.computer_films = False
        self.camera_trouble: str | None = None
        self.board: dict[str, Any] = {}
        self.time = 0.0
        self.run = secrets.token_hex(4)  # So that no version or number is taken for an earlier server's.
        self._failed_at: float | None = None
        self._versions = 0
        self._changed, self._publishing = asyncio.Event(), asyncio.Lock()

    @property
    def warnings(self) -> list[str]:
        return [_CLOCK_TROUBLE] * self._has_just_failed()

    def stamp(self, claimed: float, most_delay: float) -> float:
        """When something happened on another device. Its word is taken only back to `most_delay` seconds ago."""
        now = self.clock()
        return float(max(claimed, now - most_delay)) if claimed < now else now

    async def do(self, action: Callable[[], T]) -> T:
        """Run something that may wait for the game, off the event loop, and show every screen what came of it."""
        try:
            return await run_in_threadpool(action)
        finally:
            await self.publish()

    async def publish(self) -> None:
        async with self._publishing:
            self.time, board = await run_in_threadpool(self._look)
            if {**board, "version": self.board.get("version")} != self.board:
                self._versions += 1
                self.board = {**board, "version": f"{self.run}-{self._versions}"}
                self._changed.set()
                self._changed = asyncio.Event()

    async def wait_for_news(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), seconds)

    async def keep_time(self, stopping: Callable[[], bool]) -> None:
        while not stopping():
            try:
                await self.do(self.game.tick)
            except Exception as error:  # With no clock, no buzz would be decided and no lost camera noticed.
                if not self._has_just_failed():
                    self.tell(f"The game's clock met an error and goes on: {error!r}")
                self._failed_at = self.clock()
            await asyncio.sleep(_TICK_SECONDS)

    def _has_just_failed(self) -> bool:
        return self._failed_at is not None and self.clock() - self._failed_at < _CLOCK_TROUBLE_SECONDS

    def _look(self) -> tuple[float, dict[str, Any]]:
        view = self.game.view
        return view.time, board_payload(view, self)
