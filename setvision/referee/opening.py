"""When a game begins. Until it does, nothing on the table is anybody's take."""

from __future__ import annotations

from dataclasses import dataclass

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.tracking.state import TableState

_MOST_LEFT_OVER = 2 / 3  # Of a layout. Any two deals from a small deck share some cards.


@dataclass
class Opening:
    """`left_over` are the cards that the last game left on the table, or None where no new deal is awaited."""

    left_over: tuple[Card, ...] | None = None
    awaits_host: bool = False
    events_before_start: int = 0

    @property
    def is_held_up(self) -> bool:
        """Whether the host's word would let the game begin sooner."""
        return self.awaits_host or self.left_over is not None

    def allow(self, events_so_far: int) -> None:
        """Play with whatever lies there."""
        self.awaits_host, self.left_over, self.events_before_start = False, None, events_so_far

    def may_begin(self, state: TableState, variant: Variant) -> bool:
        if self.awaits_host or not state.settled:
            return False
        if self.left_over is None:
            return bool(state.cards)
        self.left_over = tuple(seen.card for seen in state.cards if seen.card in self.left_over)
        return variant.is_full(len(state.cards)) and len(self.left_over) <= _MOST_LEFT_OVER * variant.layout
