"""What players are told, worded from the events' data. Nothing here gives away a set unless it was asked for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from setvision.game import phrases
from setvision.game.cards import Card
from setvision.game.notation import spoken_name, standard_words
from setvision.game.variants import Variant
from setvision.referee.calls import Bar, Call
from setvision.referee.ledger import Ledger
from setvision.referee.players import COMPUTER
from setvision.referee.results import open_calls, winners
from setvision.table import events as ev
from setvision.table.events import Event, Halt, Outcome, Step, Topic
from setvision.wording import capitalised, clock, counted, listed, spelled

Tone = Literal["set", "wrong", "unsure", "plain"]

BAD_SUM = "The last cards do not add up: a take was wrong, or a card is lost or misread."

_HALTS = {
    Halt.HOST: ("Paused.", "The host will go on in a moment."),
    Halt.COVERED: ("I cannot see the table.", "The game is paused. Uncover the camera, or point it at the cards."),
    Halt.LOST: ("The camera has stopped.", "The game is paused. Start the camera again."),
    Halt.FROZEN: ("The picture is frozen.", "The game is paused. Start the camera again."),
    Halt.SWEPT: ("The table was swept.", "Lay the cards out again, or end the game."),
}
_STEPS = {
    Step.CALL: "{}",
    Step.AMEND: "the change to {}",
    Step.RETURN: "the point lost by putting back {}",
    Step.END: "the end of the game",
    Step.PLAYERS: "the change of players",
    Step.SEATS: "the change of seats",
    Step.RULES: "the change of rules",
}


@dataclass(frozen=True)
class Announcement:
    """`call` is the number of the call that it is about."""

    headline: str
    detail: str = ""
    tone: Tone = "plain"
    call: int | None = None
    brief: bool = False
    """It needs only a glance, and should soon give way."""

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def about_event(event: Event, ledger: Ledger) -> Announcement | None:
    """None for an event that players need not hear of. The ledger has taken the event in."""
    match event:
        case ev.Called() | ev.Amend():
            return about_call(ledger.calls[event.call - 1], ledger)
        case ev.Return():
            return _about_return(event, ledger)
        case ev.Claim():
            return _about_claim(event, ledger.variant)
        case ev.Hint():
            return _about_hint(event, ledger)
        case ev.Notice(topic=Topic() as topic):
            return _about_notice(topic, event, ledger)
        case ev.Paused(cause=Halt() as cause):
            return about_halt(cause)
        case ev.GameOver():
            return about_result(ledger)
        case ev.Undo(undid=Step() as step):
            return Announcement("Undone:", f"{step_name(step, event.call, ledger)}.")
    return _about_small_event(event, ledger)


def _about_small_event(event: Event, ledger: Ledger) -> Announcement | None:
    match event:
        case ev.NoSet() if ledger.rules.announce_no_set:
            return about_no_set(ledger.variant)
        case ev.Buzz(first=True):
            return Announcement(f"{event.player} buzzed.", brief=True)
        case ev.Resumed():
            return Announcement("The game goes on.", brief=True)
        case ev.Setup() if event.turned and event.players:
            return Announcement("The camera turned.", "The seats have turned with it.")
    return None


def about_call(call: Call, ledger: Ledger) -> Announcement:
    headline, detail, tone = _ruling(call, ledger)
    if call.is_wanted_back:
        detail += " Put the cards back."
    elif not set(call.owed).isdisjoint(ledger.in_play):
        detail += " Take the cards away."
    return Announcement(headline, detail.strip(), tone, call.number)


def _ruling(call: Call, ledger: Ledger) -> tuple[str, str, Tone]:
    whose, variant = f", {call.player}" if call.player else "", call.rules.played
    if call.outcome in (Outcome.VOID, Outcome.BACK):
        if call.made is None:
            return f"Call {call.number} is lost.", "The record is damaged here.", "unsure"
        return f"{capitalised(_call_name(call))} does not count.", "", "plain"
    if isinstance(call.made, ev.Adjust):
        points = counted(abs(call.points), "point")
        return f"{call.player} {'gets' if call.points > 0 else 'loses'} {points}.", "By the host's word.", "plain"
    if call.bar:
        return "It does not count.", _why_barred(call), "wrong"
    if call.outcome is Outcome.EARLY:
        return f"Too early{whose}.", "Wait until the deal is finished.", "wrong"
    if call.outcome is Outcome.UNSURE:
        return "I cannot tell.", f"{_why_unsure(call)} Was take {call.number} {variant.a_noun}?", "unsure"
    if isinstance(call.made, ev.Guess):
        name = spoken_name(call.made.card, ledger.red)
        if call.won:
            return f"Right{whose}!", f"The last card is {name}. Turn it over.", "set"
        return f"Wrong guess{whose}.", f"It is not {name}.", "wrong"
    if call.won and call.player == COMPUTER and COMPUTER not in ledger.players:
        return f"The computer found {variant.a_noun}.", f"{capitalised(_named(call.cards, ledger))}.", "wrong"
    if call.won:
        return f"{capitalised(variant.noun)}{whose}!", _why(call, "set", ledger), "set"
    once = " It costs nothing more." if call.player and call.player == call.fined_already else ""
    headline = f"Not {variant.a_noun}" if call.cards else "Wrong call"
    return f"{headline}{whose}.", _why(call, "not-set", ledger) + once, "wrong"


def _why(call: Call, verdict: str, ledger: Ledger) -> str:
    """For a wrong take, only the first feature that breaks it."""
    if isinstance(call.made, ev.WrongCall) and verdict == "not-set":
        return "The time ran out." if call.made.ran_out else "It was called and not taken."
    take = call.take
    if take is None or take.verdict != verdict:
        return "Awarded by the host." if verdict == "set" else "Ruled by the host."
    words = [standard_words(card, ledger.red) for card in take.cards]
    if verdict == "set":
        return f"{capitalised(phrases.why_good(words, ledger.red, ledger.in_play))}."
    if take.doubted and take.broken:
        return f"{capitalised(phrases.why_bad_anyhow(take.broken[0], call.rules.played))}."
    return f"{capitalised(phrases.why_bad(words, take.broken[:1], ledger.red, ledger.in_play))}."


def _why_barred(call: Call) -> str:
    if call.bar is Bar.WON_ALREADY:
        return f"One of those cards was won in take {call.clash}."
    if call.bar is Bar.SITTING_OUT:
        return f"{call.player} is sitting out."
    return f"{call.player} must wait {call.rules.handicap[call.player or '']:g} seconds after a deal."


def _why_unsure(call: Call) -> str:
    if call.take and call.take.muddled:
        return "Several cards left at once, and I cannot tell which went together."
    return "A card was hard to read." if call.take and call.take.doubted else ""


def _call_name(call: Call) -> str:
    return f"{'take' if call.take else 'call'} {call.number}"


def _named(cards: Iterable[Card], ledger: Ledger) -> str:
    return listed(spoken_name(card, ledger.red) for card in cards)


def _about_return(event: ev.Return, ledger: Ledger) -> Announcement:
    if not event.won:
        return Announcement("The cards are back." if event.whole else "Some of the cards are back.", brief=True)
    if event.whole:
        return Announcement(f"A won {ledger.variant.noun} is back on the table.", "It no longer counts.", "unsure")
    return Announcement("A won card is back on the table.", f"Take away {_named(event.cards, ledger)}.", "unsure")


def _about_claim(event: ev.Claim, variant: Variant) -> Announcement:
    if event.verdict == "has-set":
        return Announcement(f"There is {variant.a_noun}.", "Keep looking.")
    if event.verdict == "no-set":
        advice = {"deal": f"Deal {spelled(variant.take)} more.", "finish-deal": "Finish the deal."}
        return Announcement(f"There is no {variant.noun}.", advice.get(event.advice or "", ""))
    if event.advice == "look":
        where = f" ({event.place})" if event.place else ""
        return Announcement("I cannot tell.", f"A card is hard to read{where}. Correct it, and ask again.", "unsure")
    return Announcement("I cannot see every card.", "Take your hands away and ask again.", "unsure")


def _about_hint(event: ev.Hint, ledger: Ledger) -> Announcement:
    places = event.places or ("",) * len(event.cards)
    names = (spoken_name(card, ledger.red) for card in event.cards)
    cards = [f"{name} ({place})" if place else name for name, place in zip(names, places, strict=False)]
    return Announcement("Hint:", f"{ledger.variant.a_noun} has {listed(cards)}.")


def _about_notice(topic: Topic, event: ev.Notice, ledger: Ledger) -> Announcement:
    shared = ledger.rules.quick_start or "solid"
    headline, detail = {
        Topic.JOINED: ("This game had begun already.", "The earlier scores and the cards in the deck are unknown."),
        Topic.FOREIGN_CARDS: (f'This deck has only "{shared}" cards.', "Take the others out."),
        Topic.MISSING_CARDS: (
            f"{counted(len(event.cards), 'card')} left the table with no take.",
            "Put back what was not won.",
        ),
        Topic.DEAL_MORE: ("Deal more cards.", "If the deck is empty, end the game."),
        Topic.BUZZ_DROPPED: (f"{event.player}, your buzz was cancelled.", "It costs nothing. Buzz again."),
        Topic.LAST_CARD_DOWN: ("The last card is face down.", f"Name it, or take {ledger.variant.a_noun}."),
        Topic.LAST_CARD_UNKNOWN: ("I cannot work out the face-down card.", "My count may be off. Turn it over."),
    }[topic]
    return Announcement(headline, detail, "plain" if topic in (Topic.JOINED, Topic.LAST_CARD_DOWN) else "unsure")


def about_halt(cause: Halt) -> Announcement:
    return Announcement(*_HALTS[cause], "plain" if cause is Halt.HOST else "unsure")


def about_no_set(variant: Variant) -> Announcement:
    return Announcement(f"No {variant.noun}: deal {spelled(variant.take)} more.")


def about_result(ledger: Ledger) -> Announcement:
    """The result by the calls as they stand now, which the host may have changed since the end."""
    sentences = [_who_won(ledger)]
    if waiting := len(open_calls(ledger)):
        sentences.append(f"{counted(waiting, 'take')} still to be settled could change that.")
    if ledger.over and ledger.over.adds_up is False:
        sentences.append(BAD_SUM)
    return Announcement("Game over.", " ".join(filter(None, sentences)), "set")


def _who_won(ledger: Ledger) -> str:
    best, scores = winners(ledger), ledger.standings().scores
    if not best:
        return "Nobody scored." if scores else ""
    points = scores[best[0]]
    if len(scores) == 1:
        return f"{best[0]} scored {counted(points, 'point')} in {clock((ledger.over or ledger).time)}."
    if points <= 0:
        return f"{listed(best)} made the fewest mistakes."
    return f"{listed(best)} {'wins' if len(best) == 1 else 'tie'} with {counted(points, 'point')}."


def step_name(step: Step, number: int | None, ledger: Ledger) -> str:
    """As in "the change to take 3"."""
    return _STEPS[step].format(_call_name(ledger.calls[number - 1]) if number else "")


def open_question(call: Call, ledger: Ledger) -> str:
    if call.outcome is Outcome.UNSURE:
        return f"Was take {call.number} {call.rules.played.a_noun} ({_named(call.cards, ledger)})?"
    return f"Whose was {_call_name(call)}?"


def deck_sentence(left: int | None) -> str:
    if left is None:
        return "Cards in the deck: unknown"
    return f"{counted(left, 'card')} still to be dealt" if left else "The deck is empty"
