"""What every screen says just now."""

from __future__ import annotations

import math

from setvision.referee.announcing import LOST_TRACK, about_call, about_halt, about_no_set, about_result
from setvision.referee.referee import Referee
from setvision.table.events import Announcement
from setvision.wording import capitalised, counted, spelled

_SHOWN_SECONDS = 8
_BRIEF_SECONDS = 2.5


def banner(referee: Referee, latest: Announcement | None = None, age: float = 0) -> Announcement:
    """`latest` is the last announcement, made `age` seconds ago. One about a call is worded as that now stands."""
    ledger = referee.ledger
    if ledger.over:
        return about_result(ledger)
    if referee.halt:
        return about_halt(referee.halt)
    if holder := referee.buzzers.holder:
        left = counted(round(referee.buzzers.seconds_left(referee.frame_time)), "second")
        return Announcement(f"{holder} has the table.", f"{left} to take {ledger.variant.a_noun}.")
    owing = [call for call in ledger.calls.owing() if not set(call.owed).isdisjoint(ledger.in_play)]
    waiting = ledger.calls.wanted_back() or owing
    if latest and age < (_BRIEF_SECONDS if latest.brief or waiting or not referee.begun else _SHOWN_SECONDS):
        return about_call(ledger.calls[latest.call - 1], ledger) if latest.call else latest
    if not referee.begun:
        return _before_the_game(referee)
    if referee.state.lost:
        return LOST_TRACK
    return about_call(waiting[-1], ledger) if waiting else _between_rulings(referee)


def _before_the_game(referee: Referee) -> Announcement:
    layout = spelled(referee.ledger.variant.layout)
    if referee.opening.awaits_host:
        return Announcement("Not started yet.", "Nothing counts until the host starts the game.")
    if referee.opening.left_over is not None:
        return Announcement("A new game.", f"Gather the cards, shuffle, and deal {layout}. Nothing counts until then.")
    if referee.ledger.in_play:
        return Announcement("Show me the table.", "The game goes on once I can see it.")
    return Announcement(f"Deal {layout} cards.")


def _between_rulings(referee: Referee) -> Announcement:
    variant, stock = referee.ledger.variant, referee.stock
    if referee.is_taking:
        return Announcement("Cards are being taken.")
    if kept := len(stock.kept_out()):
        back = "Put the card back." if kept == 1 else f"Put the {spelled(kept)} cards back."
        return Announcement(back, f"{capitalised(variant.a_noun)} is {spelled(variant.take)} cards.", "unsure")
    if left := referee.prompts.guessing_left(referee.frame_time):
        return Announcement(
            "Name the last card.", f"No {variant.noun} is left. {counted(math.ceil(left), 'second')} to go."
        )
    if referee.prompts.no_set and referee.ledger.rules.announce_no_set and stock.in_deck():
        return about_no_set(variant)
    if stock.is_full():
        return Announcement("Play on." if referee.ledger.calls else f"Look for {variant.a_noun}!")
    lying = len(stock.cards)
    wanted = variant.layout - lying if lying < variant.layout else (variant.layout - lying) % variant.take
    face_up = stock.in_deck() - variant.last_card_down
    if variant.last_card_down and (not face_up or (referee.ledger.joined and wanted == 1)):
        return Announcement("One card is missing.", "If it is the last card, turn it over and lay it with the rest.")
    detail, wanted = "The last card stays face down." * (face_up < min(wanted, stock.in_deck())), min(wanted, face_up)
    return Announcement(f"Deal {spelled(wanted)} more {'card' if wanted == 1 else 'cards'}.", detail)
