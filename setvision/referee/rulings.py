"""Cards that were taken, or pointed at, become the event that rules on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from setvision.game.verdict import Verdict
from setvision.referee.calls import Call
from setvision.referee.ledger import Ledger
from setvision.table.claims import judge_seen
from setvision.table.events import EarlyGrab, Outcome, Take
from setvision.table.seen import SeenCard

_MUDDLED = "Several cards left at once, and I cannot tell which went together."
_VERDICTS: dict[str, Literal["set", "not-set"]] = {"set": "set", "not-set": "not-set"}


def ruling_on(
    cards: Sequence[SeenCard],
    ledger: Ledger,
    now: float,
    *,
    player: str | None,
    began: float,
    clear: bool = True,
    early: bool = False,
) -> Take:
    """`began` is when the first card left. Both times are the game's."""
    plain = tuple(seen.card for seen in cards)
    muddled = not clear or len(set(plain)) < len(plain)
    if muddled:
        verdict = Verdict("unsure", plain, (), _MUDDLED)
    else:
        # An UltraSet's link is named in the table's edition. For a set, the table would let a needed card be named.
        table = ledger.table.cards if ledger.table and ledger.variant.name == "ultraset" else None
        verdict = judge_seen(cards, table, "look at the cards", ledger.variant, ledger.red)
    if early:
        verdict = replace(verdict, reason=f"Too early: the deal was not finished. {verdict.reason}")
    return (EarlyGrab if early else Take)(
        time=now,
        call=len(ledger.calls) + 1,
        player=ledger.players[0] if player is None and len(ledger.players) == 1 else player,
        verdict=_VERDICTS.get(verdict.verdict, "unsure"),
        cards=plain,
        broken=verdict.broken,
        reason=verdict.reason,
        corners=tuple(tuple((round(x), round(y)) for x, y in seen.corners) for seen in cards),
        since_deal=None if ledger.dealt_at is None else round(max(0, began - ledger.dealt_at), 2),
        doubted=tuple(seen.card for seen in cards if not seen.certain),
        muddled=muddled,
        clash=ledger.calls.winner_of([seen.card for seen in cards if seen.certain]),
    )


def ruled_already(cards: Sequence[SeenCard], ledger: Ledger) -> Call | None:
    """The call that ruled on just these cards while they lay there. Picking them up is no new take."""
    calls = ledger.calls.owing()
    if ledger.calls and (last := ledger.calls[-1]).take and last.take.pointed:
        calls += [last] if last.outcome in (Outcome.NOT_SET, Outcome.UNSURE) and not last.collected else []
    return next((call for call in calls if not call.out and set(call.cards) == {seen.card for seen in cards}), None)
