"""The usual `find` commands, read without Typer, which takes longer to load than a photo takes to read."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

SWITCHES = {"--json": "as_json", "--sample": "sample", "--show": "show", "--explain": "explain", "--all": "every"}


def plain_find(arguments: Sequence[str]) -> dict[str, Any] | None:
    """The options of a `find` with only photos, switches, `--hint N` and `-o FILE`. None leaves it to Typer."""
    if list(arguments[:1]) != ["find"]:
        return None
    given: dict[str, Any] = {"photos": []}
    words = iter(arguments[1:])
    for word in words:
        if word in SWITCHES:
            given[SWITCHES[word]] = True
        elif word in ("-o", "--output") and (target := next(words, "")):
            given["out"] = Path(target)
        elif word == "--hint" and (level := next(words, "")) in ("0", "1", "2", "3"):
            given["hint"] = int(level)
        elif word == "-" or not word.startswith("-"):
            given["photos"].append(word)
        else:
            return None
    return given
