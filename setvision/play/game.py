"""The one game behind every screen. Frames, time and actions go in; events and one view come out."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from numbers import Real
from pathlib import Path
from typing import Concatenate, ParamSpec

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.geometry import Box, area_box
from setvision.pictures.arrays import Pixels
from setvision.play import view as views
from setvision.play.camera_health import CameraHealth
from setvision.play.keeping import Archive, Keeping
from setvision.play.player_keys import KEYS_NAME, PlayerKeys
from setvision.play.replay_evidence import Evidence
from setvision.play.resuming import zero_if_same_film
from setvision.play.view import CallView, GameSummary, GameView
from setvision.referee import actions
from setvision.referee.announcing import Announcement, about_event, about_halt, about_result, deck_sentence, step_name
from setvision.referee.banner import banner
from setvision.referee.ledger import Ledger
from setvision.referee.opening import Opening
from setvision.referee.referee import Referee
from setvision.referee.results import setup_event, tally
from setvision.table.events import Event, Halt, Rename, Setup, Undo
from setvision.table.naming import red_name
from setvision.tracking.state import TableState
from setvision.video.frames import checked_frame
from setvision.watching.aiming import aiming_status
from setvision.watching.watcher import Watcher

_SAYINGS_KEPT = 6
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
        self._earlier: list[tuple[Archive, str]] = []
        self._referee = Referee(Ledger(), Opening(awaits_host=awaits_host), None if clock else 0)
        if setup:
            self._referee.emit(setup)
        self._watcher = Watcher(area, self.ledger.variant)
        self._camera = CameraHealth()
        self.player_keys = PlayerKeys(self._store_keys)
        self._frame: Pixels | None = None
        self._fed_until, self._delay = -math.inf, 0.0
        self._may_be_same_film = self._is_same_film = self._keeps_film = self._is_closed = False
        self._area_chosen = area is not None
        self._retried_at = -math.inf
        self._said: deque[tuple[int, Announcement]] = deque(maxlen=_SAYINGS_KEPT)
        self._said_at, self._saying_numbers = -math.inf, count(1)
        self._calls: tuple[CallView, ...] | None = None
        self._view: GameView | None = None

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
        game._may_be_same_film = clock is None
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
            view, last = self._built_view(), self._view
            self._view = replace(view, version=last.version + (view != last) if last else 1)
            return self._view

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
            self._earlier.append((self._archive, about_result(old.ledger).detail))
            self._archive = Archive(self._keeping)
            left_over = [seen.card for seen in (*old.stock.cards, *self._watcher.state.cards)]
            self._referee = Referee(Ledger(), Opening(left_over))
            self._referee.advance(old.frame_time)
            self._referee.emit(setup_event(old.ledger, 0, wins=tally(old.ledger), joined=False))
            self._may_be_same_film = self._is_same_film = False
            self._said_at = -math.inf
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
            self._area_chosen = box is not None

    def keep_film(self, on: bool) -> None:
        """Store the frames with the record, from now on."""
        with self._lock:
            if on and self._keeping.folder is None:
                raise SetvisionError("The film is kept with the record, and this game has no record.")
            self._keeps_film = on
            if not on:
                self._archive.stop_filming()

    def say(self, event: Event) -> Announcement | None:
        """What players are told of an event of this game."""
        with self._lock:
            return about_event(event, self.ledger)

    def report(self, index: int = -1) -> str:
        """The report of one of the evening's games, as a page."""
        with self._lock:
            archives = [*(archive for archive, _ in self._earlier), self._archive]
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
            if self._frame is None or self._is_ruled_already(state):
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

    def _is_ruled_already(self, state: TableState) -> bool:
        """Whether this is a part of the film that a resumed game has seen. It only primes the watcher."""
        if self._may_be_same_film and state.settled and state.cards:
            zero = zero_if_same_film(self.events, state)
            self._may_be_same_film, self._is_same_film = False, zero is not None
            if zero is not None:
                self._referee.follow_film(zero)
        is_behind = self._is_same_film and not self._referee.begun
        return self._may_be_same_film or (is_behind and self._referee.game_time(state.time) < self.ledger.time)

    def _observe(self, state: TableState, frame_bgr: Pixels) -> None:
        self._referee.observe(state, self._camera.fault or Halt.COVERED)
        if self._keeps_film and not self._camera.fault and not self.ledger.over:
            self._archive.film(state.time, frame_bgr, self._is_same_film)

    def _retry_writing(self, now: float) -> None:
        if now - self._retried_at >= _RETRY_SECONDS:
            self._retried_at = now
            self._archive.catch_up()

    def _commit(self) -> list[Event]:
        """Store what has happened, and only then let it be announced."""
        if events := self._referee.drain():
            self._archive.store(events, self._frame)
            self._calls = None
        for said in filter(None, map(self.say, events)):
            self._said.append((next(self._saying_numbers), said))
            self._said_at = self._referee.frame_time
        return events

    def _store_keys(self) -> None:
        with self._lock:
            if content := self.player_keys.to_bytes():
                self._archive.catch_up(wanted=True)
                if self.record:
                    self._archive.keep(self.record / KEYS_NAME, content)

    def _built_view(self) -> GameView:
        referee, ledger, fault = self._referee, self.ledger, self._camera.fault
        table = self._blind(referee.frame_time) if fault else self._watcher.state
        if self._calls is None:
            self._calls = views.calls_of(ledger)
        unsaid_fault = fault and referee.halt is not fault and not ledger.over
        results = [*(result for _, result in self._earlier), about_result(ledger).detail if ledger.over else ""]
        return GameView(
            phase=views.phase_of(referee),
            banner=banner(referee, self._said[-1][1] if self._said else None, referee.frame_time - self._said_at),
            said=tuple(self._said),
            warnings=(*([about_halt(fault).headline] if fault and unsaid_fault else []), *self._archive.warnings),
            camera=self._camera.state,
            players=views.players_of(ledger),
            holder=referee.buzzers.holder,
            seconds_left=round(referee.buzzers.seconds_left(referee.frame_time)),
            calls=self._calls,
            allowed=views.allowed_of(referee),
            undo=step_name(done.step, done.call, ledger) if (done := ledger.last_done) else None,
            deck=deck_sentence(referee.deck_left),
            rules=ledger.rules,
            joined=ledger.joined,
            red=ledger.red if ledger.table else ledger.rules.colour_name or red_name(table.cards) or "red",
            put_back=views.put_back_of(ledger),
            marked=views.marked_of(referee),
            area_chosen=self._area_chosen,
            keeps_film=self._keeps_film,
            has_record=self._keeping.folder is not None,
            games=tuple(
                GameSummary(number, number < len(results) or bool(ledger.over), result)
                for number, result in enumerate(results, 1)
            ),
            time=ledger.over.time if ledger.over else referee.now,
            table=table,
            aiming=aiming_status(table, table.size_wh, ledger.variant),
        )
