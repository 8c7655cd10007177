"""The screen of `referee`: the table without its sets, the ruling and the scores."""

from __future__ import annotations

from typing import cast

import numpy as np

from setvision.overlay.bars import bar
from setvision.overlay.scoreboard import draw_seats, drawable, line_height, ruling_band, score_band
from setvision.overlay.text import AMBER, GREY, WHITE
from setvision.pictures.arrays import Pixels
from setvision.play.game import Game
from setvision.referee.announcing import Announcement
from setvision.referee.results import tally
from setvision.tracking.state import TableState
from setvision.video.frames import Frame
from setvision.watching.watcher import Watcher
from setvision.window.loop import ENDED
from setvision.window.referee_controls import RefereeControls, Report
from setvision.window.sounds import Sounds
from setvision.window.table_view import TableView


class _GamesWatcher:
    """What a `TableView` asks of a watcher, answered by the game."""

    def __init__(self, game: Game) -> None:
        self._game, self.correct, self.choose_area = game, game.correct, game.choose_area

    @property
    def state(self) -> TableState:
        return self._game.view.table


class RefereeScreen(RefereeControls):
    def __init__(self, game: Game, sounds: Sounds, report: Report) -> None:
        super().__init__(TableView(cast(Watcher, _GamesWatcher(game))), game, sounds, report)
        self.trouble: str | None = None

    @property
    def holding(self) -> bool:
        return self._replay is not None

    def add(self, frame: Frame) -> None:
        self._view.frame = frame
        self._announce(self._game.feed(frame.time, frame.pixels_bgr))

    def wait(self, seconds: float) -> None:
        self._announce(self._game.tick())

    def picture(self) -> Pixels:
        ledger, (width, _) = self._game.ledger, self._view.size_wh
        line, said = line_height(self._view.size_wh), self._game.view.banner
        if self._replay:
            scene, said = (
                self._replay.picture(self._view.size_wh),
                Announcement(self._replay.headline, self._replay.buzz_times),
            )
        elif self.trouble not in (None, ENDED):
            scene = self._view.plain_picture() // 3
        else:
            scene = self._view.picture([marked] if (marked := self._game.view.marked) else [])
        draw_seats(scene, {drawable(name, ledger.players): seat for name, seat in ledger.seats.items()}, line)
        asking = self._asking()
        status = drawable(asking or self.trouble or f"{self._view.status} {self._game.view.deck}.", ledger.players)
        return np.vstack(
            [
                scene,
                score_band(self._score_cells(), width, line),
                ruling_band(said, ledger.players, width, line),
                bar(status, width, line, 1, AMBER if asking or self.trouble else WHITE),
                bar(self._key_list(), width, line * 2 // 3, 2, GREY),
            ]
        )

    def _score_cells(self) -> list[str]:
        ledger = self._game.ledger
        standings, wins = ledger.standings(), tally(ledger)
        return [
            f"{drawable(name, ledger.players)}: {score}"
            + " (out)" * (name in standings.sitting_out)
            + f" [won {wins[name]}]" * any(wins.values())
            for name, score in standings.scores.items()
        ]
