"""The one game behind every screen. Frames, time and actions go in; events and one view come out."""

from __future__ import annotations

import math
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import datetime
from numbers import Real
from pathlib import Path

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.geometry import area_box
from setvision.pictures.arrays import Pixels
from setvision.play.actions import Action, Arguments
from setvision.play.archive import Archive, Storage
from setvision.play.camera_health import CameraHealth
from setvision.play.evidence import Evidence
from setvision.play.rerun import Rerun
from setvision.play.view import GameView, Viewer
from setvision.record.evening import Evening, is_past, load_evening, running_record
from setvision.record.log import LOG_NAME, records_in
from setvision.referee.announcing import result_sentence
from setvision.referee.ledger import Ledger
from setvision.referee.opening import Opening
from setvision.referee.party import Party, first_setup
from setvision.referee.referee import Referee
from setvision.referee.results import tally
from setvision.table.elimination import settled_by_the_deck
from setvision.table.events import Event, Halt, Setup
from setvision.tracking.state import TableState
from setvision.video.frames import MAX_SIDE, checked_frame
from setvision.watching.watcher import Watcher

Clock = Callable[[], float]

_RETRY_SECONDS = 1
_NEW_SOURCE_GAP_SECONDS = 0.1


class Game:
    """An evening at one table. Any thread may call it, and no ruling waits for a frame to be read.

    `clock` tells the time that a live source's frame would have now. Without it, time passes only with frames.
    With `awaits_host`, nothing counts until the `start` action. Only actions change `referee`, `watcher` and `evening`.
    """

    def __init__(
        self,
        setup: Setup | None,
        storage: Storage | None = None,
        area: Sequence[float] | None = None,
        clock: Clock | None = None,
        awaits_host: bool = False,
        evening: Evening | None = None,
    ) -> None:
        """Only a game that is being resumed has an `evening`, and no `setup`."""
        self._storage, self._clock = storage or Storage(), clock
        self._lock, self._watching = threading.RLock(), threading.Lock()  # Where both are held, `_watching` is first.
        self.evening = evening or Evening(opening=Opening(awaits_host=awaits_host))
        self.evening.area = tuple(area) if area else self.evening.area
        self._archive = Archive(self._storage, self.evening)
        self._earlier: list[Archive] = []
        self.earlier_results: list[str] = []
        self.referee: Referee = Referee(Ledger(), self.evening.opening, None if clock else 0)
        if setup:
            self.referee.emit(setup)
        self.watcher: Watcher = Watcher(self.evening.area, self.ledger.variant)
        self.camera, self._rerun, self._viewer = CameraHealth(), Rerun(), Viewer()
        self._frame: Pixels | None = None
        self._fed_until, self._delay = -math.inf, 0.0
        self._retried_at, self._is_closed = -math.inf, False

    @classmethod
    def resumed(
        cls,
        record: Path,
        storage: Storage,
        area: Sequence[float] | None = None,
        clock: Clock | None = None,
        awaits_host: bool = False,
    ) -> Game:
        """Carry on a stored game and its evening. The next games go beside it.

        With `awaits_host`, a game that was still being set up waits for the `start` action.
        """
        game = cls(None, replace(storage, folder=record.parent), area, clock, evening=load_evening(record))
        game._take_up(record, awaits_host)
        game._rerun = Rerun(() if clock else [*(archive.events for archive in game._earlier), game.events])
        return game

    @classmethod
    def opened(cls, storage: Storage, clock: Clock) -> Game:
        """For a page: the stored evening, or a new one where there is none or it ended long ago."""
        if (record := storage.folder and running_record(storage.folder)) and not is_past(record):
            return cls.resumed(record, storage, None, clock, awaits_host=True)
        return cls(first_setup(), storage, None, clock, awaits_host=True)

    @property
    def id(self) -> str:
        """Of the game under way."""
        return self._archive.id

    @property
    def ledger(self) -> Ledger:
        return self.referee.ledger

    @property
    def events(self) -> Sequence[Event]:
        return self._archive.events

    @property
    def record(self) -> Path | None:
        return self._archive.folder

    @property
    def has_record(self) -> bool:
        return self._storage.folder is not None

    @property
    def evidence(self) -> Evidence:
        return self._archive.evidence

    @property
    def view(self) -> GameView:
        with self._lock:
            return self._viewer.view(self)

    @property
    def table(self) -> TableState:
        return self._blind(self.referee.frame_time) if self.camera.fault else self._settled(self.watcher.state)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._archive.warnings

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
            self.watcher.set_variant(self.ledger.lineup.rules.played)
            events = []
            for state in () if self._clock else self.watcher.wait_until(time):
                events += self._take_in(state.time, state)
            with self._lock:
                self.camera.see(time, frame_bgr, from_sensor)
                self._frame = frame_bgr
            return events + self._take_in(
                time, self._blind(time) if self.camera.fault else self.watcher.watch(time, frame_bgr)
            )

    def tick(self) -> list[Event]:
        """Let time pass for a live source: waiting buzzes are decided, and a quiet camera pauses the game."""
        with self._lock:
            if self._clock is None or self._is_closed:
                return []
            self.referee.advance(now := self._clock())
            if not self._watching.locked() and self.camera.has_gone_quiet(now):
                self.referee.observe(self._blind(now), Halt.LOST)
            self._retry_writing(now)
            return self.commit() if self._archive.events else []

    def act(self, action: Action[Arguments], *arguments: Arguments.args, **keywords: Arguments.kwargs) -> list[Event]:
        """The events that it brings. Raises SetvisionError when it cannot be done."""
        return self.answer(None, None, action, *arguments, **keywords)

    def answer(
        self,
        game: object,
        question: object,
        action: Action[Arguments],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> list[Event]:
        """Act for a screen, which may be out of date. It names the `game` that it shows, and any `question`."""
        with self._watching if action.needs_watcher else nullcontext(), self._lock:
            self._check_open()
            self.check_current(game)
            if question is not None and question not in self.view.question_ids:
                raise SetvisionError("That has been settled already. Look again.")
            if self._clock:
                self.referee.advance(self._clock())
            count = self.ledger.event_count
            action(self, *arguments, **keywords)
            if self.ledger.event_count != count and (renamed := self.ledger.just_renamed):
                buzzers = self.evening.buzzers.items()
                self.evening.buzzers = {key: renamed[1] if name == renamed[0] else name for key, name in buzzers}
            return self.commit()

    def check_current(self, game: object) -> None:
        if game not in (None, self.id):
            raise SetvisionError("That was for an earlier game. Another one has begun since.")

    def commit(self) -> list[Event]:
        """Store what has happened, and only then let it be announced."""
        if events := self.referee.drain():
            self._archive.store(events, self._frame)
            self._viewer.hear(events, self.referee)
        self._archive.keep_evening()
        return events

    def move_on(self) -> None:
        """Put the finished game away, and wait for a new deal with the line-up as it now is."""
        old, ledger = self.referee, self.ledger
        self._archive.close()
        self._put_by(self._archive, ledger)
        self.evening.earlier = tuple(archive.folder.name for archive in self._earlier if archive.folder)
        self.evening.opening = Opening(() if old.stock.is_new_deal else tuple(ledger.in_play))
        self._archive, self._rerun = Archive(self._storage, self.evening), Rerun()
        self.referee = Referee(Ledger(), self.evening.opening)
        self.referee.advance(old.frame_time)
        wins = {ledger.later_name(name): won for name, won in tally(ledger).items()}
        self.referee.emit(replace(ledger.lineup, wins=wins).as_setup(0))
        self._viewer.start_again()
        self.watcher.start_again()

    def use_area(self, area: Sequence[float] | None) -> None:
        size_wh = (MAX_SIDE, MAX_SIDE) if self._frame is None else (self._frame.shape[1], self._frame.shape[0])
        box = None if area is None else area_box(area, size_wh)
        self.evening.area = None if area is None else tuple(map(float, area))
        if self._frame is None:
            self.watcher = Watcher(self.evening.area, self.ledger.variant)
        else:
            self.watcher.choose_area(box)

    def buzzer_key(self, name: str) -> str:
        """The key by which a phone buzzes for this name, through renames, new games and resumes."""
        with self._lock:
            keys = self.evening.buzzers
            key = next((key for key in keys if keys[key] == name), None) or secrets.token_urlsafe(12)
            self.evening.buzzers = {**keys, key: name}
            self.commit()
            return key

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
                if self._archive.folder and len(self.events) < self.ledger.event_count:
                    self.commit()
                self._archive.close()
                for archive in [*self._earlier, self._archive]:
                    archive.wait_for_film()

    @contextmanager
    def letting_go(self, record: Path) -> Iterator[None]:
        """While a stored game is changed or deleted. If it is one of this evening's, what is left is read again."""
        with self._watching, self._lock:
            if is_current := record == self.record:
                self.commit()
                self._archive.close()
                self._archive.wait_for_film()
            try:
                yield
            finally:
                if is_current:
                    self._carry_on(record)
                elif record.name in self.evening.earlier:
                    self._read_earlier(record.parent)

    def _carry_on(self, record: Path) -> None:
        """A deleted game gives way to a new one. Its players stay, unless every game is gone."""
        lineup, is_stored = self.ledger.lineup, (record / LOG_NAME).is_file()
        if is_stored:
            self.evening = load_evening(record)
        elif records_in(record.parent):
            self.evening.opening = Opening(awaits_host=True)
        else:
            self.evening = Evening(opening=Opening(awaits_host=True), area=self.evening.area)
            lineup = Party(rules=replace(lineup.rules, handicap={}))
        self._archive = Archive(self._storage, self.evening)
        if is_stored:
            self._take_up(record, awaits_host=True)
        else:
            self._read_earlier(record.parent)
            self.referee = Referee(Ledger(), self.evening.opening)
            self.referee.emit(lineup.as_setup(0))
        self._viewer.start_again()
        self.watcher.start_again()

    def _take_up(self, record: Path, awaits_host: bool) -> None:
        ledger, evening = self._archive.reopen(record).ledger, self.evening
        self._read_earlier(record.parent)
        if ledger.table:
            evening.opening.left_over = None
        elif ledger.party.wins and not evening.earlier:  # An older record does not say what the last game left.
            evening.opening.left_over = ()
        evening.opening.awaits_host &= awaits_host
        evening.resumed = datetime.now().timestamp()
        self.referee = Referee(ledger, evening.opening)

    def _read_earlier(self, folder: Path) -> None:
        self._earlier, self.earlier_results = [], []
        for name in self.evening.earlier:
            with suppress(SetvisionError):  # It may have been deleted since.
                stored = (archive := Archive(self._storage, Evening())).read(folder / Path(name).name)
                self._put_by(archive, stored.ledger)

    def _put_by(self, archive: Archive, ledger: Ledger) -> None:
        self._earlier.append(archive)
        self.earlier_results.append(result_sentence(ledger))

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
            self.camera.heard(self._clock() if self._clock else time)
            events, state = self.commit(), self._settled(state)
            if self._frame is None or self._rerun.is_ruled_already(state, self.referee):
                return events
            if state.time < time:
                self.referee.advance(time)
            else:
                self._observe(state, self._frame)
            self.evidence.observe(replace(state, time=time), self._frame, self.referee.zero)
            self._retry_writing(time)
            return events + self.commit()

    def _settled(self, state: TableState) -> TableState:
        def is_won(card: Card) -> bool:
            return bool((call := self.ledger.calls.holder_of(card)) and call.won)

        return replace(state, cards=settled_by_the_deck(state.cards, is_won))

    def _blind(self, time: float) -> TableState:
        return replace(self.watcher.state, time=time, blind=True, settled=False)

    def _observe(self, state: TableState, frame_bgr: Pixels) -> None:
        self.referee.observe(state, self.camera.fault or Halt.COVERED)
        if self.evening.keeps_film and not self.camera.fault and not self.ledger.over:
            self._archive.film(state.time, frame_bgr, self._rerun.is_same_film)
        else:
            self._archive.pause_film()

    def _retry_writing(self, now: float) -> None:
        if now - self._retried_at >= _RETRY_SECONDS:
            self._retried_at = now
            self._archive.catch_up()
