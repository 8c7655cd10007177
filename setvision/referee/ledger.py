"""A game's account, built only from its events. Replaying a record rebuilds it exactly."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import singledispatchmethod

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point
from setvision.referee.book import Book
from setvision.referee.calls import Call
from setvision.referee.players import COMPUTER, with_name_changed
from setvision.referee.rules import HouseRules
from setvision.referee.seats import turned_seat
from setvision.table import events as ev
from setvision.table.events import Event, Outcome, Step

_SAME_SLIP_SECONDS = 12  # A wrong take this soon after its player's call came to nothing is that call, made slowly.
_MOST_LOST_CALLS = 200


@dataclass(frozen=True)
class Standings:
    scores: dict[str, int]
    sitting_out: frozenset[str]


@dataclass(frozen=True)
class Party:
    """Who plays, where they sit, and by what rules. `wins` are the games that each has won this evening."""

    players: tuple[str, ...] = ()
    seats: Mapping[str, Point] = field(default_factory=dict)
    rules: HouseRules = field(default_factory=HouseRules)
    wins: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Done:
    """One thing that can be undone, with all that it changed as it was before."""

    step: Step
    call: int | None = None
    calls: tuple[Call, ...] = ()
    party: Party | None = None
    joined: bool | None = None
    turned: float = 0


class Ledger:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.party = Party()
        self.calls = Book()
        self.table: ev.TableSeen | None = None
        self.in_play: list[Card] = []
        """Cards on the table, or gone from it with no ruling yet."""
        self.joined = self.on_hold = False
        self.over: ev.GameOver | None = None
        self.time = 0.0
        self.dealt_at: float | None = None
        self.turned = self.turned_at_table = 0.0
        """Degrees by which the picture has turned: in all, and when the last table was seen."""
        self._ink: str | None = None
        self._sitting_out: frozenset[str] = frozenset()
        self._history: list[Done] = []
        for each in events:
            self.apply(each)

    @property
    def players(self) -> tuple[str, ...]:
        return self.party.players

    @property
    def seats(self) -> Mapping[str, Point]:
        return self.party.seats

    @property
    def rules(self) -> HouseRules:
        return self.party.rules

    @property
    def variant(self) -> Variant:
        return self.party.rules.played

    @property
    def red(self) -> str:
        """The word for red ink in this game."""
        return self.rules.colour_name or self._ink or "red"

    @property
    def last_done(self) -> Done | None:
        return self._history[-1] if self._history else None

    def standings(self) -> Standings:
        has_computer = self.rules.computer_after or self.calls.points[COMPUTER]
        names = (*self.players, COMPUTER) if has_computer else self.players
        return Standings({name: self.calls.points[name] for name in names}, self._sitting_out)

    def apply(self, event: Event) -> None:
        self._take_in(event)
        self.time = max(self.time, event.time)

    @singledispatchmethod
    def _take_in(self, event: Event) -> None:
        """Most events change nothing that lasts."""

    @_take_in.register
    def _on_setup(self, event: ev.Setup) -> None:
        seats = {name: event.seats[name] for name in event.players}
        old, new = self.party, Party(event.players, seats, HouseRules().changed(event.rules), event.wins)
        if event.by_host:
            step = Step.PLAYERS if new.players != old.players else Step.SEATS if new.seats != old.seats else Step.RULES
            joined = self.joined if event.joined != self.joined else None
            self._history.append(Done(step, party=old, joined=joined, turned=self.turned))
        self.party, self.joined = new, event.joined
        self.turned += event.turned
        self._recount_sitting_out()

    @_take_in.register
    def _on_rename(self, event: ev.Rename) -> None:
        party, old, new = self.party, event.player, event.to
        self._history.append(Done(Step.PLAYERS, calls=tuple(self.calls), party=party, turned=self.turned))
        seats = with_name_changed(party.seats, old, new)
        rules = replace(party.rules, handicap=with_name_changed(party.rules.handicap, old, new))
        self.party = Party(tuple(seats), seats, rules, with_name_changed(party.wins, old, new))
        self._rewrite([call.renamed(old, new) for call in self.calls])

    @_take_in.register
    def _on_table(self, event: ev.TableSeen) -> None:
        self.table, self.turned_at_table = event, self.turned
        self.in_play = [*(seen.card for seen in event.cards), *event.missing]
        self._ink = self._ink or event.colour_name
        if self.dealt_at is None:
            self.dealt_at = event.time

    @_take_in.register
    def _on_deal(self, event: ev.Deal) -> None:
        self._lay(event.cards)
        self.dealt_at = event.time

    @_take_in.register
    def _on_call(self, event: ev.Called) -> None:
        self._allow_for_lost_calls(event.call - 1)
        number = len(self.calls) + 1
        call = Call(number, event.time, event, self.rules, _outcome_of(event), event.player, self._sitting_out)
        if isinstance(event, ev.Take):
            call = replace(call, out=() if event.pointed else event.cards, clash=event.clash)
            self._lift(call.out)
        self.calls.put(call := self._with_earlier_slip(call))
        self._sitting_out = self._sitting_out_after(call, self._sitting_out)
        self._history.append(Done(Step.CALL, number, (replace(call, outcome=Outcome.VOID),)))

    @_take_in.register
    def _on_collect(self, event: ev.Collect) -> None:
        call = self._call(event.call)
        self.calls.put(replace(call, out=(*call.out, *event.cards), collected=True))
        self._lift(event.cards)

    @_take_in.register
    def _on_return(self, event: ev.Return) -> None:
        for card in event.cards:
            if call := self.calls.holder_of(card):
                self.calls.put(call := replace(call, out=tuple(other for other in call.out if other != card)))
                if call.won and not call.out:
                    self._change(Step.RETURN, replace(call, outcome=Outcome.VOID))
        self._lay(event.cards)

    @_take_in.register
    def _on_amend(self, event: ev.Amend) -> None:
        call = self._call(event.call)
        clash = None if event.awarded else call.clash
        self._change(
            Step.AMEND, replace(call, outcome=event.outcome, player=event.player, awarded=event.awarded, clash=clash)
        )

    @_take_in.register
    def _on_undo(self, event: ev.Undo) -> None:
        steps = [event.undid] if event.undid else [Step.CALL, Step.AMEND, Step.END]
        for index in reversed(range(len(self._history))):
            if (done := self._history[index]).step in steps and event.call in (None, done.call):
                self._restore(self._history.pop(index))
                return

    @_take_in.register
    def _on_game_over(self, event: ev.GameOver) -> None:
        self.over = event
        self._history.append(Done(Step.END))

    @_take_in.register
    def _on_pause(self, event: ev.Paused | ev.Resumed) -> None:
        self.on_hold = isinstance(event, ev.Paused) and event.cause is ev.Halt.HOST

    def _lay(self, cards: Iterable[Card]) -> None:
        self.in_play += [card for card in cards if card not in self.in_play]

    def _lift(self, cards: tuple[Card, ...]) -> None:
        self.in_play = [card for card in self.in_play if card not in cards]

    def _call(self, number: int) -> Call:
        if number < 1:
            raise ValueError("calls are numbered from 1")
        self._allow_for_lost_calls(number)
        return self.calls[number - 1]

    def _allow_for_lost_calls(self, count: int) -> None:
        """A damaged record may lack calls. Blanks keep the later ones' numbers right."""
        if count > len(self.calls) + _MOST_LOST_CALLS:
            raise ValueError("no game skips so many calls")
        while len(self.calls) < count:
            self.calls.put(Call(len(self.calls) + 1, self.time, None, self.rules, Outcome.VOID, None))

    def _change(self, step: Step, call: Call) -> None:
        self._history.append(Done(step, call.number, (self.calls[call.number - 1],)))
        self._rewrite([call])

    def _restore(self, done: Done) -> None:
        """Cards stay where they now are, and seats keep up with a camera that has turned since."""
        if done.step is Step.END:
            self.over = None
        if done.party:
            seats = {name: turned_seat(seat, self.turned - done.turned) for name, seat in done.party.seats.items()}
            self.party = replace(done.party, seats=seats)
        if done.joined is not None:
            self.joined = done.joined
        pairs = [(then, self.calls[then.number - 1]) for then in done.calls]
        self._rewrite([replace(then, out=now.out, collected=now.collected) for then, now in pairs])

    def _rewrite(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self.calls.put(call)
            if call.number < len(self.calls):
                self.calls.put(self._with_earlier_slip(self.calls[call.number]))
        self._recount_sitting_out()

    def _with_earlier_slip(self, call: Call) -> Call:
        before = self.calls[call.number - 2] if call.take and call.number > 1 else None
        if before and isinstance(before.made, ev.WrongCall) and call.time - before.time < _SAME_SLIP_SECONDS:
            return replace(call, fined_already=before.player if before.penalty != "none" else None)
        return call

    def _sitting_out_after(self, call: Call, sitting_out: frozenset[str]) -> frozenset[str]:
        if call.penalty == "sit-out" and call.player in self.players:
            sitting_out |= {call.player}
        return frozenset() if call.won or sitting_out >= set(self.players) else sitting_out

    def _recount_sitting_out(self) -> None:
        last_won = next((call.number for call in reversed(self.calls) if call.won), 0)
        self._sitting_out = frozenset()
        for call in self.calls[last_won:]:
            self._sitting_out = self._sitting_out_after(call, self._sitting_out)


def _outcome_of(event: ev.Called) -> Outcome:
    if isinstance(event, ev.Take):
        return Outcome.EARLY if isinstance(event, ev.EarlyGrab) else Outcome(event.verdict)
    is_good = isinstance(event, ev.Adjust) or (isinstance(event, ev.Guess) and event.right)
    return Outcome.SET if is_good else Outcome.NOT_SET
