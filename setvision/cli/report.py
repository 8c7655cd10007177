"""`setvision report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setvision.cli import options, output
from setvision.errors import SetvisionError
from setvision.files import write_whole


def report(
    record: Annotated[
        Path | None, typer.Argument(metavar="[RECORD]", help="A game's folder. The latest game by default.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the page here, and not in the game's folder.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a game's report as one HTML page."""
    from setvision.record.log import find_record, load_record
    from setvision.record.report import report_html

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise SetvisionError(f"Cannot write {out}: its name must end in .html.")
    folder = find_record(record)
    stored = load_record(folder)
    if stored.warning:
        output.tell(stored.warning)
    page = out or folder / "report.html"
    write_whole(
        page,
        report_html(stored.events, stored.started, folder, bool(stored.damaged_lines)).encode(
            errors="xmlcharrefreplace"
        ),
    )
    if as_json:
        output.say_json({"record": str(folder), "report": str(page)})
    else:
        output.say(f"Wrote {page}")
