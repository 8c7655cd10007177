"""What was seen: each card's outline, reading and certainty."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import product
from typing import Any

from setvision.errors import CardError
from setvision.game.cards import Card, Colour, Filling, Shape, card_from_code, card_json, edition_of
from setvision.geometry import Quad, size_among
from setvision.wording import listed

PLAUSIBLE = 0.015
"""A feature's value with at least this probability cannot be ruled out."""

_LEAST_SIZE, _MOST_SIZE = 0.4, 1.6  # In area, against the cards nearby.


class Doubt(Enum):
    """Why a reading is not certain: what is wrong with one card or with several, and what to do about it."""

    GLARE = ("is under glare", "are under glare", "Tilt the camera")
    COVERED = ("is partly covered", "are partly covered", "Spread the cards out")
    CUT_OFF = ("is cut off", "are cut off", "Move the camera back")
    SMALL = ("is too far away", "are too far away", "Move closer")
    SLANT = ("is seen from too low", "are seen from too low", "Raise the camera")
    SHADOW = ("is partly in shadow", "are partly in shadow", "Light the table evenly")
    TINTED = ("is under coloured light", "are under coloured light", "Use white light")
    TWO_COLOURS = ("shows two colours", "show two colours", "Move the camera closer")
    BRIGHT = ("is too bright", "are too bright", "Dim the light")
    DARK = ("is too dark", "are too dark", "Add light")
    BLURRED = ("is blurred", "are blurred", "Hold the camera still")
    NO_COLOUR = ("shows no colour", "show no colour", "Use a colour photo")
    TWICE = ("reads the same as another card", "read the same as other cards", "Look at both")
    MAYBE_NO_CARD = ("may not be a SET card", "may not be SET cards", "Clear other things away")
    UNCLEAR = ("is hard to read", "are hard to read", "Look closely")

    def __init__(self, fault: str, fault_of_many: str, remedy: str) -> None:
        self.fault, self.fault_of_many, self.remedy = fault, fault_of_many, remedy


@dataclass(frozen=True)
class Evidence:
    """How one feature was read. A reader that did not run leaves its fields empty. `$red` is that ink's word."""

    measurement: str = ""
    threshold: str = ""
    measured: str = ""
    learned: str = ""

    @property
    def answers(self) -> str:
        return f"measured {self.measured or 'not run'}; learned {self.learned or 'not run'}"


@dataclass(frozen=True)
class Reading:
    """What lies behind a card's best reading.

    `odds[feature][value]` are probabilities. `options[feature]` are the values that cannot be ruled out.
    """

    odds: tuple[tuple[float, ...], ...]
    options: tuple[tuple[int, ...], ...]
    doubt: Doubt | None = None
    explain: Callable[[], tuple[Evidence, ...]] = field(default=tuple, compare=False)
    """Puts the evidence into words, which is slow and seldom wanted."""
    hue: float | None = None
    """A red card's ink against its paper, in degrees: 0 is pure red, 30 orange, and below 0 is towards magenta."""

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.explain()

    @classmethod
    def known(cls, card: Card) -> Reading:
        odds = tuple(tuple(float(value == actual) for value in range(3)) for actual in card.code)
        return cls(odds, tuple((value,) for value in card.code))


@dataclass(frozen=True)
class SeenCard:
    """A card in a picture. `certain` is the promise that a referee may rule on it.

    `corners` go round the card, in pixels of the upright photo. A card added by typing has none.
    """

    id: int
    card: Card
    confidence: float
    certain: bool
    corners: Quad
    _reading: Reading = field(repr=False)

    @property
    def number(self) -> int:
        return self.card.number

    @property
    def colour(self) -> Colour:
        return self.card.colour

    @property
    def filling(self) -> Filling:
        return self.card.filling

    @property
    def shape(self) -> Shape:
        return self.card.shape

    def __str__(self) -> str:
        return str(self.card)


def closest_call(odds: Sequence[Sequence[float]]) -> tuple[int, tuple[int, ...]]:
    """The feature that is least sure, and its two likeliest values."""
    weakest = min(range(4), key=lambda feature: max(odds[feature]))
    return weakest, tuple(sorted(range(3), key=odds[weakest].__getitem__, reverse=True)[:2])


def reading_of(seen: SeenCard) -> Reading:
    return seen._reading


def with_reading(seen: SeenCard, reading: Reading) -> SeenCard:
    return replace(seen, certain=reading.doubt is None, _reading=reading)


def known_card(card_id: int, card: Card, corners: Quad = ()) -> SeenCard:
    """A card that a person named, which settles it."""
    return SeenCard(card_id, card, 1.0, True, corners, Reading.known(card))


def plausible_cards(seen: SeenCard, angular: Shape | None = None) -> list[Card]:
    """Every card that this could be, the best reading first."""
    angular = angular or edition_of([seen.card])
    others = (card_from_code(code, angular) for code in product(*reading_of(seen).options) if code != seen.card.code)
    return [seen.card, *others]


def is_out_of_scale(seen: SeenCard, others: Sequence[SeenCard], may_be_lifted: bool) -> bool:
    """Whether a doubtful card is so unlike its neighbours in size that it is a print on the cloth."""
    if seen.certain:
        return False
    size = size_among(seen.corners, [other.corners for other in others if other.certain])
    return size < _LEAST_SIZE or (size > _MOST_SIZE and not may_be_lifted)


def pick(cards: Sequence[SeenCard], ids: Iterable[int]) -> list[SeenCard]:
    """The cards with these ids. Raises CardError for an id that is not there."""
    by_id = {seen.id: seen for seen in cards}
    try:
        return [by_id[card_id] for card_id in ids]
    except KeyError as error:
        there = f"The ids are {listed(by_id)}." if cards else "No cards were found."
        raise CardError(f"There is no card {error.args[0]}. {there}") from None


def corrected(
    cards: Sequence[SeenCard], card_id: int | None, card: Card | None, corners: Quad = ()
) -> tuple[SeenCard, ...]:
    """The cards with one renamed, dropped (`card` is None) or added (`card_id` is None). Ids stay."""
    if card_id is None:
        next_id = max((seen.id for seen in cards), default=0) + 1
        return (*cards, known_card(next_id, card, corners)) if card else tuple(cards)
    [old] = pick(cards, [card_id])
    if card is None:
        return tuple(seen for seen in cards if seen is not old)
    new = with_reading(
        known_card(card_id, card, old.corners), replace(Reading.known(card), explain=reading_of(old).explain)
    )
    return tuple(new if seen is old else seen for seen in cards)


def scaled(cards: Sequence[SeenCard], factor_x: float, factor_y: float) -> tuple[SeenCard, ...]:
    """The cards as they lie in a resized picture."""
    return tuple(replace(seen, corners=tuple((x * factor_x, y * factor_y) for x, y in seen.corners)) for seen in cards)


def seen_json(seen: SeenCard) -> dict[str, Any]:
    return {
        "id": seen.id,
        **card_json(seen.card),
        "confidence": round(seen.confidence, 4),
        "certain": seen.certain,
        "corners": [[round(x), round(y)] for x, y in seen.corners],
    }


def doubted_as_twin(seen: SeenCard) -> SeenCard:
    """The card with its least sure feature open, since another reads just like it."""
    reading = reading_of(seen)
    weakest, two_best = closest_call(reading.odds)
    options = tuple(two_best if feature == weakest else values for feature, values in enumerate(reading.options))
    return with_reading(seen, replace(reading, options=options, doubt=Doubt.TWICE))
