"""The one game behind every screen. Frames, time and actions go in; events and one view come out."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Concatenate, ParamSpec

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.geometry import Box, area_box
from setvision.pictures.arrays import Pixels
from setvision.play.camera_health import CameraHealth
from setvision.play.keeping import Archive, Keeping
from setvision.play.player_keys import KEYS_NAME, PlayerKeys
from setvision.play.replay_evidence import Evidence
from setvision.play.resuming import Rerun
from setvision.play.view import GameView
from setvision.play.viewer import Viewer
from setvision.referee import actions
from setvision.referee.announcing import Announcement, about_event
from setvision.referee.ledger import Ledger
from setvision.referee.opening import Opening
from setvision.referee.referee import Referee
from setvision.referee.results import setup_event, tally
from setvision.table.events import Event, Halt, Rename, Setup, Undo
from setvision.tracking.state import TableState
from setvision.video.frames import checked_frame
from setvision.watching.watcher import Watcher

_RETRY_SECONDS = 1
_NEW_SOURCE_GAP_SECONDS = 0.1

_Arguments = ParamSpec("_Arguments")


class Game:
    """An evening at one table. Any thread may call it, and no action waits for a frame to be read.

    `clock` tells the time that a live source's frame would have now. Without it, time passes only with frames.
    With `awaits_host`, nothing counts until `actions.start`.
    """

    def __init__(
        self,
        setup: Setup | None,
        keeping: Keeping | None = None,
        area: Sequence[float] | None = None,
        clock: Callable[[], float] | None = None,
        awaits_host: bool = False,
    ) -> None:
        """`setup` is None only for a game that is being resumed."""
        self._keeping, self._clock = keeping or Keeping(), clock
        self._lock, self._watching = threading.RLock(), threading.Lock()  # Where both are held, `_watching` is first.
        self._archive = Archive(self._keeping)
        self._earlier: list[Archive] = []
        self._referee = Referee(Ledger(), Opening(awaits_host=awaits_host), None if clock else 0)
        if setup:
            self._referee.emit(setup)
        self._watcher = Watcher(area, self.ledger.variant)
        self._camera = CameraHealth()
        self.player_keys = PlayerKeys(self._store_keys)
        self._frame: Pixels | None = None
        self._fed_until, self._delay = -math.inf, 0.0
        self._retried_at, self._is_closed = -math.inf, False
        self._rerun = Rerun()
        self._viewer = Viewer(has_record=self._keeping.folder is not None, area_chosen=area is not None)

    @classmethod
    def resumed(
        cls,
        record: Path,
        keeping: Keeping,
        area: Sequence[float] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> Game:
        """Carry on a stored game. The next games of the evening go beside it."""
        game = cls(None, replace(keeping, folder=record.parent), area, clock)
        ledger = game._archive.reopen(record).ledger
        follows_another = ledger.party.wins and ledger.table is None
        game._referee = Referee(ledger, Opening(() if follows_another else None))
        game._rerun = Rerun(() if clock else game.events)
        game.player_keys.load(record)
        return game

    @property
    def ledger(self) -> Ledger:
        """To read. Only actions change it."""
        return self._referee.ledger

    @property
    def events(self) -> Sequence[Event]:
        return self._archive.events

    @property
    def record(self) -> Path | None:
        return self._archive.folder

    @property
    def evidence(self) -> Evidence:
        return self._archive.evidence

    @property
    def view(self) -> GameView:
        with self._lock:
            table = self._blind(self._referee.frame_time) if self._camera.fault else self._watcher.state
            return self._viewer.view(self._referee, table, self._camera, self._archive.warnings)

    def open_record(self) -> None:
        """Make the record now, and not with the first event. Raises SetvisionError where it cannot be."""
        with self._lock:
            self._archive.open()

    def feed(self, time: float, frame_bgr: Pixels, from_sensor: bool = False) -> list[Event]:
        """The events that this frame brings. A picture `from_sensor` that stops changing is frozen."""
        frame_bgr = checked_frame(frame_bgr)
        with self._watching:
            self._check_open()
            time = self._in_order(time)
            self._watcher.set_variant(self.ledger.variant)
            events = []
            for state in () if self._clock else self._watcher.wait_until(time):
                events += self._take_in(state.time, state)
            with self._lock:
                self._camera.see(time, frame_bgr, from_sensor)
                self._frame = frame_bgr
            return events + self._take_in(
                time, self._blind(time) if self._camera.fault else self._watcher.watch(time, frame_bgr)
            )

    def tick(self) -> list[Event]:
        """Let time pass for a live source: waiting buzzes are decided, and a quiet camera pauses the game."""
        with self._lock:
            if self._clock is None or self._is_closed:
                return []
            self._referee.advance(now := self._clock())
            if not self._watching.locked() and self._camera.has_gone_quiet(now):
                self._referee.observe(self._blind(now), Halt.LOST)
            self._retry_writing(now)
            return self._commit() if self._archive.events else []

    def act(
        self,
        action: Callable[Concatenate[Referee, _Arguments], object],
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> list[Event]:
        """Do one of `referee.actions` or `referee.arranging`. Raises SetvisionError when it cannot be done."""
        with self._lock:
            self._check_open()
            if self._clock:
                self._referee.advance(self._clock())
            players = self.ledger.players
            action(self._referee, *arguments, **keywords)
            events = self._commit()
            if any(isinstance(event, Rename | Undo) for event in events):
                self.player_keys.follow_renames(players, self.ledger.players)
            return events

    def next_game(self) -> list[Event]:
        """End this game, and wait for a new deal with the same players, seats and rules."""
        with self._watching, self._lock:
            events, old = self.act(actions.end_game), self._referee
            self._archive.close()
            self._earlier.append(self._archive)
            self._viewer.close_game(old.ledger)
            self._archive = Archive(self._keeping)
            left_over = [seen.card for seen in (*old.stock.cards, *self._watcher.state.cards)]
            self._referee = Referee(Ledger(), Opening(left_over))
            self._referee.advance(old.frame_time)
            self._referee.emit(setup_event(old.ledger, 0, wins=tally(old.ledger), joined=False))
            self._rerun = Rerun()
            self._watcher.start_again()
            events += self._commit()
            self._store_keys()
            return events

    def correct(self, card_id: int, card: Card) -> None:
        """Name a misread card."""
        with self._watching:
            self._watcher.correct(card_id, card)

    def choose_area(self, box: Box | None) -> None:
        """Play only within this box, in fractions of the frame or in its pixels. None finds the area again."""
        with self._watching:
            self._watcher.choose_area(box and area_box(box, self._watcher.state.size_wh))
            self._viewer.area_chosen = box is not None

    def keep_film(self, on: bool) -> None:
        """Store the frames with the record, from now on."""
        with self._lock:
            if on and self._keeping.folder is None:
                raise SetvisionError("The film is kept with the record, and this game has no record.")
            self._viewer.keeps_film = on
            if not on:
                self._archive.stop_filming()

    def say(self, event: Event) -> Announcement | None:
        """What players are told of an event of this game."""
        with self._lock:
            return about_event(event, self.ledger)

    def report(self, index: int = -1) -> str:
        """The report of one of the evening's games, as a page."""
        with self._lock:
            archives = [*self._earlier, self._archive]
            if not -len(archives) <= index < len(archives):
                raise SetvisionError("There is no such game.")
        return archives[index].report()

    def close(self) -> None:
        with self._watching, self._lock:
            if not self._is_closed:
                self._is_closed = True
                if self._archive.folder:
                    self._commit()
                self._archive.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise SetvisionError("This game is closed. Start a new one.")

    def _in_order(self, time: float) -> float:
        """A time that goes back is a straggler from a live source, or the start of another film."""
        if not isinstance(time, Real) or not math.isfinite(time):
            raise SetvisionError(f"A frame's time is a number of seconds, not {time!r}.")
        if time + self._delay < self._fed_until and self._clock is None:
            self._delay = self._fed_until + _NEW_SOURCE_GAP_SECONDS - time
        self._fed_until = max(self._fed_until, float(time) + self._delay)
        return self._fed_until

    def _take_in(self, time: float, state: TableState) -> list[Event]:
        """The watcher gives its last state again for a frame that it did not read."""
        with self._lock:
            self._camera.heard(self._clock() if self._clock else time)
            events = self._commit()
            if self._frame is None or self._rerun.is_ruled_already(state, self._referee):
                return events
            if state.time < time:
                self._referee.advance(time)
            else:
                self._observe(state, self._frame)
            self.evidence.observe(replace(state, time=time), self._frame, self._referee.zero)
            self._retry_writing(time)
            return events + self._commit()

    def _blind(self, time: float) -> TableState:
        return replace(self._watcher.state, time=time, blind=True, settled=False)

    def _observe(self, state: TableState, frame_bgr: Pixels) -> None:
        self._referee.observe(state, self._camera.fault or Halt.COVERED)
        if self._viewer.keeps_film and not self._camera.fault and not self.ledger.over:
            self._archive.film(state.time, frame_bgr, self._rerun.is_same_film)

    def _retry_writing(self, now: float) -> None:
        if now - self._retried_at >= _RETRY_SECONDS:
            self._retried_at = now
            self._archive.catch_up()

    def _commit(self) -> list[Event]:
        """Store what has happened, and only then let it be announced."""
        if events := self._referee.drain():
            self._archive.store(events, self._frame)
            self._viewer.hear(events, self._referee)
        return events

    def _store_keys(self) -> None:
        with self._lock:
            if content := self.player_keys.to_bytes():
                self._archive.catch_up(wanted=True)
                if self.record:
                    self._archive.keep(self.record / KEYS_NAME, content)
