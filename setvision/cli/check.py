"""`setvision check`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import options, output
from setvision.errors import CardError, SetvisionError
from setvision.game.notation import RED_NAMES, Worded
from setvision.game.typed import typed_red, worded
from setvision.game.variants import Variant
from setvision.game.verdict import Verdict, rule
from setvision.game.vocabulary import features_in
from setvision.table.seen import pick
from setvision.wording import counted, spelled

if TYPE_CHECKING:
    from setvision.cli.photos import ReadingOptions
    from setvision.table.table import Table

_TYPE_IT = "type it with --card"
_IN_QUOTES = 'Put each card in quotes, like "2 red striped ovals".'


def check(
    cards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PHOTO] [CARD CARD CARD]",
            help='Three cards, like "2 red striped ovals", or four for UltraSet. With a photo, their ids.',
        ),
    ] = None,
    photo: Annotated[str | None, typer.Option(metavar="PHOTO", help="Rule on cards in this photo.")] = None,
    no_set: Annotated[bool, typer.Option("--no-set", help="Rule on the claim that the photo holds no set.")] = False,
    out: Annotated[Path | None, typer.Option("--output", "-o", help="Write a picture of the evidence here.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Open the evidence in a window.")] = False,
    card: options.Cards = None,
    area: options.Area = None,
    reader: options.ReaderOption = options.Reader.BOTH,
    variant: options.VariantOption = None,
    colour_name: options.ColourNameOption = None,
    sample: options.SamplePhoto = False,
    as_json: options.Json = False,
) -> int:
    """Is this a set, and why. Exits 0 if the claim holds, 1 if it fails and 3 if it cannot tell."""
    cards, played = cards or [], options.parse_variant(variant)
    if photo is None and (photo := _photo_among(cards)) is not None:
        cards.remove(photo)
    if photo is None and not sample:
        if no_set or card or area or out or show:
            raise SetvisionError("--no-set, --card, --area, -o and --show need a photo. Add its name.")
        return _say(_judge_typed(cards, played, options.parse_colour_name(colour_name)), as_json)
    if photo is not None and sample:
        raise SetvisionError("Give a photo or --sample, not both.")
    ids = [options.parse_id(text) for text in _ids_in(cards)]
    if len(ids) not in ((0,) if no_set else (0, played.take)):
        raise CardError("--no-set takes no ids." if no_set else _wrong_count(len(ids), "ids", played))
    reading = options.reading_options(reader, area, card, variant, colour_name)
    return _check_photo(photo, None if no_set else ids, reading, out, show, as_json)


def _photo_among(texts: Sequence[str]) -> str | None:
    """The first that is a file, or ends as a file's name does, and is no card and no id. Or "-", for a pipe."""
    piped = "-" if texts and texts[0] == "-" else None
    named = (text for text in texts if os.path.lexists(text) or re.search(r"\.[a-zA-Z]{3,4}$", text))
    return next((text for text in named if not (text.isdecimal() or options.is_one_card(text))), piped)


def _ids_in(texts: Sequence[str]) -> list[str]:
    return [word for word in re.findall(r"[^,;#&+\s]+", " ".join(texts)) if word != "and"]


def _judge_typed(cards: Sequence[str], variant: Variant, red: str | None) -> Verdict:
    if cards and all(map(str.isdecimal, _ids_in(cards))):
        raise CardError("Ids need the photo that they are from. Put its name before them.")
    cards = options.split_cards(cards)
    if any(len(features_in(text)) < 2 for text in cards) and len(cards) != variant.take:
        raise CardError(_IN_QUOTES)
    if len(cards) != variant.take:
        raise CardError(f"{_wrong_count(len(cards), 'cards', variant)} {_IN_QUOTES}")
    take = [worded(text) for text in cards]
    if red:
        take = [Worded(one.card, tuple(red if word in RED_NAMES else word for word in one.words)) for one in take]
    return rule(take, (), variant, red or typed_red(take))


def _wrong_count(count: int, things: str, variant: Variant) -> str:
    other_game = " (four need --variant ultraset)" if count == 4 else ""
    return f"Give {spelled(variant.take)} {things}, not {count}{other_game}."


def _check_photo(
    photo: str | None, ids: Sequence[int] | None, reading: ReadingOptions, out: Path | None, show: bool, as_json: bool
) -> int:
    """With None for `ids` the claim is "no set", and with none it is about every card in the photo."""
    from setvision.cli.overlays import Overlays
    from setvision.cli.photos import results, sample_photo

    source = sample_photo() if photo is None else photo
    overlays = Overlays([source], out, show, into_folder=False)
    [(_, result)] = results([source], reading)
    if isinstance(result, SetvisionError):
        raise result
    from setvision.api.photo import as_image, picture_of, table_of
    from setvision.overlay.sheets import verdict_sheet

    table = table_of(result)
    if ids is None:
        for warning in table.warnings:
            output.tell(warning)
        verdict = table.judge_no_set(_TYPE_IT)
    else:
        ids = ids or _only_take(table)
        verdict = table.judge(pick(table.cards, ids), _TYPE_IT) if ids else _too_few(table)
    code = _say(verdict, as_json)
    if overlays.wanted:
        picture = as_image(verdict_sheet(picture_of(result), table, ids or (), verdict))
        return code if overlays.deliver(picture, source) else output.BAD_INPUT
    return code


def _only_take(table: Table) -> list[int]:
    """The ids in a photo of just one take, or none if it shows too few cards."""
    count, take = len(table.cards), table.variant.take
    if count > take:
        raise CardError(f'The photo holds {count} cards. Add the {spelled(take)} ids that "setvision find" shows.')
    return [seen.id for seen in table.cards] if count == take else []


def _too_few(table: Table) -> Verdict:
    found = f"Found {counted(len(table.cards), 'card')}, not {spelled(table.variant.take)}."
    cards = tuple(seen.card for seen in table.cards)
    return Verdict("unsure", cards, (), f"{found} Take a closer photo, or add a card with --card.")


def _say(verdict: Verdict, as_json: bool) -> int:
    if as_json:
        output.say_json(verdict.to_json())
    else:
        output.say(verdict.reason)
    return 0 if verdict else output.UNSURE if verdict.verdict == "unsure" else output.CLAIM_FAILS
