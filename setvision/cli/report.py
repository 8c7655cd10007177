"""`setvision report`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from setvision.cli import options, output
from setvision.errors import SetvisionError
from setvision.files import write_whole


def report(
    record: Annotated[
        Path | None, typer.Argument(metavar="[RECORD]", help="A game's id or its folder. The latest by default.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the page here, and not in the game's folder.")
    ] = None,
    games: options.GamesFolder = None,
    as_json: options.Json = False,
) -> None:
    """Write a game's report as one HTML page."""
    from setvision.record.library import Library
    from setvision.record.log import find_record, load_record
    from setvision.record.report import stored_report

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise SetvisionError(f"Cannot write {out}: its name must end in .html.")
    if record and not record.exists():
        with suppress(SetvisionError):  # If it is no id either, it is named as a missing folder.
            record = Library(options.shelf_in(games)).records(str(record))[0]
    folder = find_record(record or games)
    stored = load_record(folder)
    if stored.warning:
        output.tell(stored.warning)
    page = out or folder / "report.html"
    write_whole(page, stored_report(stored))
    if as_json:
        output.say_json({"record": str(folder), "report": str(page)})
    else:
        output.say(f"Wrote {page}")
