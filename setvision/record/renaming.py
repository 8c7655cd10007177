"""A game's log with one player under another name. Every other line stays as it was, a damaged one too."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from setvision.record.log import DAMAGE, StoredGame
from setvision.record.log_writer import log_line
from setvision.referee.announcing import about_event
from setvision.referee.ledger import Ledger
from setvision.referee.players import matching
from setvision.referee.results import winners
from setvision.table.events import Claim, GameOver, Rename, Setup, Take, event_from_json

_NAME_FIELDS = {"player", "to", "first"}
_NAME_LISTS = {"players", "winners", "waiting"}
_BY_NAME = {"seats", "wins", "scores", "handicap"}

NewName = Callable[[str], str]


def names_in(game: StoredGame) -> Iterator[str]:
    """Each spelling of everyone who had a part in it. The computer has none."""
    for event in game.events:
        if isinstance(event, Setup):
            yield from (*event.players, *event.wins)
        elif isinstance(event, Rename):
            yield from (event.player, event.to)


def sat_together(game: StoredGame, one: str, other: str) -> bool:
    ledger = Ledger()
    for event in game.events:
        ledger.apply(event)
        if len({matching(name, ledger.lineup.players) for name in (one, other)} - {None}) == 2:
            return True
    return False


def renamed_log(content: bytes, names: list[str], new: str) -> bytes:
    """All of these `names`, however they are cased or spaced, become `new`."""
    ledger, lines = Ledger(), []
    for line in content.splitlines(keepends=True):
        with suppress(*DAMAGE):
            stored = json.loads(line.rstrip(b"\0"))
            fields = _renamed(stored, lambda name: new if matching(name, names) else name)
            fields |= _told_again(fields, ledger, names)
            line = line if fields == stored else log_line(fields)
        lines.append(line)
    return b"".join(lines)


def _renamed(value: Any, new_name: NewName, key: str = "") -> Any:
    if isinstance(value, str):
        return new_name(value) if key in _NAME_FIELDS else value
    if isinstance(value, list) and key in _NAME_LISTS:
        return list(dict.fromkeys(map(new_name, value)))
    if isinstance(value, list):
        return [_renamed(each, new_name) for each in value]
    if isinstance(value, dict) and key in _BY_NAME:
        merged: dict[str, Any] = {}
        for name, each in value.items():
            is_added = key in ("wins", "scores") and new_name(name) in merged
            merged[new_name(name)] = merged[new_name(name)] + each if is_added else merged.get(new_name(name), each)
        return merged
    if isinstance(value, dict):
        return {key: _renamed(each, new_name, key) for key, each in value.items()}
    return value


def _told_again(fields: Mapping[str, Any], ledger: Ledger, names: list[str]) -> dict[str, Any]:
    """The fields that follow from the names. Sentences are worded anew, since a name can be any word in one."""
    ledger.apply(event := event_from_json(fields))
    words: dict[str, Any] = {}
    if isinstance(event, GameOver) and event.scores == ledger.standings().scores:  # Two who are now one may lead.
        words["winners"] = winners(ledger)
    is_new_result = any(fields[key] != words[key] for key in words)
    told = ["sentence"] if isinstance(event, Take | Claim) else ["sentence", "reason"]  # Their reasons are of cards.
    for key in told:
        if key in fields and (is_new_result or any(name in fields[key] for name in names)):
            words[key] = str(about_event(event, ledger) or "")
    return words
