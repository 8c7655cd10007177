"""A game read back from its events: what lay on the table at each call, and for how long."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.referee.ledger import Ledger
from setvision.table import events as ev
from setvision.table.events import Event, TableSeen

Cards = tuple[Card, ...]


@dataclass(frozen=True)
class Moment:
    """The table just before a take. Times are in seconds of play, and None where the deal was not seen."""

    dealt: float | None
    began: float | None
    ruled: float
    sets: tuple[Cards, ...]
    hinted: bool


@dataclass
class Lying:
    """A set, the fullest table that it was seen on, and its seconds of play on the table."""

    cards: Cards
    table: TableSeen
    seconds: float = 0


class Timeline:
    """A "set" is a good take of the game's variant, among cards that were read for certain."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.ledger = Ledger()
        self.moments: dict[int, Moment] = {}
        self.calls_seen: dict[str, set[int]] = {}
        """The numbers of the takes at which each player was in the game."""
        self.lying: dict[frozenset[Card], Lying] = {}
        self.wrong_claims: list[tuple[ev.Claim, list[Lying], TableSeen]] = []
        """Each "no set" that was answered with "there is one", with the sets that were there."""
        self._there: list[Lying] = []
        self._counted_until = 0.0
        self._is_hinted = self._saw_deal = False
        for event in events:
            self._take_in(event)

    def is_secret(self, cards: Sequence[Card]) -> bool:
        """Whether this set may yet be taken."""
        holders = (self.ledger.calls.holder_of(card) for card in cards)
        return not (self.ledger.over or any(call and call.won for call in holders))

    def is_face_down(self, card: Card) -> bool:
        """Whether this may be the last card, which is still to be guessed."""
        return self.ledger.variant.last_card_down and card not in self.ledger.shown and self.is_secret([card])

    def _take_in(self, event: Event) -> None:
        ledger = self.ledger
        self._count_until(event.time)
        if isinstance(event, ev.Take):
            self._note_take(event)
        ledger.apply(event)
        match event:
            case ev.TableSeen():
                self._note_table(event)
            case ev.Deal():
                self._saw_deal, self._is_hinted = True, False
            case ev.Hint():
                self._is_hinted = True
            case ev.Claim(verdict="has-set") if ledger.table:
                self.wrong_claims.append((event, self._there, ledger.table))
        if ledger.just_renamed and not ledger.over:
            old, new = ledger.just_renamed
            self.calls_seen[new] = self.calls_seen.pop(old, set())

    def _count_until(self, time: float) -> None:
        if (passed := self.ledger.clock.played_by(time) - self._counted_until) > 0:
            self._counted_until += passed
            for lying in self._there:
                lying.seconds += passed

    def _note_table(self, table: TableSeen) -> None:
        self._there = []
        for cards in _sets_among(tuple(seen.card for seen in table.cards if seen.certain), self.ledger.variant):
            lying = self.lying.setdefault(frozenset(cards), Lying(cards, table))
            if len(table.cards) > len(lying.table.cards):
                lying.table = table
            self._there.append(lying)

    def _note_take(self, take: ev.Take) -> None:
        ledger, played_by = self.ledger, self.ledger.clock.played_by
        dealt = began = None
        if ledger.dealt_at is not None and take.since_deal is not None and (self._saw_deal or not ledger.joined):
            dealt, began = played_by(ledger.dealt_at), played_by(ledger.dealt_at + take.since_deal)
        doubted = {seen.card for seen in ledger.table.cards if not seen.certain} if ledger.table else set()
        sets = _sets_among(tuple(card for card in ledger.in_play if card not in doubted), ledger.variant)
        self.moments[take.call] = Moment(dealt, began, played_by(take.time), sets, self._is_hinted)
        for name in ledger.players:
            self.calls_seen.setdefault(name, set()).add(take.call)
        if take.verdict == "set":
            self._is_hinted = False
            self._there = [lying for lying in self._there if set(lying.cards).isdisjoint(take.cards)]


@lru_cache(maxsize=1)  # A take is mostly from the table just seen.
def _sets_among(cards: Cards, variant: Variant) -> tuple[Cards, ...]:
    return tuple(tuple(cards[position] for position in found) for found in variant.find(cards))
