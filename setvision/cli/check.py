"""`setvision check`."""

from __future__ import annotations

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
from setvision.table.seen import pick
from setvision.wording import counted

if TYPE_CHECKING:
    from setvision.cli.photos import ReadingOptions
    from setvision.table.answer import Answer

_TYPE_IT = "type it with --card"
_HOW_MANY = {3: "three", 4: "four"}


def check(
    cards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CARD CARD CARD]",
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
    if photo is None and not sample:
        if no_set or card or area or out or show:
            raise SetvisionError("--no-set, --card, --area, -o and --show need a photo. Add --photo PHOTO.")
        return _say(_judge_typed(cards, played, options.parse_colour_name(colour_name)), as_json)
    if photo is not None and sample:
        raise SetvisionError("Give --photo or --sample, not both.")
    ids = [options.parse_id(text) for text in cards]
    if len(ids) not in ((0,) if no_set else (0, played.take)):
        raise CardError("--no-set takes no ids." if no_set else _wrong_count(len(ids), "ids", played))
    reading = options.reading_options(reader, area, card, variant, colour_name)
    return _check_photo(photo, None if no_set else ids, reading, out, show, as_json)


def _judge_typed(cards: Sequence[str], variant: Variant, red: str | None) -> Verdict:
    if len(cards) != variant.take:
        raise CardError(f'{_wrong_count(len(cards), "cards", variant)} Put each in quotes, like "2 red striped ovals".')
    take = [worded(text) for text in cards]
    if red:
        take = [Worded(one.card, tuple(red if word in RED_NAMES else word for word in one.words)) for one in take]
    return rule(take, (), variant, red or typed_red(take))


def _wrong_count(count: int, things: str, variant: Variant) -> str:
    other_game = " (four need --variant ultraset)" if count == 4 else ""
    return f"Give {_HOW_MANY[variant.take]} {things}, not {count}{other_game}."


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
    from setvision.api.photo import answer_of, as_image, picture_of
    from setvision.overlay.sheets import verdict_sheet

    answer = answer_of(result)
    if ids is None:
        for warning in answer.warnings:
            output.tell(warning)
        verdict = answer.judge_no_set(_TYPE_IT)
    else:
        ids = ids or _only_take(answer)
        verdict = answer.judge(pick(answer.cards, ids), _TYPE_IT) if ids else _too_few(answer)
    code = _say(verdict, as_json)
    if overlays.wanted:
        picture = as_image(verdict_sheet(picture_of(result), answer, ids or (), verdict))
        return code if overlays.deliver(picture, source) else output.BAD_INPUT
    return code


def _only_take(answer: Answer) -> list[int]:
    """The ids in a photo of just one take, or none if it shows too few cards."""
    count, take = len(answer.cards), answer.variant.take
    if count > take:
        raise CardError(f'The photo holds {count} cards. Add the {_HOW_MANY[take]} ids that "setvision find" shows.')
    return [seen.id for seen in answer.cards] if count == take else []


def _too_few(answer: Answer) -> Verdict:
    found = f"Found {counted(len(answer.cards), 'card')}, not {_HOW_MANY[answer.variant.take]}."
    cards = tuple(seen.card for seen in answer.cards)
    return Verdict("unsure", cards, (), f"{found} Take a closer photo, or add a card with --card.")


def _say(verdict: Verdict, as_json: bool) -> int:
    if as_json:
        output.say_json(verdict.to_json())
    else:
        output.say(verdict.reason)
    return 0 if verdict else output.UNSURE if verdict.verdict == "unsure" else output.CLAIM_FAILS
