"""A game's account, built only from its events. Replaying a record rebuilds it exactly."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import singledispatchmethod

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point
from setvision.referee.calls import Call, CallList
from setvision.referee.party import Party
from setvision.referee.players import COMPUTER, matching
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
class Done:
    """One thing that can be undone, with what it changed as it was before. `event` counts the events before it."""

    step: Step
    event: int
    call: Call | None = None
    party: Party | None = None
    joined: bool | None = None
    turned: float = 0
    renamed: tuple[str, str] | None = None


class PlayClock:
    """The time spent playing: the game's clock, less its pauses."""

    def __init__(self) -> None:
        self._changes = [(0.0, 0.0, True)]  # The game's time, the time played by then, and whether play went on.

    def set_running(self, time: float, running: bool) -> None:
        last_time, _, was_running = self._changes[-1]
        if running != was_running:
            time = max(time, last_time)
            self._changes.append((time, self.played_by(time), running))

    def played_by(self, time: float) -> float:
        index = bisect_right(self._changes, time, lo=1, key=lambda change: change[0])
        since, played, running = self._changes[index - 1]
        return played + (time - since) * running


class Ledger:
    """`party` plays this game, and stands still once it is over. `lineup` is who plays from now on."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.party = self.lineup = Party()
        self.calls, self.clock = CallList(), PlayClock()
        self.table: ev.TableSeen | None = None
        self.in_play: list[Card] = []
        """Cards on the table, or gone from it with no ruling yet."""
        self.shown: set[Card] = set()
        """Every card that has lain face up."""
        self.joined = self.on_hold = False
        self.over: ev.GameOver | None = None
        self.time = 0.0
        self.dealt_at: float | None = None
        self.turned = self.turned_at_table = 0.0
        """Degrees by which the picture has turned: in all, and when the last table was seen."""
        self.event_count = self.events_before_play = self.undos = 0
        self.just_renamed: tuple[str, str] | None = None
        """The old name and the new, if the latest event changed one."""
        self._later_names: dict[str, str] = {}
        self._ink: str | None = None
        self._is_paused = False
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

    @property
    def known_names(self) -> list[str]:
        """Everyone in the line-up, or with a call or a win to come back to."""
        winners = [name for name, wins in self.party.wins.items() if wins]
        callers = [call.player for call in self.calls if call.player]
        return [*self.lineup.players, *map(self.later_name, [*callers, *winners])]

    def later_name(self, player: str) -> str:
        """What a player of this game is called in the line-up. They may have been renamed since the end."""
        return self._later_names.get(player, player)

    def standings(self) -> Standings:
        points = self.calls.points
        has_computer = self.rules.computer_after or (points[COMPUTER] and any(call.by_computer for call in self.calls))
        names = (*self.players, COMPUTER) if has_computer else self.players
        return Standings({name: points[name] for name in names}, self._sitting_out)

    def waits_at(self, time: float) -> dict[str, float]:
        """The seconds of play for which each handicapped player must still wait."""
        if self.dealt_at is None:
            return {}
        waited = max(0, self.clock.played_by(time) - self.clock.played_by(self.dealt_at))
        return {name: wait - waited for name, wait in self.rules.handicap.items() if wait > waited}

    def apply(self, event: Event) -> None:
        self.just_renamed = None
        self._take_in(event)
        self.time, self.event_count = max(self.time, event.time), self.event_count + 1
        # A game that is stopped while it has lost the camera, and resumed, goes on without saying so.
        is_new_source = isinstance(event, ev.TableSeen) and event.source_time is not None and not self.on_hold
        goes_on = is_new_source or isinstance(event, ev.Resumed | ev.Take | ev.Deal)
        self._is_paused = isinstance(event, ev.Paused) or (self._is_paused and not goes_on)
        self.clock.set_running(event.time, not (self._is_paused or self.over))

    @singledispatchmethod
    def _take_in(self, event: Event) -> None:
        """Most events change nothing that lasts."""

    @_take_in.register
    def _on_setup(self, event: ev.Setup) -> None:
        known = self.known_names
        old, new = self.lineup, Party.of(event).renamed(lambda name: matching(name, known) or name)
        if event.by_host:
            step = Step.PLAYERS if new.players != old.players else Step.SEATS if new.seats != old.seats else Step.RULES
            joined = self.joined if event.joined != self.joined else None
            self._history.append(Done(step, self.event_count, party=old, joined=joined, turned=self.turned))
        self.joined = self.joined if self.over else event.joined
        self.turned += event.turned
        self._line_up(new)

    @_take_in.register
    def _on_rename(self, event: ev.Rename) -> None:
        old = matching(event.player, self.lineup.players) or event.player
        self._history.append(Done(Step.PLAYERS, self.event_count, renamed=(event.to, old)))
        self._rename(old, event.to)

    @_take_in.register
    def _on_table(self, event: ev.TableSeen) -> None:
        if self.table is None:
            self.events_before_play = self.event_count
        self.table, self.turned_at_table = event, self.turned
        self.in_play = [*(seen.card for seen in event.cards), *event.missing]
        self.shown.update(self.in_play)
        self._ink = self._ink or event.colour_name
        if self.dealt_at is None:
            self.dealt_at = event.time

    @_take_in.register
    def _on_deal(self, event: ev.Deal) -> None:
        self._lay(event.cards)
        self.shown.update(event.cards)
        self.dealt_at = event.time

    @_take_in.register
    def _on_call(self, event: ev.Called) -> None:
        self._allow_for_lost_calls(event.call - 1)
        player = self._player(event.player)
        call = Call(len(self.calls) + 1, event.time, event, self.rules, _outcome_of(event), player, self._sitting_out)
        call = replace(call, by_computer=player == COMPUTER and player not in self.players)
        if isinstance(event, ev.Take):
            out = () if event.pointed else event.cards
            call = replace(call, out=out, clash=event.clash, waiting=frozenset(event.waiting))
            self._lift(call.out)
        self.calls.put(call := self._with_earlier_slip(call))
        self._sitting_out = self._sitting_out_after(call, self._sitting_out)
        self._history.append(Done(Step.CALL, self.event_count, replace(call, outcome=Outcome.VOID)))

    @_take_in.register
    def _on_collect(self, event: ev.Collect) -> None:
        call = self._call(event.call)
        self.calls.put(replace(call, out=tuple(dict.fromkeys((*call.out, *event.cards))), collected=True))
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
        call, player = self._call(event.call), self._player(event.player)
        call = replace(call, by_computer=call.by_computer and player == COMPUTER, outcome=event.outcome, player=player)
        self._change(Step.AMEND, replace(call, awarded=event.awarded, clash=None if event.awarded else call.clash))

    @_take_in.register
    def _on_undo(self, event: ev.Undo) -> None:
        self.undos += 1
        steps = [event.undid] if event.undid else [Step.CALL, Step.AMEND, Step.END]
        for index, done in reversed(list(enumerate(self._history))):
            if done.step in steps and event.call in (None, done.call and done.call.number):
                self._restore(self._history.pop(index))
                return

    @_take_in.register
    def _on_game_over(self, event: ev.GameOver) -> None:
        self.over = event
        self._history.append(Done(Step.END, self.event_count))

    @_take_in.register
    def _on_pause(self, event: ev.Paused | ev.Resumed) -> None:
        self.on_hold = isinstance(event, ev.Paused) and event.cause is ev.Halt.HOST

    def _player(self, name: str | None) -> str | None:
        """An older record may spell a player in a second way, or use a name given after the end."""
        name = next((old for old, new in self._later_names.items() if new == name and name not in self.players), name)
        return name and (matching(name, self.players) or name)

    def _line_up(self, party: Party) -> None:
        self.lineup, self.party = party, self.party if self.over else party
        self._recount_sitting_out()

    def _rename(self, old: str, new: str) -> None:
        def new_name(name: str) -> str:
            return new if name == old else name

        self.just_renamed = old, new
        self._line_up(self.lineup.renamed(new_name))
        if self.over:
            self._later_names = {name: new_name(self.later_name(name)) for name in self.players}
        else:
            self._rewrite([call.renamed(new_name) for call in self.calls])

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
        self._history.append(Done(step, self.event_count, self.calls[call.number - 1]))
        self._rewrite([call])

    def _restore(self, done: Done) -> None:
        """Cards stay where they now are, and seats keep up with a camera that has turned since."""
        if done.step is Step.END:
            self.over, self._later_names = None, {}
            self._line_up(self.lineup)
        if done.renamed:
            self._rename(*done.renamed)
        if done.party:
            seats = {name: turned_seat(seat, self.turned - done.turned) for name, seat in done.party.seats.items()}
            self._line_up(replace(done.party, seats=seats))
        if done.joined is not None:
            self.joined = done.joined
        if done.call:
            now = self.calls[done.call.number - 1]
            self._rewrite([replace(done.call, out=now.out, collected=now.collected)])

    def _rewrite(self, calls: list[Call]) -> None:
        for call in calls:
            self.calls.put(call)
        for later in self.calls[calls[0].number :] if calls else ():
            if later.time - calls[-1].time >= _SAME_SLIP_SECONDS:
                break
            self.calls.put(self._with_earlier_slip(later))
        self._recount_sitting_out()

    def _with_earlier_slip(self, call: Call) -> Call:
        """Points that the host gave in between do not part a take from the call before it."""
        earlier = (self.calls[index] for index in reversed(range(call.number - 1)))
        before = next((each for each in earlier if not isinstance(each.made, ev.Adjust)), None) if call.take else None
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
