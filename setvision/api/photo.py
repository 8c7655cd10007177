"""`find` and its result."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from PIL import Image

from setvision.errors import PhotoError, SetvisionError
from setvision.game.cards import Card
from setvision.game.notation import parse_card
from setvision.game.verdict import Verdict
from setvision.geometry import area_box
from setvision.pictures import photo as photos
from setvision.pictures.arrays import Pixels
from setvision.table import hints
from setvision.table.advice import table_warnings
from setvision.table.claims import judge_no_set, judge_seen
from setvision.table.seen import SeenCard, Trio, corrected, pick, scaled, seen_json, sets_among
from setvision.vision.pipeline import READERS, see

_LEAST_DRAWN_SIDE = 960  # Smaller photos are enlarged, so that tags are legible.
_LARGE_DRAWN_SIDE = 4100  # Photos over twice this are reduced.


@dataclass(frozen=True)
class Result:
    """The cards in one photo. `find` makes it. Sizes and corners are pixels of the upright photo."""

    source: str
    width: int
    height: int
    cards: tuple[SeenCard, ...]
    _picture_warnings: tuple[str, ...] = field(repr=False)
    _original: bytes | photos.Photo = field(repr=False, compare=False)

    @cached_property
    def sets(self) -> tuple[Trio, ...]:
        """Every set by the best readings. Those of certain cards come first."""
        return sets_among(self.cards)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the picture or the cards, each with what to do."""
        return (*self._picture_warnings, *table_warnings(self.cards, (self.width, self.height)))

    def judge(self, first: int, second: int, third: int) -> Verdict:
        """Are the cards with these ids a set: "set", "not-set" or "unsure"."""
        return judge_seen(pick(self.cards, (first, second, third)), self.cards)

    def judge_no_set(self) -> Verdict:
        """Rule on the claim that there is no set: "no-set", "has-set" or "unsure". No set is revealed."""
        return judge_no_set(self.cards)

    def corrected(self, card_id: int | None, card: Card | str | None) -> Result:
        """A copy with one card renamed, dropped (`card` is None) or added (`card_id` is None)."""
        return replace(self, cards=corrected(self.cards, card_id, parse_card(card) if isinstance(card, str) else card))

    def to_json(self, *, hint: int | None = None) -> dict[str, Any]:
        """The object that `setvision find --json` prints."""
        answer = hints.answer_json(self.sets, hint)
        cards = [seen_json(seen) for seen in self.cards]
        return {
            "source": self.source,
            "width": self.width,
            "height": self.height,
            "cards": cards,
            **answer,
            "warnings": list(self.warnings),
        }

    def draw(self, *, hint: int | None = None, explain: bool = False) -> Image.Image:
        """The photo with its cards and sets marked. `explain` adds the measurements below it."""
        from setvision.overlay.evidence import with_evidence
        from setvision.overlay.marks import Marks

        plain = _picture_to_draw_on(self._original, self.source)
        height, width = plain.shape[:2]
        cards = scaled(self.cards, width / self.width, height / self.height)
        marked = Marks(
            (width, height), cards, hints.revealed_ids(self.sets, hint), hints.summary(self.cards, self.sets, hint)
        ).over(plain)
        return Image.fromarray(
            cv2.cvtColor(with_evidence(marked, plain, cards) if explain else marked, cv2.COLOR_BGR2RGB)
        )


def find(
    photo: str | os.PathLike[str] | bytes | Pixels,
    *,
    reader: Literal["both", "measured", "learned"] = "both",
    area: Sequence[float] | None = None,
) -> Result:
    """Find the cards and sets in a photo: a path, a file's bytes, or a BGR uint8 array.

    `area` is (left, top, right, bottom) in pixels, or in fractions if none is over 1. Cards whose
    centres lie beyond it are left out. Raises PhotoError for a photo that cannot be read.
    """
    if isinstance(photo, np.ndarray):
        loaded = photos.from_array(photo)
        return analyse("array", loaded, loaded, reader, area)
    if isinstance(photo, bytes | bytearray | memoryview):
        return analyse("bytes", photos.decode(bytes(photo), "the photo"), bytes(photo), reader, area)
    if not isinstance(photo, str | os.PathLike):
        raise PhotoError(f"Cannot read a {type(photo).__name__}. Give a path, a file's bytes or a BGR array.")
    content, name = photos.read_file(Path(photo)), os.fspath(photo)
    return analyse(name, photos.decode(content, name), content, reader, area)


def analyse(
    source: str,
    photo: photos.Photo,
    original: bytes | photos.Photo,
    reader: str = "both",
    area: Sequence[float] | None = None,
) -> Result:
    """The result for a photo that is already decoded."""
    if reader not in READERS:
        raise SetvisionError(f'There is no reader "{reader}". Choose both, measured or learned.')
    width, height = photo.size_wh
    x_factor, y_factor = width / photo.pixels_bgr.shape[1], height / photo.pixels_bgr.shape[0]
    box = None if area is None else area_box(area, photo.size_wh)
    reduced = box and (box[0] / x_factor, box[1] / y_factor, box[2] / x_factor, box[3] / y_factor)
    sight = see(photo.pixels_bgr, reader, reduced, photo.recolour)
    return Result(source, width, height, scaled(sight.cards, x_factor, y_factor), sight.warnings, original)


def _picture_to_draw_on(original: bytes | photos.Photo, source: str) -> Pixels:
    photo = photos.decode(original, source, _LARGE_DRAWN_SIDE) if isinstance(original, bytes) else original
    pixels = photo.in_srgb()
    factor = _LEAST_DRAWN_SIDE / max(pixels.shape[:2])
    return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC) if factor > 1 else pixels
