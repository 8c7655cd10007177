"""`Game`: the public face of the game that every screen plays."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from pathlib import Path
from typing import Concatenate, Self

from setvision.pictures.arrays import Pixels
from setvision.play import actions
from setvision.play import game as play
from setvision.play.actions import Action, Arguments
from setvision.play.archive import Storage
from setvision.referee.party import first_setup
from setvision.table.events import Event
from setvision.video.frames import checked_frame


def _method(action: Action[Arguments]) -> Callable[Concatenate[Game, Arguments], list[Event]]:
    def method(self: Game, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> list[Event]:
        return self._game.act(action, *arguments, **keywords)

    method.__name__, method.__qualname__, method.__doc__ = action.name, f"Game.{action.name}", action.function.__doc__
    method.__dict__["__signature__"] = signature(action.function).replace(return_annotation="list[Event]")
    return method


class Game:
    """One refereed table. Feed it frames in order. Every method returns the events that it brings.

    `players` are in seat order, from the bottom of the picture clockwise. `rules` has the keys of the rules file.
    Each game is stored in a new folder under `record`; without it nothing is stored. An action that cannot be done
    raises SetvisionError.
    """

    def __init__(
        self,
        players: Iterable[str] = (),
        rules: Mapping[str, object] | None = None,
        record: str | os.PathLike[str] | None = None,
    ) -> None:
        storage = Storage(None if record is None else Path(record), warn=warnings.warn)
        self._game = play.Game(first_setup(players, rules), storage)
        self._game.open_record()

    def __repr__(self) -> str:
        return f"<Game {self.scores}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def scores(self) -> dict[str, int]:
        """Name to points."""
        return self._game.ledger.standings().scores

    @property
    def record(self) -> Path | None:
        """The folder of the game being played."""
        return self._game.record

    @property
    def allowed(self) -> frozenset[str]:
        """The names of the actions that make sense now."""
        return self._game.view.allowed

    @property
    def questions(self) -> dict[int, str]:
        """What the referee asks of the host, by the number of the call. The newest is first."""
        return {question.call: question.text for question in self._game.view.questions}

    def feed(self, time: float, frame_bgr: Pixels) -> list[Event]:
        """`time` is in seconds, and `frame_bgr` is a uint8 array of shape (height, width, 3)."""
        # The evidence keeps frames, and a caller may draw on this one or read the next into it.
        return self._game.feed(time, checked_frame(frame_bgr).copy())

    def next_game(self) -> list[Event]:
        """End this game. The next begins with a new deal, and its clock at zero."""
        return self.end() + self._game.act(actions.next_game)

    def close(self) -> None:
        """Finish writing the record, and let other processes open it."""
        self._game.close()

    buzz = _method(actions.buzz)
    claim_no_set = _method(actions.claim_no_set)
    guess = _method(actions.guess)
    hint = _method(actions.hint)
    point_at = _method(actions.point_at)
    wrong_call = _method(actions.wrong_call)
    adjust = _method(actions.adjust)
    assign = _method(actions.assign)
    award = _method(actions.award)
    overrule = _method(actions.overrule)
    undo = _method(actions.undo)
    start = _method(actions.start)
    pause = _method(actions.pause)
    resume = _method(actions.resume)
    end = _method(actions.end)
    set_players = _method(actions.set_players)
    add_player = _method(actions.add_player)
    remove_player = _method(actions.remove_player)
    rename_player = _method(actions.rename_player)
    move_seat = _method(actions.move_seat)
    set_rules = _method(actions.set_rules)
    set_joined = _method(actions.set_joined)
    correct = _method(actions.correct)
    choose_area = _method(actions.choose_area)
    keep_film = _method(actions.keep_film)
