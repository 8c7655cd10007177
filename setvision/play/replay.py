"""A replay as every screen shows it: the frames, what happened when, and who was first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from setvision.errors import SetvisionError
from setvision.play.game import Game
from setvision.record.replay_files import Clip, Frame
from setvision.referee.first_touch import Finding, first_touch
from setvision.referee.ledger import Ledger
from setvision.table.events import Buzz, Called, Take

_SAME_BUZZ_SECONDS = 0.5  # An eager player presses several times.


@dataclass(frozen=True)
class Mark:
    time: float
    kind: Literal["buzz", "touch", "ruling"]
    player: str | None = None

    @property
    def label(self) -> str:
        who = self.player or "Someone"
        return {"buzz": f"{who} buzzes", "touch": f"{who} touches", "ruling": "Ruling"}[self.kind]


@dataclass(frozen=True)
class Replay:
    """Times count from the first frame, where `sound` starts too. `marks` are in order of time."""

    call: int
    frames: tuple[Frame, ...]
    sound: bytes
    marks: tuple[Mark, ...]
    finding: str
    first_touch: float | None
    """None where it is unknown, or came before the first frame."""

    @property
    def deciding(self) -> int:
        """The frame to open on: that of the first touch, or else the first."""
        return self.frame_near(self.first_touch or 0)

    def frame_near(self, time: float) -> int:
        return min(range(len(self.frames)), key=lambda index: abs(self.frames[index].time - time))


def replay_of(game: Game, call: int) -> Replay:
    """Its frames and sound join the record. Raises SetvisionError where there is none."""
    ledger, buzzes = Ledger(), []
    for event in list(game.events):
        ledger.apply(event)
        if isinstance(event, Buzz):
            buzzes.append(Mark(event.time if event.pressed is None else event.pressed, "buzz", event.player))
        elif (renamed := ledger.just_renamed) and not ledger.over:
            buzzes = [replace(buzz, player=renamed[1]) if buzz.player == renamed[0] else buzz for buzz in buzzes]
    if not (made := next((each.made for each in ledger.calls if each.number == call), None)):
        raise SetvisionError("There is no replay of that.")
    return _laid_out(game.evidence.dispute(call), made, buzzes)


def _laid_out(clip: Clip, made: Called, buzzes: Sequence[Mark]) -> Replay:
    start, end = clip.frames[0].time, clip.frames[-1].time
    marks = [Mark(min(made.time, end), "ruling")]
    for buzz in buzzes:
        if not any(mark.player == buzz.player and abs(buzz.time - mark.time) < _SAME_BUZZ_SECONDS for mark in marks):
            marks.append(buzz)
    finding = Finding("No cards were taken.")
    if isinstance(made, Take):
        marks += [Mark(touch.time, "touch", touch.player) for touch in made.touches]
        finding = Finding("These cards were ruled on where they lay.") if made.pointed else first_touch(made)
    shown = sorted((mark for mark in marks if start <= mark.time <= end), key=lambda mark: mark.time)
    return Replay(
        made.call,
        tuple(replace(frame, time=round(frame.time - start, 3)) for frame in clip.frames),
        clip.sound,
        tuple(replace(mark, time=round(mark.time - start, 3)) for mark in shown),
        finding.sentence,
        finding.time - start if finding.time is not None and start <= finding.time <= end else None,
    )
