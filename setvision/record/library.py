"""The family's stored games: listed, renamed and deleted. Whatever is cut short is finished by doing it again."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from setvision.errors import SetvisionError, os_cause
from setvision.files import put_on_disk, write_whole, writing_whole
from setvision.record.evening import EVENING_NAME, OLDER_KEYS_NAME, load_evening
from setvision.record.history import Shelf, Shelved, forget_entries
from setvision.record.log import LOG_NAME, load_record, read_log
from setvision.record.log_writer import LOCK_NAME, holding
from setvision.record.renaming import names_in, renamed_log, sat_together
from setvision.referee.players import COMPUTER, checked_players, matching, player_named

RECORD_NAME = re.compile(r"game-[0-9]{8}-[0-9]{6}(-[0-9]{1,6})?")
INCOMING_NAME = ".incoming"
"""Where an import unpacks. It is a level too deep for its games to be seen."""

_WITHOUT_PICTURES = (EVENING_NAME, OLDER_KEYS_NAME, LOCK_NAME, LOG_NAME)
_PICTURES, _REPLAY = r"film\.mjpg|(take|table|card)-[0-9-]{1,20}\.jpg", "replay-[0-9]{1,9}"
_OWN_PICTURES = re.compile(rf"{_PICTURES}|{_REPLAY}|report\.html|\.\w+\.partial")
GAME_FILE = re.compile(
    rf"events\.jsonl|(evening|buzzers)\.json|{_PICTURES}|{_REPLAY}/(-?[0-9.]{{1,20}}\.jpg|outlines\.json|sound\.wav)"
)
"""The paths in a record that move with it."""


class OpponentsError(SetvisionError):
    """The two names that were to become one have played each other, so they may be two people."""


class Library:
    """`letting_go` is entered round each change to a record, by a process that may itself have that game open."""

    def __init__(
        self, shelf: Shelf, letting_go: Callable[[Path], AbstractContextManager[object]] = nullcontext
    ) -> None:
        self.shelf, self._letting_go = shelf, letting_go

    def games(self) -> tuple[list[Shelved], dict[Path, str]]:
        """As the shelf gives them, less the sample's and those that were only set up."""
        games, unreadable = self.shelf.games()
        return [game for game in games if game.entry.is_listed], unreadable

    def records(self, game_id: str | None) -> list[Path]:
        """Those of one game, which may be called by its folder's name, or with None of them all."""
        games, _ = self.shelf.games()
        names = ((records, [None, entry.id, *(each.name for each in records)]) for entry, records in games)
        found = [record for records, called in names if game_id in called for record in records]
        # One that cannot be read is known by its name alone, and so another program's folder is left in peace.
        ours = (each for each in self.shelf.folder.glob("game-*") if RECORD_NAME.fullmatch(each.name) and each.is_dir())
        found += [each for each in ours if game_id in (None, each.name) and each not in found]
        if game_id is not None and not found:
            raise SetvisionError(f'There is no stored game "{game_id}". It may have been deleted already.')
        return found

    def delete(self, records: Sequence[Path], only_pictures: bool = False) -> None:
        """Pictures are all that the camera and the microphone gave, and any report that holds them."""
        self._change(records, _remove_pictures if only_pictures else _remove_record)
        shutil.rmtree(self.shelf.folder / INCOMING_NAME, ignore_errors=True)

    def rename(self, old: str, new: str, even_opponents: bool = False) -> int:
        """The number of listed games in which `old` is now `new`."""
        (new,) = checked_players([new])
        if matching(new, [COMPUTER]):
            raise SetvisionError(f'"{COMPUTER}" is the name of the computer when it plays. Choose another.')
        spellings, everyone, count = {}, set[str](), 0
        for entry, records in self.shelf.games()[0]:
            for record in records:
                game = load_record(record)
                everyone.update(names := {*names_in(game), *load_evening(record).buzzers.values()})
                theirs = [name for name in names if matching(name, [old, new])]
                if set(theirs) - {new}:
                    spellings[record] = theirs
                    if not even_opponents and sat_together(game, old, new):
                        raise OpponentsError(f"{old} and {new} have played each other, so they may be two people.")
            count += entry.is_listed and bool(matching(old, spellings.get(records[0], ())))
        player_named(old, sorted(everyone))
        self._change(list(spellings), lambda record: _rename_in(record, spellings[record], new))
        return count

    def _change(self, records: Sequence[Path], change: Callable[[Path], None]) -> None:
        """None is changed unless all are free."""
        for record in records:
            with self._letting_go(record), holding(record):
                pass
        try:
            forget_entries()
            for record in records:
                with self._letting_go(record):
                    change(record)
        except OSError as error:
            raise SetvisionError(f"Cannot change {error.filename}: {os_cause(error)}.") from error


def size_of(records: Iterable[Path]) -> int:
    size = 0
    for path in (path for record in records for path in record.rglob("*")):
        with suppress(OSError):  # A game that is under way has files that come and go.
            size += path.stat().st_size if path.is_file() else 0
    return size


def pictures_in(record: Path) -> list[Path]:
    """A folder that a person named may hold other things of theirs, and those are no part of the game."""
    others = (path for path in record.iterdir() if path.name not in _WITHOUT_PICTURES)
    return [path for path in others if RECORD_NAME.match(record.name) or _OWN_PICTURES.fullmatch(path.name)]


def _remove_pictures(record: Path) -> None:
    with holding(record):
        for path in pictures_in(record):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


def _remove_record(record: Path) -> None:
    """The log goes last, so that nothing is ever left where no list shows it."""
    _remove_pictures(record)
    for name in _WITHOUT_PICTURES:
        (record / name).unlink(missing_ok=True)
    with suppress(OSError):
        record.rmdir()


def _rename_in(record: Path, names: list[str], new: str) -> None:
    """The log is replaced last and whole, so a game has either name and never both."""
    with holding(record):
        for path in pictures_in(record):
            if path.suffix in (".html", ".htm", ".partial"):
                path.unlink()
        evening = load_evening(record)
        if any(name in names for name in evening.buzzers.values()):
            evening.buzzers = {key: new if name in names else name for key, name in evening.buzzers.items()}
            write_whole(record / EVENING_NAME, evening.to_bytes())
        if (record / EVENING_NAME).exists():
            (record / OLDER_KEYS_NAME).unlink(missing_ok=True)
        content = renamed_log(read_log(record), names, new)
        with writing_whole(record / LOG_NAME) as log:
            log.write(content)
            put_on_disk(log)
