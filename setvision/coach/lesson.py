"""What a set is, in six steps. Each shows two cards, and offers the third among two that are nearly right."""

from __future__ import annotations

from dataclasses import dataclass

from setvision.game.cards import Card
from setvision.game.notation import parse_card


@dataclass(frozen=True)
class Step:
    words: str
    pair: tuple[Card, ...]
    options: tuple[Card, ...]


def _step(words: str, pair: str, options: str) -> Step:
    return Step(words, *(tuple(map(parse_card, cards.split(","))) for cards in (pair, options)))


# Number comes first, since everyone can see it. Each wrong option is two and one in a single feature.
LESSON = (
    _step(
        "A set is three cards. One, two… tap the card that comes next.",
        "1 green solid oval, 2 green solid ovals",
        "3 green solid diamonds, 3 green solid ovals, 3 green empty ovals",
    ),
    _step(
        "The shapes can be all different. Find the third shape.",
        "1 purple solid diamond, 1 purple solid oval",
        "1 purple empty squiggle, 2 purple solid squiggles, 1 purple solid squiggle",
    ),
    _step(
        "So can the colours. Find the third colour.",
        "2 red solid diamonds, 2 purple solid diamonds",
        "2 green solid diamonds, 1 green solid diamond, 2 green solid ovals",
    ),
    _step(
        "So can the insides. Find the third one.",
        "3 red solid squiggles, 3 red empty squiggles",
        "3 purple patterned squiggles, 3 red patterned squiggles, 3 red patterned ovals",
    ),
    _step(
        "Two things can be different at once. The rest stay the same.",
        "1 purple empty oval, 2 purple empty diamonds",
        "3 purple empty ovals, 3 purple solid squiggles, 3 purple empty squiggles",
    ),
    _step(
        "Everything can be different! Two and one is never a set.",
        "1 red solid diamond, 2 green empty ovals",
        "3 purple patterned squiggles, 3 purple solid squiggles, 2 purple patterned squiggles",
    ),
)
