"""Small helpers for plain sentences."""

from __future__ import annotations

import string
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def counted(count: int, noun: str) -> str:
    """As in "1 card" or "12 cards"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """As in "1", "1 and 2" or "1, 2 and 3"."""
    *first, last = map(str, items)
    return f"{', '.join(first)} {joiner} {last}" if first else last


def spelled(number: int) -> str:
    """As in "three", for a number of cards."""
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def capitalised(text: str) -> str:
    """With a capital first, and the other letters as they are."""
    return text[:1].upper() + text[1:]


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02d}"


def set_name(index: int) -> str:
    """A to Z, then A2 to Z2 and so on."""
    lap, letter = divmod(index, len(string.ascii_uppercase))
    return string.ascii_uppercase[letter] + (str(lap + 1) if lap else "")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append that offers the nearest known word, or nothing."""
    close = get_close_matches(word, list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    return (
        unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(letter) in _DIRECTION_CONTROLS
    )
