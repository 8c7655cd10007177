"""The keys by which buzzers say whose they are. They last through renames, new games and a resume."""

from __future__ import annotations

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

KEYS_NAME = "buzzers.json"


class PlayerKeys:
    """Any thread may call it. `changed` hears when there is something new to store."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._players: dict[str, str] = {}
        self._lock = threading.Lock()

    def key_for(self, player: str) -> str:
        """The same for every phone that picks this name."""
        with self._lock:
            key = next((key for key, name in self._players.items() if name == player), None)
            self._players[key := key or secrets.token_urlsafe(12)] = player
        self._changed()
        return key

    def holder_of(self, key: str) -> str | None:
        """The name that this key was last for. That player may have left since."""
        return self._players.get(key)

    def follow_renames(self, before: Sequence[str], after: Sequence[str]) -> None:
        """The players are in the same order, and some may have new names."""
        if len(before) != len(after) or not (
            renamed := {a: b for a, b in zip(before, after, strict=True) if a not in after}
        ):
            return
        with self._lock:
            self._players = {key: renamed.get(name, name) for key, name in self._players.items()}
        self._changed()

    def to_bytes(self) -> bytes | None:
        with self._lock:
            return json.dumps(self._players).encode() if self._players else None

    def load(self, record: Path) -> None:
        """Without a readable file, players pick their names again."""
        with suppress(OSError, ValueError, AttributeError, RecursionError):
            self._players = {key: str(name) for key, name in json.loads((record / KEYS_NAME).read_bytes()).items()}
