"""The one game that a server hosts. Its thread does nothing slow, so a buzz never waits behind a frame."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Any, TypeVar

from setvision.errors import SetvisionError
from setvision.game.cards import Card, card_json
from setvision.pictures.arrays import Pixels
from setvision.play.game import Game, Keeping
from setvision.referee import actions
from setvision.referee.announcing import about_call, deck_sentence, open_calls, open_question
from setvision.referee.results import tally
from setvision.tracking.events import Event
from setvision.tracking.state import TableState
from setvision.watching.watcher import Watcher

_FRAME_GAP_SECONDS, _NO_FRAMES_SECONDS = 0.3, 3

T = TypeVar("T")


class TableHost:
    """Methods that touch the game run through `submit`. The game and its record begin when first needed."""

    def __init__(self, setup: Event, keeping: Keeping, camera: str, game: Game | None = None) -> None:
        self.camera = camera
        self.watcher = Watcher()
        self.board: dict[str, Any] = {"version": 0, "started": False}
        self._setup, self._keeping, self._game = setup, keeping, game
        self._zero = time.monotonic() - (game.referee.ledger.time if game else 0)
        self._filmed_at = 0.0
        self._keys: dict[str, str] = {}
        self._thread = ThreadPoolExecutor(1)
        self._watching = threading.Lock()  # Frames and corrections reach the watcher from two threads.

    @property
    def now(self) -> float:
        return time.monotonic() - self._zero

    @property
    def game(self) -> Game:
        if self._game is None:
            self._game, self._zero = Game(self._setup, self._keeping), time.monotonic()
        return self._game

    def submit(self, action: Callable[[], T]) -> Future[T]:
        """Run an action at the present time, then store and publish what came of it."""

        def run() -> T:
            if self._game:
                self._game.referee.state = replace(self._game.referee.state, time=self.now)
            try:
                return action()
            finally:
                self._publish()

        return self._thread.submit(run)

    def film(self, frame_bgr: Pixels) -> None:
        """Take in a frame. This is slow, and is called from the thread that decodes them."""
        if self._game is None:
            self.submit(lambda: self.game).result()
        watcher = self.watcher
        with self._watching:
            state = watcher.watch(self.now, frame_bgr)
        self.submit(lambda: self._observe(state, frame_bgr) if watcher is self.watcher else None).result()

    def correct(self, card_id: int, card: Card) -> None:
        with self._watching:
            self.watcher.correct(card_id, card)

    def tick(self) -> None:
        """Let buzzes run out, and the game pause, when no frames come."""
        if self._game and self.now - self._filmed_at > _FRAME_GAP_SECONDS:
            state = self._game.referee.state
            self._game.observe(
                replace(state, settled=False, blind=state.blind or self.now - self._filmed_at > _NO_FRAMES_SECONDS),
                None,
            )

    def join(self, name: str, key: str) -> str:
        """Seat a player, and return the key that their buzzer sends. A name belongs to the first device to claim it."""
        if name in self._keys and self._keys[name] != key:
            raise SetvisionError(f'"{name}" is playing on another phone. Choose another name.')
        referee = self.game.referee
        if name not in referee.ledger.players:
            actions.set_players(referee, [*referee.ledger.players, name])
        return self._keys.setdefault(name, secrets.token_urlsafe(12))

    def player_with(self, key: str) -> str | None:
        return next((name for name, real in list(self._keys.items()) if real == key), None)

    def next_game(self) -> None:
        self.game.next_game()
        self.watcher = Watcher()

    def close(self) -> None:
        self._thread.shutdown()
        if self._game:
            self._game.close()

    def _observe(self, state: TableState, frame_bgr: Pixels) -> None:
        self._filmed_at = self.now
        self.game.observe(replace(state, time=self.now), frame_bgr)

    def _publish(self) -> None:
        if self._game is None:
            return
        self._game.commit()
        self._keys = {name: key for name, key in self._keys.items() if name in self._game.referee.ledger.players}
        board = {**_board(self._game), "version": self.board["version"]}
        if board != self.board:
            self.board = {**board, "version": board["version"] + 1}


def _board(game: Game) -> dict[str, Any]:
    """What every screen is sent. It holds no card that is on the table."""
    ledger = game.referee.ledger
    standings, wins = ledger.standings(), tally(ledger)
    questions = {call.number: open_question(call) for call in open_calls(ledger)}
    return {
        "started": True,
        "over": bool(ledger.over),
        "banner": asdict(game.banner),
        "deck": deck_sentence(game.referee),
        "holder": game.referee.buzzers.holder,
        "rules": ledger.rules.to_json(),
        "players": [
            {
                "name": name,
                "score": score,
                "wins": wins[name],
                "out": name in standings.sitting_out,
                "seat": ledger.seats[name],
            }
            for name, score in standings.scores.items()
        ],
        "calls": [
            {
                "number": call.number,
                "player": call.player,
                "cards": list(map(card_json, call.cards)),
                "question": questions.get(call.number),
                **asdict(about_call(call, ledger)),
            }
            for call in ledger.calls
        ],
    }
