"""What a settled table calls for, unasked: a notice, "no set", a hint, the computer's turn or the end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from setvision.game.solver import broken_features
from setvision.referee.last_card import is_open_to_guesses
from setvision.referee.ledger import Ledger
from setvision.referee.players import COMPUTER
from setvision.referee.results import final_result
from setvision.referee.rulings import ruling_on
from setvision.referee.stock import Stock
from setvision.table import events as ev
from setvision.table.claims import judge_no_set
from setvision.table.events import Event, Topic
from setvision.table.naming import place_of
from setvision.table.seen import SeenCard
from setvision.tracking.state import FACE_DOWN_ID, TableState

NO_MORE_DEALS_SECONDS = 10
_GUESSING_SECONDS = 30  # With no set left, the game waits this long for someone to name the face-down card.


class Prompts:
    def __init__(self, ledger: Ledger, stock: Stock) -> None:
        self._ledger, self._stock = ledger, stock
        self._said_for_good: set[str] = set()
        self.start_again()

    def start_again(self) -> None:
        """The table or the rules have changed."""
        self.no_set = False
        """The deal is complete and proven to hold no set. Players see it only by the house rule."""
        self.hint: tuple[int, ...] = ()
        self._said: set[str] = set()
        self._proven: tuple[Sequence[SeenCard], bool] | None = None

    def consider(self, state: TableState, now: float) -> Iterator[Event]:
        """Each event is applied before the next is worked out."""
        stock, ledger, rules = self._stock, self._ledger, self._ledger.rules
        if stock.takes.under_way(state.time):
            return
        yield from self._account_for_missing(now)
        if stock.has_unreported or ledger.calls.wanted_back() or self._is_owed_cards():
            return
        waited = state.time - stock.changed_at
        if stock.is_full() and not self.no_set and self._proves_no_set():
            self.no_set = True
            yield from [ev.NoSet(time=now)] if stock.cards else []
        yield from self._ending(now, waited)
        if stock.is_full() and rules.hint_after and len(self.hint) < waited // rules.hint_after:
            yield from [hint] if len(self.hint) < ledger.variant.take and (hint := self.next_hint(now)) else []
        due = rules.computer_after and waited >= rules.computer_after and stock.is_full()
        if due and (cards := self._first_take()) and self._is_new(COMPUTER):
            yield replace(ruling_on(cards, ledger, now, player=COMPUTER, began=now), pointed=True)

    def next_hint(self, now: float) -> ev.Hint | None:
        """One more card of a good take. None where the cards read for certain hold none."""
        if not (cards := self._first_take()[: len(self.hint) + 1]):
            return None
        self.hint = tuple(seen.id for seen in cards)
        places = tuple(place_of(seen, self._stock.cards) for seen in cards)
        return ev.Hint(time=now, ids=self.hint, cards=tuple(seen.card for seen in cards), places=places)

    def _first_take(self) -> list[SeenCard]:
        cards = [seen for seen in self._stock.cards if seen.certain and seen.id != FACE_DOWN_ID]
        found = self._ledger.variant.find([seen.card for seen in cards])
        return [cards[position] for position in found[0]] if found else []

    def _is_owed_cards(self) -> bool:
        on_table = {seen.card for seen in self._stock.cards}
        return any(on_table.issuperset(call.cards) for call in self._ledger.calls.owing())

    def _account_for_missing(self, now: float) -> Iterator[Event]:
        """Cards that left with no take were somebody's winnings, or strays beside a full table, or are wanted back."""
        takes, variant = self._stock.takes, self._ledger.variant
        for call in self._ledger.calls.owing():
            if cards := tuple(card for card in call.owed if takes.forget(card)):
                yield ev.Collect(time=now, cards=cards, call=call.number)
        missing = tuple(seen.card for seen in takes.missing if seen.id != FACE_DOWN_ID)
        if not 0 < len(missing) < variant.take:
            return
        if variant.is_full(len(self._stock.cards)) and not self._stock.grew_last:
            for card in missing:
                takes.forget(card)
        elif self._is_new(f"missing {sorted(card.code for card in missing)}", for_good=True):
            yield ev.Notice(time=now, topic=Topic.MISSING_CARDS, cards=missing)

    def _ending(self, now: float, waited: float) -> Iterator[Event]:
        ledger, cards = self._ledger, [seen.card for seen in self._stock.cards]
        if is_open_to_guesses(self._stock, ledger) and waited < _GUESSING_SECONDS:
            return
        is_over = self.no_set and self._stock.in_deck() == 0
        is_short = len(cards) < ledger.variant.layout and waited > NO_MORE_DEALS_SECONDS and bool(ledger.calls)
        if not is_over and is_short and self._proves_no_set():
            is_over = ledger.joined and ledger.variant.sums_to_zero and bool(cards) and not broken_features(cards)
            if not is_over and self._is_new(Topic.DEAL_MORE):
                yield ev.Notice(time=now, topic=Topic.DEAL_MORE)
        if is_over and self._is_new("end"):  # Only once, so that the host can undo it.
            yield final_result(ledger, now, cards)

    def _proves_no_set(self) -> bool:
        cards = self._stock.cards
        if self._proven is None or self._proven[0] != cards:
            self._proven = cards, not cards or judge_no_set(cards, variant=self._ledger.variant).verdict == "no-set"
        return self._proven[1]

    def _is_new(self, saying: str, for_good: bool = False) -> bool:
        """True once for each table, or once `for_good`."""
        said = self._said_for_good if for_good else self._said
        is_new = saying not in said
        said.add(saying)
        return is_new
