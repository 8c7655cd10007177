"""Games to and from a zip file, which holds their records' folders as they are."""

from __future__ import annotations

import shutil
import stat
import zlib
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from setvision.errors import SetvisionError, os_cause
from setvision.files import dated_names, put_on_disk
from setvision.record.history import Shelf, Shelved
from setvision.record.library import GAME_FILE, INCOMING_NAME, RECORD_NAME
from setvision.record.log import LOG_NAME, MAX_LOG_BYTES, parsed_log
from setvision.record.log_writer import holding
from setvision.wording import counted

# Pictures hardly pack, and logs about twentyfold.
_MOST_GROWTH, _SPARE_MB = 100, 100
_LISTING_START = b"PK\1\2"
_ZIP_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, OSError)


class _Packed(NamedTuple):
    """A game in a zip. `files` are by their paths in its record."""

    name: str
    id: str
    length: list[float]
    files: Mapping[str, ZipInfo]


class Imported(NamedTuple):
    added: int
    there_already: int

    @property
    def sentence(self) -> str:
        known = f" Left out {counted(self.there_already, 'game')} that you have already." * bool(self.there_already)
        return f"Added {counted(self.added, 'game')}.{known}"


def movable(games: Iterable[Shelved]) -> list[Shelved]:
    """A damaged game stays behind, since an import would refuse the whole file for it."""
    if not (whole := [game for game in games if not game.entry.damaged_line]):
        raise SetvisionError("There is no game to export. Play one first.")
    return whole


def export_games(games: Iterable[Shelved], file: BinaryIO) -> None:
    with ZipFile(file, "w", strict_timestamps=False) as archive:
        for _, (record, *_) in games:
            for path in sorted(record.rglob("*")):
                if GAME_FILE.fullmatch(name := path.relative_to(record).as_posix()) and path.is_file():
                    packing = ZIP_DEFLATED if name == LOG_NAME else ZIP_STORED
                    archive.write(path, f"{record.resolve().name}/{name}", packing)


def import_games(file: BinaryIO, shelf: Shelf) -> Imported:
    """All is checked before anything is written. A game that has gone on since it was last imported comes again."""
    try:
        archive = ZipFile(file)
        packed = _checked_games(archive, file.seek(0, 2))
    except _ZIP_DAMAGE as error:
        raise SetvisionError("That file is damaged, or is no zip of games. Export them again.") from error
    lengths = {entry.id: entry.length for entry, _ in shelf.games()[0] if not entry.damaged_line}
    longest = {game.id: game for game in sorted(packed, key=lambda game: game.length)}
    new = [game for game in longest.values() if game.length > lengths.get(game.id, [])]
    try:
        _unpack(archive, new, shelf.folder)
    except OSError as error:
        raise SetvisionError(f"Cannot keep the games in {shelf.folder}: {os_cause(error)}.") from error
    return Imported(len(new), len(longest) - len(new))


def _checked_games(archive: ZipFile, size: int) -> list[_Packed]:
    """Folders may lie at any depth and among other files, as when a person has zipped them again."""
    members = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archive.infolist()}
    _check_members(archive.infolist(), size)
    folders: dict[PurePosixPath, dict[str, ZipInfo]] = {path.parent: {} for path in members if path.name == LOG_NAME}
    if not folders:
        raise SetvisionError("That file holds no setvision games. Choose one that Export made.")
    if archive.testzip():
        raise BadZipFile
    for path, member in members.items():
        for folder in path.parents[:2]:
            if folder in folders and GAME_FILE.fullmatch(name := str(path.relative_to(folder))):
                folders[folder][name] = member
    return [_checked_game(archive, folder.name, files) for folder, files in folders.items()]


def _check_members(members: list[ZipInfo], size: int) -> None:
    for member in members:
        path = PureWindowsPath(member.filename)  # It knows both kinds of slash, and drives.
        if path.anchor or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16):
            raise SetvisionError("That file would write outside the games' folder, so it is refused.")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # The others unpack with no bound on memory.
            raise BadZipFile
        if _LISTING_START in member.comment + member.extra:  # A damaged length has swallowed the files after it.
            raise BadZipFile
    if sum(member.file_size for member in members) > _MOST_GROWTH * size + (_SPARE_MB << 20):
        raise SetvisionError(
            f"That file would unpack past the limit of {_SPARE_MB} MB plus {_MOST_GROWTH} times its own size."
        )


def _checked_game(archive: ZipFile, name: str, files: Mapping[str, ZipInfo]) -> _Packed:
    if files[LOG_NAME].file_size > MAX_LOG_BYTES:
        raise SetvisionError(f"That file holds a log over the limit of {MAX_LOG_BYTES >> 20} MB.")
    game = parsed_log(archive.read(files[LOG_NAME]), Path(name))
    if not (game.is_whole and game.events):
        raise SetvisionError(f"The game {name} in that file is damaged. Export the games again.")
    return _Packed(name, game.id, game.length, files)


def _unpack(archive: ZipFile, games: list[_Packed], folder: Path) -> None:
    """Each game then comes into view whole, by one rename."""
    incoming = folder / INCOMING_NAME
    incoming.mkdir(parents=True, exist_ok=True)
    with holding(incoming):
        shutil.rmtree(unpacked := incoming / "games", ignore_errors=True)  # What a killed import left.
        try:
            for number, game in enumerate(games):
                for name, member in game.files.items():
                    (path := unpacked / str(number) / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as source, path.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
                        put_on_disk(copy)
            for number, game in enumerate(games):
                (unpacked / str(number)).rename(_free_place(folder, game.name))
        finally:
            shutil.rmtree(unpacked, ignore_errors=True)
    shutil.rmtree(incoming, ignore_errors=True)


def _free_place(folder: Path, name: str) -> Path:
    """Its own name is kept if it can be, since the evening's later games know it by that."""
    names = chain([name] if RECORD_NAME.fullmatch(name) else [], dated_names("game"))
    return next(folder / each for each in names if not (folder / each).exists())
