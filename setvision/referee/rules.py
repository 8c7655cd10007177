"""House rules, and the checks on their values and on players' names."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from setvision.errors import SetvisionError
from setvision.wording import listed, printable, suggestion

PENALTIES = ("point", "sit-out", "none")
MAX_PLAYERS = 8
_MAX_NAME_LETTERS = 40
_MAX_SECONDS = 3600


@dataclass(frozen=True)
class HouseRules:
    """The names are the keys of the rules file."""

    penalty: str = "point"
    wait_for_deal: bool = False
    handicap: Mapping[str, float] = field(default_factory=dict)
    hint_after: float = 0
    announce_no_set: bool = False
    beginner: bool = False

    @property
    def deck_size(self) -> int:
        return 27 if self.beginner else 81

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def changed(self, settings: Mapping[str, object]) -> HouseRules:
        """A copy with these settings. Raises SetvisionError for a wrong key or value."""
        known = self.to_json()
        values: dict[str, Any] = {}
        for typed, value in settings.items():
            key = typed.strip().lower().replace("-", "_")
            if key not in known:
                raise SetvisionError(
                    f'"{typed}" is not a house rule.{suggestion(key, known) or f" They are {listed(known)}."}'
                )
            values[key] = _checked(key, value)
        return replace(self, **values)

    def check_players(self, players: Sequence[str]) -> None:
        for name in self.handicap:
            if name not in players:
                advice = suggestion(name, players) or " Name the players too."
                raise SetvisionError(f'"{name}" has a handicap but is not a player.{advice}')


def _checked(key: str, value: object) -> object:
    if key == "penalty":
        penalty = str(value).strip().lower().replace("_", "-").replace(" ", "-")
        if penalty not in PENALTIES:
            raise SetvisionError(f'The penalty must be {listed(PENALTIES, "or")}, not "{value}".')
        return penalty
    if key == "handicap":
        if not isinstance(value, Mapping):
            raise SetvisionError("A handicap gives a name and seconds, like handicap = { Ada = 5 }.")
        return {name.strip(): _seconds(f"The handicap of {name}", seconds) for name, seconds in value.items()}
    if key == "hint_after":
        return _seconds(key, value)
    if not isinstance(value, bool):
        raise SetvisionError(f"{key} must be true or false, without quotes, not {value!r}.")
    return value


def _seconds(what: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= _MAX_SECONDS:
        raise SetvisionError(f"{what} must be a number of seconds from 0 to {_MAX_SECONDS}, not {value!r}.")
    return float(value)


def checked_players(names: Sequence[str]) -> tuple[str, ...]:
    players = tuple(name.strip() for name in names)
    if len(players) > MAX_PLAYERS:
        raise SetvisionError(f"There can be at most {MAX_PLAYERS} players, not {len(players)}.")
    for name in players:
        if not name or len(name) > _MAX_NAME_LETTERS or printable(name) != name:
            raise SetvisionError(f"A player's name must be 1 to {_MAX_NAME_LETTERS} letters on one line.")
        if sum(unicodedata.normalize("NFC", other) == unicodedata.normalize("NFC", name) for other in players) > 1:
            raise SetvisionError(f'Two players are called "{name}". Give each their own name.')
    return players
