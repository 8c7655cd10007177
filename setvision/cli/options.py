"""Options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.errors import CardError, SetvisionError
from setvision.game.notation import parse_card, red_named
from setvision.game.variants import STANDARD, Variant, variant_named
from setvision.game.vocabulary import features_in
from setvision.geometry import area_box
from setvision.table.hints import MAX_HINT

if TYPE_CHECKING:
    from setvision.cli.photos import Correction, ReadingOptions
    from setvision.record.history import Shelf

_ANY_PICTURE = (10**9, 10**9)


class Reader(StrEnum):
    BOTH = "both"
    MEASURED = "measured"
    LEARNED = "learned"


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ReaderOption = Annotated[Reader, typer.Option(help="Read cards by their measurements, by the network, or both.")]
Hint = Annotated[
    int | None,
    typer.Option(min=0, max=MAX_HINT, metavar="N", help="Reveal only how many sets there are (0), or N cards of one."),
]
Area = Annotated[
    str | None,
    typer.Option(metavar="LEFT,TOP,RIGHT,BOTTOM", help="Leave out cards beyond this box, in pixels or in fractions."),
]
Cards = Annotated[
    list[str] | None,
    typer.Option("--card", metavar="[ID=]CARD", help="Correct a card (ID=CARD), drop one (ID=none) or add one (CARD)."),
]
VariantOption = Annotated[
    str | None,
    typer.Option("--variant", metavar="set|ultraset", help="An UltraSet is two pairs that one card would complete."),
]
ColourNameOption = Annotated[
    str | None,
    typer.Option(
        "--colour-name", metavar="red|orange", help="What to call the red ink. By default, what it looks like."
    ),
]
Source = Annotated[str, typer.Argument(metavar="[SOURCE]", help="A camera's number, a video file or a stream's URL.")]
Every = Annotated[bool, typer.Option("--all", help="List every set, however many there are.")]
SamplePhoto = Annotated[bool, typer.Option("--sample", help="Use the rendered sample photo.")]
SampleFilm = Annotated[bool, typer.Option("--sample", help="Use the rendered sample clip.")]
GamesFolder = Annotated[
    Path | None, typer.Option("--record", metavar="DIR", help="Use the games in this folder, and not your data folder.")
]
NoWindow = Annotated[bool, typer.Option("--no-window", help="Only print events. A file is read as fast as possible.")]


def shelf_in(folder: Path | None) -> Shelf:
    from setvision.record.history import Shelf

    if folder and not folder.exists():
        raise SetvisionError(f"There is no folder at {folder}. Leave out --record to use your stored games.")
    return Shelf(folder)


def parse_area(text: str | None) -> list[float] | None:
    if text is None:
        return None
    try:
        area = [float(part) for part in re.split(r"[,;\s]+", text.strip())]
    except ValueError:
        raise SetvisionError(f'"{text}" is not an area. Give left,top,right,bottom, such as 0,0.2,1,0.9.') from None
    area_box(area, _ANY_PICTURE)
    return area


def parse_variant(text: str | None) -> Variant:
    return STANDARD if text is None else variant_named(text)


def parse_colour_name(text: str | None) -> str | None:
    return None if text is None else red_named(text)


def is_one_card(text: str) -> bool:
    """Or part of one."""
    try:
        features_in(text)
    except CardError:
        return False
    return True


def split_cards(texts: Sequence[str]) -> list[str]:
    """One text may list several cards. Commas may part a card's words too, so it ends where a feature comes again."""
    cards: list[str] = []
    for text in texts:
        if is_one_card(text):
            cards.append(text)
            continue
        named: set[str] = set()
        for piece in re.split(r"[,;./|&+\n\uff0c]|\band\b", text):
            features = features_in(piece).keys()
            if named and named.isdisjoint(features):
                cards[-1] += f" {piece}"
                named |= features
            elif features:
                cards.append(piece)
                named = set(features)
    return cards


def parse_id(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 10):
        raise CardError(f'"{text}" is not a card\'s id. Use the numbers that "setvision find" shows.')
    return int(text)


def parse_corrections(texts: Sequence[str] | None) -> list[Correction]:
    """In the order given, except that cards are added first so that a dropped card's id is not used again."""
    corrections: list[Correction] = []
    for text in texts or ():
        card_id, equals, card = text.rpartition("=")
        dropped = equals and card.strip().lower() == "none"
        corrections.append((parse_id(card_id) if equals else None, None if dropped else parse_card(card)))
    return sorted(corrections, key=lambda correction: correction[0] is not None)


def reading_options(
    reader: Reader, area: str | None, cards: Sequence[str] | None, variant: str | None, colour_name: str | None
) -> ReadingOptions:
    from setvision.cli.photos import ReadingOptions

    return ReadingOptions(
        reader.value, parse_area(area), parse_corrections(cards), parse_variant(variant), parse_colour_name(colour_name)
    )
