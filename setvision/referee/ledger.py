"""A game's account, built only from its events. Replaying a record rebuilds it exactly."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from setvision.game.cards import Card, card_from_json
from setvision.geometry import Point
from setvision.referee.rules import HouseRules
from setvision.tracking.events import Event


class Outcome(StrEnum):
    SET = "set"
    NOT_SET = "not-set"
    UNSURE = "unsure"
    EARLY = "early"
    VOID = "void"
    BACK = "back"
    """Void, and the cards are to go back."""


@dataclass(frozen=True)
class Call:
    """A take, or a wrong call with no cards. `out` are its cards that have not come back."""

    number: int
    time: float
    outcome: Outcome
    player: str | None
    reason: str
    cards: tuple[Card, ...] = ()
    out: tuple[Card, ...] = ()
    since_deal: float | None = None
    awarded: bool = False
    """The host's word, which no house rule overrides."""


@dataclass(frozen=True)
class Standings:
    """`barred` gives the reason for each set that scored nothing, by its call's number."""

    scores: dict[str, int]
    sitting_out: frozenset[str]
    barred: dict[int, str]


def cards_in(fields: Iterable[Mapping[str, Any]]) -> tuple[Card, ...]:
    return tuple(map(card_from_json, fields))


class Ledger:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.players: tuple[str, ...] = ()
        self.seats: dict[str, Point] = {}
        self.rules = HouseRules()
        self.wins: dict[str, int] = {}
        """Games won this evening."""
        self.calls: list[Call] = []
        self.in_play: list[Card] = []
        """Cards on the table, or gone from it with no ruling yet."""
        self.joined = False
        self.over: Event | None = None
        self.time = 0.0
        self.dealt_at: float | None = None
        self._history: list[tuple[int, Call | None]] = []
        self._history_at_end = 0
        for each in events:
            self.apply(each)

    def apply(self, event: Event) -> None:
        self.time = max(self.time, event["time"])
        if handler := getattr(self, f"_on_{event['event'].replace('-', '_')}", None):
            handler(event)

    @property
    def can_undo(self) -> bool:
        return bool(self._history or self.over)

    def standings(self) -> Standings:
        scores = dict.fromkeys(self.players, 0)
        sitting_out: set[str] = set()
        barred = {}
        for call in self.calls:
            if call.outcome is Outcome.SET and (why := self._bar(call, sitting_out)):
                barred[call.number] = why
            elif call.outcome is Outcome.SET:
                sitting_out.clear()
                if call.player in scores:
                    scores[call.player] += 1
            elif call.outcome is Outcome.NOT_SET and call.player in scores:
                scores[call.player] -= self.rules.penalty == "point"
                sitting_out |= {call.player} if self.rules.penalty == "sit-out" else set()
                if len(sitting_out) == len(scores):
                    sitting_out.clear()
        return Standings(scores, frozenset(sitting_out), barred)

    def wanted_back(self) -> list[Call]:
        """Calls whose cards should be on the table and are not."""
        barred = self.standings().barred
        refused = (Outcome.NOT_SET, Outcome.EARLY, Outcome.BACK)
        return [call for call in self.calls if call.out and (call.outcome in refused or call.number in barred)]

    def holder_of(self, card: Card) -> Call | None:
        return next((call for call in reversed(self.calls) if card in call.out), None)

    def _bar(self, call: Call, sitting_out: set[str]) -> str | None:
        if call.awarded or call.player is None:
            return None
        if call.player in sitting_out:
            return f"{call.player} is sitting out."
        wait = self.rules.handicap.get(call.player, 0)
        if call.since_deal is not None and call.since_deal < wait:
            return f"{call.player} must wait {wait:g} seconds after a deal."
        return None

    def _on_setup(self, event: Event) -> None:
        self.players = tuple(event["players"])
        self.seats = {name: (x, y) for name, (x, y) in event["seats"].items()}
        self.rules = HouseRules().changed(event["rules"])
        self.wins, self.joined = dict(event["wins"]), event["joined"]

    def _on_table(self, event: Event) -> None:
        self.in_play = list(cards_in([*event["cards"], *event.get("missing", ())]))
        if self.dealt_at is None:
            self.dealt_at = event["time"]

    def _on_deal(self, event: Event) -> None:
        self.in_play += [card for card in cards_in(event["cards"]) if card not in self.in_play]
        self.dealt_at = event["time"]

    def _on_take(self, event: Event, outcome: Outcome | None = None) -> None:
        cards = cards_in(event.get("cards", ()))
        number = len(self.calls) + 1
        outcome = outcome or Outcome(event["verdict"])
        self.calls.append(
            Call(
                number, event["time"], outcome, event["player"], event["reason"], cards, cards, event.get("since_deal")
            )
        )
        self.in_play = [card for card in self.in_play if card not in cards]
        self._history.append((number, None))

    def _on_early_grab(self, event: Event) -> None:
        self._on_take(event, Outcome.EARLY)

    def _on_wrong_call(self, event: Event) -> None:
        self._on_take(event, Outcome.NOT_SET)

    def _on_return(self, event: Event) -> None:
        for card in cards_in(event["cards"]):
            if call := self.holder_of(card):
                out = tuple(other for other in call.out if other != card)
                scored = call.outcome is Outcome.SET and call.number not in self.standings().barred
                self.calls[call.number - 1] = replace(
                    call, out=out, outcome=Outcome.VOID if scored and not out else call.outcome
                )
            if card not in self.in_play:
                self.in_play.append(card)

    def _on_amend(self, event: Event) -> None:
        call = self.calls[event["call"] - 1]
        self._history.append((call.number, call))
        self.calls[call.number - 1] = replace(
            call, outcome=Outcome(event["outcome"]), player=event["player"], awarded=event["awarded"]
        )

    def _on_undo(self, _: Event) -> None:
        if self.over and len(self._history) == self._history_at_end:
            self.over = None
            return
        number, earlier = self._history.pop()
        call = self.calls[number - 1]
        self.calls[number - 1] = replace(earlier, out=call.out) if earlier else replace(call, outcome=Outcome.VOID)

    def _on_game_over(self, event: Event) -> None:
        self.over, self._history_at_end = event, len(self._history)
