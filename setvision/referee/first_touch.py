"""Who touched a take's cards first, in the words that every screen uses. In any doubt it names nobody."""

from __future__ import annotations

from dataclasses import dataclass

from setvision.table.events import Take, Touch
from setvision.wording import listed

_FRAME_SECONDS = 0.1  # No replay can show a smaller gap for certain.


@dataclass(frozen=True)
class Finding:
    """`first` is the player that it names as first, if any. `time` is that of the first touch."""

    sentence: str
    first: str | None = None
    time: float | None = None
    contested: bool = False
    """More than one hand reached the cards."""


def first_touch(take: Take) -> Finding:
    if not take.touches:
        return Finding("The camera could not tell who touched first.")
    earliest, *later = sorted(take.touches, key=lambda touch: touch.time)
    name, time = earliest.player, earliest.time
    rivals = [touch for touch in later if touch.player is None or touch.player != name]
    if not rivals:
        sentence = (
            f"Only {name} was seen to touch the cards." if name else "The camera could not tell whose hand it was."
        )
        return Finding(sentence, name, time)
    slack = max(take.touch_slack, _FRAME_SECONDS)
    if level := [touch for touch in rivals if round(touch.time - time, 3) <= slack]:
        return Finding(f"It is too close to call{_between([earliest, *level])}.", None, time, contested=True)
    if name is None:
        return Finding("The camera could not tell whose hand touched first.", None, time, contested=True)
    return Finding(f"{name} touched first, by {rivals[0].time - time:.1f} seconds.", name, time, contested=True)


def _between(touches: list[Touch]) -> str:
    """The names come in the order of the alphabet, which hints at nothing."""
    names = sorted({touch.player for touch in touches if touch.player}, key=str.casefold)
    return f" between {listed(names)}" if all(touch.player for touch in touches) else ""
