"""`setvision games`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import options, output
from setvision.errors import SetvisionError, os_cause
from setvision.files import put_on_disk, writing_whole
from setvision.wording import counted, size_name

if TYPE_CHECKING:
    from setvision.record.history import Shelved
    from setvision.record.library import Library

app = typer.Typer(help="List, move, rename or delete the stored games.", rich_markup_mode=None)

_Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
_Zip = Annotated[Path, typer.Argument(metavar="FILE.zip")]


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_games()


@app.command("list")
def list_games(folder: options.GamesFolder = None, as_json: options.Json = False) -> None:
    """Show each game's id, date, scores and size, oldest first."""
    from setvision.record.library import size_of
    from setvision.record.templates import time_name

    library = _library(folder)
    games = [(entry, size_of(records)) for entry, records in _listed(library)]
    if not games:
        output.tell(f'There are no games in {library.shelf.folder}. Play one with "setvision serve".')
    elif as_json:
        for entry, size in games:
            fields = {"id": entry.id, "started": entry.started, "players": entry.players, "scores": entry.scores}
            output.say_json({**fields, "bytes": size})
    else:
        rows = [("Id", "Started", "Size", "Scores")]
        for entry, size in games:
            scores = ", ".join(f"{name} {score}" for name, score in entry.scores.items()) or "No players"
            state = " (damaged)" if entry.damaged_line else "" if entry.is_over else " (not finished)"
            rows.append((entry.id, time_name(entry.started), size_name(size), scores + state))
        output.say_columns(rows)
        total = size_name(sum(size for _, size in games))
        output.say(f"{counted(len(games), 'game')}, {total}, in {library.shelf.folder}")
        output.tell(f'For a page about one, run "setvision report ID{" --record DIR" * bool(folder)}".')


@app.command()
def export(
    file: _Zip,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these games.")] = None,
    folder: options.GamesFolder = None,
    yes: _Yes = False,
) -> None:
    """Write the games to one file, with their pictures and sound."""
    from setvision.record.moving import export_games, movable

    if file.suffix.lower() != ".zip":
        raise SetvisionError(f"Cannot write {file}: its name must end in .zip.")
    library = _library(folder)
    asked = {library.records(each)[0] for each in ids or ()}
    games = [game for game in _listed(library) if not ids or game.records[0] in asked]
    for entry, _ in games:
        if entry.damaged_line:
            output.tell(f"Left out {entry.id}, which is damaged.")
    games = movable(games)
    if file.exists() and not yes:
        _confirm(f"{file} is there already. Write over it?")
    with writing_whole(file) as archive:
        export_games(games, archive)
        put_on_disk(archive)
    output.say(f"Wrote {counted(len(games), 'game')} to {file}")


@app.command("import")
def import_file(file: _Zip, folder: options.GamesFolder = None) -> None:
    """Add the games in an exported file. One that you have already is not added again."""
    from setvision.record.history import Shelf
    from setvision.record.moving import import_games

    if file.is_dir():  # Safari unpacks what it downloads.
        raise SetvisionError(f"{file} is a folder. Compress it to a zip file, and import that.")
    try:
        with file.open("rb") as archive:
            imported = import_games(archive, Shelf(folder))
    except OSError as error:
        raise SetvisionError(f"Cannot read {file}: {os_cause(error)}.") from error
    except SetvisionError as error:
        raise SetvisionError(f"{file}: {error}") from error
    output.say(imported.sentence)


@app.command()
def rename(old: str, new: str, folder: options.GamesFolder = None, yes: _Yes = False) -> None:
    """Give a player another name in every game. If it is a player's already, the two become one."""
    from setvision.record.library import OpponentsError

    library = _library(folder)
    try:
        count = library.rename(old, new, yes)
    except OpponentsError as error:
        _confirm(f"{error} Make them one player, for good?")
        count = library.rename(old, new, even_opponents=True)
    output.say(f"{old} is now {new.strip()} in {counted(count, 'game')}.")


@app.command()
def delete(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help='As "games list" shows them.')] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every game.")] = False,
    pictures: Annotated[bool, typer.Option("--pictures", help="Only pictures and sound. The scores stay.")] = False,
    folder: options.GamesFolder = None,
    yes: _Yes = False,
) -> None:
    """Delete games for good, with all that was made from them."""
    if bool(ids) == everything:
        raise SetvisionError('Give either --all or a game\'s id, which "setvision games list" shows.')
    library = _library(folder)
    records = [record for each in ids for record in library.records(each)] if ids else library.records(None)
    games = "every game" if everything else f"{'game' if len(ids or ()) == 1 else 'games'} {', '.join(ids or ())}"
    what = f"the pictures and sound of {games}" if pictures else games
    if not yes:
        _confirm(f"Delete {what}, for good?")
    library.delete(list(dict.fromkeys(records)), pictures)
    output.say(f"Deleted {what}.")


def _library(folder: Path | None) -> Library:
    from setvision.record.library import Library

    return Library(options.shelf_in(folder))


def _listed(library: Library) -> list[Shelved]:
    games, unreadable = library.games()
    for reason in unreadable.values():
        output.tell(f"Skipped a damaged record. {reason}")
    return games


def _confirm(question: str) -> None:
    output.tell(f"{question} [y/N]", end=" ")
    if not sys.stdin or sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise SetvisionError("Nothing was changed. Answer y, or add --yes.")
