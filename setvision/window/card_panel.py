"""The panel beside the referee's picture: some cards from the camera, and under them a row for each feature."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.game.cards import FEATURES, Card
from setvision.game.notation import standard_words
from setvision.overlay.bars import PANEL, bar, filled, key_cap
from setvision.overlay.scoreboard import BAD
from setvision.overlay.tags import drawn_card
from setvision.overlay.text import AMBER, BLACK, GREY, WHITE, Bgr, label, paste
from setvision.pictures.arrays import Pixels, shrink
from setvision.table.ruling import Ruling
from setvision.window.keys import FEATURE_KEYS

_TITLE, _ROW = 0.085, 0.095  # Of the panel's height.
_CARD_SHAPE = 1.5


def feature_at(down: float) -> int | None:
    """The feature whose row is this far down the panel."""
    row = int((down - 1) // _ROW) + len(FEATURES)
    return row if row in range(len(FEATURES)) else None


def ruling_panel(title: str, ruling: Ruling, faces: Sequence[Pixels | None], size_wh: tuple[int, int]) -> Pixels:
    """`faces` are the camera's pictures, where there are any, in the order that the cards were judged in."""
    cards = [(each.card, faces[each.index]) for each in ruling.cards]
    panel, column = _with_cards(title, cards, ruling.red, size_wh), size_wh[0] // len(cards)
    for index, row in enumerate(ruling.rows):
        ground = BAD if row.state == "broken" else PANEL
        band = _band(panel, index, ground)
        for place, (each, word) in enumerate(zip(ruling.cards, row.words, strict=True)):
            line = len(band) * 9 // 10
            text, ink = (f"{word}?", AMBER) if row.feature in each.doubted else (word, WHITE)
            while (tag := label(text, line, ink, ground)).shape[1] > column and line > 8:
                line -= 1
            paste(band, tag, place * column + (column - tag.shape[1]) // 2, (len(band) - line) // 2)
    if ruling.is_paired:
        panel[round(_TITLE * size_wh[1]) :, 2 * column - 1 : 2 * column + 1] = GREY
    return panel


def editing_panel(title: str, card: Card, face_bgr: Pixels | None, red: str, size_wh: tuple[int, int]) -> Pixels:
    """One card, with the key that steps each of its features."""
    panel = _with_cards(title, [(card, face_bgr)], red, size_wh)
    for index, (feature, word) in enumerate(zip(FEATURES, standard_words(card, red).words, strict=True)):
        band = _band(panel, index, PANEL)
        line = len(band)
        paste(band, key_cap(FEATURE_KEYS[index], line * 3 // 4), line // 4, line // 8)
        paste(band, label(feature, line, GREY, PANEL), line * 3 // 2, 0)
        paste(band, label(word, line, WHITE, PANEL), size_wh[0] // 2, 0)
    return panel


def _with_cards(title: str, cards: Sequence[tuple[Card, Pixels | None]], red: str, size_wh: tuple[int, int]) -> Pixels:
    panel, (width, height) = filled(size_wh, BLACK).copy(), size_wh
    top, room, column = round(_TITLE * height), round((1 - _TITLE - 4 * _ROW) * height), width // len(cards)
    paste(panel, bar(title, (width, top), top * 9 // 10, GREY), 0, 0)
    card_width = round(0.95 * min(column, room / _CARD_SHAPE))
    card_wh = (card_width, round(_CARD_SHAPE * card_width))
    for place, (card, face_bgr) in enumerate(cards):
        face = drawn_card(card, card_wh, red) if face_bgr is None else shrink(face_bgr, card_wh)
        paste(panel, face, place * column + (column - card_width) // 2, top + (room - card_wh[1]) // 2)
    return panel


def _band(panel: Pixels, feature: int, ground: Bgr) -> Pixels:
    """The part of the panel that is this feature's row, filled."""
    top, bottom = (round(len(panel) * (1 - (len(FEATURES) - edge) * _ROW)) for edge in (feature, feature + 1))
    band = panel[top : bottom - 2]
    band[:] = ground
    return band
