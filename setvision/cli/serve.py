"""`setvision serve`."""

from __future__ import annotations

import sys
import time
from typing import Annotated

import typer

from setvision.cli import game_options, output


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")
    ] = 8000,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network join, by a QR code.")] = False,
    reset_pairing: Annotated[
        bool, typer.Option("--reset-pairing", help="Make a new certificate and new codes.")
    ] = False,
    camera: Annotated[
        str, typer.Option(metavar="SOURCE", help="The computer's own camera, for games: a number or a URL.")
    ] = "0",
    players: game_options.Players = "",
    rules_file: game_options.RulesFile = None,
    record: game_options.Record = None,
    no_record: game_options.NoRecord = False,
    resume: game_options.Resume = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page on this computer.")] = False,
) -> None:
    """Serve the page that does everything by touch."""
    import webbrowser

    from setvision.web import pairing as pairings
    from setvision.web.server import Server
    from setvision.web.table_host import TableHost
    from setvision.window.display import has_desktop

    choices = game_options.game_choices(players, rules_file, {}, record=record, no_record=no_record, resume=resume)
    host = TableHost(choices.open("the web page", None, time.monotonic), camera)
    server = Server(port, lan)
    if reset_pairing:
        pairings.forget()
        output.tell("The pairing is reset. Old codes and bookmarks no longer work.")
    access = server.access(pairings.load() if lan else None)
    if lan:
        _show_code(access.address(for_host=True))
    else:
        output.tell(f"Open {access.address(for_host=True)} in a browser. Add --lan for a phone. Ctrl-C stops it.")
        if not no_browser and sys.stderr.isatty() and has_desktop():  # Else a text browser would start, and block.
            webbrowser.open(access.address(for_host=True))
    server.run(host, access)


def _show_code(address: str) -> None:
    import segno

    output.tell("Scan this with the host's phone, on the same Wi-Fi:")
    segno.make(address).terminal(
        out=sys.stderr, compact=(sys.stderr.encoding or "").lower().startswith("utf"), border=2
    )
    output.tell(f"Or open {address}")
    output.tell(
        "The browser warns once, because this computer made its own certificate. "
        'Choose "Advanced" or "Show details", then go on.'
    )
    output.tell("Ctrl-C stops the server.")
