"""`Game`: the public face of the game that every screen plays."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.game.typed import worded
from setvision.pictures.arrays import Pixels
from setvision.play import game as play
from setvision.play.keeping import Keeping
from setvision.referee import actions, arranging
from setvision.referee.results import first_setup
from setvision.table.events import Event, Outcome
from setvision.video.frames import checked_frame
from setvision.wording import listed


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
        keeping = Keeping(None if record is None else Path(record), warn=warnings.warn)
        self._game = play.Game(first_setup(players, rules), keeping)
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

    def feed(self, time: float, frame_bgr: Pixels) -> list[Event]:
        """`time` is in seconds, and `frame_bgr` is a uint8 array of shape (height, width, 3)."""
        # The evidence keeps frames, and a caller may draw on this one or read the next into it.
        return self._game.feed(time, checked_frame(frame_bgr).copy())

    def buzz(self, player: str) -> list[Event]:
        """The first buzz holds the table, and gets the next take."""
        return self._game.act(actions.buzz, player)

    def claim_no_set(self) -> list[Event]:
        return self._game.act(actions.claim_no_set)

    def guess(self, player: str, card: Card | str) -> list[Event]:
        """Name the last card, while it lies face down."""
        return self._game.act(actions.guess_last_card, player, worded(card).card)

    def wrong_call(self, player: str) -> list[Event]:
        """A spoken call came to nothing."""
        return self._game.act(actions.mark_wrong_call, player)

    def award(self, call: int, player: str) -> list[Event]:
        """Say whose take it was. A wrong take stays wrong."""
        return self._game.act(actions.award, call, player)

    def overrule(self, call: int, outcome: str) -> list[Event]:
        """Rule a take "set", "not-set", "void" or "back"."""
        if outcome not in (choices := (Outcome.SET, Outcome.NOT_SET, Outcome.VOID, Outcome.BACK)):
            raise SetvisionError(f'The outcome must be {listed(choices, "or")}, not "{outcome}".')
        return self._game.act(actions.overrule, call, Outcome(outcome))

    def undo(self) -> list[Event]:
        """Undo the last thing done. The event's `reason` says what that was."""
        return self._game.act(actions.undo)

    def set_players(self, players: Iterable[str]) -> list[Event]:
        """Whoever plays already keeps their seat and score."""
        return self._game.act(arranging.set_players, players)

    def set_rules(self, rules: Mapping[str, object]) -> list[Event]:
        """Change these rules from now on."""
        return self._game.act(arranging.set_rules, rules)

    def end(self) -> list[Event]:
        return self._game.act(actions.end_game)

    def next_game(self) -> list[Event]:
        """End this game. The next begins with a new deal, and its clock at zero."""
        return self._game.next_game()

    def close(self) -> None:
        """Finish writing the record, and let other processes open it."""
        self._game.close()
