"""How much of the answer `watch` shows: nothing, a hint, one set alone, or every set."""

from __future__ import annotations

from setvision.overlay.marks import only_some
from setvision.table import hints
from setvision.table.answer import Answer
from setvision.window.table_view import Marking

_NOTHING = -1
_LEVELS = (_NOTHING, *range(hints.MAX_HINT + 1), None)


class Revealing:
    def __init__(self, hint: int | None) -> None:
        self.is_alone = False
        self._level, self._turn = hint, 0
        self._kept: tuple[object, Marking, str] = (None, Marking(), "")

    @property
    def is_off(self) -> bool:
        return self._level == _NOTHING

    def next_level(self) -> None:
        self._level, self.is_alone = _LEVELS[(_LEVELS.index(self._level) + 1) % len(_LEVELS)], False

    def step(self, by: int) -> None:
        """From every set to the first alone, and from there to its neighbours. A hint moves to another set."""
        starting = self._level is None and not self.is_alone
        self._turn, self.is_alone = min(0, by) if starting else self._turn + by, self._level is None

    def show_all(self) -> None:
        self.is_alone = False

    def of(self, answer: Answer, is_current: bool) -> tuple[Marking, str]:
        """The marks and the sentence. There is none of either unless the table is current."""
        if self.is_off or not is_current:
            return Marking(red=answer.red), ""
        readings = [(seen.id, seen.card, seen.certain) for seen in answer.cards]
        question = (readings, answer.red, self._level, self._turn, self.is_alone)
        if question != self._kept[0] or self._level:  # A hint says where its cards lie, and they can be moved.
            self._kept = (question, *self._worked_out(answer))
        return self._kept[1:]

    def _worked_out(self, answer: Answer) -> tuple[Marking, str]:
        sets, red = answer.sets, answer.red
        turn = self._turn % len(sets) if sets else 0
        if self._level is not None:
            turned = sets[turn:] + sets[:turn]
            said = hints.summary(answer.cards, turned, self._level, answer.variant, red)
            return Marking(hints.revealed_ids(turned, self._level), red=red), said
        if self.is_alone and sets:
            said = f"{answer.headline} Showing {hints.set_line(turn, sets[turn], red, answer.cards)}."
            return Marking(hints.revealed_ids([sets[turn]], None), turn, red), said
        return Marking(hints.revealed_ids(sets, None), red=red), f"{answer.headline} {only_some(len(sets))}".strip()
