"""A ruling's evidence for the page: its cards, and a row for each feature. static/dispute/ruling.js draws it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from setvision.game.cards import FEATURES, Card, card_json
from setvision.game.notation import spoken_name
from setvision.game.phrases import FeatureRow, feature_rows
from setvision.game.reasons import best_pairing
from setvision.game.variants import STANDARD, Variant
from setvision.game.verdict import Verdict
from setvision.referee.calls import Call
from setvision.table.claims import doubted_features
from setvision.table.events import Outcome
from setvision.table.seen import SeenCard


def seen_ruling(
    picked: Sequence[SeenCard],
    pictures: Sequence[str | None] | None,
    verdict: Verdict,
    variant: Variant = STANDARD,
    red: str = "red",
    table: Collection[Card] = (),
) -> dict[str, Any]:
    """For cards picked in a picture. A feature that fails under every reading is broken, however doubtful."""
    doubted = set(doubted_features(picked)) - set(verdict.broken)
    cards = [seen.card for seen in picked]
    if verdict.verdict == "unsure":
        doubted |= {row.feature for row in feature_rows(cards, variant) if not row.holds}
    return _payload(cards, pictures or [None] * len(cards), doubted, variant, red, table)


def call_ruling(call: Call, pictures: Sequence[str | None], red: str, table: Collection[Card] = ()) -> dict[str, Any]:
    """For one of a game's calls. The rows stay as the camera read them, whatever the host has ruled since."""
    variant, take, note = call.rules.played, call.take, ""
    if take is None:
        return _payload((), (), (), variant, red, table)
    is_unread = take.verdict == "unsure" and (take.doubted or not take.muddled)
    doubted = FEATURES if is_unread else set(FEATURES) - set(take.broken) if take.doubted else ()
    if call.outcome in (Outcome.SET, Outcome.NOT_SET) and call.outcome.value != take.verdict:
        note = f"The host ruled that this is {'' if call.outcome is Outcome.SET else 'not '}{variant.a_noun}."
    elif take.muddled:
        note = "Other cards left with these, so they may not belong together."
    return {**_payload(take.cards, pictures, doubted, variant, red, table), "note": note}


def _payload(
    cards: Sequence[Card],
    pictures: Sequence[str | None],
    doubted: Collection[str],
    variant: Variant,
    red: str,
    table: Collection[Card],
) -> dict[str, Any]:
    """`pictures` are URLs. A `doubted` feature is shown as neither holding nor broken. Four cards come pair by pair.

    `table` shows the deck's edition, for a linking card whose shape the take lacks.
    """
    rows = feature_rows(cards, variant, red, table)
    pairing = best_pairing(cards, table) if rows and len(cards) == 4 else None
    order = pairing.order if pairing else range(len(cards))
    needs = () if not pairing or doubted else (pairing.link,) if pairing.link else pairing.needs
    return {
        "red": red,
        "cards": [{**_card(cards[index], red), "index": index, "picture": pictures[index]} for index in order],
        "rows": [_row(row, order, row.feature in doubted) for row in rows],
        "paired": pairing is not None,
        "needs": [_card(card, red) for card in needs],
    }


def _card(card: Card, red: str) -> dict[str, Any]:
    return {**card_json(card), "name": spoken_name(card, red)}


def _row(row: FeatureRow, order: Sequence[int], doubted: bool) -> dict[str, Any]:
    return {
        "feature": row.feature,
        "words": [row.words[index] for index in order],
        "state": "unsure" if doubted else "holds" if row.holds else "broken",
        "summary": "not sure" if doubted else row.summary,
        "phrase": "the camera is not sure, so look at the cards" if doubted else row.phrase,
    }
