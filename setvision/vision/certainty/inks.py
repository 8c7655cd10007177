"""A deck has three inks, so the cards that were clear show what each looks like in this light."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

from setvision.vision.candidates import Candidate
from setvision.vision.certainty.calibration import UNKNOWN_INK

_AGREED, _CLEAR = 0.8, 0.99  # Each reader's chance, and the surer one's.
_SAME_LIGHT = 0.15  # Between two papers' logarithms of red over blue.
_INK_SPREAD = 0.15  # On the disc of hue and saturation.
_UNLIKE = 0.01

Likeness = tuple[float, ...]
"""A weight from 0 to 1 for each colour."""


@dataclass(frozen=True)
class _Ink:
    on_disc: complex
    warmth: float


class KnownInks:
    """The outlines' colours on clear cards. One photo has its own, and a game keeps one all evening."""

    def __init__(self) -> None:
        self._by_code: dict[tuple[int, ...], _Ink] = {}

    def learn(self, cards: Sequence[Candidate]) -> None:
        for card in cards:
            if (ink := _ink(card)) and _is_clear(card, card.code[1]):
                self._by_code[card.code] = ink

    def likeness(self, card: Candidate) -> Likeness:
        """How like its ink is to that of the other cards of each colour, under the same light."""
        if (ink := _ink(card)) is None:
            return 1, 1, 1
        nearest, own_code = [math.inf] * 3, card.code
        for code, known in self._by_code.items():
            # A card never vouches for itself, so a misreading cannot grow surer by being repeated.
            if code != own_code and abs(known.warmth - ink.warmth) < _SAME_LIGHT:
                nearest[code[1]] = min(nearest[code[1]], abs(known.on_disc - ink.on_disc))
        return tuple(
            UNKNOWN_INK if apart == math.inf else max(_UNLIKE, math.exp(-((apart / _INK_SPREAD) ** 2) / 2))
            for apart in nearest
        )


def is_unlike(likeness: Likeness, colour: int) -> bool:
    """Whether that ink is known, and is plainly not this card's."""
    return likeness[colour] == _UNLIKE


def _ink(card: Candidate) -> _Ink | None:
    found, (blue, _, red) = card.measurements, card.view.paper_bgr.tolist()
    if found is None or found.tidiness < 0.5:
        return None
    # Thin lines lose saturation and keep their hue, so the root brings them nearer to the solid cards of their ink.
    return _Ink(cmath.rect(math.sqrt(found.saturation), math.radians(found.hue)), math.log(red / blue))


def _is_clear(card: Candidate, colour: int) -> bool:
    chances = [reader.odds[1][colour] for reader in (card.learned, card.measured) if reader]
    return min(chances) > _AGREED and max(chances) > _CLEAR
