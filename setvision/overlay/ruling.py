"""A ruling's evidence: the cards large, from the camera's own picture, and a row for each feature."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from setvision.game.cards import Card
from setvision.game.notation import plural, standard_words
from setvision.game.phrases import FeatureRow, feature_rows, refusal, why_bad
from setvision.game.reasons import best_pairing
from setvision.game.variants import STANDARD, Variant
from setvision.game.verdict import Verdict, question_of
from setvision.overlay.strip import face_of
from setvision.overlay.tags import drawn_card, id_badge
from setvision.overlay.text import AMBER, BLACK, GREY, WHITE, Bgr, label, paragraph, paste, stacked
from setvision.pictures.arrays import Pixels
from setvision.table.claims import doubted_features
from setvision.table.seen import SeenCard, reading_of

_GOOD: Bgr = (60, 125, 20)
_BAD: Bgr = (40, 35, 190)
_ROW: Bgr = (52, 46, 44)
_CARD_WH = (216, 324)
_COLUMN, _NAME_WIDTH, _FINDING_WIDTH, _LINE, _GAP = 236, 150, 300, 40, 6


def ruling_picture(
    frame_bgr: Pixels,
    take: Sequence[SeenCard],
    verdict: Verdict,
    variant: Variant = STANDARD,
    red: str = "red",
    table: Collection[Card] = (),
) -> Pixels:
    """The evidence for a verdict on `take`, whose corners are pixels of `frame_bgr`.

    It is about 1160 by 680 pixels for a set, and wider for an UltraSet, whose pairs each show the card they need.
    """
    reason = _short_reason(take, verdict, variant, red, table)
    needs: Sequence[Card] = ()
    features = feature_rows([seen.card for seen in take], variant, red)
    if variant.take == 4:
        pairing = best_pairing([seen.card for seen in take], table)
        take, needs = [take[position] for position in pairing.order], pairing.needs
    columns = [_seen_column(frame_bgr, seen, red) for seen in take]
    for place, card in zip((2, 5), needs, strict=False):
        columns.insert(place, _needed_column(card, red))
    width = _NAME_WIDTH + len(columns) * _COLUMN + _FINDING_WIDTH
    faces = np.full((_CARD_WH[1] + _LINE + 3 * _GAP, width, 3), BLACK, np.uint8)
    for index, (face, badge, _) in enumerate(columns):
        _centre(faces, badge, index, _GAP)
        _centre(faces, face, index, _LINE + 2 * _GAP)
    rows = [
        _feature_row(row, [words[index] for *_, words in columns], _finding(row, take, verdict), width)
        for index, row in enumerate(features)
    ]
    return stacked([_banner(verdict, reason, width), faces, *rows])


def _short_reason(
    take: Sequence[SeenCard], verdict: Verdict, variant: Variant, red: str, table: Collection[Card]
) -> str:
    """Only the first broken feature, since the rows show the rest."""
    plain = [feature for feature in verdict.broken if feature not in doubted_features(take)]
    if len(plain) < 2:
        return verdict.reason
    return refusal(why_bad([standard_words(seen.card, red) for seen in take], plain[:1], red, table), variant)


def _banner(verdict: Verdict, reason: str, width: int) -> Pixels:
    ink, ground = (BLACK, AMBER) if verdict.verdict == "unsure" else (WHITE, _GOOD if verdict else _BAD)
    words = paragraph(reason, _LINE, width - 4 * _GAP, ink, ground)
    banner = np.full((len(words) + 4 * _GAP, width, 3), ground, np.uint8)
    paste(banner, words, 2 * _GAP, 2 * _GAP)
    return banner


def _seen_column(frame_bgr: Pixels, seen: SeenCard, red: str) -> tuple[Pixels, Pixels, list[str]]:
    doubts = ["?" * (len(options) > 1) for options in reading_of(seen).options]
    words = [word + doubt for word, doubt in zip(_words(seen.card, red), doubts, strict=True)]
    return face_of(frame_bgr, seen, _CARD_WH, red), id_badge(seen.id, seen.certain, _LINE), words


def _needed_column(card: Card, red: str) -> tuple[Pixels, Pixels, list[str]]:
    face = np.full((*_CARD_WH[::-1], 3), BLACK, np.uint8)
    paste(face, drawn_card(card, (144, 216), red), 36, 54)
    return face, label("the pair needs", _LINE - 8, GREY), _words(card, red)


def _words(card: Card, red: str) -> list[str]:
    *words, shape = standard_words(card, red).words
    return [*words, plural(shape) if card.number > 1 else shape]


def _finding(row: FeatureRow, take: Sequence[SeenCard], verdict: Verdict) -> bool | None:
    """Whether the feature holds. None where the readings cannot say."""
    if row.feature in verdict.broken:
        return False
    # With no question to ask, an unsure verdict doubts the cards as a whole.
    in_doubt = row.feature in doubted_features(take) or (verdict.verdict == "unsure" and not question_of(verdict))
    return True if row.holds and not in_doubt else None


def _feature_row(row: FeatureRow, words: Sequence[str], holds: bool | None, width: int) -> Pixels:
    ground = _BAD if holds is False else _ROW
    band = np.full((_LINE + 3 * _GAP, width, 3), BLACK, np.uint8)
    band[:-_GAP] = ground
    paste(band, label(row.feature.capitalize(), _LINE - 6, WHITE if holds is False else GREY, ground), _GAP, _GAP + 3)
    for index, word in enumerate(words):
        _centre(band, label(word, _LINE, AMBER if "?" in word else WHITE, ground), index, _GAP)
    left = width - _FINDING_WIDTH
    paste(band, _sign(holds, ground), left, _GAP)
    finding = label(
        "cannot tell" if holds is None else row.summary, _LINE - 6, AMBER if holds is None else WHITE, ground
    )
    paste(band, finding, left + _LINE + _GAP, _GAP + 3)
    return band


def _sign(holds: bool | None, ground: Bgr) -> Pixels:
    """A tick, a cross or a question mark. The first two are drawn, as many fonts lack them."""
    if holds is None:
        return label("?", _LINE, BLACK, AMBER)
    sign = np.full((_LINE, _LINE, 3), ground, np.uint8)
    strokes = [[(7, 22), (16, 31), (33, 9)]] if holds else [[(9, 9), (31, 31)], [(31, 9), (9, 31)]]
    cv2.polylines(sign, [np.array(line) for line in strokes], False, (110, 225, 60) if holds else WHITE, 4, cv2.LINE_AA)
    return sign


def _centre(sheet: Pixels, part: Pixels, column: int, top: int) -> None:
    paste(sheet, part, _NAME_WIDTH + column * _COLUMN + (_COLUMN - part.shape[1]) // 2, top)
