"""All that the coach keeps of one game. It holds only what JSON can, so that it can be stored as it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from setvision.coach.timeline import Moment, Timeline
from setvision.game.cards import FEATURES, Card
from setvision.game.variants import Variant
from setvision.referee.calls import Call
from setvision.referee.results import winners
from setvision.table.events import Guess, Outcome

STANDARD_WAY, QUICK_WAY, ULTRA_WAY = "SET", "SET with 27 cards", "UltraSet"

Features = int
"""Some of the four features, with a bit for each in the order of FEATURES."""


class Hunt(NamedTuple):
    """The search that ended with a set being won."""

    finder: str | None
    seconds: float | None
    """Of play, from the deal or the last set to the first card being picked up."""
    dealt: bool
    """It began with a deal, so handicaps held."""
    hinted: bool
    found: Features
    """What differs in the set."""
    there: Sequence[Features]
    """The same for every set on the table. Empty where they are not known."""
    waits: dict[str, float]
    """Everyone who was searching, and their handicaps."""


class Slip(NamedTuple):
    """A wrong call. Nothing is `broken` in one that had no cards."""

    broken: Features
    varying: Features
    """The features that vary in the deck, and so could have been broken."""


class Showing(NamedTuple):
    """How one player did."""

    points: int
    sets: int
    won: bool
    slips: Sequence[Slip]


class Summary(NamedTuple):
    """Times are compared only within one `way` of playing."""

    way: str
    solo_seconds: float | None
    """What one player, unaided, took over the whole deck."""
    players: dict[str, Showing]
    hunts: Sequence[Hunt]


def way_of(variant: Variant) -> str:
    return ULTRA_WAY if variant.name == "ultraset" else QUICK_WAY if variant.fixed else STANDARD_WAY


def differing(cards: Sequence[Card]) -> Features:
    columns = zip(*(card.code for card in cards), strict=True)
    return sum(1 << index for index, values in enumerate(columns) if len(set(values)) > 1)


def summarise(timeline: Timeline) -> Summary:
    """It has no players if nothing was called. The computer is no player."""
    ledger = timeline.ledger
    calls = [call for call in ledger.calls if call.outcome is not Outcome.VOID]
    callers = [call.player for call in calls if call.player and not call.by_computer]
    is_contest = ledger.over is not None and len(ledger.standings().scores) > 1
    best = winners(ledger) if is_contest else []
    players = {
        name: _showing([call for call in calls if call.player == name], name in best)
        for name in dict.fromkeys([*ledger.players, *callers] if calls else [])
    }
    hunts = list(_hunts(timeline))
    is_whole = ledger.over and ledger.table and ledger.table.deck == 0 and not ledger.joined
    is_solo = len(players) == 1 and not ledger.rules.computer_after and not any(hunt.hinted for hunt in hunts)
    solo_seconds = round(ledger.clock.played_by(ledger.time), 1) if is_whole and is_solo else None
    return Summary(way_of(ledger.variant), solo_seconds, players, hunts)


def summary_from_json(stored: Sequence[Any]) -> Summary:
    way, solo_seconds, showings, hunts = stored
    players = {
        name: Showing(points, sets, won, list(map(Slip._make, slips)))
        for name, (points, sets, won, slips) in showings.items()
    }
    return Summary(way, solo_seconds, players, list(map(Hunt._make, hunts)))


def _showing(calls: Sequence[Call], won: bool) -> Showing:
    sets = sum(call.won and not isinstance(call.made, Guess) for call in calls)
    slips = [_slip(call) for call in calls if call.is_slip]
    return Showing(sum(call.points for call in calls), sets, won, slips)


def _slip(call: Call) -> Slip:
    broken, fixed = call.take.broken if call.take else (), call.rules.played.fixed
    varying = sum(1 << index for index in range(len(FEATURES)) if not fixed or index != fixed[0])
    return Slip(sum(1 << index for index, name in enumerate(FEATURES) if name in broken), varying)


def _hunts(timeline: Timeline) -> Iterator[Hunt]:
    way, last_won = way_of(timeline.ledger.variant), 0.0
    for call in timeline.ledger.calls:
        if not (call.won and (moment := timeline.moments.get(call.number))):
            continue
        seconds, dealt = None, True
        if moment.dealt is not None and moment.began is not None and way_of(call.rules.played) == way:
            dealt = not moment.dealt < last_won < moment.began  # Two sets grabbed at once both count from the deal.
            seconds = round(moment.began - (moment.dealt if dealt else last_won), 2)
        last_won = moment.ruled
        waits = {
            name: call.rules.handicap.get(name, 0) if dealt else 0
            for name, seen in timeline.calls_seen.items()
            if call.number in seen and name not in call.sitting_out
        }
        there = _sets_there(timeline, call, moment)
        yield Hunt(call.player, seconds, dealt, moment.hinted, differing(call.cards), there, waits)


def _sets_there(timeline: Timeline, call: Call, moment: Moment) -> list[Features]:
    """Even a count of the kinds could give away a set that still lies there."""
    taken = set(call.cards)
    if not any(taken == set(cards) for cards in moment.sets):
        return []
    return [differing(cards) for cards in moment.sets if taken == set(cards) or not timeline.is_secret(cards)]
