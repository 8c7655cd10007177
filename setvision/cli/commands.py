"""Every command, as Typer sees it.

Commands import what they need when they run, so that `--help` and typed `check` start without OpenCV.
"""

from __future__ import annotations

from typing import Annotated

import typer

from setvision import __version__
from setvision.cli import check, doctor, find, games, output, referee, report, serve, site, solve, stats, watch

app = typer.Typer(
    help="Read physical SET cards from a photo or a camera, find the sets and referee the game.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    find.find,
    check.check,
    solve.solve,
    watch.watch,
    referee.referee,
    report.report,
    stats.stats,
    serve.serve,
    site.site,
    doctor.doctor,
):
    app.command()(_command)
app.add_typer(games.app, name="games")


def _show_version(asked: bool) -> None:
    if asked:
        output.say(f"setvision {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Typer reads the program's own options from this signature."""


def dispatch(arguments: list[str]) -> int:
    try:
        return int(app(arguments, prog_name="setvision", standalone_mode=False) or 0)
    except typer.Abort as error:
        raise KeyboardInterrupt from error
