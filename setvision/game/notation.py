"""Cards as people type and read them: "2 striped orange ovals", in any order and letter case."""

from __future__ import annotations

from dataclasses import dataclass

from setvision.errors import CardError, SetvisionError
from setvision.game.cards import FEATURES, Card, Colour
from setvision.game.vocabulary import EXAMPLE, features_in
from setvision.wording import listed

RED_NAMES = ("red", "orange")
"""What people call `Colour.RED`, by the ink of their deck. A parameter named `red` is one of these."""


@dataclass(frozen=True)
class Worded:
    """A card with a word for each feature, in the singular and in the order of FEATURES."""

    card: Card
    words: tuple[str, ...]

    def __str__(self) -> str:
        _, colour, filling, shape = self.words
        return f"{self.card.number} {colour} {filling} {plural(shape) if self.card.number > 1 else shape}"


def red_named(name: str) -> str:
    """One of RED_NAMES, as people type it. Raises SetvisionError."""
    if (word := str(name).strip().casefold()) not in RED_NAMES:
        raise SetvisionError(f'The colour name must be {listed(RED_NAMES, "or")}, not "{name}".')
    return word


def colour_name(card: Card, red: str = "red") -> str:
    return red if card.colour is Colour.RED else card.colour.value


def standard_words(card: Card, red: str = "red") -> Worded:
    return Worded(card, (str(card.number), colour_name(card, red), card.filling.value, card.shape.value))


def name_of(card: Card, red: str = "red") -> str:
    """As in "2 orange patterned ovals"."""
    return str(standard_words(card, red))


def spoken_name(card: Card, red: str = "red") -> str:
    """As in "one empty purple oval", for a sentence."""
    shape = plural(card.shape.value) if card.number > 1 else card.shape.value
    return f"{('one', 'two', 'three')[card.number - 1]} {card.filling} {colour_name(card, red)} {shape}"


def plural(word: str) -> str:
    return "S shapes" if word == "S" else word + ("es" if word.endswith(("s", "x")) else "s")


def parse_card(text: str) -> Card:
    """The card that `text` describes, such as "two striped orange pills". Raises CardError."""
    return parse_worded(text).card


def parse_worded(text: str) -> Worded:
    """The card that `text` describes, with the words that were used."""
    named = features_in(text)
    if missing := [feature for feature in FEATURES if feature not in named]:
        raise CardError(f'"{" ".join(text.split())}" has no {listed(missing, "or")}. {EXAMPLE}')
    values, words = zip(*(named[feature] for feature in FEATURES), strict=True)
    return Worded(Card(*values), words)
