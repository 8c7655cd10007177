"""Cards that were taken, or pointed at, become the event that rules on them, and that becomes the ruling shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from setvision.game.cards import FEATURES
from setvision.game.verdict import Verdict
from setvision.geometry import rounded
from setvision.referee.calls import Call
from setvision.referee.ledger import Ledger
from setvision.table.claims import judge_seen
from setvision.table.events import EarlyGrab, Outcome, Take
from setvision.table.ruling import RuledCard, Ruling, ruling_of
from setvision.table.seen import SeenCard, known_card

MUDDLED = "Several cards left at once, and I cannot tell which went together."
UNWITNESSED = "These cards went out of sight, but I did not see anybody take them."
_VERDICTS: dict[str, Literal["set", "not-set"]] = {"set": "set", "not-set": "not-set"}


def ruling_on(
    cards: Sequence[SeenCard],
    ledger: Ledger,
    now: float,
    *,
    player: str | None,
    began: float,
    clear: bool = True,
    witnessed: bool = True,
    early: bool = False,
    in_pause: bool = False,
    pointed: bool = False,
) -> Take:
    """`began` is when the first card left. Both times are the game's."""
    plain = tuple(seen.card for seen in cards)
    muddled = not clear or len(set(plain)) < len(plain)
    if muddled:
        verdict = Verdict("unsure", plain, (), MUDDLED)
    elif not witnessed:
        verdict = Verdict("unsure", plain, (), UNWITNESSED)
    else:
        # An UltraSet's link is named in the table's edition. For a set, the table would let a needed card be named.
        edition = [known_card(0, card) for card in ledger.shown] if ledger.variant.name == "ultraset" else None
        verdict = judge_seen(cards, edition, "look at the cards", ledger.variant, ledger.red)
    if early or in_pause:
        why = "the game was paused" if in_pause else "the deal was not finished"
        verdict = replace(verdict, reason=f"Too early: {why}. {verdict.reason}")
    may_be_checking = pointed and not verdict
    if player is None and len(ledger.players) == 1 and not may_be_checking:
        player = ledger.players[0]
    return (EarlyGrab if early or in_pause else Take)(
        time=now,
        call=len(ledger.calls) + 1,
        player=player,
        verdict=_VERDICTS.get(verdict.verdict, "unsure"),
        cards=plain,
        broken=verdict.broken,
        reason=verdict.reason,
        corners=tuple(rounded(seen.corners) for seen in cards),
        since_deal=None if ledger.dealt_at is None else round(max(0, began - ledger.dealt_at), 2),
        doubted=tuple(seen.card for seen in cards if not seen.certain),
        muddled=muddled,
        unwitnessed=not witnessed,
        pointed=pointed,
        clash=ledger.calls.winner_of([seen.card for seen in cards if seen.certain]),
        waiting=tuple(ledger.waits_at(began)),
        in_pause=in_pause,
    )


def ruled_already(cards: Sequence[SeenCard], ledger: Ledger, player: str | None) -> Call | None:
    """The call that ruled on just these cards while they lay there. Picking them up is no new take.

    Once other cards have been taken, a wrong three are a new slip for anyone but whoever pointed at them.
    """
    takes, wanted = [call for call in ledger.calls if call.take], {seen.card for seen in cards}
    for call in reversed(takes):
        is_theirs = call is takes[-1] or (call.player is not None and player in (None, call.player))
        is_refused = call.outcome in (Outcome.NOT_SET, Outcome.UNSURE) and call.is_only_pointed and is_theirs
        if not call.out and (call.won or is_refused) and set(call.cards) == wanted:
            return call
    return None


def ruling_shown(call: Call, ledger: Ledger) -> Ruling:
    """The rows stay as the camera read them, whatever the host has ruled since."""
    take, note = call.take, ""
    if take is None or is_secret(call, ledger):
        return Ruling()
    if call.outcome in (Outcome.SET, Outcome.NOT_SET) and call.outcome.value != take.verdict:
        note = f"The host ruled that this is {'' if call.outcome is Outcome.SET else 'not '}{call.rules.played.a_noun}."
    elif take.muddled:
        note = "Other cards left with these, so they may not belong together."
    elif take.unwitnessed:
        note = UNWITNESSED
    is_misread = take.verdict == "unsure" and not (take.muddled or take.unwitnessed)
    doubted = take.doubted or (take.cards if is_misread else ())
    cards = [RuledCard(card, index, FEATURES if card in doubted else ()) for index, card in enumerate(take.cards)]
    return ruling_of(cards, () if take.verdict == "unsure" else take.broken, ledger.red, ledger.shown, note)


def is_secret(call: Call, ledger: Ledger) -> bool:
    """Cards that were taken out of turn go back into play, so nobody is shown whether they were a set."""
    return call.is_out_of_turn and not call.won and not ledger.over
