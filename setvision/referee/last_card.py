"""The last card, dealt face down. The table's sum names it, and the referee keeps that to itself."""

from __future__ import annotations

from collections.abc import Iterable

from setvision.game.cards import Card, card_from_code, edition_of
from setvision.referee.ledger import Ledger
from setvision.referee.stock import Stock
from setvision.table.events import Guess, Topic
from setvision.table.seen import SeenCard, known_card
from setvision.tracking.state import FACE_DOWN_ID, TableState

_TURNED_OVER_SECONDS = 3  # A dealer lays cards face down and then turns them, and sooner than this.


class LastCard:
    def __init__(self) -> None:
        self.card: Card | None = None
        self._said: Topic | None = None

    def lying(self, state: TableState) -> list[SeenCard]:
        """The card, where its back lies on the table."""
        if self.card is None or not state.face_down or any(seen.card == self.card for seen in state.cards):
            return []
        return [known_card(FACE_DOWN_ID, self.card, state.face_down[0])]

    def work_out(self, state: TableState, stock: Stock, ledger: Ledger) -> Topic | None:
        """Look for the last card on a settled table. Gives what to tell the players, once."""
        if self.card or not ledger.variant.last_card_down or len(state.face_down) != 1:
            return None
        card = _by_the_sum(state.cards)
        unseen = ledger.calls.holder_of(card) is None and all(seen.card != card for seen in state.cards)
        counted = stock.in_deck() == 1 and not (ledger.joined or stock.takes.missing)
        if counted and unseen and all(seen.certain for seen in state.cards) and _wins_add_up(ledger):
            self.card = card
            return Topic.LAST_CARD_DOWN
        may_be_last = ledger.joined or stock.in_deck() <= ledger.variant.take
        waited = state.time - stock.changed_at > _TURNED_OVER_SECONDS
        if may_be_last and waited and not (self._said or ledger.calls.wanted_back()):
            self._said = Topic.LAST_CARD_UNKNOWN
            return self._said
        return None


def is_open_to_guesses(stock: Stock, ledger: Ledger) -> bool:
    is_down = any(seen.id == FACE_DOWN_ID for seen in stock.cards)
    return is_down and not any(isinstance(call.made, Guess) and call.won for call in ledger.calls)


def _by_the_sum(table: Iterable[SeenCard]) -> Card:
    cards = [seen.card for seen in table]
    return card_from_code(tuple(-sum(card.code[f] for card in cards) % 3 for f in range(4)), edition_of(cards))


def _wins_add_up(ledger: Ledger) -> bool:
    """The sum holds only if all that has left the table was sets."""
    return all(not call.out or ledger.variant.is_take(call.out) for call in ledger.calls)
