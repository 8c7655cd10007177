"""The first buzz holds the table for five seconds."""

from __future__ import annotations

HOLD_SECONDS = 5
_GRACE_SECONDS = 1.5  # A card is seen to be gone only once the hand is off its place.


class Buzzers:
    def __init__(self) -> None:
        self.holder: str | None = None
        self._since = 0.0

    def seconds_left(self, now: float) -> float:
        return max(0, self._since + HOLD_SECONDS - now) if self.holder else 0

    def press(self, player: str, now: float) -> bool:
        """True if this buzz is the first."""
        if self.holder:
            return False
        self.holder, self._since = player, now
        return True

    def take(self, first_card_left: float) -> str | None:
        """The holder, who gets a take that began after the buzz."""
        return self.release() if first_card_left >= self._since else None

    def expired(self, now: float, taking: bool) -> str | None:
        """The holder, once the time has run out."""
        return self.release() if now - self._since > HOLD_SECONDS + _GRACE_SECONDS * taking else None

    def release(self) -> str | None:
        holder, self.holder = self.holder, None
        return holder
