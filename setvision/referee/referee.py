"""Follow a game: tables go in, and events come out. Everything that lasts is in the ledger."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from setvision.game.cards import Card
from setvision.referee.announcing import about_event
from setvision.referee.buzzers import Buzzers
from setvision.referee.first_touch import first_touch
from setvision.referee.judging import ruled_already, ruling_on
from setvision.referee.last_card import LastCard
from setvision.referee.ledger import Done, Ledger
from setvision.referee.opening import Opening
from setvision.referee.prompts import NO_MORE_DEALS_SECONDS, Prompts
from setvision.referee.seats import Compass, turned_seat
from setvision.referee.stock import Stock
from setvision.referee.takes import Taken
from setvision.table import events as ev
from setvision.table.events import Event, Halt, Topic
from setvision.table.naming import red_name
from setvision.tracking.reporting import TableReporter
from setvision.tracking.state import TableState


class Referee:
    """Call `observe` with each state of the table, and `drain` for what has happened since.

    States are timed by their frames. The game's clock reads that time less `zero`. With no `zero` given, it stands
    at the ledger's time until the game begins.
    """

    def __init__(self, ledger: Ledger, opening: Opening | None = None, zero: float | None = None) -> None:
        self.ledger, self.opening = ledger, opening or Opening()
        self.state = TableState(0)
        self.begun = False
        self.halt: Halt | None = Halt.HOST if ledger.on_hold else None
        self.buzzers, self.stock = Buzzers(), Stock(ledger)
        self.last_card = LastCard(ledger, self.stock)
        self.prompts = Prompts(ledger, self.stock, self.last_card)
        self._pauses = [(-math.inf, math.inf)] * ledger.on_hold
        """When each of the host's pauses began, and when the table was first seen after it."""
        self.zero, self._clock_waits = zero or 0.0, zero is None
        self.frame_time = self.zero + ledger.time
        self._compass = Compass(ledger.table.cards if ledger.table else (), ledger.turned - ledger.turned_at_table)
        self._reporter = TableReporter()
        self._has_seen_table = self._was_dealt = self._follows_film = False
        self._events: list[Event] = []

    @property
    def now(self) -> float:
        return self.game_time(self.frame_time)

    @property
    def deck_left(self) -> int | None:
        """Cards not yet dealt. None in a game that was joined after its start."""
        return None if self.ledger.joined else self.stock.in_deck()

    @property
    def is_dealt(self) -> bool:
        """Whether the first deal is over. A small table that has lain a while counts."""
        waited = self.state.time - self.stock.changed_at > NO_MORE_DEALS_SECONDS
        return (
            self._was_dealt
            or self.ledger.calls.cards_out > 0
            or (waited and len(self.stock.cards) >= self.ledger.variant.take)
        )

    @property
    def undoable(self) -> Done | None:
        """The last thing done. Set-up is not undone from play."""
        done, set_up = self.ledger.last_done, max(self.ledger.events_before_play, self.opening.events_before_start)
        return None if done and (done.party or done.renamed) and done.event < set_up else done

    @property
    def is_taking(self) -> bool:
        return self.stock.takes.under_way(self.state.time) > 0

    def game_time(self, frame_time: float) -> float:
        return round(max(0.0, frame_time - self.zero), 3)

    def follow_film(self, zero: float) -> None:
        """Resume on the game's own film. It has been followed from its start, so its table need not settle first."""
        self._follows_film = True
        self.zero, self._clock_waits, self.frame_time = zero, False, zero + self.ledger.time

    def emit(self, event: Event) -> None:
        if isinstance(event, ev.GameOver):
            event = replace(event, last_card=self.last_card.card)
        self.ledger.apply(event)
        self._events.append(ev.announced(event, about_event(event, self.ledger)))
        self.buzzers.follow(self.ledger.players, self.ledger.just_renamed)

    def drain(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def advance(self, frame_time: float) -> None:
        """Time passes, with or without a frame."""
        if self._clock_waits and not self.begun:
            self.frame_time, self.zero = frame_time, frame_time - self.ledger.time
        self.frame_time = max(self.frame_time, frame_time)
        self.decide_buzzes()

    def decide_buzzes(self, at_once: bool = False) -> None:
        for player, pressed, first in self.buzzers.decide(self.frame_time, self.ledger.rules.buzz_seconds, at_once):
            self.emit(ev.Buzz(time=self.now, player=player, first=first, pressed=self.game_time(pressed)))

    def observe(self, state: TableState, blinded_by: Halt = Halt.COVERED) -> None:
        """`blinded_by` says why, where the state is blind."""
        was_lost, self.state = self.state.lost, state
        self.advance(state.time)
        if state.settled:
            self._turn_seats()
        if self.ledger.over or self.halt is Halt.HOST or not (self.begun or self._begin()):
            return
        if state.blind:
            self.set_halt(blinded_by)
            return
        self._pauses = [(start, min(end, state.time)) for start, end in self._pauses]
        if self.stock.follow(self.last_card.added_to(state), first=False):
            self.prompts.start_again()
        self.set_halt(Halt.SWEPT if self.stock.is_swept(state) else None)
        if not self.halt:
            if state.lost and not was_lost:
                self.emit(ev.Notice(time=self.now, topic=Topic.LOST_TRACK))
            self._rule_on_takes()
            self._report_arrivals()
            self._expire_buzz()
            self._was_dealt |= self.stock.is_full()
        self._report_table()
        if state.settled and not self.halt:
            self._consider_table()

    def set_halt(self, halt: Halt | None) -> None:
        if halt is self.halt:
            return
        self.decide_buzzes(at_once=True)
        self.halt, self.stock.changed_at = halt, self.frame_time
        if halt is Halt.HOST:
            self._pauses.append((self.frame_time, math.inf))
        self.emit(ev.Paused(time=self.now, cause=halt) if halt else ev.Resumed(time=self.now))
        self.drop_buzz()

    def drop_buzz(self) -> None:
        if holder := self.buzzers.release():
            self.emit(ev.Notice(time=self.now, topic=Topic.BUZZ_DROPPED, player=holder))

    def _begin(self) -> bool:
        state, ledger, variant = self.state, self.ledger, self.ledger.variant
        self.begun = self._follows_film or self.opening.may_begin(state, variant)
        self.stock.changed_at = state.time
        if self.begun:
            self.opening.left_over = None
        if self.begun and not ledger.in_play and ledger.table is None:
            self.stock.follow(state, first=True)
            if len(state.cards) > variant.layout and variant.is_full(len(state.cards)) and not ledger.joined:
                self.emit(ledger.party.as_setup(self.now, joined=True))
            if ledger.joined:
                self.emit(ev.Notice(time=self.now, topic=Topic.JOINED))
            self._check_deck([seen.card for seen in state.cards if seen.certain])
        return self.begun

    def _turn_seats(self) -> None:
        if degrees := self._compass.turn_in(self.state.cards):
            setup = self.ledger.lineup.as_setup(self.now, self.ledger.joined)
            seats = {name: turned_seat(seat, degrees) for name, seat in setup.seats.items()}
            self.emit(replace(setup, seats=seats, turned=degrees))

    def _rule_on_takes(self) -> None:
        while taken := self.stock.takes.next_take(self.state, self.ledger.seats, self.ledger.variant):
            self._report_arrivals(in_hand=len(taken.cards))
            self.stock.is_new_deal = False
            if call := ruled_already(taken.cards, self.ledger, self.buzzers.holder or taken.player):
                self.emit(ev.Collect(time=self.now, cards=call.cards, call=call.number))
            else:
                self._rule(taken)

    def _rule(self, taken: Taken) -> None:
        self.decide_buzzes(at_once=True)
        take = ruling_on(
            taken.cards,
            self.ledger,
            self.now,
            player=self.buzzers.take(taken.started) or taken.player,
            began=self.game_time(taken.started),
            clear=taken.clear,
            witnessed=taken.witnessed,
            early=self.ledger.rules.wait_for_deal and taken.clear and self._was_early(taken),
            in_pause=any(start <= taken.started <= end for start, end in self._pauses),
        )
        reaching = taken.reaching
        touches = tuple(replace(touch, time=self.game_time(touch.time)) for touch in reaching.touches)
        take = replace(take, touches=touches, touch_slack=round(reaching.slack, 3), touch_doubt=reaching.doubt)
        self.emit(replace(take, first=first_touch(take).first))

    def _was_early(self, taken: Taken) -> bool:
        ledger, stock = self.ledger, self.stock
        late = stock.arrived_after(taken.ended)
        lay_there = len(stock.cards) + len(stock.takes.missing) + len(taken.cards) - late
        lull = self.game_time(taken.ended) - ledger.calls[-1].time if ledger.calls else 0
        deck_may_be_empty = ledger.joined and lull > NO_MORE_DEALS_SECONDS
        has_more = stock.in_deck(len(taken.cards)) + late > 0
        return not ledger.variant.is_full(lay_there) and has_more and not deck_may_be_empty

    def _report_arrivals(self, in_hand: int = 0) -> None:
        for event in self.stock.arrivals(self.state, self.now, in_hand):
            if isinstance(event, ev.Deal):
                self.emit(replace(event, cards=self._shown(event.cards)))
                self._check_deck(event.cards)
            else:
                self.emit(event)

    def _check_deck(self, cards: Iterable[Card]) -> None:
        if foreign := tuple(card for card in cards if not self.ledger.variant.holds(card)):
            self.emit(ev.Notice(time=self.now, topic=Topic.FOREIGN_CARDS, cards=foreign))

    def _shown(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """The cards, but for the last one while its face has not been seen."""
        face_up = {seen.card for seen in self.state.cards}
        return tuple(card for card in cards if card != self.last_card.card or card in face_up)

    def _report_table(self) -> None:
        if table := self._reporter.report(self.state):
            last = self.ledger.table
            self.emit(
                replace(
                    table,
                    time=self.now,
                    missing=self._shown(seen.card for seen in self.stock.takes.missing),
                    deck=self.deck_left,
                    number=((last.number or 0) if last else 0) + 1,
                    colour_name=red_name(self.state.cards),
                    source_time=None if self._has_seen_table else round(self.state.time, 3),
                )
            )
            self._has_seen_table = True

    def _consider_table(self) -> None:
        if topic := self.last_card.work_out(self.state):
            self.emit(ev.Notice(time=self.now, topic=topic))
        elif not self.buzzers.holder:
            for event in self.prompts.consider(self.state, self.now):
                self.emit(event)

    def _expire_buzz(self) -> None:
        if player := self.buzzers.expired(self.state.time, bool(self.state.hidden) or self.is_taking):
            self.emit(ev.WrongCall(time=self.now, player=player, call=len(self.ledger.calls) + 1, ran_out=True))
