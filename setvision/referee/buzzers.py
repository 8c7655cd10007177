"""The first buzz holds the table for a few seconds. First means first pressed, whichever came quicker."""

from __future__ import annotations

_STRAGGLER_SECONDS = 0.3  # How long a buzz from a phone waits for earlier ones that are still on their way.
_GRACE_SECONDS = 2.5  # A card is seen to be gone only once the hand is off its place.


class Buzzers:
    """Times are on the clock of the frames."""

    def __init__(self) -> None:
        self.holder: str | None = None
        self._since = self._until = 0.0
        self._waiting: dict[str, float] = {}
        self._decide_at = 0.0

    def seconds_left(self, now: float) -> float:
        return max(0, self._until - now) if self.holder else 0

    def press(self, player: str, now: float, pressed: float | None) -> None:
        """With no `pressed` time the buzz came by no network, and waits for nothing."""
        if not self._waiting:
            self._decide_at = now if pressed is None or self.holder else now + _STRAGGLER_SECONDS
        if player != self.holder:
            self._waiting.setdefault(player, now if pressed is None else min(pressed, now))

    def decide(self, now: float, hold_seconds: float, at_once: bool = False) -> list[tuple[str, float, bool]]:
        """The buzzes that can now be put in order: each player, when they pressed, and whether they were first."""
        if now < self._decide_at and not at_once:
            return []
        decided = []
        for player, pressed in sorted(self._waiting.items(), key=lambda buzz: buzz[1]):
            if first := self.holder is None:
                self.holder, self._since, self._until = player, pressed, now + hold_seconds
            decided.append((player, pressed, first))
        self._waiting = {}
        return decided

    def take(self, first_card_left: float) -> str | None:
        """The holder, who gets a take that began after the buzz."""
        return self.release() if first_card_left >= self._since else None

    def expired(self, now: float, taking: bool) -> str | None:
        """The holder, once the time has run out."""
        return self.release() if now > self._until + _GRACE_SECONDS * taking else None

    def release(self) -> str | None:
        holder, self.holder = self.holder, None
        return holder

    def follow(self, players: tuple[str, ...], renamed: tuple[str, str] | None) -> None:
        """A buzz goes with its player: to a new name, or out of the game."""
        names = {name: name for name in players} | dict([renamed] if renamed else [])
        self._waiting = {names[player]: pressed for player, pressed in self._waiting.items() if player in names}
        self.holder = names.get(self.holder or "")
