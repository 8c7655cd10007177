"""Players' names. Two spellings are one name when they differ only in case, spacing or Unicode form."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence

from setvision.errors import SetvisionError
from setvision.wording import printable, suggestion

MAX_PLAYERS = 8
MAX_NAME_LETTERS = 40
COMPUTER = "Computer"
"""Whom a solitaire player is up against."""

# Letters and symbols that draw nothing: Hangul's fillers, the empty Braille cell, and two more.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\u034f\U0001d159"


def name_key(name: str) -> str:
    """What all spellings of this name share."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    shown = (letter for letter in folded if unicodedata.category(letter) != "Cf" and letter not in _BLANKS)
    return " ".join("".join(shown).split())


def matching(name: str, players: Iterable[str]) -> str | None:
    """The player who is meant, as their name was first given."""
    known = list(players)
    return name if name in known else next((each for each in known if name_key(each) == name_key(name)), None)


def player_named(name: object, players: Sequence[str]) -> str:
    if (player := matching(str(name), players)) is None:
        raise SetvisionError(f'There is no player called "{name}".{suggestion(str(name), players)}')
    return player


def checked_players(names: Iterable[str]) -> tuple[str, ...]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise SetvisionError('Give the players as a list of names, like ["Ada", "Ben"].')
    players = tuple(map(_checked_name, names))
    if len(players) > MAX_PLAYERS:
        raise SetvisionError(f"There can be at most {MAX_PLAYERS} players, not {len(players)}.")
    for index, name in enumerate(players):
        if matching(name, players[:index]):
            raise SetvisionError(f'Two players are called "{name}". Give each their own name.')
    return players


def _checked_name(typed: object) -> str:
    name = typed.strip() if isinstance(typed, str) else ""
    if not name or len(name) > MAX_NAME_LETTERS or printable(name) != name:
        raise SetvisionError(f"A player's name must be 1 to {MAX_NAME_LETTERS} letters on one line.")
    if not any(unicodedata.category(letter)[0] in "LNPS" for letter in name_key(name)):
        raise SetvisionError("That name cannot be seen. Type one with letters.")
    return name
