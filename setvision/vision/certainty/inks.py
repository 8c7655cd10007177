"""A deck has three inks, in three fillings. The cards that were clear show how each looks in this light."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

from setvision.game.cards import Filling
from setvision.vision.candidates import Candidate
from setvision.vision.certainty.calibration import UNKNOWN_INK, Likeness

_AGREED, _CLEAR = 0.8, 0.99  # Each reader's chance, and the surer one's.
_SAME_LIGHT = 0.15  # Between two papers' logarithms of red over blue.
_INK_SPREAD, _DENSITY_SPREAD = 0.15, 0.05  # On the disc of hue and saturation, and in ink density.
_UNLIKE = 0.01
_COLOUR, _FILLING = 1, 2
_PATTERNED = list(Filling).index(Filling.PATTERNED)


@dataclass(frozen=True)
class _Ink:
    on_disc: complex
    warmth: float
    density: float


class KnownInks:
    """The outlines' colours and the fillings' densities on clear cards. A game keeps them all evening."""

    def __init__(self) -> None:
        self._colours: dict[tuple[int, ...], _Ink] = {}
        self._fillings: dict[tuple[int, ...], _Ink] = {}

    def learn(self, cards: Sequence[Candidate]) -> None:
        for card in cards:
            for feature, known in ((_COLOUR, self._colours), (_FILLING, self._fillings)):
                if _is_clear(card, feature) and (ink := _ink(card)):
                    known[card.code] = ink

    def likeness(self, card: Candidate) -> Likeness:
        """A card never vouches for itself, so a misreading cannot grow surer by being repeated."""
        if (ink := _ink(card)) is None:
            return Likeness()
        colours, own = [math.inf] * 3, card.code
        for code, known in self._colours.items():
            apart = abs(known.on_disc - ink.on_disc)
            if apart < colours[code[_COLOUR]] and code != own and abs(known.warmth - ink.warmth) < _SAME_LIGHT:
                colours[code[_COLOUR]] = apart
        denser_by: list[list[float]] = [[], [], []]
        for code, known in self._fillings.items():
            if code[_COLOUR] == own[_COLOUR] and code != own:
                denser_by[code[_FILLING]].append(ink.density - known.density)
        fillings = [min(map(abs, each), default=math.inf) for each in denser_by]
        empty, patterned, solid = _weights(fillings, _DENSITY_SPREAD)
        if min(denser_by[_PATTERNED], default=0) > 0:  # What is too dense for stripes is no likelier to be empty.
            empty = min(empty, patterned)
        return Likeness(_weights(colours, _INK_SPREAD), (empty, patterned, solid))


def is_unlike(likeness: Likeness, colour: int) -> bool:
    """Whether that ink is known, and is plainly not this card's."""
    return likeness.colours[colour] == _UNLIKE


def _weights(distances: Sequence[float], spread: float) -> tuple[float, ...]:
    return tuple(
        UNKNOWN_INK if apart == math.inf else max(_UNLIKE, math.exp(-((apart / spread) ** 2) / 2))
        for apart in distances
    )


def _ink(card: Candidate) -> _Ink | None:
    found, (blue, _, red) = card.measurements, card.view.paper_bgr.tolist()
    if found is None or found.tidiness < 0.5:
        return None
    # Thin lines lose saturation and keep their hue, so the root brings them nearer to the solid cards of their ink.
    on_disc = cmath.rect(math.sqrt(found.saturation), math.radians(found.hue))
    return _Ink(on_disc, math.log(red / blue), found.ink_density)


def _is_clear(card: Candidate, feature: int) -> bool:
    chances = [reader.odds[feature][card.code[feature]] for reader in (card.learned, card.measured) if reader]
    return min(chances) > _AGREED and max(chances) > _CLEAR
