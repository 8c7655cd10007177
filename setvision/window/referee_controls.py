"""What the keys in the window of `referee` ask of the game."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from setvision.errors import SetvisionError
from setvision.game.cards import Card, card_from_code
from setvision.geometry import Box
from setvision.play import actions
from setvision.play.game import Game
from setvision.play.replay import replay_of
from setvision.table.events import Event, announcement_of
from setvision.tracking.state import TableState
from setvision.window import keys
from setvision.window.referee_keys import BUZZERS, LETTERS, OVERRULES, action_for
from setvision.window.replay_player import ReplayPlayer
from setvision.window.sounds import Sounds
from setvision.window.table_view import TableView, stepped

Report = Callable[[Event], None]

_OTHER_TAKES = {"[": -1, keys.UP: -1, keys.PAGE_UP: -1, "]": 1, keys.DOWN: 1, keys.PAGE_DOWN: 1}
_ASKS_WHO = {"w": "w", "+": "+", "=": "+", "-": "-"}


class GameTable:
    """The game's cards, as a `TableView` wants them. `view` is the game as it was last drawn."""

    def __init__(self, game: Game) -> None:
        self._game, self.view = game, game.view

    @property
    def state(self) -> TableState:
        return self.view.table

    def correct(self, card_id: int, card: Card) -> None:
        self._game.act(actions.correct, card_id, card)

    def choose_area(self, box: Box | None) -> None:
        self._game.act(actions.choose_area, box)


class RefereeControls:
    """What the host is in the middle of, and the action that each key then means. A buzzer always buzzes."""

    def __init__(self, game: Game, sounds: Sounds, report: Report) -> None:
        self._game, self._sounds, self._report = game, sounds, report
        self.table = TableView(GameTable(game))
        self.replay: ReplayPlayer | None = None
        self.asking_who: str | None = None
        """The key that waits for a player: "w", "+" or "-"."""
        self.guess: Card | None = None
        self.helping = self.quitting = False
        self.note = ""

    @property
    def is_pointing(self) -> bool:
        """Whether as many cards are clicked as make a take."""
        return len(self.table.chosen) == self.table.table.view.variant.take

    @property
    def call_in_hand(self) -> int | None:
        """The take that the host's keys are about: the one replayed, else the newest open one, else the last."""
        view = self.table.table.view
        if self.replay:
            return self.replay.replay.call
        return view.questions[0].call if view.questions else len(view.calls) or None

    def announce(self, events: Sequence[Event]) -> None:
        for event in events:
            self._report(event)
            if said := announcement_of(event):
                self.note = ""
                self._sounds.play(said.tone)

    @contextmanager
    def acting(self) -> Iterator[None]:
        """What the game refuses becomes the note on screen."""
        self.note, self.table.table.view = "", self._game.view
        try:
            yield
        except SetvisionError as error:
            self.note = str(error)

    def key(self, key: str, pressed_at: float | None) -> None:
        players = self._game.ledger.players
        if key in BUZZERS[: len(players)]:
            self.announce(self._game.act(actions.buzz, players[BUZZERS.index(key)], pressed_at))
            return
        was_helping, self.helping = self.helping, key in ("?", "/") and not self.helping
        if (was_helping and key == keys.ESCAPE) or (self.replay and self.replay.key(key)):
            return
        if key in LETTERS[: len(players)]:
            self.name(players[LETTERS.index(key)])
        elif key in keys.FEATURE_KEYS or (key in BUZZERS[:4] and not players):
            self.step_feature(int(key[-1]) - 1)
        elif key in OVERRULES:
            self.announce(self._game.act(actions.overrule, self._needed_call(), OVERRULES[key]))
            self.replay = None
        elif key in _OTHER_TAKES and (self.replay or key in ("[", "]")):
            self._open_replay(_OTHER_TAKES[key])
        else:
            self._change_what_is_shown(key)
            self._command(key)

    def name(self, player: str) -> None:
        """A player's letter, or a click on the name, answers whatever is being asked."""
        act = self._game.act
        if self.asking_who == "w":
            events = act(actions.wrong_call, player)
        elif self.asking_who:
            events = act(actions.adjust, player, 1 if self.asking_who == "+" else -1)
        elif self.guess:
            events = act(actions.guess, player, self.guess)
        elif self.is_pointing:
            events = act(actions.point_at, [seen.id for seen in self.table.chosen], player)
        else:
            events = act(actions.award if self.replay else actions.assign, self._needed_call(), player)
        self.announce(events)
        self.clear()

    def step_feature(self, feature: int) -> None:
        if self.guess:
            self.guess = stepped(self.guess, feature, self.table.table.state)
        else:
            self.table.correct(feature)

    def clear(self) -> None:
        self.replay = self.asking_who = self.guess = None
        self.table.unchoose()

    def _check(self, action: actions.Action[...]) -> None:
        if reason := action.refusal(self._game):
            raise SetvisionError(reason)

    def _needed_call(self) -> int:
        if self.call_in_hand is None:
            raise SetvisionError("No cards have been taken yet.")
        return self.call_in_hand

    def _open_replay(self, step: int) -> None:
        """Of the last take, or of the one `step` from that being replayed."""
        numbers = [call.number for call in self.table.table.view.calls if call.has_replay]
        if not numbers:
            raise SetvisionError("No cards have been taken yet.")
        place = numbers.index(self.replay.replay.call) + step if self.replay else len(numbers) - 1
        player = ReplayPlayer(replay_of(self._game, numbers[min(max(place, 0), len(numbers) - 1)]))
        self.clear()
        self.replay = player

    def _change_what_is_shown(self, key: str) -> None:
        view = self.table.table.view
        if key == keys.ESCAPE or (key == "r" and self.replay):
            self.clear()
        elif key == "r":
            self._open_replay(0)
        elif key in _ASKS_WHO:
            self._check(actions.wrong_call if key == "w" else actions.adjust)
            self.clear()
            self.asking_who = _ASKS_WHO[key]
        elif key == "l":
            self._check(actions.guess)
            self.clear()
            self.guess = card_from_code((0, 0, 0, 0), view.angular)

    def _command(self, key: str) -> None:
        game, allowed = self._game, self.table.table.view.allowed
        if key == keys.ENTER and self.is_pointing:
            self.announce(game.act(actions.point_at, [seen.id for seen in self.table.chosen]))
            self.clear()
        elif key not in _ASKS_WHO and (action := action_for(key, allowed)):
            if key == "e":
                self.clear()
            self.announce(game.act(action))
        elif key == "m":
            self._sounds.muted = not self._sounds.muted
            self.note = f"Sound is {'off' if self._sounds.muted else 'on'}."
        self.quitting |= key == "q"
