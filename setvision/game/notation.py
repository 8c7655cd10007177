"""Cards as people type them: "2 striped orange ovals", in any order and letter case."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from setvision.errors import CardError
from setvision.game.cards import FEATURES, Card, Colour, Filling, Shape
from setvision.wording import listed, suggestion

_SYNONYMS = {
    "number": {"1": "one single", "2": "two double", "3": "three triple"},
    "colour": {"red": "orange", "green": "turquoise teal", "purple": "violet blue"},
    "filling": {"empty": "open hollow outline", "patterned": "striped shaded dotted speckled", "solid": "filled full"},
    "shape": {"diamond": "rhombus", "rectangle": "bar box", "oval": "pill capsule ellipse", "squiggle": "wave s"},
}
_MEANINGS = {
    word: (feature, value)
    for feature, values in _SYNONYMS.items()
    for value, synonyms in values.items()
    for word in (value, *synonyms.split())
}
_OTHER_FORMS = {"rhombi": "rhombus", "outlined": "outline", "stripes": "striped", "ss": "s"}
_MAX_LETTERS = 200
_EXAMPLE = 'Type a card like "2 red striped ovals".'


@dataclass(frozen=True)
class Worded:
    """A card with a word for each feature, in the singular and in the order of FEATURES."""

    card: Card
    words: tuple[str, ...]


def standard_words(card: Card) -> Worded:
    return Worded(card, (str(card.number), card.colour.value, card.filling.value, card.shape.value))


def plural(word: str) -> str:
    return "S shapes" if word == "S" else word + ("es" if word.endswith(("s", "x")) else "s")


def parse_card(text: str) -> Card:
    """The card that `text` describes, such as "two striped orange pills". Raises CardError."""
    return parse_worded(text).card


def parse_worded(text: str) -> Worded:
    """The card that `text` describes, with the words that were used."""
    if len(text) > _MAX_LETTERS:
        raise CardError(f"That is too long for a card (over {_MAX_LETTERS} letters). {_EXAMPLE}")
    shown = " ".join(text.split())
    words: dict[str, str] = {}
    for token in re.findall(r"\d+|[^\W\d_]+", re.sub("['\u2019]s", "", unicodedata.normalize("NFKC", text).casefold())):
        word = _known_word(token, shown)
        feature = _MEANINGS[word][0]
        if feature in words:
            raise CardError(f'"{shown}" has two {feature}s: {words[feature]} and {word}. Keep one.')
        words[feature] = word
    if missing := [feature for feature in FEATURES if feature not in words]:
        raise CardError(f'"{shown}" has no {listed(missing, "or")}. {_EXAMPLE}')
    number, colour, filling, shape = (_MEANINGS[words[feature]][1] for feature in FEATURES)
    card = Card(int(number), Colour(colour), Filling(filling), Shape(shape))
    return Worded(card, tuple("S" if words[feature] == "s" else words[feature] for feature in FEATURES))


def _known_word(token: str, shown: str) -> str:
    for form in (token, _OTHER_FORMS.get(token), token.removesuffix("s"), token.removesuffix("es")):
        if form in _MEANINGS:
            return form
    if token.isdigit():
        raise CardError(f'"{shown}" has the number {token}. A card shows 1, 2 or 3 symbols.')
    raise CardError(f'"{token}" in "{shown}" is not a card word.{suggestion(token, _MEANINGS) or " " + _EXAMPLE}')
