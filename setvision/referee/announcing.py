"""What players are told. Nothing here gives away a set unless a house rule asks for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from setvision.referee.ledger import Call, Ledger, Outcome, cards_in
from setvision.referee.referee import Referee
from setvision.referee.results import BAD_SUM, result_sentence
from setvision.tracking.events import Event
from setvision.wording import counted, listed

Tone = Literal["set", "wrong", "unsure", "plain"]

_SHOWN_SECONDS = 8


@dataclass(frozen=True)
class Announcement:
    headline: str
    detail: str = ""
    tone: Tone = "plain"

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def about_call(call: Call, ledger: Ledger) -> Announcement:
    whose = f", {call.player}" if call.player else ""
    put_back = " Put the cards back." if call.out else ""
    if why := ledger.standings().barred.get(call.number):
        return Announcement("It does not count.", why + put_back, "wrong")
    if call.outcome is Outcome.SET:
        return Announcement(f"Set{whose}!", "Awarded by the host." if call.awarded else _why(call), "set")
    if call.outcome is Outcome.NOT_SET:
        why = _why(call) if call.reason.startswith("Not a set") or not call.cards else "Ruled by the host."
        return Announcement(f"{'Not a set' if call.cards else 'Wrong call'}{whose}.", why + put_back, "wrong")
    if call.outcome is Outcome.EARLY:
        return Announcement(f"Too early{whose}.", "Wait until the deal is finished." + put_back, "wrong")
    if call.outcome is Outcome.UNSURE:
        return Announcement(
            "I cannot tell.", f"{call.reason.split('. ')[0].rstrip('.')}. Was take {call.number} a set?", "unsure"
        )
    return Announcement(f"Take {call.number} does not count.", put_back.strip() if call.outcome is Outcome.BACK else "")


def _why(call: Call) -> str:
    reason = call.reason.removeprefix("A set: ").removeprefix("Not a set: ")
    return reason[:1].upper() + reason[1:]


def about_event(event: Event, ledger: Ledger) -> Announcement | None:
    """None for an event that players need not hear of."""
    name = event["event"]
    if name in ("take", "early-grab", "wrong-call", "amend"):
        return about_call(ledger.calls[event["call"] - 1], ledger)
    if name == "return" and event["won"]:
        if event["whole"]:
            return Announcement("A won set is back on the table.", "It no longer counts.", "unsure")
        return Announcement(
            "A won card is back on the table.", f"Take away {listed(cards_in(event['cards']))}.", "unsure"
        )
    if name == "no-set" and ledger.rules.announce_no_set:
        return Announcement("No set: deal three more.")
    if name == "buzz" and event["first"]:
        return Announcement(f"{event['player']} buzzed.")
    if name == "hint":
        return Announcement("Hint:", f"a set has {listed(cards_in(event['cards']))}.")
    if name in ("claim", "notice", "paused", "resumed", "game-over"):
        headline, _, detail = event["reason"].partition(". ")
        return Announcement(
            headline + "." * bool(detail), detail, "unsure" if event.get("verdict") == "unsure" else "plain"
        )
    plain = {"return": "The cards are back.", "undo": "Undone."}.get(name)
    return Announcement(plain) if plain else None


def banner(referee: Referee, latest: tuple[float, Announcement] | None) -> Announcement:
    """What the screen says now. `latest` is the last announcement, with its time."""
    ledger, now = referee.ledger, referee.state.time
    if ledger.over:
        warning = f" {BAD_SUM}" if ledger.over["adds_up"] is False else ""
        return Announcement("Game over.", result_sentence(ledger).removeprefix("Game over.").strip() + warning, "set")
    if referee.paused:
        return Announcement("Paused.", referee.paused.partition(". ")[2], "unsure")
    if referee.buzzers.holder:
        return Announcement(
            f"{referee.buzzers.holder} has the table.",
            f"{referee.buzzers.seconds_left(now):.0f} seconds to take a set.",
        )
    wanted = ledger.wanted_back()
    if latest and now - latest[0] < (_SHOWN_SECONDS / 3 if wanted else _SHOWN_SECONDS):
        return latest[1]
    if wanted:
        return about_call(wanted[-1], ledger)
    if referee.no_set and ledger.rules.announce_no_set:
        return Announcement("No set: deal three more.")
    if not referee.state.cards:
        return Announcement("Deal twelve cards.")
    return Announcement("Play on." if referee.deal_is_complete else "Waiting for the deal.")


def open_calls(ledger: Ledger) -> list[Call]:
    """Takes that wait for the host to say whether they were sets, or whose."""
    unowned = (Outcome.SET, Outcome.NOT_SET) if ledger.players else ()
    return [
        call
        for call in ledger.calls
        if (call.outcome is Outcome.UNSURE and call.out) or (call.outcome in unowned and not call.player)
    ]


def open_question(call: Call) -> str:
    if call.outcome is Outcome.UNSURE:
        return f"Was take {call.number} a set ({listed(call.cards)})?"
    return f"Whose was take {call.number}?"


def deck_sentence(referee: Referee) -> str:
    left = referee.deck_left
    return "Cards left in the deck: unknown" if left is None else f"{counted(left, 'card')} left in the deck"
