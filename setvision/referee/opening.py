"""When a game begins. Until it does, nothing on the table is anybody's take."""

from __future__ import annotations

from collections.abc import Iterable

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.tracking.state import TableState

_MOST_LEFT_OVER = 2 / 3  # Of a layout. Any two deals from a small deck share some cards.


class Opening:
    """`left_over` are the cards that the last game left on the table, or None for an evening's first game."""

    def __init__(self, left_over: Iterable[Card] | None = None, awaits_host: bool = False) -> None:
        self.awaits_host = awaits_host
        self._left_over = None if left_over is None else set(left_over)

    @property
    def awaits_new_deal(self) -> bool:
        return self._left_over is not None

    @property
    def is_held_up(self) -> bool:
        """Whether the host's word would let the game begin sooner."""
        return self.awaits_host or self.awaits_new_deal

    def allow(self) -> None:
        """The host says to play, with whatever lies there."""
        self.awaits_host, self._left_over = False, None

    def may_begin(self, state: TableState, variant: Variant) -> bool:
        if self.awaits_host or not state.settled:
            return False
        if self._left_over is None:
            return bool(state.cards)
        self._left_over &= {seen.card for seen in state.cards}
        is_dealt = variant.is_full(len(state.cards))
        return is_dealt and len(self._left_over) <= _MOST_LEFT_OVER * variant.layout
