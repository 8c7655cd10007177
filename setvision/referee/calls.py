"""A game's numbered calls, and what each is worth by the rules of its own moment, which nothing later rewrites."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import overload

from setvision.game.cards import Card
from setvision.referee.players import name_key
from setvision.referee.rules import HouseRules
from setvision.table.events import Adjust, Called, EarlyGrab, Guess, Outcome, Take, WrongCall


class Bar(Enum):
    """Why a take scores nothing, though it may be a set."""

    SITTING_OUT = auto()
    HANDICAP = auto()
    WON_ALREADY = auto()


@dataclass(frozen=True)
class Call:
    """A take, a wrong call, a guess or the host's point. `made` is None where a damaged record lost it."""

    number: int
    time: float
    made: Called | None
    rules: HouseRules
    outcome: Outcome
    player: str | None
    sitting_out: frozenset[str] = frozenset()
    """Who was, when it was made."""
    waiting: frozenset[str] = frozenset()
    """Whose handicaps had not run out."""
    by_computer: bool = False
    out: tuple[Card, ...] = ()
    """Those of its cards that are off the table."""
    collected: bool = False
    """Its cards were picked up after the ruling."""
    awarded: bool = False
    """The host's word, which no house rule overrides."""
    clash: int | None = None
    fined_already: str | None = None
    """The player whose call had just come to nothing. One slip costs one penalty."""

    @property
    def take(self) -> Take | None:
        return self.made if isinstance(self.made, Take) else None

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.made.cards if isinstance(self.made, Take) else ()

    @property
    def sure_cards(self) -> tuple[Card, ...]:
        return tuple(card for card in self.take.cards if card not in self.take.doubted) if self.take else ()

    @property
    def bar(self) -> Bar | None:
        if self.awarded or not self.take or self.outcome not in (Outcome.SET, Outcome.NOT_SET, Outcome.UNSURE):
            return None
        if self.player in self.waiting:
            return Bar.HANDICAP
        if self.player in self.sitting_out:
            return Bar.SITTING_OUT
        if self.outcome is not Outcome.SET:
            return None
        if self.clash:
            return Bar.WON_ALREADY
        waited = self.take.since_deal  # Older records have only this.
        return Bar.HANDICAP if waited is not None and waited < self.rules.handicap.get(self.player or "", 0) else None

    @property
    def is_out_of_turn(self) -> bool:
        was_barred = self.player in self.waiting | self.sitting_out or self.bar is Bar.HANDICAP
        return isinstance(self.made, EarlyGrab) or was_barred

    @property
    def is_only_pointed(self) -> bool:
        """Its cards were ruled on where they lay, and have not been picked up."""
        return self.take is not None and self.take.pointed and not self.collected

    @property
    def was_made_wrong(self) -> bool:
        """Whatever the host has ruled since."""
        if isinstance(self.made, Take):
            return self.made.verdict == "not-set"
        return isinstance(self.made, WrongCall) or (isinstance(self.made, Guess) and not self.made.right)

    @property
    def moved_from(self) -> str | None:
        """The player whose it was, if the host has given it to another."""
        first = self.made.player if self.made else None
        return first if first and self.player and name_key(first) != name_key(self.player) else None

    @property
    def is_slip(self) -> bool:
        """Whether it counts against its player. One slip counts once, and one in a handicap's wait not at all."""
        is_excused = self.player in (None, self.fined_already) or self.bar is Bar.HANDICAP
        return self.outcome is Outcome.NOT_SET and not is_excused

    @property
    def fair_outcomes(self) -> tuple[Outcome, ...]:
        """The rulings that the host may give it."""
        if isinstance(self.made, Adjust | Guess):
            return Outcome.NOT_SET if self.was_made_wrong else Outcome.SET, Outcome.VOID
        return Outcome.SET, Outcome.NOT_SET, Outcome.BACK, Outcome.VOID

    @property
    def won(self) -> bool:
        """Whether it stands as a good call, even if nobody is credited yet."""
        return self.outcome is Outcome.SET and self.bar is None and not isinstance(self.made, Adjust)

    @property
    def penalty(self) -> str:
        """What it costs its player, as in the rules."""
        return self.rules.penalty if self.is_slip else "none"

    @property
    def points(self) -> int:
        if isinstance(self.made, Adjust):
            return self.made.points if self.outcome is Outcome.SET else 0
        return 1 if self.won else -(self.penalty == "point")

    @property
    def is_wanted_back(self) -> bool:
        refused = self.outcome in (Outcome.NOT_SET, Outcome.EARLY, Outcome.BACK) or self.bar is not None
        return refused and bool(self.out)

    @property
    def owed(self) -> tuple[Card, ...]:
        """Cards that it won and that lie on the table."""
        return tuple(card for card in self.cards if card not in self.out) if self.won else ()

    def renamed(self, new_name: Callable[[str], str]) -> Call:
        made = self.made and replace(self.made, player=self.made.player and new_name(self.made.player))
        if isinstance(made, Take):
            touches = (replace(touch, player=touch.player and new_name(touch.player)) for touch in made.touches)
            made = replace(made, touches=tuple(touches), first=made.first and new_name(made.first))
        return replace(
            self,
            made=made,
            player=self.player and new_name(self.player),
            fined_already=self.fined_already and new_name(self.fined_already),
            sitting_out=frozenset(map(new_name, self.sitting_out)),
            waiting=frozenset(map(new_name, self.waiting)),
            rules=replace(self.rules, handicap={new_name(name): wait for name, wait in self.rules.handicap.items()}),
        )


class CallList(Sequence[Call]):
    """Call number n is at index n - 1. Running totals keep a long game as quick as a short one."""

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
