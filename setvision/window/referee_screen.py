"""The screen of `referee`. It feeds the game, passes it keys and clicks, and has its view drawn."""

from __future__ import annotations

from setvision.geometry import Point
from setvision.pictures.arrays import Pixels
from setvision.play import actions
from setvision.play.game import Game
from setvision.video.frames import Frame
from setvision.window import referee_picture as layout
from setvision.window.card_panel import feature_at
from setvision.window.referee_controls import RefereeControls, Report
from setvision.window.referee_picture import RefereePicture
from setvision.window.sounds import Sounds


class RefereeScreen:
    def __init__(self, game: Game, sounds: Sounds, report: Report) -> None:
        self.trouble: str | None = None
        self.controls = RefereeControls(game, sounds, report)
        self._game, self._picture, self._scale = game, RefereePicture(game, self.controls), 1.0

    @property
    def holding(self) -> bool:
        return self.controls.replay is not None

    @property
    def quitting(self) -> bool:
        return self.controls.quitting

    def add(self, frame: Frame) -> None:
        self.controls.table.frame = frame
        self.controls.announce(self._game.feed(frame.time, frame.pixels_bgr, frame.from_sensor))

    def tick(self) -> None:
        self.controls.announce(self._game.tick())

    def picture(self, scale: float = 1) -> Pixels:
        self._scale, self.controls.table.table.view = scale, self._game.view
        return self._picture.draw(scale, self.trouble)

    def key(self, key: str, pressed_at: float | None = None) -> None:
        with self.controls.acting():
            self.controls.key(key, pressed_at)

    def click(self, point: Point) -> None:
        controls, point = self.controls, self._unscaled(point)
        with controls.acting():
            if controls.helping:
                controls.helping = False
            elif player := self._picture.player_at(point):
                controls.name(player)
            elif controls.replay:
                self._seek(point, point)
            elif layout.PANEL.holds(point) and not controls.is_pointing:
                if (feature := feature_at(layout.PANEL.fractions(point)[1])) is not None:
                    controls.step_feature(feature)
            elif (scene := self._picture.scene).holds(point):
                controls.asking_who = controls.guess = None
                controls.table.choose(scene.fractions(point), most=self._game.ledger.variant.take)

    def drag(self, start: Point, end: Point) -> None:
        controls, scene = self.controls, self._picture.scene
        start, end = self._unscaled(start), self._unscaled(end)
        with controls.acting():
            if controls.replay:
                self._seek(start, end)
            elif controls.helping or not layout.SCENE.holds(start):
                return
            elif player := self._picture.player_at(start):
                controls.announce(self._game.act(actions.move_seat, player, *scene.fractions(end)))
            else:
                controls.table.choose_area(scene.fractions(start), scene.fractions(end))

    def _seek(self, start: Point, end: Point) -> None:
        if self.controls.replay and layout.HEADLINE.holds(start):
            self.controls.replay.seek(layout.HEADLINE.fractions(end)[0])

    def _unscaled(self, point: Point) -> Point:
        return point[0] / self._scale, point[1] / self._scale
