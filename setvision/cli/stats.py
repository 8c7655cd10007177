"""`setvision stats`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import options, output
from setvision.errors import SetvisionError
from setvision.wording import counted, suggestion

if TYPE_CHECKING:
    from setvision.coach.history import History, PlayerHistory


def stats(
    which: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PLAYER]... [FOLDER]", help="Everyone, in your stored games, by default."),
    ] = None,
    folder: options.GamesFolder = None,
    as_json: options.Json = False,
) -> None:
    """Show each player's history across the stored games."""
    folder = folder or next((Path(each) for each in which or () if _is_folder_meant(each)), None)
    shelf = options.shelf_in(folder)
    history = shelf.read()
    players = [_player(name, history) for name in which or () if Path(name) != folder]
    for reason in history.skipped:
        output.tell(f"Skipped a damaged record. {reason}")
    if not history.players:
        output.tell(f'No game in {shelf.folder} has named players. Play one with "setvision serve".')
    for index, player in enumerate(players or history.players):
        if as_json:
            output.say_json(_fields(player))
        else:
            for line in [""] * (index > 0) + _lines(player):
                output.say(line)


def _is_folder_meant(word: str) -> bool:
    """A family's computer may well have a folder with a player's name."""
    from setvision.record.history import Shelf
    from setvision.record.log import games_folder, records_in

    return os.path.lexists(word) and bool(records_in(games_folder(Path(word))) or not Shelf().read().player(word))


def _player(name: str, history: History) -> PlayerHistory:
    if not (player := history.player(name)):
        names = [each.name for each in history.players]
        advice = suggestion(name, names) or " Leave it out to see everyone in your stored games."
        raise SetvisionError(f'There is no player and no folder called "{name}".{advice}')
    return player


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
