"""Follow a game: tables go in, and events come out. Everything that lasts is in the ledger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from setvision.game.cards import FULL_TABLE, Card, card_json
from setvision.game.solver import broken_features
from setvision.game.variants import STANDARD
from setvision.game.verdict import Verdict
from setvision.referee.buzzers import Buzzers
from setvision.referee.ledger import Ledger
from setvision.referee.results import final_result, setup_event
from setvision.referee.takes import Taken, Takes
from setvision.table.claims import judge_no_set, judge_seen
from setvision.table.seen import SeenCard, known_card, sets_among
from setvision.tracking.events import Event, TableReporter, event
from setvision.tracking.state import TableState
from setvision.wording import counted

_SWEPT_CARDS = 7
_SLOW_DEAL_SECONDS = 3
_NO_MORE_DEALS_SECONDS = 10
_COVERED = "The game is paused. The camera is covered or lost."
_SWEPT = "The game is paused. The table was swept: lay the cards out again, or end the game."


class Referee:
    """Call `observe` with each state of the table, and `drain` for what has happened since."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.buzzers = Buzzers()
        self.state = TableState(ledger.time)
        self.paused: str | None = None
        self.no_set = False
        """The deal is complete and proven to hold no set. Players see it only by the house rule."""
        self.hint: list[int] = []
        # A resumed game's cards have no ids, so they all seem to leave and those still there come straight back.
        self._table = {card_id: known_card(card_id, card) for card_id, card in zip(count(-1, -1), ledger.in_play)}
        self._takes = Takes()
        self._dealt: list[SeenCard] = []
        self._returned: list[Card] = []
        self._arrived_at: dict[Card, float] = {}
        self._events: list[Event] = []
        self._reporter = TableReporter()
        self._begun = False
        self._swept = self._ruling_on = 0
        self._changed_at = ledger.time
        self._said: set[str] = set()

    @property
    def deck_left(self) -> int | None:
        """Cards not yet dealt. None in a game that was joined after its start."""
        return None if self.ledger.joined else self._most_in_deck()

    @property
    def deal_is_complete(self) -> bool:
        return (
            self._is_full(len(self._table))
            and not self._takes.under_way(self.state.time)
            and not self.ledger.wanted_back()
        )

    def emit(self, name: str, **fields: object) -> None:
        self.record(event(name, self.state.time, **fields))

    def record(self, happened: Event) -> None:
        self.ledger.apply(happened)
        self._events.append(happened)

    def drain(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def observe(self, state: TableState) -> None:
        self.state = state
        if not self.ledger.over:
            self._expire_buzz()
        if self.ledger.over or not (self._begun or self._may_begin()):
            return
        if state.blind:
            self._pause(_COVERED)
            return
        self._note_changes()
        if self._is_swept():
            self._pause(_SWEPT)
        else:
            self._pause(None)
            self._rule_on_grabs()
            self._report_arrivals()
        if table := self._reporter.report(state):
            self.record(
                {**table, "missing": [card_json(seen.card) for seen in self._takes.missing], "deck": self.deck_left}
            )
        if state.settled and not self.paused:
            self._consider_table()

    def _may_begin(self) -> bool:
        """A later game of the evening waits for a full deal, since the last one's cards may still lie there."""
        if self.ledger.calls and self.state.departures:
            return True  # Resumed from a film, which the tracker has followed from its start.
        follows_another = bool(self.ledger.wins) and not self.ledger.in_play
        return self.state.settled and len(self.state.cards) >= (FULL_TABLE if follows_another else 1)

    def _note_changes(self) -> None:
        now, present = self.state.time, {seen.id: seen for seen in self.state.cards}
        if [seen.card for seen in present.values()] != [seen.card for seen in self._table.values()]:
            self._changed_at, self._said, self.no_set, self.hint = now, set(), False, []
        arrived = [seen for card_id, seen in present.items() if card_id not in self._table]
        for card_id in self._table.keys() - present.keys():
            self._takes.note_gone(self._table[card_id], self.state)
        first_table = not self._begun and not self._table and not self.ledger.calls
        self._table, self._begun = present, True
        if first_table and len(present) > FULL_TABLE and not self.ledger.joined:
            self.record(setup_event(self.ledger, now, joined=True))
        if first_table and self.ledger.joined:
            self.emit(
                "notice",
                reason="This game had begun already. The earlier scores and the cards left in the deck are unknown.",
            )
        for seen in () if first_table else arrived:
            self._note_arrival(seen)

    def _note_arrival(self, seen: SeenCard) -> None:
        if self._takes.forget(seen.card):
            return
        if self.ledger.holder_of(seen.card):
            self._returned.append(seen.card)
        else:
            self._dealt.append(seen)
            self._arrived_at[seen.card] = self.state.time

    def _is_swept(self) -> bool:
        if self._takes.under_way(self.state.time) >= _SWEPT_CARDS and len(self._table) - len(self.state.hidden) <= 3:
            self._swept = max(self._swept, len(self._takes.missing) + len(self._table))
        if self._swept and self.state.settled and len(self._table) >= min(self._swept, FULL_TABLE):
            self._swept, self._takes = 0, Takes()  # What did not come back is in the deck again.
        return bool(self._swept)

    def _pause(self, reason: str | None) -> None:
        if reason != self.paused:
            self.paused = reason
            self.emit("paused" if reason else "resumed", reason=reason or "The game goes on.")

    def _rule_on_grabs(self) -> None:
        while grab := self._takes.next_take(self.state, self.ledger.seats, STANDARD):
            self._ruling_on = len(grab.cards)
            self._report_arrivals(at_once=True)
            self._rule(grab)
            self._ruling_on = 0

    def _rule(self, grab: Taken) -> None:
        cards = tuple(seen.card for seen in grab.cards)
        if not grab.clear or len(set(cards)) < 3:
            verdict = Verdict("unsure", cards, (), "Several cards left at once, and I cannot tell which went together.")
        else:
            verdict = judge_seen(grab.cards, otherwise="look at the cards")
        started, ended = grab.started, grab.ended
        player = self.buzzers.take(started) or grab.player
        if len(self.ledger.players) == 1:
            player = self.ledger.players[0]
        early = self.ledger.rules.wait_for_deal and grab.clear and self._was_early(ended)
        if early:
            verdict = replace(verdict, reason=f"Too early: the deal was not finished. {verdict.reason}")
        dealt_at = self.ledger.dealt_at
        self.emit(
            "early-grab" if early else "take",
            **verdict.to_json(),
            player=player,
            call=len(self.ledger.calls) + 1,
            since_deal=None if dealt_at is None else round(max(0, started - dealt_at), 2),
            corners=[[[round(x), round(y)] for x, y in seen.corners] for seen in grab.cards],
        )

    def _was_early(self, when: float) -> bool:
        late = sum(self._arrived_at.get(seen.card, when) > when for seen in self._table.values())
        lay_there = len(self._table) + len(self._takes.missing) + self._ruling_on - late
        deck_may_be_empty = (
            self.ledger.joined and self.ledger.calls and when - self.ledger.calls[-1].time > _NO_MORE_DEALS_SECONDS
        )
        short = lay_there < FULL_TABLE or lay_there % 3 > 0
        return short and self._most_in_deck() + late > 0 and not deck_may_be_empty

    def _report_arrivals(self, at_once: bool = False) -> None:
        """Cards come down one by one, and are reported by threes."""
        at_once |= self.state.time - self._changed_at >= _SLOW_DEAL_SECONDS
        for call in (
            [call for call in self.ledger.calls if set(call.out) & set(self._returned)] if self._returned else ()
        ):
            back = [card for card in call.out if card in self._returned]
            if at_once or len(back) == len(call.out):
                self._returned = [card for card in self._returned if card not in back]
                won = call.outcome == "set" and call.number not in self.ledger.standings().barred
                self.emit(
                    "return",
                    cards=list(map(card_json, back)),
                    call=call.number,
                    won=won,
                    whole=len(back) == len(call.out),
                )
        whole = self._is_full(len(self._table)) or (self.state.settled and len(self._dealt) % 3 == 0)
        if self._dealt and (at_once or whole):
            dealt, self._dealt = [self._table.get(seen.id, seen).card for seen in self._dealt], []
            self.emit("deal", cards=list(map(card_json, dealt)), deck=self.deck_left)
            if self.ledger.rules.beginner and any(card.filling != "solid" for card in dealt):
                self.emit("notice", reason="The beginners' deck has only solid cards. Take the others out.")

    def _consider_table(self) -> None:
        """What a settled table calls for: a question, "no set", a hint or the end."""
        waited, cards = self.state.time - self._changed_at, self.state.cards
        if 0 < len(self._takes.missing) < 3 and not self._takes.under_way(self.state.time):
            self._say_once(
                f"{counted(len(self._takes.missing), 'card')} left the table with no take. Put back what was not won."
            )
        if self._takes.under_way(self.state.time) or self._dealt or self._returned or self.ledger.wanted_back():
            return
        rules = self.ledger.rules
        if self._is_full(len(cards)) and "no-set" not in self._said and _proves_no_set(cards):
            self._said.add("no-set")
            self.no_set = True
            if cards:
                self.emit("no-set")
        if self.no_set and self._most_in_deck() == 0:
            self._end_once()
        elif (
            len(cards) < FULL_TABLE and waited > _NO_MORE_DEALS_SECONDS and self.ledger.calls and _proves_no_set(cards)
        ):
            if self.ledger.joined and cards and not broken_features(seen.card for seen in cards):
                self._end_once()
            else:
                self._say_once("Deal more cards. If the deck is empty, end the game.")
        if rules.hint_after and len(self.hint) < min(3, waited // rules.hint_after) and self._is_full(len(cards)):
            self._give_hint([seen for seen in cards if seen.certain])

    def _give_hint(self, cards: Sequence[SeenCard]) -> None:
        if sets := sets_among(cards):
            self.hint = [seen.id for seen in sets[0][: len(self.hint) + 1]]
            self.emit("hint", ids=self.hint, cards=[card_json(self._table[card_id].card) for card_id in self.hint])

    def _end_once(self) -> None:
        if "end" not in self._said:  # So that the host can undo it.
            self._said.add("end")
            self.record(final_result(self.ledger, self.state.time, self.state.cards))

    def _say_once(self, reason: str) -> None:
        if reason not in self._said:
            self._said.add(reason)
            self.emit("notice", reason=reason)

    def _expire_buzz(self) -> None:
        taking = bool(self.state.hidden or self._takes.under_way(self.state.time))
        if self.paused:
            self.buzzers.release()
        elif player := self.buzzers.expired(self.state.time, taking):
            self.emit("wrong-call", player=player, call=len(self.ledger.calls) + 1, reason="The five seconds ran out.")

    def _most_in_deck(self) -> int:
        taken = sum(len(call.out) for call in self.ledger.calls) - len(self._returned) + self._ruling_on
        return max(0, self.ledger.rules.deck_size - taken - len(self._table) - len(self._takes.missing))

    def _is_full(self, cards: int) -> bool:
        return (cards >= FULL_TABLE and cards % 3 == 0) or self._most_in_deck() == 0


def _proves_no_set(cards: Sequence[SeenCard]) -> bool:
    return not cards or judge_no_set(cards).verdict == "no-set"
