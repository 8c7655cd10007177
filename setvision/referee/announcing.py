"""What players are told, worded from the events' data. Nothing here gives away a set unless it was asked for."""

from __future__ import annotations

from collections.abc import Iterable

from setvision.game import phrases
from setvision.game.cards import Card
from setvision.game.notation import spoken_name, standard_words
from setvision.game.variants import Variant
from setvision.referee.calls import Bar, Call
from setvision.referee.judging import MUDDLED, UNWITNESSED
from setvision.referee.ledger import Ledger
from setvision.referee.results import open_calls, winners
from setvision.table import events as ev
from setvision.table.events import Announcement, Event, Halt, Outcome, Step, Tone, Topic
from setvision.wording import capitalised, clock, counted, listed, spelled

BAD_SUM = "The last cards do not add up: a wrong set was kept, or a card is lost or misread."
LOST_TRACK = Announcement(
    "I cannot follow the table.", "Move hands and heads clear of the cards for a moment.", "unsure", brief=True
)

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
    Step.RETURN: "the point lost by putting back the cards of {}",
    Step.END: "the end of the game",
    Step.PLAYERS: "the change of players",
    Step.SEATS: "the change of seats",
    Step.RULES: "the change of rules",
}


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
        case ev.Notice(topic=Topic.LOST_TRACK):
            return LOST_TRACK
        case ev.Notice(topic=Topic() as topic):
            return _about_notice(topic, event, ledger)
        case ev.Paused(cause=Halt() as cause):
            return about_halt(cause)
        case ev.GameOver():
            return about_result(ledger)
        case ev.Undo(undid=Step() as step):
            return Announcement("Undone:", f"{step_name(step, ledger.calls[event.call - 1] if event.call else None)}.")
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
    if call.moved_from and call.outcome is not Outcome.VOID:
        detail = f"The host moved this from {call.moved_from} to {call.player}. {'' if call.won else detail}".strip()
    if call.is_wanted_back:
        detail += " Put the cards back."
    elif not set(call.owed).isdisjoint(ledger.in_play):
        detail += " Take the cards away."
    return Announcement(headline, detail.strip(), tone, call.number)


def _ruling(call: Call, ledger: Ledger) -> tuple[str, str, Tone]:
    whose, variant = f", {call.player}" if call.player else "", call.rules.played
    if call.outcome in (Outcome.VOID, Outcome.BACK):
        return _voided(call)
    if isinstance(call.made, ev.Adjust):
        points = counted(abs(call.points), "point")
        return f"{call.player} {'gets' if call.points > 0 else 'loses'} {points}.", "The host says so.", "plain"
    if call.bar:
        return "It does not count.", _why_barred(call), "wrong"
    if call.outcome is Outcome.EARLY:
        why = "The game was paused." if call.take and call.take.in_pause else "Wait until the deal is finished."
        return f"Too early{whose}.", why, "wrong"
    if call.outcome is Outcome.UNSURE:
        return "I cannot tell.", f"{_why_unsure(call)} Was that {variant.a_noun}?", "unsure"
    if isinstance(call.made, ev.Guess):
        return _guessed(call, call.made, ledger)
    if call.won and call.by_computer and call.cards:
        return f"The computer found {variant.a_noun}.", f"{capitalised(_named(call.cards, ledger))}.", "wrong"
    if call.won:
        return f"{capitalised(variant.noun)}{whose}!", _why(call, "set", ledger), "set"
    once = " It costs nothing more." if call.player and call.player == call.fined_already else ""
    headline = f"Not {variant.a_noun}" if call.cards else "Wrong call"
    return f"{headline}{whose}.", _why(call, "not-set", ledger) + once, "wrong"


def _voided(call: Call) -> tuple[str, str, Tone]:
    if call.made is None:
        return "Something is missing here.", "This part of the saved game is damaged.", "unsure"
    if call.is_only_pointed and not call.player:
        return "Just checking.", "It does not count.", "plain"
    return f"{capitalised(_call_name(call))} does not count.", "", "plain"


def _guessed(call: Call, guess: ev.Guess, ledger: Ledger) -> tuple[str, str, Tone]:
    name = spoken_name(guess.card, ledger.red)
    if call.won != guess.right:  # Only older records hold such a ruling.
        return f"The host overruled {call.player}'s guess.", f"The last card is {'not ' * call.won}{name}.", "plain"
    if guess.right:
        return f"Right, {call.player}!", f"The last card is {name}. Turn it over.", "set"
    return f"Wrong guess, {call.player}.", f"It is not {name}.", "wrong"


def _why(call: Call, verdict: str, ledger: Ledger) -> str:
    """For a wrong take, only the first feature that breaks it."""
    if isinstance(call.made, ev.WrongCall) and verdict == "not-set":
        return "The time ran out." if call.made.ran_out else "It was called and not taken."
    take = call.take
    if take is None or take.verdict != verdict:
        return "The host says so."
    words = [standard_words(card, ledger.red) for card in take.cards]
    if verdict == "set":
        return f"{capitalised(phrases.why_good(words, ledger.red, ledger.shown))}."
    if take.doubted and take.broken:
        return f"{capitalised(phrases.why_bad_anyhow(take.broken[0], call.rules.played))}."
    return f"{capitalised(phrases.why_bad(words, take.broken[:1], ledger.red, ledger.shown))}."


