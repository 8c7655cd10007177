"""A game's calls in order, with running totals, so that a long game costs no more for each call than a short one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import overload

from setvision.game.cards import Card
from setvision.referee.calls import Call


class Book(Sequence[Call]):
    """Call number n is at index n - 1."""

    def __init__(self) -> None:
        self.points: Counter[str | None] = Counter()
        self.cards_out = 0
        self._calls: list[Call] = []
        self._holders: dict[Card, set[int]] = {}
        self._wanted_back: set[int] = set()
        self._owing: set[int] = set()

    def __len__(self) -> int:
        return len(self._calls)

    def __iter__(self) -> Iterator[Call]:
        return iter(self._calls)

    @overload
    def __getitem__(self, index: int) -> Call: ...
    @overload
    def __getitem__(self, index: slice) -> list[Call]: ...
    def __getitem__(self, index: int | slice) -> Call | list[Call]:
        return self._calls[index]

    def put(self, call: Call) -> None:
        """Add the next call, or replace the one with this number."""
        if call.number > len(self._calls):
            self._calls.append(call)
        else:
            self._strike(self._calls[call.number - 1])
            self._calls[call.number - 1] = call
        self.points[call.player] += call.points
        self.cards_out += len(call.out)
        for card in call.out:
            self._holders.setdefault(card, set()).add(call.number)
        if call.is_wanted_back:
            self._wanted_back.add(call.number)
        if call.owed:
            self._owing.add(call.number)

    def holder_of(self, card: Card) -> Call | None:
        """The call that took this card off the table, if it is still off."""
        return self._calls[max(numbers) - 1] if (numbers := self._holders.get(card)) else None

    def wanted_back(self) -> list[Call]:
        """Calls whose cards should be on the table and are not."""
        return [self._calls[number - 1] for number in sorted(self._wanted_back)]

    def owing(self) -> list[Call]:
        """Calls whose cards are on the table and should not be."""
        return [self._calls[number - 1] for number in sorted(self._owing)]

    def winner_of(self, cards: Sequence[Card], other_than: int = 0) -> int | None:
        """The number of a call that has won one of these cards."""
        rivals = (call for call in reversed(self._calls) if call.number != other_than and call.won)
        return next((call.number for call in rivals if not set(call.sure_cards).isdisjoint(cards)), None)

    def _strike(self, call: Call) -> None:
        self.points[call.player] -= call.points
        self.cards_out -= len(call.out)
        for card in call.out:
            self._holders[card].discard(call.number)
        self._wanted_back.discard(call.number)
        self._owing.discard(call.number)
