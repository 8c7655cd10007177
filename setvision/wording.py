"""Small helpers for plain sentences."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_NEGATED = re.compile(r"^(un|no|half|semi|part)|less$")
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


def size_name(size: int) -> str:
    """Of so many bytes, as in "40 KB" or "3.2 MB"."""
    if size < 1e6:
        return f"{size / 1e3:.0f} KB"
    return f"{size / 1e6:.1f} MB" if size < 1e9 else f"{size / 1e9:.1f} GB"


def set_name(index: int) -> str:
    """A to Z, then A2 to Z2 and so on."""
    lap, letter = divmod(index, len(string.ascii_uppercase))
    return string.ascii_uppercase[letter] + (str(lap + 1) if lap else "")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append that offers the nearest known word, or nothing. "Unfilled" does not mean "filled"."""
    close = get_close_matches(word, list(known), n=1)
    if close and _NEGATED.search(word) and not _NEGATED.search(close[0].lower()):
        return ""
    return f' Did you mean "{close[0]}"?' if close else ""


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    return (
        unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(letter) in _DIRECTION_CONTROLS
    )
