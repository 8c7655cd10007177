"""All that one picture says about a table, in the words and the variant that its players use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from setvision.game.notation import colour_name
from setvision.game.variants import STANDARD, Variant
from setvision.game.verdict import Verdict
from setvision.geometry import Quad
from setvision.table import hints
from setvision.table.advice import table_warnings
from setvision.table.claims import CORRECT_IT, judge_no_set, judge_seen
from setvision.table.seen import SeenCard, scaled, seen_json


@dataclass(frozen=True)
class Answer:
    """Outlines are pixels of a picture of `size_wh`. `unread` are places where a card seems to lie."""

    size_wh: tuple[int, int]
    cards: tuple[SeenCard, ...]
    variant: Variant = STANDARD
    red: str = "red"
    face_down: tuple[Quad, ...] = ()
    unread: tuple[Quad, ...] = ()
    picture_warnings: tuple[str, ...] = ()

    @cached_property
    def sets(self) -> tuple[hints.Group, ...]:
        return hints.takes_among(self.cards, self.variant)

    @property
    def missed(self) -> int:
        """The unread places, less the cards that were typed in for them."""
        return max(0, len(self.unread) - sum(not seen.corners for seen in self.cards))

    @property
    def open_places(self) -> tuple[Quad, ...]:
        """The unread places, until there is a typed card for each. Which card is for which is not known."""
        return self.unread if self.missed else ()

    @property
    def headline(self) -> str:
        return hints.headline(self.cards, self.sets, self.variant, self.missed)

    @property
    def warnings(self) -> tuple[str, ...]:
        unread = hints.unread_warnings(self.open_places, self.size_wh)
        others = len(self.face_down) + self.missed
        return (
            *self.picture_warnings,
            *unread,
            *table_warnings(self.cards, self.size_wh, self.variant, self.red, others),
        )

    def judge(self, take: Sequence[SeenCard], otherwise: str = CORRECT_IT) -> Verdict:
        # A card that could not be read may be the very one that three cards need, so none is named then.
        table = None if self.missed and self.variant.take == 3 else self.cards
        return judge_seen(take, table, otherwise, self.variant, self.red)

    def judge_no_set(self, otherwise: str = CORRECT_IT) -> Verdict:
        return judge_no_set(self.cards, otherwise, self.variant, self.red, self.missed)

    def resized(self, size_wh: tuple[int, int]) -> Answer:
        """The same, as it lies in a resized picture."""
        by_x, by_y = size_wh[0] / self.size_wh[0], size_wh[1] / self.size_wh[1]
        face_down, unread = (
            tuple(tuple((x * by_x, y * by_y) for x, y in quad) for quad in quads)
            for quads in (self.face_down, self.unread)
        )
        return replace(self, size_wh=size_wh, cards=scaled(self.cards, by_x, by_y), face_down=face_down, unread=unread)

    def to_json(self, hint: int | None) -> dict[str, Any]:
        return {
            "width": self.size_wh[0],
            "height": self.size_wh[1],
            "cards": [{**seen_json(seen), "colour_name": colour_name(seen.card, self.red)} for seen in self.cards],
            **hints.answer_json(self.sets, hint),
            "face_down": _outlines_json(self.face_down),
            "unread": _outlines_json(self.open_places),
            "warnings": list(self.warnings),
        }


def _outlines_json(quads: Sequence[Quad]) -> list[list[list[int]]]:
    return [[[round(x), round(y)] for x, y in quad] for quad in quads]
