"""`setvision site`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setvision.cli import output


def site(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder, or an earlier site.")],
) -> None:
    """Write the page that needs no computer, for any static host. Building needs Node.js and the network."""
    from setvision.standalone.site import write_site

    size = write_site(folder, output.tell)
    output.say(f"Wrote the site to {folder}. Put it on any https host. A first visit downloads {size / 1e6:.0f} MB.")
