"""Where every card is: on the table, on its way off or back, or still in the deck."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from operator import getitem

from setvision.game.cards import Card
from setvision.referee.ledger import Ledger
from setvision.referee.takes import Takes
from setvision.table.events import Deal, Return
from setvision.table.seen import PLAUSIBLE, Doubt, SeenCard, known_card, plausible_cards, reading_of, with_reading
from setvision.table.table import Table
from setvision.tracking.state import TableState

_SLOW_DEAL_SECONDS = 3
_CLOSE_CALLS = (Doubt.UNCLEAR, Doubt.TWO_COLOURS, Doubt.TINTED, Doubt.BLURRED)  # Any other may hide more.


class Stock:
    """Times are on the clock of the frames."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # A resumed game's cards have no ids, so they all seem to leave and those still there come straight back.
        self._table = {card_id: known_card(card_id, card) for card_id, card in zip(count(-1, -1), ledger.in_play)}
        self.takes = Takes()
        self.changed_at = 0.0
        self.grew_last = False
        """The latest change brought a card to the table."""
        self._dealt: list[SeenCard] = []
        self._returned: dict[Card, float] = {}
        self._arrived_at: dict[Card, float] = {}
        self._swept = 0
        self.is_new_deal = False
        """The table was swept and laid out again, and nothing has been taken since."""

    @property
    def cards(self) -> tuple[SeenCard, ...]:
        return tuple(self._table.values())

    @property
    def has_unreported(self) -> bool:
        return bool(self._dealt or self._returned)

    def table(self, state: TableState) -> Table:
        """The table to rule on. An unread place counts only while some card is unaccounted for."""
        unread = state.unread[: self.in_deck() + len(self.takes.missing)]
        return replace(state, cards=self.cards, unread=unread, variant=self._ledger.variant, red=self._ledger.red)

    def in_deck(self, in_hand: int = 0) -> int:
        """The most that the deck can hold. `in_hand` cards are being ruled on."""
        taken = self._ledger.calls.cards_out - len(self._returned) + in_hand
        return max(0, self._ledger.variant.deck_size - taken - len(self._table) - len(self.takes.missing))

    def is_full(self) -> bool:
        return self._ledger.variant.is_full(len(self._table)) or self.in_deck() == 0

    def arrived_after(self, time: float) -> int:
        return sum(self._arrived_at.get(seen.card, time) > time for seen in self._table.values())

    def recognise(self, cards: Sequence[SeenCard]) -> None:
        """A resumed game's cards are these, so that it is known whose hand takes them."""
        by_card = {seen.card: seen for seen in cards}
        self._table = {seen.id: seen for seen in (by_card.get(own.card, own) for own in self.cards)}

    def kept_out(self) -> list[Card]:
        """Cards that left with no take, and that the table lacks."""
        missing, is_full = [seen.card for seen in self.takes.missing], self._ledger.variant.is_full
        return missing if is_full(len(self._table) + len(missing)) and not is_full(len(self._table)) else []

    def follow(self, state: TableState, first: bool) -> bool:
        """Take in the cards that lie there now. True if they differ. The `first` table is no deal."""
        if (cards := tuple(map(self._settled, state.cards))) == self.cards:
            return False
        before, self._table = self._table, {seen.id: seen for seen in cards}
        if changed := [seen.card for seen in cards] != [seen.card for seen in before.values()]:
            self.changed_at, self.grew_last = state.time, len(cards) >= len(before)
        for card_id in before.keys() - self._table.keys():
            if state.time - self._returned.get(before[card_id].card, -math.inf) < _SLOW_DEAL_SECONDS:
                del self._returned[before[card_id].card]  # It was dropped, and has been picked up again.
            elif not _was_a_ghost(before[card_id], state):
                self.takes.note_gone(before[card_id], state)
        for seen in cards:
            if not first and seen.id not in before and not self.takes.forget(seen.card):
                self._note_arrival(seen, state)
        return changed

    def is_swept(self, state: TableState) -> bool:
        """More than two takes' worth have gone at once, and next to nothing is left. It lasts until a new layout."""
        variant = self._ledger.variant
        if self.takes.under_way(state.time) > 2 * variant.take and len(self._table) - len(state.hidden) <= variant.take:
            self._swept = max(self._swept, len(self.takes.missing) + len(self._table))
        if self._swept and state.settled and len(self._table) >= min(self._swept, variant.layout):
            self._swept, self.takes, self.is_new_deal = 0, Takes(), True  # The rest are in the deck again.
        return bool(self._swept)

    def arrivals(self, state: TableState, now: float, in_hand: int = 0) -> Iterator[Return | Deal]:
        """Cards come down one by one, and are reported together: at once, before a take that is `in_hand`."""
        at_once = in_hand > 0 or state.time - self.changed_at >= _SLOW_DEAL_SECONDS
        calls = {call.number: call for card in self._returned if (call := self._ledger.calls.holder_of(card))}
        for number, call in sorted(calls.items()):
            back = tuple(card for card in call.out if card in self._returned)
            if at_once or len(back) == len(call.out):
                self._returned = {card: time for card, time in self._returned.items() if card not in back}
                yield Return(time=now, cards=back, call=number, won=call.won, whole=len(back) == len(call.out))
        whole = self.is_full() or (state.settled and len(self._dealt) % self._ledger.variant.take == 0)
        if self._dealt and (at_once or whole):
            dealt, self._dealt = tuple(self._table.get(seen.id, seen).card for seen in self._dealt), []
            yield Deal(time=now, cards=dealt, deck=None if self._ledger.joined else self.in_deck(in_hand))

    def _settled(self, seen: SeenCard) -> SeenCard:
        """A card is certain once each other card that it could be has been won. Its best reading never changes."""
        if seen.certain or (reading := reading_of(seen)).doubt not in _CLOSE_CALLS:
            return seen
        cards = plausible_cards(seen)
        best, *won = (math.prod(map(getitem, reading.odds, card.code)) for card in cards)
        if list(map(self._is_won, cards)) != [False] + [True] * len(won) or best < (1 - PLAUSIBLE) * (1 - sum(won)):
            return seen
        return with_reading(seen, replace(reading, options=tuple((value,) for value in seen.card.code), doubt=None))

    def _is_won(self, card: Card) -> bool:
        call = self._ledger.calls.holder_of(card)
        return call is not None and call.won and card in call.sure_cards and card not in self._returned

    def _note_arrival(self, seen: SeenCard, state: TableState) -> None:
        if self._ledger.calls.holder_of(seen.card):
            self._returned[seen.card] = state.time
        elif seen.id not in state.uncovered:
            self._dealt.append(seen)
            self._arrived_at[seen.card] = state.time


def _was_a_ghost(gone: SeenCard, state: TableState) -> bool:
    """A card that vanished with no hand near, while its twin stays, was a print or a snack that looked like it."""
    departure = state.departures.get(gone.id)
    return bool(departure and not departure.visits) and any(seen.card == gone.card for seen in state.cards)
