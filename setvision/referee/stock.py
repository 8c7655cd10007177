"""Where every card is: on the table, on its way off or back, or still in the deck."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from setvision.game.cards import Card
from setvision.referee.ledger import Ledger
from setvision.referee.takes import Takes
from setvision.table.events import Deal, Return
from setvision.table.seen import SeenCard, known_card
from setvision.tracking.state import TableState

_SLOW_DEAL_SECONDS = 3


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
        self._returned: list[Card] = []
        self._arrived_at: dict[Card, float] = {}
        self._swept = 0

    @property
    def cards(self) -> tuple[SeenCard, ...]:
        return tuple(self._table.values())

    @property
    def has_unreported(self) -> bool:
        return bool(self._dealt or self._returned)

    def in_deck(self, in_hand: int = 0) -> int:
        """The most that the deck can hold. `in_hand` cards are being ruled on."""
        taken = self._ledger.calls.cards_out - len(self._returned) + in_hand
        return max(0, self._ledger.variant.deck_size - taken - len(self._table) - len(self.takes.missing))

    def is_full(self) -> bool:
        return self._ledger.variant.is_full(len(self._table)) or self.in_deck() == 0

    def arrived_after(self, time: float) -> int:
        return sum(self._arrived_at.get(seen.card, time) > time for seen in self._table.values())

    def follow(self, cards: Sequence[SeenCard], state: TableState, first: bool) -> bool:
        """Take in the cards that lie there now. True if they differ. The `first` table is no deal."""
        if tuple(cards) == self.cards:
            return False
        before, self._table = self._table, {seen.id: seen for seen in cards}
        if changed := [seen.card for seen in cards] != [seen.card for seen in before.values()]:
            self.changed_at, self.grew_last = state.time, len(cards) >= len(before)
        for card_id in before.keys() - self._table.keys():
            self.takes.note_gone(before[card_id], state)
        for seen in cards:
            if not first and seen.id not in before and not self.takes.forget(seen.card):
                self._note_arrival(seen, state.time)
        return changed

    def is_swept(self, state: TableState) -> bool:
        """More than two takes' worth have gone at once, and next to nothing is left. It lasts until a new layout."""
        variant = self._ledger.variant
        if self.takes.under_way(state.time) > 2 * variant.take and len(self._table) - len(state.hidden) <= variant.take:
            self._swept = max(self._swept, len(self.takes.missing) + len(self._table))
        if self._swept and state.settled and len(self._table) >= min(self._swept, variant.layout):
            self._swept, self.takes = 0, Takes()  # What did not come back is in the deck again.
        return bool(self._swept)

    def arrivals(self, state: TableState, now: float, in_hand: int = 0) -> Iterator[Return | Deal]:
        """Cards come down one by one, and are reported together: at once, before a take that is `in_hand`."""
        at_once = in_hand > 0 or state.time - self.changed_at >= _SLOW_DEAL_SECONDS
        calls = {call.number: call for card in self._returned if (call := self._ledger.calls.holder_of(card))}
        for number, call in sorted(calls.items()):
            back = tuple(card for card in call.out if card in self._returned)
            if at_once or len(back) == len(call.out):
                self._returned = [card for card in self._returned if card not in back]
                yield Return(time=now, cards=back, call=number, won=call.won, whole=len(back) == len(call.out))
        whole = self.is_full() or (state.settled and len(self._dealt) % self._ledger.variant.take == 0)
        if self._dealt and (at_once or whole):
            dealt, self._dealt = tuple(self._table.get(seen.id, seen).card for seen in self._dealt), []
            yield Deal(time=now, cards=dealt, deck=None if self._ledger.joined else self.in_deck(in_hand))

    def _note_arrival(self, seen: SeenCard, time: float) -> None:
        if self._ledger.calls.holder_of(seen.card):
            self._returned.append(seen.card)
        else:
            self._dealt.append(seen)
            self._arrived_at[seen.card] = time
