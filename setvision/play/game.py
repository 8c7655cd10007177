"""An evening of games: the referee with its record, pictures and replays. The window and the page share it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np

from setvision.errors import SetvisionError
from setvision.overlay.text import AMBER
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.record.log import RecordWriter, read_record
from setvision.record.replays import AFTER_SECONDS, BEFORE_SECONDS, Clip, Replays
from setvision.record.report import report_html
from setvision.referee import actions
from setvision.referee.announcing import Announcement, about_event, banner
from setvision.referee.ledger import Ledger, cards_in
from setvision.referee.referee import Referee
from setvision.referee.results import setup_event, tally
from setvision.tracking.events import Event
from setvision.tracking.state import TableState

_PICTURE_SIDE = 1280
_VIEWS_KEPT = 4


@dataclass(frozen=True)
class Keeping:
    """Where records go (None keeps nothing), what they say the source was, and who hears of a failed write."""

    folder: Path | None
    source: str
    warn: Callable[[str], None]


class Game:
    """After `observe` or any action on `referee`, `commit` stores what happened and returns it."""

    def __init__(self, setup: Event, keeping: Keeping) -> None:
        self._keeping = keeping
        self._writer: RecordWriter | None = None
        self._latest: tuple[float, Announcement] | None = None
        self._views: deque[tuple[TableState, Pixels]] = deque(maxlen=_VIEWS_KEPT)
        self._begin([])
        self._open_record(setup)

    @classmethod
    def resumed(cls, record: Path, keeping: Keeping) -> Game:
        header, events = read_record(record)
        if not events:
            raise SetvisionError(f"The record at {record} holds no game. Start a new one.")
        game = cls(events[0], replace(keeping, folder=None))
        game._keeping, game._writer = replace(keeping, folder=record.parent), RecordWriter(record, keeping.warn)
        game._begin(events)
        game.started, game._recorded_source = str(header.get("started")), str(header.get("source"))
        return game

    @property
    def record(self) -> Path | None:
        return self._writer.folder if self._writer else None

    @property
    def banner(self) -> Announcement:
        return banner(self.referee, self._latest)

    def is_of(self, film: str) -> bool:
        """Whether the record was made from this video file."""
        return Path(self._recorded_source).name == Path(film).name

    def observe(self, state: TableState, frame_bgr: Pixels | None) -> None:
        if frame_bgr is not None:
            self._replays.add(state.time, frame_bgr, moving=not state.settled)
            self._keep_view(state, frame_bgr)
        self.referee.observe(state)

    def commit(self) -> list[tuple[Event, Announcement | None]]:
        events = self.referee.drain()
        if events and self._writer:
            self._writer.append(events)
        self.events += events
        happened = [(event, about_event(event, self.referee.ledger)) for event in events]
        for event, announcement in happened:
            if announcement:
                self._latest = (event["time"], announcement)
            if event["event"] in ("take", "early-grab", "wrong-call"):
                self._replays.mark(event["call"], event["time"])
                if self._writer and self._views:
                    self._writer.keep_picture(event["call"], self._picture_of(event))
        return happened

    def next_game(self) -> list[tuple[Event, Announcement | None]]:
        """End this game, and start another with the same players and rules. Returns the old one's last events."""
        actions.end_game(self.referee)
        last, old = self.commit(), self.referee
        self.close()
        self._begin([])
        self.referee.state = TableState(old.state.time)
        try:
            self._open_record(setup_event(old.ledger, old.state.time, wins=tally(old.ledger), joined=False))
        except SetvisionError as error:
            self._keeping.warn(str(error))
        return last

    def dispute(self, call: int) -> tuple[Clip, list[Event]]:
        """The frames round a take and the buzzes among them. The frames join the record."""
        clip = self._replays.clip(call)
        if not clip:
            raise SetvisionError(f"There is no replay of take {call}.")
        if self._writer:
            self._writer.keep_replay(call, clip)
        ruled = self.referee.ledger.calls[call - 1].time
        return clip, [
            each
            for each in self.events
            if each["event"] == "buzz" and -BEFORE_SECONDS <= each["time"] - ruled <= AFTER_SECONDS
        ]

    def report(self) -> str:
        return report_html(self.events, self.started, self.record)

    def close(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None

    def _begin(self, events: Sequence[Event]) -> None:
        self.events = list(events)
        self.referee = Referee(Ledger(events))
        self.started, self._recorded_source = datetime.now().isoformat(), self._keeping.source
        self._replays = Replays()
        self._latest = None

    def _open_record(self, setup: Event) -> None:
        self.referee.record(setup)
        if self._keeping.folder is not None:
            self._writer = RecordWriter.create(self._keeping.folder, self._keeping.source, self._keeping.warn)
        self.commit()

    def _keep_view(self, state: TableState, frame_bgr: Pixels) -> None:
        """Keep the best recent picture of each table: the one with the fewest cards hidden."""
        if state.blind or state is (self._views[-1][0] if self._views else None):
            return
        if self._views and {seen.id for seen in state.cards} <= {seen.id for seen in self._views[-1][0].cards}:
            kept = self._views[-1][0]
            if len(state.cards) == len(kept.cards) and (len(state.hidden), not state.settled) <= (
                len(kept.hidden),
                not kept.settled,
            ):
                self._views[-1] = (state, frame_bgr)
            if len(state.cards) == len(kept.cards) or not state.settled:
                return
        self._views.append((state, frame_bgr))

    def _picture_of(self, take: Event) -> bytes:
        """The last good view of the taken cards on the table, with their outlines."""
        taken = set(cards_in(take.get("cards", ())))
        state, frame = max(
            reversed(self._views),
            key=lambda view: sum(seen.card in taken and seen.id not in view[0].hidden for seen in view[0].cards),
        )
        outlines = [np.array(seen.corners).round().astype(np.int32) for seen in state.cards if seen.card in taken]
        return as_jpeg(
            cv2.polylines(frame.copy(), outlines, True, AMBER, max(2, frame.shape[1] // 180), cv2.LINE_AA),
            _PICTURE_SIDE,
        )
