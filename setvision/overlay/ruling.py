"""A ruling's evidence: the cards large, from the camera's own picture, and a row for each feature."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from setvision.game.cards import FEATURES, Card
from setvision.game.notation import plural, standard_words
from setvision.game.phrases import refusal
from setvision.game.verdict import Verdict
from setvision.overlay.strip import face_of
from setvision.overlay.tags import drawn_card, id_badge
from setvision.overlay.text import AMBER, BLACK, GREY, WHITE, Bgr, label, paragraph, paste, stacked
from setvision.pictures.arrays import Pixels
from setvision.table.ruling import Row, seen_ruling
from setvision.table.seen import SeenCard
from setvision.table.table import Table

_GOOD: Bgr = (60, 125, 20)
_BAD: Bgr = (40, 35, 190)
_ROW: Bgr = (52, 46, 44)
_CARD_WH = (216, 324)
_COLUMN, _NAME_WIDTH, _FINDING_WIDTH, _LINE, _GAP = 236, 150, 300, 40, 6

_Column = tuple[Pixels, Pixels, list[tuple[str, Bgr]]]  # A face, the badge over it, and its words in their inks.


def ruling_picture(frame_bgr: Pixels, take: Sequence[SeenCard], verdict: Verdict, table: Table) -> Pixels:
    """The evidence for a verdict on `take`, whose corners are pixels of `frame_bgr`.

    It is about 1160 by 680 pixels for a set, and wider for an UltraSet, whose pairs each show the card they need.
    """
    ruling, red = seen_ruling(take, verdict, table.red, table.cards), table.red
    columns = [_seen_column(frame_bgr, take[each.index], each.doubted, red) for each in ruling.cards]
    for place, card in zip((2, 5), ruling.needs * 2, strict=False):
        columns.insert(place, _needed_column(card, red))
    width = _NAME_WIDTH + len(columns) * _COLUMN + _FINDING_WIDTH
    faces = np.full((_CARD_WH[1] + _LINE + 3 * _GAP, width, 3), BLACK, np.uint8)
    for index, (face, badge, _) in enumerate(columns):
        _centre(faces, badge, index, _GAP)
        _centre(faces, face, index, _LINE + 2 * _GAP)
    rows = [_feature_row(row, [words[index] for *_, words in columns], width) for index, row in enumerate(ruling.rows)]
    # Only the first broken feature is put into words, since the rows show the rest.
    broken = [row.phrase for row in ruling.rows if row.state == "broken"]
    is_long = len(broken) > 1 and all(seen.certain for seen in take)
    return stacked(
        [_banner(verdict, refusal(broken[0], table.variant) if is_long else verdict.reason, width), faces, *rows]
    )


def _banner(verdict: Verdict, reason: str, width: int) -> Pixels:
    ink, ground = (BLACK, AMBER) if verdict.verdict == "unsure" else (WHITE, _GOOD if verdict else _BAD)
    words = paragraph(reason, _LINE, width - 4 * _GAP, ink, ground)
    banner = np.full((len(words) + 4 * _GAP, width, 3), ground, np.uint8)
    paste(banner, words, 2 * _GAP, 2 * _GAP)
    return banner


def _seen_column(frame_bgr: Pixels, seen: SeenCard, doubted: Collection[str], red: str) -> _Column:
    return (
        face_of(frame_bgr, seen, _CARD_WH, red),
        id_badge(seen.id, seen.certain, _LINE),
        _words(seen.card, red, doubted),
    )


def _needed_column(card: Card, red: str) -> _Column:
    face = np.full((*_CARD_WH[::-1], 3), BLACK, np.uint8)
    paste(face, drawn_card(card, (144, 216), red), 36, 54)
    return face, label("the pair needs", _LINE - 8, GREY), _words(card, red, ())


def _words(card: Card, red: str, doubted: Collection[str]) -> list[tuple[str, Bgr]]:
    *words, shape = standard_words(card, red).words
    by_feature = zip(FEATURES, [*words, plural(shape) if card.number > 1 else shape], strict=True)
    return [(f"{word}?", AMBER) if feature in doubted else (word, WHITE) for feature, word in by_feature]


def _feature_row(row: Row, words: Sequence[tuple[str, Bgr]], width: int) -> Pixels:
    ground, name_ink = (_BAD, WHITE) if row.state == "broken" else (_ROW, GREY)
    band = np.full((_LINE + 3 * _GAP, width, 3), BLACK, np.uint8)
    band[:-_GAP] = ground
    paste(band, label(row.feature.capitalize(), _LINE - 6, name_ink, ground), _GAP, _GAP + 3)
    for index, (word, ink) in enumerate(words):
        _centre(band, label(word, _LINE, ink, ground), index, _GAP)
    left = width - _FINDING_WIDTH
    paste(band, _sign(row, ground), left, _GAP)
    finding = label(row.summary, _LINE - 6, AMBER if row.state == "unsure" else WHITE, ground)
    paste(band, finding, left + _LINE + _GAP, _GAP + 3)
    return band


def _sign(row: Row, ground: Bgr) -> Pixels:
    """A tick, a cross or a question mark. The first two are drawn, as many fonts lack them."""
    if row.state == "unsure":
        return label("?", _LINE, BLACK, AMBER)
    sign, holds = np.full((_LINE, _LINE, 3), ground, np.uint8), row.state == "holds"
    strokes = [[(7, 22), (16, 31), (33, 9)]] if holds else [[(9, 9), (31, 31)], [(31, 9), (9, 31)]]
    cv2.polylines(sign, [np.array(line) for line in strokes], False, (110, 225, 60) if holds else WHITE, 4, cv2.LINE_AA)
    return sign


def _centre(sheet: Pixels, part: Pixels, column: int, top: int) -> None:
    paste(sheet, part, _NAME_WIDTH + column * _COLUMN + (_COLUMN - part.shape[1]) // 2, top)
