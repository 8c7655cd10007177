"""What a settled table calls for, unasked: a notice, "no set", a hint, the computer's turn or the end."""

from __future__ import annotations

from collections.abc import Iterator

from setvision.game.solver import broken_features
from setvision.referee.judging import ruling_on
from setvision.referee.last_card import LastCard
from setvision.referee.ledger import Ledger
from setvision.referee.players import COMPUTER
from setvision.referee.results import final_result
from setvision.referee.stock import Stock
from setvision.table import events as ev
from setvision.table.events import Event, Topic
from setvision.table.naming import place_of
from setvision.table.seen import SeenCard
from setvision.table.table import Table
from setvision.tracking.state import FACE_DOWN_ID, TableState

NO_MORE_DEALS_SECONDS = 10
_GUESSING_SECONDS = 30  # With no set left, the game waits this long for someone to name the face-down card.
_HOLDING_SECONDS = 30  # After which a missing card counts as lost, and the game may end.
_RIGHT_GUESS_SECONDS = 4  # For which that is shown, before the result.


class Prompts:
    def __init__(self, ledger: Ledger, stock: Stock, last_card: LastCard) -> None:
        self._ledger, self._stock, self._last_card = ledger, stock, last_card
        self._said_for_good: set[str] = set()
        self.start_again()

    def start_again(self) -> None:
        """The table or the rules have changed."""
        self.no_set = False
        """The deal is complete and proven to hold no set. Players see it only by the house rule."""
        self.hint: tuple[int, ...] = ()
        self._said: set[str] = set()
        self._proven: tuple[object, bool] | None = None

    def consider(self, state: TableState, now: float) -> Iterator[Event]:
        """Each event is applied before the next is worked out."""
        stock, ledger, rules = self._stock, self._ledger, self._ledger.rules
        if stock.takes.under_way(state.time):
            return
        yield from self._account_for_missing(now)
        if stock.has_unreported or ledger.calls.wanted_back() or self._is_owed_cards():
            return
        waited = state.time - stock.changed_at
        table = stock.table(state)
        self.no_set &= not table.unread
        if stock.is_full() and not (self.no_set or self._awaits_a_held_card(waited)) and self._proves_no_set(table):
            self.no_set = True
            yield from [ev.NoSet(time=now)] if stock.cards else []
        yield from self._ending(table, now, waited)
        if stock.is_full() and rules.hint_after and len(self.hint) < waited // rules.hint_after:
            yield from [hint] if len(self.hint) < ledger.variant.take and (hint := self.next_hint(now)) else []
        due = rules.computer_after and waited >= rules.computer_after and stock.is_full()
        if due and (cards := self._first_take()) and self._is_new(COMPUTER):
            yield ruling_on(cards, ledger, now, player=COMPUTER, began=now, pointed=True)

    def guessing_left(self, frame_time: float) -> float:
        """With no set left, the seconds in which the face-down card can still be named."""
        is_racing = self.no_set and self._last_card.may_be_guessed
        return max(0, self._stock.changed_at + _GUESSING_SECONDS - frame_time) if is_racing else 0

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

    def _awaits_a_held_card(self, waited: float) -> bool:
        """With the deck dealt, a table is short of nothing, so a card in a hand may be part of the last set."""
        held = [seen.card for seen in self._stock.takes.missing]
        if not held or waited > _HOLDING_SECONDS or self._stock.in_deck():
            return False
        return bool(self._ledger.variant.find(list({*held, *(seen.card for seen in self._stock.cards)})))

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

    def _ending(self, table: Table, now: float, waited: float) -> Iterator[Event]:
        ledger, cards = self._ledger, [seen.card for seen in self._stock.cards]
        if self.guessing_left(self._stock.changed_at + waited):
            yield from [ev.Notice(time=now, topic=Topic.LAST_CARD_RACE)] if self._is_new(Topic.LAST_CARD_RACE) else []
            return
        last = ledger.calls[-1] if ledger.calls else None
        if last and isinstance(last.made, ev.Guess) and last.won and now - last.time < _RIGHT_GUESS_SECONDS:
            return
        is_over = self.no_set and self._stock.in_deck() == 0
        is_short = len(cards) < ledger.variant.layout and waited > NO_MORE_DEALS_SECONDS and bool(ledger.calls)
        if not is_over and is_short and not self._stock.kept_out() and self._proves_no_set(table):
            is_over = ledger.joined and ledger.variant.sums_to_zero and bool(cards) and not broken_features(cards)
            if not is_over and self._is_new(Topic.DEAL_MORE):
                yield ev.Notice(time=now, topic=Topic.DEAL_MORE)
        if is_over and self._is_new("end"):  # Only once, so that the host can undo it.
            yield final_result(ledger, now, cards)

    def _proves_no_set(self, table: Table) -> bool:
        asked = table.cards, table.missed
        if self._proven is None or self._proven[0] != asked:
            self._proven = asked, bool(table.judge_no_set()) if table.cards else not table.missed
        return self._proven[1]

    def _is_new(self, saying: str, for_good: bool = False) -> bool:
        """True once for each table, or once `for_good`."""
        said = self._said_for_good if for_good else self._said
        is_new = saying not in said
        said.add(saying)
        return is_new
