"""Whole pictures of an answer: the photo with its marks, and what goes beside or below it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from setvision.errors import SetvisionError
from setvision.game.verdict import Verdict
from setvision.geometry import scaled_about_centre
from setvision.overlay.evidence import with_evidence
from setvision.overlay.marks import MOST_SETS, Marks, only_some
from setvision.overlay.ruling import ruling_picture
from setvision.overlay.strip import with_strip
from setvision.overlay.text import BLACK, stacked
from setvision.pictures.arrays import Pixels, shrink
from setvision.table import hints
from setvision.table.seen import SeenCard, pick
from setvision.table.table import Table
from setvision.wording import set_name

_MOST_LETTERED = 8  # More sets would crowd the photo with letters, and the strip gives their ids.
_DIMMED = 0.45
_TABLE_UNDER_RULING = 0.56  # Its greatest height, over the ruling's width.


def answer_sheet(
    plain_bgr: Pixels, table: Table, hint: int | None, only: str | None, strip: bool, explain: bool
) -> Pixels:
    """`only` is the letter of a set to show alone. `strip` adds each marked set as its cards."""
    table, first = table.resized(_size_wh(plain_bgr)), 0
    shown: Sequence[hints.Group] = table.sets
    caption, ground = table.headline, plain_bgr
    if only is not None:
        if hint is not None:
            raise SetvisionError("A hint keeps the sets secret. Ask for a hint or for one set, not both.")
        first = hints.set_index(only, table.sets, table.variant)
        shown = table.sets[first : first + 1]
        caption, ground = f"{caption} Here is {table.variant.noun} {set_name(first)}.", _lit(plain_bgr, shown[0])
    elif hint is not None:
        given = hints.hinted(table.sets, hint)
        shown = [given] if given else []
        caption += f" {hints.hint_lead(given, table.variant)}." if given else ""
    if strip and hint is None and shown:
        marked = _marked(ground, table, shown if len(shown) <= _MOST_LETTERED else (), "", first)
        caption = f"{caption} {only_some(len(shown))}".strip()
        sheet = with_strip(marked, plain_bgr, shown[:MOST_SETS], caption, table.red, first, table.cards)
    else:
        sheet = _marked(ground, table, shown, caption, first)
    return with_evidence(sheet, plain_bgr, table.cards, table.red) if explain else sheet


def verdict_sheet(plain_bgr: Pixels, table: Table, ids: Sequence[int], verdict: Verdict) -> Pixels:
    """The evidence for a take, over the table that it is from. With no ids, the table and the verdict. No set shows."""
    table = table.resized(_size_wh(plain_bgr))
    if not ids:
        return _marked(plain_bgr, table, (), verdict.reason)
    take = pick(table.cards, ids)
    ruling = ruling_picture(plain_bgr, take, verdict, table)
    if len(table.cards) == len(take):
        return ruling
    width, (table_width, table_height) = ruling.shape[1], table.size_wh
    factor = min(width / table_width, _TABLE_UNDER_RULING * width / table_height, 1)
    small = table.resized((max(1, int(table_width * factor)), max(1, int(table_height * factor))))
    marked = _marked(_lit(shrink(plain_bgr, small.size_wh), pick(small.cards, ids)), small, (), "")
    margin = np.full((len(marked), (width - marked.shape[1]) // 2, 3), BLACK, np.uint8)
    return stacked([ruling, np.hstack([margin, marked])])


def _marked(
    plain_bgr: Pixels, table: Table, sets: Sequence[hints.Group], caption: str, first_letter: int = 0
) -> Pixels:
    ids = hints.revealed_ids(sets, None)
    return Marks(
        table.size_wh, table.cards, ids, caption, (), table.red, table.face_down, table.open_places, first_letter
    ).over(plain_bgr)


def _lit(plain_bgr: Pixels, cards: Sequence[SeenCard]) -> Pixels:
    """The picture dimmed everywhere but on these cards."""
    spots = np.zeros(plain_bgr.shape[:2], np.uint8)
    for quad in (scaled_about_centre(seen.corners, 1.04) for seen in cards if seen.corners):
        cv2.fillConvexPoly(spots, np.array(quad).round().astype(np.int32), 255)
    return cv2.copyTo(plain_bgr, spots, cv2.convertScaleAbs(plain_bgr, alpha=_DIMMED))


def _size_wh(picture: Pixels) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]
