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
from setvision.geometry import Point
from setvision.overlay.bars import KeyList, key_bar, key_sheet
from setvision.overlay.marks import only_some
from setvision.overlay.text import AMBER, GREY
from setvision.pictures.arrays import Pixels
from setvision.table import hints
from setvision.table.table import Table
from setvision.tracking.state import TableState
from setvision.video.frames import Frame
from setvision.watching.aiming import aiming_status
from setvision.watching.watcher import Watcher
from setvision.window import keys
from setvision.window.canvas import Area, Canvas
from setvision.window.loop import ENDED
from setvision.window.table_view import Marking, TableView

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
_NOTHING = -1
_LEVELS = (_NOTHING, *range(hints.MAX_HINT + 1), None)


class Revealing:
    def __init__(self, hint: int | None) -> None:
        self.is_alone = False
        self._level, self._turn = hint, 0
        self._kept: tuple[object, Marking, str] = (None, Marking(), "")

    @property
    def is_off(self) -> bool:
        return self._level == _NOTHING

    def next_level(self) -> None:
        self._level, self.is_alone = _LEVELS[(_LEVELS.index(self._level) + 1) % len(_LEVELS)], False

    def step(self, by: int) -> None:
        """From every set to the first alone, and from there to its neighbours. A hint moves to another set."""
        starting = self._level is None and not self.is_alone
        self._turn, self.is_alone = min(0, by) if starting else self._turn + by, self._level is None

    def show_all(self) -> None:
        self.is_alone = False

    def of(self, table: TableState) -> tuple[Marking, str]:
        """The marks and the sentence. There is none of either unless the table is current."""
        if self.is_off or not table.is_current:
            return Marking(red=table.red), ""
        readings = [(seen.id, seen.card, seen.certain) for seen in table.cards]
        question = (readings, table.missed, table.red, self._level, self._turn, self.is_alone)
        if question != self._kept[0] or self._level:  # A hint says where its cards lie, and they can be moved.
            self._kept = (question, *self._worked_out(table))
        return self._kept[1:]

    def _worked_out(self, table: Table) -> tuple[Marking, str]:
        sets, red = table.sets, table.red
        turn = self._turn % len(sets) if sets else 0
        if self._level is not None:
            return Marking(hints.revealed_ids(sets[turn:], self._level), red=red), table.summary(self._level, turn)
        if self.is_alone and sets:
            said = f"{table.headline} Showing {hints.set_line(turn, sets[turn], red, table.cards)}."
            return Marking(hints.revealed_ids([sets[turn]], None), turn, red), said
        return Marking(hints.revealed_ids(sets, None), red=red), f"{table.headline} {only_some(len(sets))}".strip()


class WatchScreen:
    """`report` hears of each new table, and of its time."""

    def __init__(
        self,
        view: TableView[Watcher],
        hint: int | None,
        report: Callable[[float, Table], None],
        tell: Callable[[str], None],
        red: str | None = None,
    ) -> None:
        self.trouble: str | None = None
        self.holding = self.quitting = False
        self._view, self._report, self._tell = view, report, tell
        self._tables, self._revealing = NewTables(red), Revealing(hint)
        self._helping = False
        self._note = ""
        self._scale = 1.0
        self._drawn: tuple[object, Pixels] | None = None

    def add(self, frame: Frame) -> None:
        if not self.holding:
            self._view.frame = frame
            if self._tables.is_new(state := self._view.table.watch(frame.time, frame.pixels_bgr)):
                self._report(state.time, self._table)

    def tick(self) -> None:
        """Nothing here runs on a clock."""

    def marked(self) -> Pixels:
        """The picture for a file, with what the window says as its caption."""
        side = max(size_wh := self._view.frame_wh)
        factor = min(max(side, _FILE_SIDE_LIMITS[0]), _FILE_SIDE_LIMITS[1]) / side
        marking, said = self._revealing.of(self._table)
        return self._view.picture(
            (max(1, round(size_wh[0] * factor)), max(1, round(size_wh[1] * factor))),
            replace(marking, caption=f"{said} {self._status}".strip()),
        )

    def picture(self, scale: float = 1) -> Pixels:
        """A still table is drawn again only once a second."""
        state, self._scale = self._view.table.state, scale
        moment = int(state.time) if state.still_for > 1 else state.time
        shown = (moment, state.cards, state.face_down, state.unread, state.area, scale, self.trouble)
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
            self._view.choose(self._scene.fractions(self._unscaled(point)), most=self._table.variant.take)
        self._note, self._drawn, self._helping = "", None, False

    def drag(self, start: Point, end: Point) -> None:
        if not self._helping:
            self._view.choose_area(*(self._scene.fractions(self._unscaled(point)) for point in (start, end)))

    @property
    def message(self) -> str:
        """The verdict on the clicked cards, or else the answer as far as it is revealed."""
        chosen, table = self._view.chosen, self._table
        if self._note:
            return self._note
        if len(chosen) == self._table.variant.take:
            try:
                return table.judge(chosen, "click it last and press 1 to 4").reason
            except SetvisionError as error:
                return str(error)
        if chosen:
            more = self._table.variant.take - len(chosen)
            return f"Card {chosen[-1].id}: {name_of(chosen[-1].card, table.red)}. Click {more} more for a verdict."
        if self._revealing.is_off:
            return "Hints are off. Press H for one."
        return self._revealing.of(table)[1]

    @property
    def _table(self) -> TableState:
        return replace(self._view.table.state, red=self._tables.red)

    @property
    def _status(self) -> str:
        return aiming_status(self._table)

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
            marking, _ = self._revealing.of(self._table)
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
