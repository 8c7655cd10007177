"""The words that people use for a card's features."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from setvision.errors import CardError
from setvision.wording import suggestion

EXAMPLE = 'Type a card like "2 red striped ovals".'

_SYNONYMS = {
    "number": {"1": "one single", "2": "two double", "3": "three triple"},
    "colour": {"red": "orange", "green": "turquoise teal", "purple": "violet blue navy"},
    "filling": {
        "empty": "open hollow outline unfilled unshaded blank",
        "patterned": "striped shaded dotted speckled",
        "solid": "filled full",
    },
    "shape": {
        "diamond": "rhombus",
        "rectangle": "bar box",
        "oval": "pill capsule ellipse stadium",
        "squiggle": "wave s",
    },
}
_MEANINGS = {
    word: (feature, value)
    for feature, values in _SYNONYMS.items()
    for value, synonyms in values.items()
    for word in (value, *synonyms.split())
}
_OTHER_FORMS = {
    "rhombi": "rhombus",
    "outlined": "outline",
    "stripes": "striped",
    "speckles": "speckled",
    "dots": "dotted",
    "ss": "s",
}
_FILLERS = {"a", "an", "and", "card", "shape", "shaped", "shapes", "symbol", "symbols", "the", "with"}
# Hints and explanations put where a card lies, or its id, before its name: "top row, left: one empty purple oval".
_PLACE_OR_ID = re.compile(r"^(card \d+|[^:]*\b(row|top|bottom|left|right|middle)):")
_MAX_LETTERS = 200


def features_in(text: str) -> dict[str, tuple[str, str]]:
    """For each feature that `text` names: its JSON value, and the word used, in the singular. Raises CardError."""
    if len(text) > _MAX_LETTERS:
        raise CardError(f"That is too long for a card (over {_MAX_LETTERS} letters). {EXAMPLE}")
    shown = " ".join(text.split())
    named: dict[str, tuple[str, str]] = {}
    for word in _card_words(shown):
        feature, value = _MEANINGS[word]
        first_value, first_word = named.setdefault(feature, (value, "S" if word == "s" else word))
        if first_value != value:  # "S-shaped squiggles" only says one thing twice.
            raise CardError(f'"{shown}" has two {feature}s: {first_word} and {word}. Keep one.')
    return named


def value_of(feature: str, text: str) -> str:
    """The JSON value that `text` gives to one feature. Raises CardError."""
    named = features_in(text)
    if list(named) != [feature]:
        raise CardError(f'"{text}" is not a {feature}. Choose from {", ".join(_SYNONYMS[feature])}.')
    return named[feature][0]


def _card_words(shown: str) -> Iterator[str]:
    plain = re.sub("['\u2019]s", "", unicodedata.normalize("NFKC", shown).casefold())
    for token in re.findall(r"\d+|[^\W\d_]+", _PLACE_OR_ID.sub("", plain)):
        forms = (token, _OTHER_FORMS.get(token), token.removesuffix("s"), token.removesuffix("es"))
        if word := next((form for form in forms if form in _MEANINGS), None):
            yield word
        elif token.isdigit():
            raise CardError(f'"{shown}" has the number {token}. A card shows 1, 2 or 3 symbols.')
        elif token not in _FILLERS:
            raise CardError(
                f'"{token}" in "{shown}" is not a card word.{suggestion(token, _MEANINGS) or " " + EXAMPLE}'
            )
