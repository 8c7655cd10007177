"""The players' phones: whose each is, which are open, and who is asking the host to let them play."""

from __future__ import annotations

from collections.abc import Callable

from setvision.play.game import Game
from setvision.referee.players import matching

_SILENT_SECONDS = 4


class Phones:
    """A phone is known by its key, which the evening stores."""

    def __init__(self, game: Game, clock: Callable[[], float]) -> None:
        self._game, self._clock = game, clock
        self._heard_at: dict[str, float] = {}
        self._asking: set[str] = set()

    def player_with(self, key: str) -> str | None:
        """Whose buzzer sends this key. Asking counts as a sign of life from it."""
        if key in self._game.evening.buzzers:
            self._heard_at[key] = self._clock()
        if player := self._player(key):
            self._asking.discard(key)
        return player

    @property
    def players(self) -> set[str | None]:
        """Those who have a buzzer open."""
        return set(map(self._player, self._open_keys))

    @property
    def newcomers(self) -> list[str]:
        """The names that open phones are asking to play under."""
        return [self._game.evening.buzzers[key] for key in self._open_keys if self.is_asking(key)]

    def is_asking(self, key: str) -> bool:
        return key in self._asking and key in self._game.evening.buzzers and not self._player(key)

    def ask(self, key: str) -> None:
        self._asking.add(key)
        self._heard_at[key] = self._clock()

    def turn_away(self, name: str | None) -> None:
        self._asking = {key for key in self._asking if self._game.evening.buzzers.get(key) != name}

    @property
    def _open_keys(self) -> list[str]:
        return [key for key, heard in list(self._heard_at.items()) if self._clock() - heard < _SILENT_SECONDS]

    def _player(self, key: str) -> str | None:
        name = self._game.evening.buzzers.get(key)
        return name and matching(name, self._game.ledger.lineup.players)
