"""Players, house rules and the record, as `referee` and `serve` take them."""

from __future__ import annotations

import codecs
import re
import tomllib
from pathlib import Path
from typing import Annotated

import typer

from setvision.errors import SetvisionError, os_cause
from setvision.referee.rules import HouseRules, checked_players

_MAX_RULES_BYTES = 1 << 16

Players = Annotated[
    str, typer.Option(metavar="A,B", help="Names in seat order: the bottom of the picture first, then clockwise.")
]
RulesFile = Annotated[Path | None, typer.Option("--rules", metavar="FILE", help="House rules in a TOML file.")]
Record = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep games in this folder, and not in your data folder.")
]
NoRecord = Annotated[bool, typer.Option("--no-record", help="Keep nothing.")]
Resume = Annotated[bool, typer.Option("--resume", help="Carry on the latest game, with its players and rules.")]


def parse_players(text: str) -> tuple[str, ...]:
    return checked_players(re.split("[,\uff0c\u3001]", text) if text.strip() else ())


def parse_handicaps(texts: list[str]) -> dict[str, float]:
    handicaps = {}
    for text in texts:
        name, _, seconds = text.rpartition("=")
        try:
            handicaps[name or text] = float(seconds if name else "")
        except ValueError:
            raise SetvisionError(f'"{text}" is not a handicap. Give a name and seconds, like Ada=5.') from None
    return handicaps


def read_rules(path: Path | None) -> HouseRules:
    if path is None:
        return HouseRules()
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_RULES_BYTES + 1)
        if len(content) > _MAX_RULES_BYTES:
            raise SetvisionError(f"It is over {_MAX_RULES_BYTES >> 10} KB, too large for house rules.")
        # Windows editors and PowerShell write a byte-order mark, or UTF-16.
        text = content.decode(
            "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        )
        return HouseRules().changed(tomllib.loads("\n".join(text.splitlines())))
    except OSError as error:
        raise SetvisionError(f"Cannot read {path}: {os_cause(error)}.") from error
    except UnicodeDecodeError as error:
        raise SetvisionError(f"Cannot read {path}: it is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetvisionError(f'Cannot read {path}: {error}. A rule looks like penalty = "none".') from error
    except SetvisionError as error:
        raise SetvisionError(f"In {path}: {error}") from error


def record_folder(record: Path | None, no_record: bool, resume: bool) -> Path | None:
    from setvision.record.log import default_folder

    if no_record and (record or resume):
        raise SetvisionError("--no-record cannot go with --record or --resume. Leave one out.")
    return None if no_record else record or default_folder()
