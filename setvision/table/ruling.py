"""The one view of a ruling: its cards in order, and a row for each feature.

The overlay, the page, the report and the window only paint it.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from setvision.game.cards import FEATURES, Card
from setvision.game.notation import standard_words
from setvision.game.phrases import rows_of
from setvision.game.reasons import best_pairing
from setvision.game.verdict import Verdict, question_of
from setvision.table.claims import doubted_features
from setvision.table.seen import SeenCard


@dataclass(frozen=True)
class RuledCard:
    """`index` is its place among the cards as they were judged. `doubted` are the features that are not sure on it."""

    card: Card
    index: int
    doubted: Collection[str]


@dataclass(frozen=True)
class Row:
    """`words` go with the ruling's cards. `summary` is the phrase in short."""

    feature: str
    words: tuple[str, ...]
    state: Literal["holds", "broken", "unsure"]
    summary: str
    phrase: str


@dataclass(frozen=True)
class Ruling:
    """Four cards come pair by pair. `needs` is then their link, or the card that each pair needs, unless in doubt."""

    cards: tuple[RuledCard, ...] = ()
    rows: tuple[Row, ...] = ()
    needs: tuple[Card, ...] = ()
    red: str = "red"
    note: str = ""

    @property
    def is_paired(self) -> bool:
        return len(self.cards) == 4


def ruling_of(
    cards: Sequence[RuledCard], broken: Collection[str], red: str, edition: Collection[Card], note: str = ""
) -> Ruling:
    """`broken` features fail under every reading. `edition` holds cards of the deck, for a shape that these lack."""
    plain = [each.card for each in cards]
    pairing = best_pairing(plain, edition) if len(cards) == 4 else None
    order = pairing.order if pairing else range(len(cards))
    doubted = {feature for each in cards for feature in each.doubted}
    rows = []
    for row in rows_of([standard_words(card, red) for card in plain], red, edition):
        words = tuple(row.words[index] for index in order)
        if row.feature in doubted and row.feature not in broken:
            rows.append(Row(row.feature, words, "unsure", "not sure", "the camera is not sure, so look at the cards"))
        else:
            rows.append(Row(row.feature, words, "holds" if row.holds else "broken", row.summary, row.phrase))
    needs = () if not pairing or doubted else (pairing.link,) if pairing.link else pairing.needs
    return Ruling(tuple(cards[index] for index in order), tuple(rows), tuple(needs), red, note)


def seen_ruling(take: Sequence[SeenCard], verdict: Verdict, red: str, table: Sequence[SeenCard] = ()) -> Ruling:
    """For cards picked in a picture. With no question to ask, an unsure verdict doubts the cards as a whole."""
    doubts_all = verdict.verdict == "unsure" and not question_of(verdict)
    cards = [
        RuledCard(seen.card, index, FEATURES if doubts_all else doubted_features([seen]))
        for index, seen in enumerate(take)
    ]
    is_unsure = verdict.verdict == "unsure"
    if is_unsure and len(take) == 4:  # Another reading may pair them otherwise, so no row is sure.
        cards = [RuledCard(each.card, each.index, FEATURES if each.doubted else ()) for each in cards]
    return ruling_of(cards, verdict.broken, red, [seen.card for seen in table])
