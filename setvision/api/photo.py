"""`find` and its result."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Literal

import cv2
import numpy as np
from PIL import Image

from setvision.errors import CardError, PhotoError, SetvisionError, os_cause
from setvision.game.cards import Card
from setvision.game.notation import red_named
from setvision.game.typed import worded
from setvision.game.variants import STANDARD, Variant, variant_named
from setvision.game.verdict import Verdict
from setvision.geometry import Quad, area_box
from setvision.pictures import photo as photos
from setvision.pictures.arrays import Pixels
from setvision.table.naming import red_name
from setvision.table.seen import SeenCard, corrected, pick
from setvision.table.table import Table
from setvision.vision.pipeline import READERS, see
from setvision.wording import counted

_LEAST_DRAWN_SIDE = 960  # Smaller photos are enlarged, so that tags are legible.
_LARGE_DRAWN_SIDE = 4100  # Photos over twice this are reduced.
_NOTEBOOK_WH = (1400, 1400)


@dataclass(frozen=True, repr=False)
class Result:
    """The cards in one photo. `find` makes it. Sizes and corners are pixels of the upright photo."""

    source: str
    width: int
    height: int
    cards: tuple[SeenCard, ...]
    _besides_cards: Table
    _original: bytes | photos.Photo = field(compare=False)

    @cached_property
    def _table(self) -> Table:
        return replace(self._besides_cards, cards=self.cards)

    @property
    def sets(self) -> tuple[tuple[SeenCard, ...], ...]:
        """Every set by the best readings. Those of certain cards come first. An UltraSet goes pair by pair."""
        return self._table.sets

    @property
    def unread(self) -> tuple[Quad, ...]:
        """The outlines of places where a card may lie that could not be read."""
        return self._table.open_places

    @property
    def face_down(self) -> tuple[Quad, ...]:
        """The outlines of cards that show their backs."""
        return self._table.face_down

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the picture or the cards, each with what to do."""
        return self._table.warnings

    def judge(
        self, first: int | SeenCard, second: int | SeenCard, third: int | SeenCard, fourth: int | SeenCard | None = None
    ) -> Verdict:
        """Are these cards, or the cards with these ids, a set: "set", "not-set" or "unsure". Four make an UltraSet."""
        if fourth is None:
            return self._table.judge([*map(self._own, (first, second, third))])
        return replace(self._table, variant=Variant("ultraset")).judge(
            [*map(self._own, (first, second, third, fourth))]
        )

    def _own(self, card: int | SeenCard) -> SeenCard:
        """A seen card from before a correction stands for the card as corrected."""
        [own] = pick(self.cards, [card.id if isinstance(card, SeenCard) else card])
        if isinstance(card, SeenCard) and card.corners != own.corners:
            raise CardError(f"That card {card.id} is from another picture. Use setvision.judge for it.")
        return own

    def judge_no_set(self) -> Verdict:
        """Rule on the claim that there is no set: "no-set", "has-set" or "unsure". No set is revealed."""
        return self._table.judge_no_set()

    def corrected(self, card_id: int | None, card: Card | str | None) -> Result:
        """A copy with one card renamed, dropped (`card` is None) or added (`card_id` is None)."""
        return replace(self, cards=corrected(self.cards, card_id, None if card is None else worded(card).card))

    def to_json(self, *, hint: int | None = None) -> dict[str, Any]:
        """The object that `setvision find --json` prints."""
        return {"source": self.source, **self._table.to_json(hint)}

    def draw(
        self, *, hint: int | None = None, explain: bool = False, only: str | None = None, strip: bool = False
    ) -> Image.Image:
        """The photo with its cards and sets marked, or `only` the set with that letter.

        `strip` adds each set as its cards, and `explain` the measurements. Both make the picture larger.
        """
        from setvision.overlay.sheets import answer_sheet

        return as_image(answer_sheet(picture_of(self), self._table, hint, only, strip, explain))

    def __repr__(self) -> str:
        found = f"{counted(len(self.cards), 'card')}, {counted(len(self.sets), self._table.variant.noun)}"
        doubted = sum(not seen.certain for seen in self.cards)
        return f"<Result of {self.source!r}: {found}{f', {doubted} in doubt' * bool(doubted)}>"

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        picture, encoded = self.draw(strip=True), io.BytesIO()
        picture.thumbnail(_NOTEBOOK_WH)
        picture.save(encoded, "PNG", compress_level=1)
        return encoded.getvalue()


