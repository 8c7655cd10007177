"""`setvision stats`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import options, output
from setvision.errors import SetvisionError
from setvision.wording import counted

if TYPE_CHECKING:
    from setvision.coach.history import PlayerHistory


def stats(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="A folder of games. Your data folder's by default.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show each player's history across the stored games."""
    from setvision.record.history import Shelf

    if folder and not folder.exists():
        raise SetvisionError(f"There is no folder at {folder}. Leave it out to use your stored games.")
    shelf = Shelf(folder)
    history = shelf.read()
    for reason in history.skipped:
        output.tell(f"Skipped a damaged record. {reason}")
    if not history.players:
        output.tell(f'No game in {shelf.folder} has named players. Play one with "setvision serve".')
    for index, player in enumerate(history.players):
        if as_json:
            output.say_json(_fields(player))
        else:
            for line in [""] * (index > 0) + _lines(player):
                output.say(line)


def _fields(player: PlayerHistory) -> dict[str, object]:
    figures = player.figures
    return {
        "player": player.name,
        "games": figures.games,
        "sets": figures.sets,
        "wrong": figures.wrong,
        "median_seconds": figures.median_seconds,
    }


def _lines(player: PlayerHistory) -> list[str]:
    figures = player.figures
    totals = f"{counted(figures.sets, 'set')}, {counted(figures.wrong, 'wrong call')}"
    lines = [player.name, f"  {counted(figures.games, 'game')} ({figures.wins} won), {totals}"]
    for career in player.careers:
        facts = [career.pace_sentence] if career.paces else []
        facts += [f"{best.what}: {best.figure}{f' ({best.day})' if best.day else ''}" for best in career.bests]
        if facts and (len(player.careers) > 1 or not career.is_standard):
            facts = [f"{career.way}, {counted(len(career.outings), 'game')}", *(f"  {fact}" for fact in facts)]
        lines += [f"  {fact}" for fact in facts]
    return [*lines, f"  {player.advice.sentence}"] if player.advice else lines
