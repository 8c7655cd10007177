"""Players, house rules and the record, as `referee` and `serve` take them."""

from __future__ import annotations

import codecs
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setvision.cli import output
from setvision.errors import SetvisionError, os_cause
from setvision.geometry import Point

if TYPE_CHECKING:
    from setvision.play.game import Game

_MAX_RULES_BYTES = 1 << 16
_HOW_TO_WRITE = (
    'Put words and names in straight quotes, like penalty = "none" or handicap = { "Mary Ann" = 5 }. '
    "Numbers, true and false have none."
)

Players = Annotated[
    str, typer.Option(metavar="A,B", help="Names in seat order: the bottom of the picture first, then clockwise.")
]
RulesFile = Annotated[Path | None, typer.Option("--rules", metavar="FILE", help="House rules in a TOML file.")]
Record = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep games in this folder, and not in your data folder.")
]
NoRecord = Annotated[bool, typer.Option("--no-record", help="Keep nothing.")]
Resume = Annotated[bool, typer.Option("--resume", help="Carry on the evening that was under way.")]
KeepFilm = Annotated[bool, typer.Option("--keep-film", help="Store the frames with the record, up to 1 GB a game.")]


@dataclass(frozen=True)
class GameChoices:
    """What the options ask for. `settings` holds only the rules given, and `earlier` is the game to resume."""

    players: tuple[str, ...]
    settings: Mapping[str, Any]
    folder: Path | None
    earlier: Path | None
    join: bool
    keep_film: bool
    is_sample: bool
    seats: Mapping[str, Point] | None = None

    def open(
        self, source: str, area: list[float] | None, clock: Callable[[], float] | None, awaits_host: bool = False
    ) -> Game:
        """A new game, or the earlier one with these choices applied."""
        from setvision.play.archive import Storage
        from setvision.play.game import Game
        from setvision.referee.party import first_setup

        storage = Storage(self.folder, source, output.tell, self.is_sample)
        if self.earlier is None:
            setup = first_setup(self.players, self.settings, self.join)
            game = Game(replace(setup, seats=self.seats or setup.seats), storage, area, clock, awaits_host)
        else:
            game = Game.resumed(self.earlier, storage, area, clock, awaits_host)
            try:
                self._apply_to(game)
            except SetvisionError:
                game.close()
                raise
        game.evening.keeps_film |= self.keep_film
        return game

    def _apply_to(self, game: Game) -> None:
        from setvision.play import actions
        from setvision.referee.players import name_key

        if self.players and list(map(name_key, self.players)) != list(map(name_key, game.ledger.lineup.players)):
            raise SetvisionError("That game has other players. Leave out --players to carry it on.")
        game.act(actions.set_rules, self.settings)
        if self.join:
            game.act(actions.set_joined, True)


def game_choices(
    players: str,
    rules_file: Path | None,
    flags: Mapping[str, object],
    *,
    record: Path | None,
    no_record: bool,
    resume: bool,
    keep_film: bool = False,
    join: bool = False,
    is_sample: bool = False,
) -> GameChoices:
    """Check the options, before any camera is opened. `flags` are rules by their keys, or None where not given."""
    from setvision.record.evening import running_record
    from setvision.record.log import default_folder, no_record_at
    from setvision.referee.party import first_setup
    from setvision.referee.rules import checked_settings

    if no_record and (record or resume or keep_film):
        raise SetvisionError("--no-record cannot go with --record, --resume or --keep-film. Leave one out.")
    given = checked_settings({key: value for key, value in flags.items() if value is not None})
    names, settings = parse_players(players), {**read_rules(rules_file), **given}
    if not resume:
        first_setup(names, settings)
    folder = None if no_record else record or default_folder()
    earlier = running_record(folder, is_sample) if folder and resume else None
    if folder and resume and not earlier:
        raise no_record_at(folder)
    return GameChoices(names, settings, folder, earlier, join, keep_film, is_sample)


def parse_players(text: str) -> tuple[str, ...]:
    from setvision.referee.players import checked_players

    names = re.split("[,\uff0c\u3001]", text) if text.strip() else []
    if names and not names[-1]:  # The shell has cut the list at a space.
        raise SetvisionError('The names end with a comma. Put them all in quotes, like --players "Ada, Ben".')
    return checked_players(names)


def parse_handicaps(texts: list[str]) -> dict[str, float]:
    handicaps = {}
    for text in texts:
        name, _, seconds = text.rpartition("=")
        try:
            handicaps[name or text] = float(seconds if name else "")
        except ValueError:
            advice = 'Give a name and seconds, like Ada=5 or "Mary Ann=5".'
            raise SetvisionError(f'"{text}" is not a handicap. {advice}') from None
    return handicaps


def read_rules(path: Path | None) -> dict[str, Any]:
    """The rules that the file gives, checked."""
    from setvision.referee.rules import checked_settings

    if path is None:
        return {}
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_RULES_BYTES + 1)
        if len(content) > _MAX_RULES_BYTES:
            raise SetvisionError(f"It is over {_MAX_RULES_BYTES >> 10} KB, too large for house rules.")
        # Windows editors and PowerShell write a byte-order mark, or UTF-16.
        text = content.decode(
            "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        )
        return checked_settings(tomllib.loads("\n".join(text.splitlines())))
    except OSError as error:
        raise SetvisionError(f"Cannot read {path}: {os_cause(error)}.") from error
    except UnicodeDecodeError as error:
        raise SetvisionError(f"Cannot read {path}: it is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetvisionError(f"Cannot read {path}: {error}. {_HOW_TO_WRITE}") from error
    except SetvisionError as error:
        raise SetvisionError(f"In {path}: {error}") from error
    except ValueError as error:  # Python's own limit on digits, which tomllib does not catch.
        raise SetvisionError(f"Cannot read {path}: a number in it is far too long.") from error