def find(
    photo: str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | Pixels,
    *,
    reader: Literal["both", "measured", "learned"] = "both",
    area: Sequence[float] | None = None,
    variant: str = "set",
    colour_name: str | None = None,
) -> Result:
    """Find the cards and sets in a photo: a path, a file's bytes, an open binary file, a Pillow image or a BGR array.

    `area` is (left, top, right, bottom) in pixels, or in fractions if none is over 1. Cards whose
    centres lie beyond it are left out. `variant` is "set" or "ultraset". `colour_name` is what to call the
    red ink, "red" or "orange", in place of what it looks like. Raises PhotoError for a photo that cannot be read.
    """
    played, red = variant_named(variant), None if colour_name is None else red_named(colour_name)
    return analyse(*_loaded(photo), reader, area, played, red)


def _loaded(photo: object) -> tuple[str, photos.Photo, bytes | photos.Photo]:
    """Its name, the photo to read, and what is kept to draw on."""
    if isinstance(photo, np.ndarray):
        loaded = photos.from_array(photo)
        return "array", loaded, loaded
    if isinstance(photo, Image.Image):
        loaded = photos.from_image(photo)
        return _name_in(photo, "filename", "image"), loaded, loaded
    if isinstance(photo, bytes | bytearray | memoryview):
        return "bytes", photos.decode(bytes(photo), "the photo"), bytes(photo)
    if isinstance(photo, str | os.PathLike):
        name, content = os.fspath(photo), photos.read_file(Path(photo))
    elif hasattr(photo, "read"):
        name = _name_in(photo, "name", "file")
        content = _rest_of(photo, name)
    else:
        raise PhotoError(
            f"Cannot read a {type(photo).__name__}. Give a path, bytes, a binary file, a Pillow image or a BGR array."
        )
    return name, photos.decode(content, name), content


def _name_in(photo: object, attribute: str, otherwise: str) -> str:
    name = getattr(photo, attribute, None)
    return os.fsdecode(name) if name and isinstance(name, str | bytes | os.PathLike) else otherwise


def _rest_of(file: Any, name: str) -> bytes:
    try:
        if isinstance(file.read(0), str):
            raise PhotoError(f'Cannot read {name}: it is open as text. Open it with "rb".')
        return photos.read_stream(file, name)
    except ValueError as error:
        raise PhotoError(f'Cannot read {name}: it is not open for reading. Open it with "rb".') from error
    except OSError as error:
        raise PhotoError(f"Cannot read {name}: {os_cause(error)}.") from error


def analyse(
    source: str,
    photo: photos.Photo,
    original: bytes | photos.Photo,
    reader: str = "both",
    area: Sequence[float] | None = None,
    variant: Variant = STANDARD,
    red: str | None = None,
) -> Result:
    """The result for a photo that is already decoded."""
    if reader not in READERS:
        raise SetvisionError(f'There is no reader "{reader}". Choose both, measured or learned.')
    height, width = photo.pixels_bgr.shape[:2]
    x_factor, y_factor = photo.size_wh[0] / width, photo.size_wh[1] / height
    box = None if area is None else area_box(area, photo.size_wh)
    reduced = box and (box[0] / x_factor, box[1] / y_factor, box[2] / x_factor, box[3] / y_factor)
    sight = see(photo.pixels_bgr, reader, reduced, photo.recolour)
    table = Table(
        size_wh=(width, height),
        cards=sight.cards,
        variant=variant,
        red=red or red_name(sight.cards) or "red",
        face_down=sight.face_down,
        unread=sight.unread,
        picture_warnings=sight.warnings,
    )
    return _result(source, table.resized(photo.size_wh), original)


def result_of(source: str, frame_bgr: Pixels, table: Table) -> Result:
    """The result for a table that was already read in this frame. It keeps a copy of the frame."""
    return _result(source, table, photos.from_array(frame_bgr))


def _result(source: str, table: Table, original: bytes | photos.Photo) -> Result:
    return Result(source, *table.size_wh, table.cards, replace(table, cards=()), original)


def table_of(result: Result) -> Table:
    return result._table


def picture_of(result: Result) -> Pixels:
    """The plain picture to draw on, which may be larger or smaller than the photo."""
    kept = result._original
    pixels = (photos.decode(kept, result.source, _LARGE_DRAWN_SIDE) if isinstance(kept, bytes) else kept).in_srgb()
    factor = _LEAST_DRAWN_SIDE / max(pixels.shape[:2])
    return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC) if factor > 1 else pixels


def as_image(picture_bgr: Pixels) -> Image.Image:
    return Image.fromarray(cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2RGB))
