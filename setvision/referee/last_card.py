"""The last card, dealt face down or put aside before the deal. The table's sum names it, and that stays secret."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from setvision.game.cards import Card, card_from_code, edition_of
from setvision.referee.ledger import Ledger
from setvision.referee.stock import Stock
from setvision.table.events import Guess, Topic
from setvision.table.seen import known_card
from setvision.tracking.state import FACE_DOWN_ID, Departure, TableState

_TURNED_OVER_SECONDS = 3  # A dealer lays cards face down and then turns them, and sooner than this.


class LastCard:
    """Once every other card is dealt, it is in play, whether or not the camera sees its back."""

    def __init__(self, ledger: Ledger, stock: Stock) -> None:
        self.card: Card | None = None
        self._ledger, self._stock = ledger, stock
        self._is_down = self._has_given_up = False
        self._earlier_departure: Departure | None = None

    @property
    def may_be_guessed(self) -> bool:
        is_down = any(seen.id == FACE_DOWN_ID for seen in self._stock.cards)
        return is_down and not any(isinstance(c.made, Guess) and c.made.right and c.won for c in self._ledger.calls)

    def added_to(self, state: TableState) -> TableState:
        """The table with the card on it, for as long as that lies face down."""
        if self.card is None or (self._ledger.calls.holder_of(self.card) and not state.face_down):
            return state
        departure, pair = state.departures.get(FACE_DOWN_ID), self._stock.takes.missing
        if any(seen.card == self.card for seen in state.cards):
            self._is_down = False
        elif state.face_down:
            self._is_down, self._earlier_departure = True, departure
        elif departure != self._earlier_departure:
            self._is_down = False
        elif self._is_down and state.settled and self._ledger.variant.is_take([self.card, *(s.card for s in pair)]):
            # It lies out of view, so it goes with the two cards that it completes.
            self._is_down, with_pair = False, state.departures.get(pair[-1].id, Departure(state.time, state.time))
            return replace(state, departures={**state.departures, FACE_DOWN_ID: with_pair})
        down = known_card(FACE_DOWN_ID, self.card, state.face_down[0] if state.face_down else ())
        return replace(state, cards=(*state.cards, down)) if self._is_down else state

    def explains_a_back(self, state: TableState) -> bool:
        """Whether a back in view is this card: in play and known, or put aside and not yet in play."""
        ledger = self._ledger
        is_aside = ledger.variant.is_full(len(state.cards)) or (not ledger.joined and self._stock.in_deck() > 1)
        return ledger.variant.last_card_down and (is_aside or self.card is not None)

    def work_out(self, state: TableState) -> Topic | None:
        """Name the card from a settled table, if it is time. Gives what to tell the players, once."""
        ledger, stock, variant = self._ledger, self._stock, self._ledger.variant
        if self.card or not variant.last_card_down or len(state.face_down) > 1:
            return None
        card, is_due = _by_the_sum(seen.card for seen in state.cards), not ledger.joined and stock.in_deck() == 1
        unseen = ledger.calls.holder_of(card) is None and all(seen.card != card for seen in state.cards)
        # The sum holds only if all that has left the table was sets.
        adds_up = is_due and all(not call.out or variant.is_take(call.out) for call in ledger.calls)
        if adds_up and unseen and not stock.takes.missing and all(seen.certain for seen in state.cards):
            self.card, self._is_down = card_from_code(card.code, edition_of(ledger.shown)), True
            self._earlier_departure = state.departures.get(FACE_DOWN_ID)
            return Topic.LAST_CARD_DOWN
        may_be_last = ledger.joined or stock.in_deck() <= variant.take
        fills_the_table = may_be_last and state.face_down and variant.is_full(len(state.cards) + 1)
        waited = state.time - stock.changed_at > _TURNED_OVER_SECONDS
        if (is_due or fills_the_table) and waited and not (self._has_given_up or ledger.calls.wanted_back()):
            self._has_given_up = True
            return Topic.LAST_CARD_UNKNOWN
        return None


def _by_the_sum(table: Iterable[Card]) -> Card:
    codes = [card.code for card in table]
    return card_from_code(tuple(-sum(code[feature] for code in codes) % 3 for feature in range(4)))
