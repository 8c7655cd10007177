"""`setvision find`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setvision.cli import options, output
from setvision.errors import SetvisionError
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.game.cards import FEATURES
from setvision.table import hints
from setvision.table.seen import reading_of
from setvision.wording import set_name

if TYPE_CHECKING:
    from setvision.api.photo import Result


def find(
    photos: Annotated[
        list[str] | None, typer.Argument(metavar="PHOTO...", help="Photos, folders, or - for standard input.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the overlay here. A folder, for many photos.")
    ] = None,
    show: Annotated[bool, typer.Option("--show", help="Open the overlay in a window.")] = False,
    hint: options.Hint = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the measurements behind each reading.")] = False,
    card: options.Cards = None,
    area: options.Area = None,
    reader: options.ReaderOption = options.Reader.BOTH,
    sample: Annotated[bool, typer.Option("--sample", help="Use the rendered sample photo.")] = False,
    as_json: options.Json = False,
) -> int:
    """Find the cards and sets in photos."""
    from setvision.cli.overlays import Overlays
    from setvision.cli.photos import ReadingOptions, expand, results

    reading = ReadingOptions(reader.value, options.parse_area(area), options.parse_corrections(card))
    sources = expand([*(photos or ()), *([str(shipped(SAMPLE_PHOTO))] if sample else ())])
    if not sources:
        raise SetvisionError('Name a photo, or try "setvision find --sample".')
    if reading.corrections and len(sources) > 1:
        raise SetvisionError("--card corrects one photo at a time. Name just one.")
    overlays = Overlays(sources, out, show, into_folder=sources != list(photos or sources))
    failed = False
    with output.progress("Reading photos", len(sources), wanted=len(sources) > 1) as advance:
        for done, (source, result) in enumerate(results(sources, reading), 1):
            if isinstance(result, SetvisionError):
                failed = True
                output.tell(str(result))
                if as_json:
                    output.say_json({"source": source, "error": str(result)})
            else:
                if as_json:
                    output.say_json(_json(result, hint, explain))
                else:
                    _say(result, hint, explain, titled=len(sources) > 1)
                failed |= not overlays.deliver(result, hint, explain)
            advance(done)
    return output.BAD_INPUT if failed else 0


def _json(result: Result, hint: int | None, explain: bool) -> dict[str, Any]:
    answer = result.to_json(hint=hint)
    if explain:
        for fields, seen in zip(answer["cards"], result.cards, strict=True):
            fields["explain"] = dict(zip(FEATURES, map(asdict, reading_of(seen).evidence), strict=False))
    return answer


def _say(result: Result, hint: int | None, explain: bool, titled: bool) -> None:
    if titled:
        output.say(result.source)
    if result.cards:
        rows = [
            (str(seen.id), str(seen.card), f"{int(100 * seen.confidence)}%", "" if seen.certain else "unsure")
            for seen in result.cards
        ]
        output.say_columns([("Id", "Card", "Confidence", ""), *rows])
        output.say()
    if explain:
        _say_evidence(result)
    output.say(hints.summary(result.cards, result.sets, hint))
    if hint is None:
        for index, trio in enumerate(result.sets):
            output.say(f"  {set_name(index)}: " + " ".join(f"{seen.id}{'' if seen.certain else '?'}" for seen in trio))
    for warning in result.warnings:
        output.tell(warning)
    if titled:
        output.say()


def _say_evidence(result: Result) -> None:
    for seen in result.cards:
        output.say(f"Card {seen.id}: {seen.card}")
        for feature, evidence in zip(FEATURES, reading_of(seen).evidence, strict=False):
            output.say(f"  {feature}: {evidence.answers}")
            if evidence.measurement:
                output.say(f"    {evidence.measurement} (threshold: {evidence.threshold})")
        output.say()
