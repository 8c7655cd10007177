"""One numbered call, and what it is worth. It carries the rules of its own moment, so nothing later rewrites it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from setvision.game.cards import Card
from setvision.referee.players import with_name_changed
from setvision.referee.rules import HouseRules
from setvision.table.events import Adjust, Called, Outcome, Take


class Bar(Enum):
    """Why a good set scores nothing."""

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
        if self.outcome is not Outcome.SET or self.awarded:
            return None
        if self.clash:
            return Bar.WON_ALREADY
        if self.player in self.sitting_out:
            return Bar.SITTING_OUT
        waited = self.take.since_deal if self.take else None
        return Bar.HANDICAP if waited is not None and waited < self.rules.handicap.get(self.player or "", 0) else None

    @property
    def won(self) -> bool:
        """Whether it stands as a good call, even if nobody is credited yet."""
        return self.outcome is Outcome.SET and self.bar is None and not isinstance(self.made, Adjust)

    @property
    def penalty(self) -> str:
        """What it costs its player, as in the rules."""
        fined = self.outcome is Outcome.NOT_SET and self.player not in (None, self.fined_already)
        return self.rules.penalty if fined else "none"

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

    def renamed(self, old: str, new: str) -> Call:
        def name(player: str | None) -> str | None:
            return new if player == old else player

        return replace(
            self,
            player=name(self.player),
            fined_already=name(self.fined_already),
            sitting_out=frozenset(new if each == old else each for each in self.sitting_out),
            rules=replace(self.rules, handicap=with_name_changed(self.rules.handicap, old, new)),
        )
