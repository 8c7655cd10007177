"""The keys of the referee's window: the few that matter in each situation, and all of them."""

from __future__ import annotations

from collections.abc import Collection

from setvision.play import actions
from setvision.play.actions import Action
from setvision.table.events import Outcome
from setvision.window.keys import ENTER

BUZZERS, LETTERS = tuple("12345678"), tuple("asdfghjk")
OVERRULES = {"y": Outcome.SET, "x": Outcome.NOT_SET, "v": Outcome.VOID, "b": Outcome.BACK}
ACTION_KEYS: tuple[tuple[str, Action[...], str], ...] = (
    (ENTER, actions.start, "start with these cards"),
    ("u", actions.undo, "undo"),
    ("n", actions.claim_no_set, '"no set!"'),
    ("i", actions.hint, ""),
    ("w", actions.wrong_call, "wrong call"),
    ("p", actions.resume, "go on"),
    ("p", actions.pause, "pause"),
    ("e", actions.next_game, "new game"),
    ("e", actions.end, "end"),
)
"""Each with its words for the bottom line, if there is room for them."""

ALL_KEYS = (
    ("1 to 8", "Buzz"),
    ("A S D F G H J K", "Credit the take to player 1 to 8, as a click on the name does"),
    ("Y, X", "Rule that the take was a set, or was not"),
    ("V, B", "Void the take, or void it and ask for the cards back"),
    ("W, +, -", "Then a player's letter: mark a wrong call, give a point, or take one"),
    ("Click cards", "A verdict on them before they move. A player's letter, or Enter, makes it count"),
    ("F1 to F4", "Correct the number, colour, filling or shape of the card last clicked"),
    ("N, I", 'Answer "there is no set", or give a hint'),
    ("L", "Name the face-down last card, with F1 to F4 and then a player's letter"),
    ("U", "Undo the last thing done"),
    ("R", "Open or close the replay of the last take"),
    ("Left, Right", "Step the replay by a frame, as the comma and the full stop do"),
    ("Up, Down", "Replay the take before or after, as [ and ] do"),
    ("Space, Z, Enter", "Play or pause the replay, slow it, or go to the first touch"),
    ("Drag", "Move a name to its seat, or set the play area"),
    ("P, E", "Pause or go on; end the game, and then start another"),
    ("M, Q", "Mute; quit"),
)

IN_REPLAY = (("Left, Right", "step"), ("Space", "play"), ("Z", "slow"), ("Up, Down", "other takes"), ("R", "close"))
EDITING = (("F1 to F4", "correct it"), ("Esc", "clear"))
GUESSING = (("F1 to F4", "change the card"),)
CANCEL = (("Esc", "cancel"),)
WAS_IT_GOOD = (("Y", "yes"), ("X", "no"), ("V", "void"), ("R", "replay"))
AFTER_A_TAKE = (("R", "replay"), ("U", "undo"))


def offered(allowed: Collection[str]) -> list[tuple[str, str]]:
    """The keys whose actions make sense now, each with its effect."""
    return [(key.capitalize(), effect) for key, action, effect in ACTION_KEYS if effect and action.name in allowed]


def action_for(key: str, allowed: Collection[str]) -> Action[...] | None:
    """Of this key's actions, the one that makes sense now. Else the last, which will say why it does not."""
    bound = [action for each, action, _ in ACTION_KEYS if each == key]
    return next((action for action in bound if action.name in allowed), bound[-1]) if bound else None


def span(keys: tuple[str, ...], players: int) -> str:
    """The keys of so many players, as in "1 to 4" or "A S D"."""
    used = [key.upper() for key in keys[:players]]
    return f"1 to {len(used)}" if keys == BUZZERS and len(used) > 3 else " ".join(used)
