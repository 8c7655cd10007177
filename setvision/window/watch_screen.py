"""The screen of `watch`: the table with its sets, hints and verdicts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2

from setvision.api.watch import NewTables
from setvision.errors import SetvisionError
from setvision.files import dated_names, write_whole
from setvision.game.notation import name_of
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import Point
from setvision.overlay.bars import KeyList, key_bar, key_sheet
from setvision.overlay.text import AMBER, GREY
from setvision.pictures.arrays import Pixels
from setvision.table.answer import Answer
from setvision.video.frames import Frame
from setvision.watching.aiming import aiming_status
from setvision.watching.watcher import Watcher
from setvision.window import keys
from setvision.window.canvas import Area, Canvas
from setvision.window.loop import ENDED
from setvision.window.revealing import Revealing
from setvision.window.table_view import TableView

_SIZE = (960, 672)
_SCENE, _MESSAGE, _STATUS = Area(0, 0, 960, 540), Area(0, 540, 960, 68), Area(0, 608, 960, 30)
_SHEET, _KEY_BAR = Area(0, 0, 960, 638), Area(0, 638, 960, 34)
_FILE_SIDE_LIMITS = (1280, 1920)
_CORRECTING_KEYS = ("1", "2", "3", "4", *keys.FEATURE_KEYS)
_ALL_KEYS = (
    ("H", "Next hint level: nothing, how many, one card, two, three, all"),
    ("N, Right, Left", "Show one set alone, then the next or the one before"),
    ("Esc", "Clear the clicked cards, or show every set again, or quit"),
    ("Click cards", "A verdict on three, or on four in UltraSet"),
    ("1, 2, 3, 4", "Correct the number, colour, filling or shape of the last card clicked"),
    ("Drag", "Set the play area"),
    ("A", "Find the play area from the layout again"),
    ("Space", "Freeze the picture, or go on"),
    ("S", "Save a snapshot in the current folder"),
    ("M", "Mirror the picture"),
    ("Q", "Quit"),
)


class WatchScreen:
    """`report` hears of each new table, and of its time."""

    def __init__(
        self,
        view: TableView[Watcher],
        hint: int | None,
        report: Callable[[float, Answer], None],
        tell: Callable[[str], None],
        variant: Variant = STANDARD,
        red: str | None = None,
    ) -> None:
        self.trouble: str | None = None
        self.holding = self.quitting = False
        self._view, self._report, self._tell, self._variant = view, report, tell, variant
        self._tables, self._revealing = NewTables(red), Revealing(hint)
        self._helping = False
        self._note = ""
        self._scale = 1.0
        self._drawn: tuple[object, Pixels] | None = None

    def add(self, frame: Frame) -> None:
        if not self.holding:
            self._view.frame = frame
            if self._tables.is_new(state := self._view.table.watch(frame.time, frame.pixels_bgr)):
                self._report(state.time, self._answer)

    def tick(self) -> None:
        """Nothing here runs on a clock."""

    def marked(self) -> Pixels:
        """The picture for a file, with what the window says as its caption."""
        side = max(size_wh := self._view.frame_wh)
        factor = min(max(side, _FILE_SIDE_LIMITS[0]), _FILE_SIDE_LIMITS[1]) / side
        marking, said = self._revealing.of(self._answer, self._view.table.state.is_current)
        return self._view.picture(
            (max(1, round(size_wh[0] * factor)), max(1, round(size_wh[1] * factor))),
            replace(marking, caption=f"{said} {self._status}".strip()),
        )

    def picture(self, scale: float = 1) -> Pixels:
        """A still table is drawn again only once a second."""
        state, self._scale = self._view.table.state, scale
        moment = int(state.time) if state.still_for > 1 else state.time
        shown = (moment, state.cards, state.face_down, state.area, scale, self.trouble)
        if not (self._drawn and state.settled and self._drawn[0] == shown):
            self._drawn = (shown, self._draw(Canvas(_SIZE, scale)))
        return self._drawn[1]

    def key(self, key: str, pressed_at: float | None = None) -> None:
        self._note, self._drawn, was_helping = "", None, self._helping
        self._helping = key in ("?", "/") and not was_helping
        if key == keys.ESCAPE and not was_helping:
            self._go_back()
        elif key == "h":
            self._revealing.next_level()
        elif key in ("n", keys.RIGHT, keys.LEFT):
            self._revealing.step(-1 if key == keys.LEFT else 1)
        elif key in (keys.SPACE, "f"):
            self.holding = not self.holding
        elif key == "m":
            self._view.mirrored = not self._view.mirrored
        elif key == "a":
            self._view.table.choose_area(None)
        elif key == "s":
            self._note = self._snapshot()
            self._tell(self._note)
        elif key in _CORRECTING_KEYS:
            self._view.correct(_CORRECTING_KEYS.index(key) % 4)
        self.quitting |= key == "q"

    def click(self, point: Point) -> None:
        if not self._helping and self._scene.holds(self._unscaled(point)):
            self._view.choose(self._scene.fractions(self._unscaled(point)), most=self._variant.take)
        self._note, self._drawn, self._helping = "", None, False

    def drag(self, start: Point, end: Point) -> None:
        if not self._helping:
            self._view.choose_area(*(self._scene.fractions(self._unscaled(point)) for point in (start, end)))

    @property
    def message(self) -> str:
        """The verdict on the clicked cards, or else the answer as far as it is revealed."""
        chosen, answer = self._view.chosen, self._answer
        if self._note:
            return self._note
        if len(chosen) == self._variant.take:
            try:
                return answer.judge(chosen, "click it last and press 1 to 4").reason
            except SetvisionError as error:
                return str(error)
        if chosen:
            more = self._variant.take - len(chosen)
            return f"Card {chosen[-1].id}: {name_of(chosen[-1].card, answer.red)}. Click {more} more for a verdict."
        if self._revealing.is_off:
            return "Hints are off. Press H for one."
        return self._revealing.of(answer, self._view.table.state.is_current)[1]

    @property
    def _answer(self) -> Answer:
        state = self._view.table.state
        return Answer(self._view.frame_wh, state.cards, self._variant, self._tables.red, state.face_down)

    @property
    def _status(self) -> str:
        return aiming_status(self._view.table.state, self._view.frame_wh, self._variant)

    @property
    def _scene(self) -> Area:
        return _SCENE.fitting(self._view.frame_wh)

    def _unscaled(self, point: Point) -> Point:
        return point[0] / self._scale, point[1] / self._scale

    def _draw(self, canvas: Canvas) -> Pixels:
        size_wh = canvas.size_of(self._scene)
        if self._helping:
            canvas.put(key_sheet(_ALL_KEYS, canvas.size_of(_SHEET)), _SHEET)
        elif self.trouble not in (None, ENDED):
            canvas.put(self._view.plain_picture(size_wh) // 3, self._scene)
            canvas.write(self.trouble or "", _MESSAGE, 34, AMBER)
        else:
            marking, _ = self._revealing.of(self._answer, self._view.table.state.is_current)
            canvas.put(self._view.picture(size_wh, marking), self._scene)
            canvas.write(self.message, _MESSAGE, 34)
            stopped = self.trouble or "Frozen. Press Space to go on." * self.holding
            canvas.write(stopped or self._status, _STATUS, 26, AMBER if stopped else GREY)
        canvas.put(key_bar(self._keys_now(), canvas.size_of(_KEY_BAR)), _KEY_BAR)
        return canvas.pixels

    def _keys_now(self) -> KeyList:
        if self._helping:
            return (("Esc", "back"),)
        if self._view.chosen:
            now = [("1", "number"), ("2", "colour"), ("3", "filling"), ("4", "shape"), ("Esc", "clear")]
        else:
            now = [("H", "hint"), ("N", "next set" if self._revealing.is_alone else "one set")]
            now += [("Esc", "all sets")] if self._revealing.is_alone else [("Click", "cards to check")]
            now += [("Space", "go on" if self.holding else "freeze"), ("Q", "quit")]
        return (*now, ("?", "all keys"))

    def _go_back(self) -> None:
        if self._view.chosen:
            self._view.unchoose()
        elif self._revealing.is_alone:
            self._revealing.show_all()
        else:
            self.quitting = True

    def _snapshot(self) -> str:
        path = next(path for name in dated_names("setvision") if not (path := Path(f"{name}.png")).exists())
        try:
            write_whole(path, cv2.imencode(".png", self.marked())[1].tobytes())
        except SetvisionError as error:
            return str(error)
        return f"Saved {path}"
