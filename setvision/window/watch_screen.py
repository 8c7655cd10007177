"""The screen of `watch`: the table with its sets, hints and verdicts."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from setvision.errors import SetvisionError
from setvision.files import dated_names, write_whole
from setvision.geometry import Point
from setvision.overlay.bars import bar
from setvision.overlay.text import AMBER, GREY, WHITE
from setvision.pictures.arrays import Pixels
from setvision.table import hints
from setvision.table.claims import judge_seen
from setvision.table.seen import SeenCard, Trio, sets_among
from setvision.tracking.events import Event, TableReporter
from setvision.tracking.state import TableState
from setvision.video.frames import Frame
from setvision.window.display import ESCAPE
from setvision.window.loop import ENDED
from setvision.window.table_view import CORRECTING_KEYS, TableView
from setvision.wording import set_name

_NOTHING = -1
_LEVELS = (_NOTHING, *range(hints.MAX_HINT + 1), None)
_KEYS = (
    "H hint level   N next set   Space freeze   S snapshot   M mirror   Q quit"
    "   |   Click three cards for a verdict   |   Drag to set the area, A resets it"
)


class WatchScreen:
    def __init__(
        self, view: TableView, hint: int | None, report: Callable[[Event, str], None], tell: Callable[[str], None]
    ) -> None:
        self.trouble: str | None = None
        self.holding = self.quitting = False
        self._view, self._report, self._tell = view, report, tell
        self._event_hint = self._level = hint
        self._first_set = 0
        self._reporter = TableReporter()
        self._note = ""
        self._answer: tuple[object, list[list[int]], str] = (None, [], "")

    def add(self, frame: Frame) -> None:
        if self.holding:
            return
        state = self._view.add(frame)
        if table := self._reporter.report(state):
            sets = sets_among(state.cards)
            self._report(
                {**table, **hints.answer_json(sets, self._event_hint)}, _describe(state.cards, sets, self._event_hint)
            )

    def wait(self, seconds: float) -> None:
        """Nothing here runs on a clock."""

    def marked(self, with_caption: bool = True) -> Pixels:
        groups, summary = self._revealed(self._view.state)
        return self._view.picture(groups, f"{self._view.status} {summary}".strip() if with_caption else "")

    def picture(self) -> Pixels:
        lost = self.trouble not in (None, ENDED)
        scene = self._view.plain_picture() // 3 if lost else self.marked(with_caption=False)
        width = scene.shape[1]
        line = max(self._view.size_wh) // 42
        status = self.trouble or ("Frozen. Press Space to go on." if self.holding else self._view.status)
        return np.vstack(
            [
                scene,
                bar("" if lost else self._message(), width, line, 2),
                bar(status, width, line, 1, AMBER if self.trouble or self.holding else WHITE),
                bar(_KEYS, width, line * 2 // 3, 2 if width < 1000 else 1, GREY),
            ]
        )

    def key(self, key: str) -> None:
        self._note = ""
        if key == "q" or (key == ESCAPE and not self._view.chosen):
            self.quitting = True
        elif key == ESCAPE:
            self._view.unchoose()
        elif key == "h":
            self._level = _LEVELS[(_LEVELS.index(self._level) + 1) % len(_LEVELS)]
        elif key == "n":
            self._first_set += self._level is not None
            self._level = hints.MAX_HINT if self._level is None else self._level
        elif key in (" ", "f"):
            self.holding = not self.holding
        elif key == "m":
            self._view.mirrored = not self._view.mirrored
        elif key == "a":
            self._view.watcher.choose_area(None)
        elif key == "s":
            self._note = self._snapshot()
            self._tell(self._note)
        else:
            self._view.correct(key)

    def click(self, point: Point) -> None:
        self._note = ""
        self._view.choose(point, most=3)

    def drag(self, start: Point, end: Point) -> None:
        self._view.choose_area(start, end)

    def _revealed(self, state: TableState) -> tuple[list[list[int]], str]:
        """The ids to mark and the sentence to show. Nothing, unless the table is current."""
        if self._level == _NOTHING or not state.is_current:
            return [], ""
        question = ([(seen.id, seen.card, seen.certain) for seen in state.cards], self._level, self._first_set)
        if question != self._answer[0]:
            sets = sets_among(state.cards)
            turn = self._first_set % len(sets) if sets and self._level is not None else 0
            sets = sets[turn:] + sets[:turn]
            self._answer = (
                question,
                hints.revealed_ids(sets, self._level),
                hints.summary(state.cards, sets, self._level),
            )
        return self._answer[1:]

    def _message(self) -> str:
        chosen = self._view.chosen
        if len(chosen) == 3:
            try:
                return judge_seen(chosen, self._view.state.cards, "click it last and press 1 to 4").reason
            except SetvisionError as error:
                return str(error)
        if chosen:
            return f"Card {chosen[-1].id}: {chosen[-1]}. {CORRECTING_KEYS}"
        return (
            self._note
            or self._revealed(self._view.state)[1]
            or ("Hints are off. Press H for one." * (self._level == _NOTHING))
        )

    def _snapshot(self) -> str:
        path = next(path for name in dated_names("setvision") if not (path := Path(f"{name}.png")).exists())
        try:
            write_whole(path, cv2.imencode(".png", self.marked())[1].tobytes())
        except SetvisionError as error:
            return str(error)
        return f"Saved {path}"


def _describe(cards: tuple[SeenCard, ...], sets: tuple[Trio, ...], hint: int | None) -> str:
    listed = (f"{set_name(index)}: {' '.join(str(seen.id) for seen in trio)}." for index, trio in enumerate(sets))
    return " ".join([hints.summary(cards, sets, hint), *(listed if hint is None else ())])
