"""`setvision serve`."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import game_options, options, output
from setvision.errors import SetvisionError
from setvision.game.variants import variant_named
from setvision.wording import listed

if TYPE_CHECKING:
    from setvision.web.access import Access


def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")
    ] = 8000,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network join, by a QR code.")] = False,
    address: Annotated[
        str | None,
        typer.Option(metavar="HOST", help="With --lan, the address of this computer that the QR code holds."),
    ] = None,
    reset_pairing: Annotated[
        bool, typer.Option("--reset-pairing", help="Make a new certificate and new codes.")
    ] = False,
    camera: Annotated[
        str, typer.Option(metavar="SOURCE", help="The computer's own camera, for games: a number or a URL.")
    ] = "0",
    players: game_options.Players = "",
    rules_file: game_options.RulesFile = None,
    variant: options.VariantOption = None,
    colour_name: options.ColourNameOption = None,
    record: game_options.Record = None,
    no_record: game_options.NoRecord = False,
    resume: game_options.Resume = False,
    keep_film: game_options.KeepFilm = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page on this computer.")] = False,
) -> None:
    """Serve the page that does everything by touch."""
    from setvision.record.history import Shelf
    from setvision.video.awake import staying_awake
    from setvision.web import pairing as pairings
    from setvision.web.addresses import checked_address
    from setvision.web.payloads import Terms
    from setvision.web.server import Server
    from setvision.web.table_host import TableHost

    if address is not None and not lan:
        raise SetvisionError("--address is for the QR code, which needs --lan. Add --lan.")
    given_out = None if address is None else checked_address(address)
    flags = {"variant": variant, "colour_name": colour_name}
    choices = game_options.game_choices(
        players, rules_file, flags, record=record, no_record=no_record, resume=resume, keep_film=keep_film
    )
    server = Server(port, lan)
    if reset_pairing:
        pairings.forget()
        output.tell("The pairing is reset. Old codes and bookmarks no longer work.")
    access = server.access(pairings.load() if lan else None, given_out)
    clock = time.perf_counter  # On Windows before Python 3.13, the monotonic clock moves only every 15.6 ms.
    game = choices.open("the web page", None, clock, awaits_host=True)
    host = TableHost(game, camera, output.tell, clock)
    if lan:
        _invite_phone(access)
    else:
        _open_here(access, no_browser)
    rules = game.ledger.lineup.rules
    with staying_awake(output.tell):
        server.run(host, access, Terms(variant_named(rules.variant), rules.colour_name or None), Shelf(choices.folder))


def _open_here(access: Access, no_browser: bool) -> None:
    import webbrowser

    from setvision.window.display import has_desktop

    output.tell(f"Open {access.address(for_host=True)} in a browser. Add --lan for a phone. Ctrl-C stops it.")
    if not no_browser and sys.stderr.isatty() and has_desktop():  # Else a text browser would start, and block.
        webbrowser.open(access.address(for_host=True))


def _invite_phone(access: Access) -> None:
    from setvision.cli.qr_code import show_qr_code

    output.tell("Scan this with the host's phone, on the same Wi-Fi:")
    show_qr_code(access.address(for_host=True))
    output.tell(f"Or open {access.address(for_host=True)}")
    output.tell(
        "The browser warns once, because this computer made its own certificate. "
        'Choose "Advanced" or "Show details", then go on.'
    )
    if access.hosts[0] == "127.0.0.1":
        output.tell("A phone cannot reach that address. Join a Wi-Fi network, and start again.")
    if others := access.other_addresses:
        output.tell(f"If the phone cannot reach it, try --address with {listed(others, 'or')}.")
    output.tell("Ctrl-C stops the server.")
