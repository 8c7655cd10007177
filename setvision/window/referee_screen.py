"""The screen of `referee`: the table without its sets, the ruling and the scores."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from setvision.overlay.bars import bar
from setvision.overlay.scoreboard import draw_seats, drawable, line_height, ruling_band, score_band
from setvision.overlay.text import AMBER, GREY, WHITE
from setvision.pictures.arrays import Pixels
from setvision.play.game import Game
from setvision.referee.announcing import Announcement, deck_sentence
from setvision.referee.results import tally
from setvision.video.frames import Frame
from setvision.window.loop import ENDED
from setvision.window.referee_controls import RefereeControls, Report
from setvision.window.sounds import Sounds
from setvision.window.table_view import TableView


class RefereeScreen(RefereeControls):
    def __init__(self, view: TableView, game: Game, sounds: Sounds, report: Report, ruled_until: float = -1) -> None:
        """Frames up to `ruled_until` were ruled on before a resume, and only prime the tracker."""
        super().__init__(view, game, sounds, report)
        self.trouble: str | None = None
        self._ruled_until = ruled_until
        self._offset = game.referee.ledger.time if ruled_until < 0 else 0

    @property
    def holding(self) -> bool:
        return self._replay is not None

    def add(self, frame: Frame) -> None:
        state = self._view.add(replace(frame, time=frame.time + self._offset))
        if round(state.time, 3) >= self._ruled_until:
            self._game.observe(state, frame.pixels_bgr)
            self._announce(self._game.commit())

    def wait(self, seconds: float) -> None:
        state = self._referee.state
        self._game.observe(replace(state, time=state.time + seconds, blind=True, settled=False), None)
        self._announce(self._game.commit())

    def picture(self) -> Pixels:
        ledger, (width, _) = self._referee.ledger, self._view.size_wh
        line, said = line_height(self._view.size_wh), self._game.banner
        if self._replay:
            scene, said = (
                self._replay.picture(self._view.size_wh),
                Announcement(self._replay.headline, self._replay.buzz_times),
            )
        elif self.trouble not in (None, ENDED):
            scene = self._view.plain_picture() // 3
        else:
            scene = self._view.picture([self._referee.hint] if self._referee.hint else [])
        draw_seats(scene, {drawable(name, ledger.players): seat for name, seat in ledger.seats.items()}, line)
        asking = self._asking()
        status = drawable(
            asking or self.trouble or f"{self._view.status} {deck_sentence(self._referee)}.", ledger.players
        )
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
        ledger = self._referee.ledger
        standings, wins = ledger.standings(), tally(ledger)
        return [
            f"{drawable(name, ledger.players)}: {score}"
            + " (out)" * (name in standings.sitting_out)
            + f" [won {wins[name]}]" * any(wins.values())
            for name, score in standings.scores.items()
        ]
