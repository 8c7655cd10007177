"""The one table, of a photo or of a film. Every question about the cards that lie there is put to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from setvision.game.cards import Shape
from setvision.game.notation import colour_name, name_of
from setvision.game.variants import STANDARD, Variant
from setvision.game.verdict import Verdict, question_of
from setvision.geometry import Quad, bounds
from setvision.table import hints
from setvision.table.claims import CORRECT_IT, judge_no_set, judge_seen
from setvision.table.naming import part_of_picture, red_name, where_and_what
from setvision.table.seen import Doubt, SeenCard, reading_of, scaled, seen_json
from setvision.wording import counted, listed, spelled

_SAID_ELSEWHERE = (Doubt.TWICE, Doubt.NO_COLOUR)


@dataclass(frozen=True, kw_only=True)
class Table:
    """Outlines are pixels of a picture of `size_wh`. `unread` are places where a card seems to lie."""

    size_wh: tuple[int, int] = (1, 1)
    cards: tuple[SeenCard, ...] = ()
    variant: Variant = STANDARD
    red: str = "red"
    face_down: tuple[Quad, ...] = ()
    """Card backs that lie among the cards."""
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
        """How many sets there are, as firmly as the readings allow."""
        noun, missed = self.variant.noun, counted(self.missed, "more card")
        if not self.cards:
            return "No cards found."
        if not self.sets:
            if ruling := self.judge_no_set():
                return ruling.reason
            doubt = (
                "a doubtful card could make one" if question_of(ruling) else f"there may be {missed} that I cannot read"
            )
            return f"No {noun} seen, but {doubt}."
        found = f"{counted(len(self.sets), noun)} among these {len(self.cards)} cards"
        if not all(seen.certain for seen in self.sets[-1]):
            found += ", if the doubtful cards are read right"
        return f"{found}." + (f" There may be {missed} that I cannot read." if self.missed else "")

    def summary(self, hint: int | None, of_set: int = 0) -> str:
        """The headline, then where each hinted card lies and what it is."""
        if not (given := hints.hinted(self.sets[of_set:], hint)):
            return self.headline
        places = "; ".join(where_and_what(seen, self.cards, self.red) for seen in given)
        return f"{self.headline} {hints.hint_lead(given, self.variant)} ({places})."

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the picture or the cards, each with what to do."""
        warnings = list(self.picture_warnings)
        if places := self.open_places:
            parts = listed(dict.fromkeys(f"the {part_of_picture(quad, self.size_wh)}" for quad in places))
            warnings.append(
                f"There may be {counted(len(places), 'card')} that I cannot read, at {parts} of the picture. "
                "Look there for glare or a covered card, and take the picture again."
            )
        if not self.cards:
            return *warnings, "No cards found. Lay them face up in good light, and move the camera closer."
        warnings += doubt_warnings(self.cards, self.size_wh, self.red)
        if {Shape.DIAMOND, Shape.RECTANGLE} <= {seen.shape for seen in self.cards}:
            warnings.append("There are both diamonds and rectangles. Check that two decks are not mixed.")
        if -len(self.cards) % self.variant.take > len(self.face_down) + self.missed:
            found, take = counted(len(self.cards), "card"), spelled(self.variant.take)
            warnings.append(f"Found {found}, but cards are dealt in {take}s. Check for a missed card.")
        return tuple(warnings)

    def judge(self, take: Sequence[SeenCard], otherwise: str = CORRECT_IT) -> Verdict:
        # A card that could not be read may be the very one that three cards need, so none is named then.
        table = None if self.missed and self.variant.take == 3 else self.cards
        return judge_seen(take, table, otherwise, self.variant, self.red)

    def judge_no_set(self, otherwise: str = CORRECT_IT) -> Verdict:
        return judge_no_set(self.cards, otherwise, self.variant, self.red, self.missed)

    def resized(self, size_wh: tuple[int, int]) -> Table:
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


def doubt_warnings(cards: Sequence[SeenCard], size_wh: tuple[int, int], red: str | None = None) -> list[str]:
    """A sentence for each kind of doubt, and for each card that is there twice."""
    by_fault, by_card = defaultdict(list), defaultdict(list)
    for seen in cards:
        by_card[seen.card].append(seen.id)
        if (doubt := reading_of(seen).doubt) and doubt not in _SAID_ELSEWHERE:
            where = f" at the {_nearest_edge(seen, size_wh)}" if doubt is Doubt.CUT_OFF else ""
            by_fault[doubt, where].append(seen.id)
    warnings = [f"{_subject(ids, doubt)}{where}. {doubt.remedy}." for (doubt, where), ids in by_fault.items()]
    if all(reading_of(seen).doubt is not Doubt.NO_COLOUR for seen in cards):
        twice = ((name_of(card, red or red_name(cards) or "red"), ids) for card, ids in by_card.items() if len(ids) > 1)
        warnings += [f"Cards {listed(ids)} read as the same card twice ({card}). Check them." for card, ids in twice]
    return warnings


def _subject(ids: Sequence[int], doubt: Doubt) -> str:
    return f"Card {ids[0]} {doubt.fault}" if len(ids) == 1 else f"Cards {listed(ids)} {doubt.fault_of_many}"


def _nearest_edge(seen: SeenCard, size_wh: tuple[int, int]) -> str:
    left, top, right, bottom = bounds(seen.corners)
    room = {"left": left, "top": top, "right": size_wh[0] - right, "bottom": size_wh[1] - bottom}
    return min(room, key=lambda edge: room[edge])