def _why_barred(call: Call) -> str:
    if call.bar is Bar.WON_ALREADY:
        return "One of those cards was won already."
    if call.bar is Bar.SITTING_OUT:
        return f"{call.player} is sitting out."
    return f"{call.player} must wait {call.rules.handicap.get(call.player or '', 0):g} seconds after a deal."


def _why_unsure(call: Call) -> str:
    if call.take and call.take.muddled:
        return MUDDLED
    if call.take and call.take.unwitnessed:
        return UNWITNESSED
    return "A card was hard to read." if call.take and call.take.doubted else ""


def _call_name(call: Call) -> str:
    """Without its verdict, which may be a secret."""
    noun = {ev.Adjust: "point", ev.Guess: "guess", ev.WrongCall: "wrong call"}.get(type(call.made), "turn")
    return f"{call.player}'s {noun}" if call.player else f"that {noun}"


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
    if event.advice == "not-now":
        return Announcement("Not now.", event.reason)
    if event.advice == "face-down":
        return Announcement("I cannot tell.", "A card is face down. Turn it over, and ask again.", "unsure")
    if event.advice == "unread":
        where = f"There may be a card that I cannot read, at the {event.place}."
        return Announcement("I cannot tell.", f"{where} Move it out of any glare, and ask again.", "unsure")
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
            f"{counted(len(event.cards), 'card')} went missing from the table.",
            "Put back what was not won.",
        ),
        Topic.DEAL_MORE: ("Deal more cards.", "If the deck is empty, end the game."),
        Topic.BUZZ_DROPPED: (f"{event.player}, your buzz was cancelled.", "It costs nothing. Buzz again."),
        Topic.LAST_CARD_DOWN: ("The last card is face down.", f"Name it, or take {ledger.variant.a_noun}."),
        Topic.LAST_CARD_RACE: (f"No {ledger.variant.noun} is left.", "Name the last card, or turn it over."),
        Topic.LAST_CARD_UNKNOWN: ("I cannot work out the face-down card.", "My count may be off. Turn it over."),
    }[topic]
    is_plain = topic in (Topic.JOINED, Topic.LAST_CARD_DOWN, Topic.LAST_CARD_RACE)
    return Announcement(headline, detail, "plain" if is_plain else "unsure", brief=topic is Topic.LAST_CARD_RACE)


def about_halt(cause: Halt) -> Announcement:
    return Announcement(*_HALTS[cause], "plain" if cause is Halt.HOST else "unsure")


def about_no_set(variant: Variant) -> Announcement:
    return Announcement(f"No {variant.noun}: deal {spelled(variant.take)} more.")


def about_result(ledger: Ledger) -> Announcement:
    last = ledger.over.last_card if ledger.over else None
    revealed = f" The last card was {spoken_name(last, ledger.red)}." if last else ""
    return Announcement("Game over.", f"{result_sentence(ledger)}{revealed}".strip(), "set")


def result_sentence(ledger: Ledger) -> str:
    """The result by the calls as they stand now, which the host may have changed since the end."""
    sentences = [_who_won(ledger)]
    if waiting := len(open_calls(ledger)):
        sentences.append(f"{counted(waiting, 'turn')} still to be settled could change that.")
    if ledger.over and ledger.over.adds_up is False:
        sentences.append(BAD_SUM)
    return " ".join(filter(None, sentences))


def _who_won(ledger: Ledger) -> str:
    best, scores = winners(ledger), ledger.standings().scores
    if not best:
        if any(call.points and call.player in scores for call in ledger.calls):
            return f"{listed(scores)} ended {'level ' * (len(scores) > 1)}on {max(scores.values())}."
        return "Nobody scored." if scores else ""
    points = scores[best[0]]
    if len(scores) == 1:
        return f"{best[0]} scored {counted(points, 'point')} in {clock(ledger.clock.played_by(ledger.time))}."
    if points <= 0:
        return f"{listed(best)} made the fewest mistakes."
    return f"{listed(best)} {'wins' if len(best) == 1 else 'tie'} with {counted(points, 'point')}."


def step_name(step: Step, call: Call | None) -> str:
    """As in "the change to Ada's turn"."""
    return _STEPS[step].format(_call_name(call) if call else "")


def open_question(call: Call, ledger: Ledger) -> str:
    if call.outcome is Outcome.UNSURE:
        return f"Was that {call.rules.played.a_noun} ({_named(call.cards, ledger)})?"
    return "Who took those cards?" if call.out else "Who called those cards?"


def deck_sentence(left: int | None) -> str:
    if left is None:
        return "Cards in the deck: unknown"
    return f"{counted(left, 'card')} still to be dealt" if left else "The deck is empty"
