"""What the referee's window says besides the game's own words: what the host is in the middle of, and its keys."""

from __future__ import annotations

from setvision.game.verdict import Verdict
from setvision.overlay.bars import KeyList
from setvision.play.view import GameView
from setvision.table.claims import judge_seen
from setvision.table.events import Announcement
from setvision.window import referee_keys as keys
from setvision.window.referee_controls import RefereeControls
from setvision.wording import counted

_WHO = {"w": "Whose wrong call?", "+": "Who gets a point?", "-": "Who loses a point?"}
_HOW_TO_NAME = "Press the player's letter, or click the name."


def pointed_verdict(controls: RefereeControls, view: GameView) -> Verdict:
    return judge_seen(controls.table.chosen, None, "click it alone and correct it", view.variant, view.red)


def banner(controls: RefereeControls, view: GameView) -> Announcement:
    if not controls.is_pointing or view.phase == "paused":
        return view.banner
    verdict, noun = pointed_verdict(controls, view), view.variant.a_noun
    if verdict.verdict == "unsure":
        return Announcement("I cannot tell.", verdict.reason, "unsure")
    if verdict:
        return Announcement(f"Those are {noun}.", verdict.reason, "set")
    return Announcement(f"Those are not {noun}.", verdict.reason, "wrong")


def status(controls: RefereeControls, view: GameView, trouble: str | None) -> tuple[str, bool]:
    """The line under the banner, and whether it needs attention. A warning is never hidden by a question."""
    fault = view.camera_fault.headline if view.camera_fault else ""
    urgent = " ".join(filter(None, (controls.note or _asking(controls, view), fault, *view.warnings, trouble)))
    if urgent:
        return urgent, True
    return "    ".join(filter(None, (view.aiming, view.deck))), False


def keys_now(controls: RefereeControls, view: GameView) -> KeyList:
    if controls.helping:
        return (("Esc", "back"),)
    return (*_keys_that_matter(controls, view), ("?", "all keys"))


def _asking(controls: RefereeControls, view: GameView) -> str:
    if controls.asking_who:
        return f"{_WHO[controls.asking_who]} {_HOW_TO_NAME}"
    if controls.guess:
        return f"Whose guess? {_HOW_TO_NAME}"
    if controls.is_pointing:
        return f"Whose call? {_HOW_TO_NAME}" if view.players else "Press Enter to make it count."
    if chosen := controls.table.chosen:
        return f"Click {counted(view.variant.take - len(chosen), 'more card')} for a verdict."
    if view.questions and not controls.replay:
        question = view.questions[0]
        how = "Press Y or X." if question.kind == "was-set" else _HOW_TO_NAME
        return f"{question.text} {how}{' If you were just checking, press V.' * question.may_be_checking}"
    if view.calls and (contest := view.calls[-1].contest) and not controls.replay:
        return f"{contest.finding} To move the point, press the player's letter."
    return ""


def _keys_that_matter(controls: RefereeControls, view: GameView) -> KeyList:
    players = sum(player.seat is not None for player in view.players)

    def letters(effect: str) -> KeyList:
        return [(keys.span(keys.LETTERS, players), effect)] if players else []

    if controls.replay:
        return (*letters("award it"), *keys.IN_REPLAY)
    if controls.asking_who or controls.guess:
        return (*letters("the player"), *(keys.GUESSING if controls.guess else ()), *keys.CANCEL)
    if controls.table.chosen:
        return (
            (*letters("credit it"), ("Enter", "make it count"), *keys.CANCEL) if controls.is_pointing else keys.EDITING
        )
    if view.questions:
        return keys.WAS_IT_GOOD if view.questions[0].kind == "was-set" else (*letters("credit it"), *keys.AFTER_A_TAKE)
    if view.phase == "playing":
        buzzers = [(keys.span(keys.BUZZERS, players), "buzz")] if players else []
        last_card = [("L", "name the last card")] if "guess" in view.allowed else []
        replay = [("R", "replay")] if view.calls else []
        return (*buzzers, *last_card, *replay, *keys.offered(view.allowed), ("Q", "quit"))
    seats = [("Drag", "a name to its seat")] if "move_seat" in view.allowed else []
    return (*keys.offered(view.allowed), *seats, ("Q", "quit"))
