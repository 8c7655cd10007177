"""A deck has three inks, so the cards that are clear show what each looks like in this light."""

from __future__ import annotations

import math
from collections.abc import Sequence

from setvision.vision.candidates import Candidate

_CLEAR = 0.98
_TELLING_SATURATION = 0.4  # The hue of greyer ink is too noisy to compare.
_HUE_SPREAD = 20
_UNLIKE, _UNKNOWN = 0.08, 0.5


def ink_likeness(cards: Sequence[Candidate]) -> list[tuple[float, ...]]:
    """For each card, a weight for each colour: how like the other clear cards of that colour its hue is."""
    hues = list(map(_telling_hue, cards))
    clear = [
        (index, colour)
        for index, card in enumerate(cards)
        if hues[index] is not None and (colour := _clear_colour(card)) is not None
    ]

    def weight(index: int, colour: int) -> float:
        others = [hues[other] or 0 for other, its_colour in clear if its_colour == colour and other != index]
        if not others:
            return _UNKNOWN
        apart = min(abs(math.remainder((hues[index] or 0) - hue, 360)) for hue in others)
        return max(_UNLIKE, math.exp(-((apart / _HUE_SPREAD) ** 2) / 2))

    settled = {index for index, _ in clear}
    return [
        (1, 1, 1) if hue is None or index in settled else tuple(weight(index, colour) for colour in range(3))
        for index, hue in enumerate(hues)
    ]


def _telling_hue(card: Candidate) -> float | None:
    found = card.measurements
    return found.hue if found and found.saturation >= _TELLING_SATURATION and found.tidiness > 0.5 else None


def _clear_colour(card: Candidate) -> int | None:
    readers = [reader.odds[1] for reader in (card.learned, card.measured) if reader]
    return next((colour for colour in range(3) if all(odds[colour] > _CLEAR for odds in readers)), None)
