"""Draw the game's view: the table without its sets, the ruling with its cards, and the scores."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.geometry import Point
from setvision.overlay.bars import key_bar, key_sheet
from setvision.overlay.card_picture import card_picture
from setvision.overlay.scoreboard import TONES, draw_outlines, drawable, score_row, seat_tag
from setvision.overlay.text import AMBER, GREY
from setvision.pictures.arrays import Pixels
from setvision.play.game import Game
from setvision.play.view import GameView
from setvision.referee.judging import ruling_shown
from setvision.table.ruling import seen_ruling
from setvision.window import referee_prompts as prompts
from setvision.window.canvas import Area, Canvas
from setvision.window.card_panel import editing_panel, ruling_panel
from setvision.window.display import FIRST_SIZE
from setvision.window.referee_controls import RefereeControls
from setvision.window.referee_keys import ALL_KEYS, BUZZERS, LETTERS
from setvision.window.table_view import Marking

SCENE, HEADLINE = Area(0, 0, 880, 495), Area(0, 495, 880, 54)
SCORES, PANEL = Area(884, 0, 396, 280), Area(884, 282, 396, 356)

_DETAIL, _STATUS = Area(0, 549, 880, 56), Area(0, 605, 880, 33)
_SHEET, _KEY_BAR = Area(0, 0, 1280, 638), Area(0, 638, 1280, 34)
_TALLEST_SCORE, _SEAT_LINE = 70, 24


class RefereePicture:
    def __init__(self, game: Game, controls: RefereeControls) -> None:
        self._game, self._controls = game, controls
        self._ruling: tuple[object, Pixels] | None = None

    @property
    def scene(self) -> Area:
        """Where the camera's picture is."""
        return SCENE.fitting(self._controls.table.frame_wh)

    def player_at(self, point: Point) -> str | None:
        places = [*self._score_rows().items(), *self._seats().items()]
        return next((name for name, area in places if area.holds(point) and name in self._players), None)

    def draw(self, scale: float, trouble: str | None) -> Pixels:
        canvas, controls = Canvas(FIRST_SIZE, scale), self._controls
        canvas.put(key_bar(prompts.keys_now(controls, self._view), canvas.size_of(_KEY_BAR)), _KEY_BAR)
        if controls.helping:
            canvas.put(key_sheet(ALL_KEYS, canvas.size_of(_SHEET)), _SHEET)
            return canvas.pixels
        if controls.replay:
            controls.replay.draw(canvas, SCENE, HEADLINE, PANEL, self._players)
            canvas.write(self._drawable(controls.replay.replay.finding), _DETAIL, 40)
        else:
            said = prompts.banner(controls, self._view)
            canvas.write(self._drawable(said.headline), HEADLINE, 54, *TONES[said.tone])
            canvas.write(self._drawable(said.detail), _DETAIL, 32, *TONES[said.tone])
            self._draw_table(canvas)
            if (panel := self._panel(canvas.size_of(PANEL))) is not None:
                canvas.put(panel, PANEL)
        self._draw_scores(canvas)
        status, urgent = prompts.status(controls, self._view, trouble)
        canvas.write(self._drawable(status), _STATUS, 26, AMBER if urgent else GREY)
        return canvas.pixels

    @property
    def _view(self) -> GameView:
        return self._controls.table.table.view

    @property
    def _players(self) -> tuple[str, ...]:
        """Those with keys. The computer has a score and none."""
        return self._game.ledger.players

    def _drawable(self, text: str) -> str:
        return drawable(text, [player.name for player in self._view.players])

    def _score_rows(self) -> dict[str, Area]:
        players = self._view.players
        height = min(_TALLEST_SCORE, SCORES.height // max(1, len(players)))
        return {
            player.name: Area(SCORES.left, row * height, SCORES.width, height) for row, player in enumerate(players)
        }

    def _seats(self) -> dict[str, Area]:
        """Names stand just outside the picture where there is room, so that they cover no card."""
        scene, seats = self.scene, {}
        for player in () if self._controls.replay else self._view.players:
            if player.seat:
                width = seat_tag(self._drawable(player.name), _SEAT_LINE).shape[1]
                left = scene.left - width + player.seat[0] * (scene.width + width)
                top = scene.top - _SEAT_LINE + player.seat[1] * (scene.height + _SEAT_LINE)
                left, top = min(max(left, 0), SCENE.width - width), min(max(top, 0), SCENE.height - _SEAT_LINE)
                seats[player.name] = Area(left, top, width, _SEAT_LINE)
        return seats

    def _draw_table(self, canvas: Canvas) -> None:
        view, table, size_wh = self._view, self._controls.table, canvas.size_of(self.scene)
        if view.camera in ("lost", "frozen"):
            picture = table.plain_picture(size_wh) // 3
        else:
            picture = table.picture(size_wh, Marking([view.marked] if view.marked else [], red=view.red))
            draw_outlines(picture, [table.in_picture(quad, size_wh) for quad in view.put_back], "put back")
        canvas.put(picture, self.scene)
        for name, area in self._seats().items():
            canvas.put(seat_tag(self._drawable(name), canvas.px(_SEAT_LINE)), area)

    def _draw_scores(self, canvas: Canvas) -> None:
        view = self._view
        own_keys = {name: f"{a}{b}".upper() for name, a, b in zip(self._players, BUZZERS, LETTERS, strict=False)}
        for player, area in zip(view.players, self._score_rows().values(), strict=True):
            remark = f"waits {player.waits}" if player.waits else f"won {player.wins}" * bool(player.wins)
            remark = "sits out" if player.sitting_out else remark
            name, lit = self._drawable(player.name), player.name == view.holder
            canvas.put(
                score_row(own_keys.get(player.name, ""), name, remark, player.score, canvas.size_of(area), lit), area
            )

    def _panel(self, size_wh: tuple[int, int]) -> Pixels | None:
        controls, view = self._controls, self._view
        if controls.guess:
            return editing_panel("The face-down card is...", controls.guess, None, view.red, size_wh)
        chosen = controls.table.chosen
        faces = [card_picture(controls.table.frame.pixels_bgr, seen.corners) for seen in chosen]
        if controls.is_pointing:
            ruling = seen_ruling(chosen, prompts.pointed_verdict(controls, view), view.red, view.table.cards)
            return ruling_panel("The cards clicked", ruling, faces, size_wh)
        if chosen:
            return editing_panel("Misread? Click a row to correct it.", chosen[-1].card, faces[-1], view.red, size_wh)
        number = controls.call_in_hand if view.questions else view.banner.call or controls.call_in_hand
        return self._ruling_panel(number, size_wh) if number else None

    def _ruling_panel(self, number: int, size_wh: tuple[int, int]) -> Pixels | None:
        ruling = ruling_shown(self._game.ledger.calls[number - 1], self._game.ledger)
        if not ruling.cards:
            return None
        if not self._ruling or self._ruling[0] != (number, ruling, size_wh):
            faces = [self._face(number, index) for index in range(len(ruling.cards))]
            self._ruling = (number, ruling, size_wh), ruling_panel(f"Turn {number}", ruling, faces, size_wh)
        return self._ruling[1]

    def _face(self, call: int, index: int) -> Pixels | None:
        jpeg = self._game.evidence.card_picture(call, index)
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
