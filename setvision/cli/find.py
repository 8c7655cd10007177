"""`setvision find`: its options. `finding` does the work."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setvision.cli import options


def find(
    photos: Annotated[
        list[str] | None, typer.Argument(metavar="PHOTO...", help="Photos, folders, or - for standard input.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the overlay here. A folder, for many photos.")
    ] = None,
    show: Annotated[bool, typer.Option("--show", help="Open the overlay in a window.")] = False,
    hint: options.Hint = None,
    only: Annotated[str | None, typer.Option("--set", metavar="LETTER", help="Show this set alone.")] = None,
    every: options.Every = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the measurements behind each reading.")] = False,
    card: options.Cards = None,
    area: options.Area = None,
    reader: options.ReaderOption = options.Reader.BOTH,
    variant: options.VariantOption = None,
    colour_name: options.ColourNameOption = None,
    sample: options.SamplePhoto = False,
    as_json: options.Json = False,
) -> int:
    """Find the cards and sets in photos."""
    from setvision.cli.finding import Finding

    reading = options.reading_options(reader, area, card, variant, colour_name)
    return Finding(photos or (), out, show, hint, only, every, explain, sample, as_json, reading).run()
