"""The sets that nobody saw. One that can still be taken is never named."""

from __future__ import annotations

from dataclasses import dataclass

from setvision.coach.timeline import Lying, Timeline
from setvision.table.events import TableSeen

LEAST_SECONDS = 10
"""A set that lay for less was not missed: another was simply seen first."""

_MOST_SHOWN = 4


@dataclass(frozen=True)
class WrongClaim:
    """A table that was said to hold no set, first at `time`. `answer` is None while it is secret or unknown."""

    time: float
    table: TableSeen
    answer: Lying | None
    is_secret: bool


def missed_sets(timeline: Timeline) -> list[Lying]:
    """The few that lay longest, the longest first. The computer's finds were missed too."""
    ledger = timeline.ledger
    seen = {frozenset(call.cards) for call in ledger.calls if not call.by_computer}
    missed = (
        lying
        for cards, lying in timeline.lying.items()
        if lying.seconds >= LEAST_SECONDS and cards not in seen and not timeline.is_secret(lying.cards)
    )
    return sorted(missed, key=lambda lying: -lying.seconds)[:_MOST_SHOWN]


def wrong_claims(timeline: Timeline) -> list[WrongClaim]:
    """One for each table."""
    claims: dict[float, WrongClaim] = {}
    for claim, there, table in timeline.wrong_claims:
        answer = next((lying for lying in there if not timeline.is_secret(lying.cards)), None)
        claims.setdefault(table.time, WrongClaim(claim.time, table, answer, bool(there) and not answer))
    return list(claims.values())
