"""The host's keys and clicks in the window of `referee`, and the lines that list them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from setvision.errors import SetvisionError
from setvision.geometry import Point
from setvision.overlay.scoreboard import drawable, score_cell_at
from setvision.play.game import Game
from setvision.referee import actions, arranging
from setvision.referee.announcing import Announcement
from setvision.table.events import Buzz, Event, Outcome
from setvision.window.display import ESCAPE
from setvision.window.replay_player import ReplayPlayer
from setvision.window.sounds import Sounds
from setvision.window.table_view import CORRECTING_KEYS, TableView

Report = Callable[[Event, Announcement | None], None]

_BUZZER_KEYS, _PLAYER_KEYS = "12345678", "asdfghjk"
_OVERRULES = {"y": Outcome.SET, "x": Outcome.NOT_SET, "v": Outcome.VOID, "b": Outcome.BACK}
_SEAT_REACH = 0.12
_RULING_KEYS = "Y set   X not a set   V void   B cards back   U undo"
_KEYS = (
    f'R replay   N "no set?"   W wrong call   {_RULING_KEYS}   E end or new game   M mute   Q quit'
    "   |   Drag a name to move its seat"
)
_REPLAY_KEYS = (
    f"Space pause   Z slow   , . frame by frame   [ ] other takes   {_RULING_KEYS}   R close"
    "   |   A player's letter awards the take"
)


class RefereeControls:
    """The half of `RefereeScreen` that listens."""

    def __init__(self, view: TableView, game: Game, sounds: Sounds, report: Report) -> None:
        self.quitting = False
        self._view, self._game, self._sounds, self._report = view, game, sounds, report
        self._replay: ReplayPlayer | None = None
        self._marking_wrong_call = False
        self._note = ""

    def key(self, key: str) -> None:
        self._act(lambda: self._handle(key))

    def click(self, point: Point) -> None:
        players = self._game.ledger.players
        cell = score_cell_at(point, self._view.size_wh, len(players))
        player = self._seat_near(point) if cell is None else players[cell]
        if player:
            self._act(lambda: self._name(player))
        else:
            self._view.choose(point, most=1)

    def drag(self, start: Point, end: Point) -> None:
        width, height = self._view.size_wh
        if player := self._seat_near(start):
            self._act(lambda: self._do(arranging.move_seat, player, (end[0] / width, end[1] / height)))
        else:
            self._view.choose_area(start, end)

    def _do(self, action: Callable[..., object], *arguments: object) -> None:
        self._announce(self._game.act(action, *arguments))

    @property
    def _call_in_hand(self) -> int:
        """The take that the host's keys are about: the one replayed, else the oldest open one, else the last."""
        ledger = self._game.ledger
        if not ledger.calls:
            raise SetvisionError("No cards have been taken yet.")
        return (
            self._replay.call
            if self._replay
            else next((each.call for each in self._game.view.questions), len(ledger.calls))
        )

    def _act(self, action: Callable[[], object]) -> None:
        self._note = ""
        try:
            action()
        except SetvisionError as error:
            self._note = str(error)

    def _announce(self, happened: Sequence[Event]) -> None:
        for event in happened:
            announcement = self._game.say(event)
            self._report(event, announcement)
            if announcement:
                self._note = ""
                self._sounds.play(announcement.tone)

    def _handle(self, key: str) -> None:
        players = self._game.ledger.players
        if (self._replay and self._replay.key(key)) or self._view.correct(key):
            return
        if key in _PLAYER_KEYS[: len(players)] or (key in _BUZZER_KEYS[: len(players)] and self._marking_wrong_call):
            self._name(players[(_PLAYER_KEYS + _BUZZER_KEYS).index(key) % len(_PLAYER_KEYS)])
        elif key in _BUZZER_KEYS[: len(players)]:
            self._do(actions.buzz, players[_BUZZER_KEYS.index(key)])
        elif key in _OVERRULES:
            self._do(actions.overrule, self._call_in_hand, _OVERRULES[key])
            self._replay = None
        elif key in "r[]" and (key != "r" or not self._replay):
            self._open_replay(1 if key == "]" else -1)
        else:
            self._command(key)

    def _open_replay(self, step: int) -> None:
        """Of the last take, or of the one `step` from that being replayed."""
        last = len(self._game.ledger.calls)
        number = min(last, max(1, self._replay.call + step)) if self._replay else last or self._call_in_hand
        clip = [(shot.time, shot.jpeg) for shot in self._game.evidence.dispute(number).frames]
        buzzes = [
            each for each in self._game.events if isinstance(each, Buzz) and clip[0][0] <= each.time <= clip[-1][0]
        ]
        self._replay = ReplayPlayer(number, clip, buzzes)

    def _command(self, key: str) -> None:
        self._marking_wrong_call = key == "w" and bool(self._game.ledger.players)
        if key in (ESCAPE, "r"):
            self._replay = None
            self._view.unchoose()
        elif key == "n":
            self._do(actions.claim_no_set)
        elif key == "u":
            self._do(actions.undo)
        elif key == "m":
            self._sounds.muted = not self._sounds.muted
            self._note = f"Sound is {'off' if self._sounds.muted else 'on'}."
        elif key == "e" and self._game.ledger.over:
            self._replay = None
            self._announce(self._game.next_game())
        elif key == "e":
            self._do(actions.end_game)
        self.quitting = key == "q"

    def _name(self, player: str) -> None:
        if self._marking_wrong_call:
            self._do(actions.mark_wrong_call, player)
        elif self._replay or self._game.ledger.calls[self._call_in_hand - 1].outcome is Outcome.UNSURE:
            self._do(actions.award, self._call_in_hand, player)
        else:
            self._do(actions.assign, self._call_in_hand, player)
        self._marking_wrong_call, self._replay = False, None

    def _seat_near(self, point: Point) -> str | None:
        where = (point[0] / self._view.size_wh[0], point[1] / self._view.size_wh[1])
        return next(
            (name for name, seat in self._game.ledger.seats.items() if math.dist(seat, where) < _SEAT_REACH), None
        )

    def _asking(self) -> str:
        if self._marking_wrong_call:
            return "Whose wrong call? Press the player's key, or click the name."
        if chosen := self._view.chosen:
            return f"Card {chosen[0].id}: {chosen[0]}. {CORRECTING_KEYS} Esc when done."
        if waiting := self._game.view.questions:
            how = "Press Y or X." if waiting[0].kind == "was-set" else "Press the letter, or click the name."
            return self._note or f"{waiting[0].text} {how}"
        return self._note

    def _key_list(self) -> str:
        players = self._game.ledger.players
        own = "   ".join(
            f"{name}: {buzzer} buzz, {letter.upper()} credit"
            for name, buzzer, letter in zip(players, _BUZZER_KEYS, _PLAYER_KEYS, strict=False)
        )
        return drawable(f"{_REPLAY_KEYS if self._replay else _KEYS}   |   {own}".removesuffix("   |   "), players)
