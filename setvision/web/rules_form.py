"""The rules as a form, made from their options. The page draws it, and knows no rule itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from setvision.referee.party import Party
from setvision.referee.rules import OPTIONS, HouseRules, choosing
from setvision.wording import spelled

_HOUSE_RULES = ("penalty", "buzz_seconds", "hint_after", "wait_for_deal", "announce_no_set", "colour_name")
_NUMBER_WORDS = ("one", "two", "three")

Row = dict[str, Any]


def rules_form(party: Party, joined: bool | None, red: str) -> list[dict[str, Any]]:
    """Groups of rows. A row is a note, a switch or a list. Each of its `choices` holds the action that it stands for.

    `joined` is None where it can no longer be changed.
    """
    rules, variant = party.rules, party.rules.played
    game: list[Row | bool | float] = [
        _rule("variant", rules),
        variant.take == 4
        and {"note": "Take four cards: two pairs that the same fifth card would each make into a set."},
        _deck(rules, red),
        bool(variant.fixed)
        and {"note": f"Before you start, put the other cards away and deal {spelled(variant.layout)} of these 27."},
        choosing("last_card_down", True).get("variant") == rules.variant and _rule("last_card_down", rules),
        rules.last_card_down and {"note": "Put one card aside before the deal, or deal the last one face down."},
        joined is not None
        and _switch(
            "The game had begun before filming", joined, ({"action": "set_joined", "on": on} for on in (False, True))
        ),
        (len(party.players) <= 1 or rules.computer_after) and _rule("computer_after", rules),
        rules.computer_after
        and {"note": f"The computer takes the point for any set that lies for {rules.computer_after:g} seconds."},
    ]
    groups: list[dict[str, Any]] = [{"title": "House rules", "rows": [_rule(key, rules) for key in _HOUSE_RULES]}]
    if len(party.players) > 1:
        note = {"note": "After each deal, a quick player waits this long before taking cards."}
        waits = [_wait(name, rules.handicap.get(name, 0)) for name in party.players]
        groups.append({"title": OPTIONS["handicap"].label, "rows": [note, *waits]})
    return [*groups, {"title": "Other ways to play", "rows": list(filter(None, game))}]


def _setting(rules: dict[str, object]) -> dict[str, object]:
    return {"action": "set_rules", "rules": rules}


def _switch(label: str, on: bool, off_and_on: Iterable[dict[str, object]]) -> Row:
    return {"label": label, "switch": True, "chosen": int(on), "choices": [{"sends": each} for each in off_and_on]}


def _list(label: str, chosen: int, choices: Iterable[tuple[str, dict[str, object]]]) -> Row:
    return {
        "label": label,
        "chosen": chosen,
        "choices": [{"text": text, "sends": _setting(rules)} for text, rules in choices],
    }


def _values(key: str, now: Any) -> list[Any]:
    """A rules file may hold a time that the usual ones lack."""
    usual = OPTIONS[key].usual
    return list(usual) if now in usual else sorted([*usual, now])


def _rule(key: str, rules: HouseRules) -> Row:
    option, now = OPTIONS[key], getattr(rules, key)
    if not option.usual:
        return _switch(option.label, now, (_setting(choosing(key, on)) for on in (False, True)))
    values = _values(key, now)
    return _list(option.label, values.index(now), ((option.words_for(each), choosing(key, each)) for each in values))


def _wait(player: str, now: float) -> Row:
    """Its choices name this player alone, and the page adds the others' waits."""
    values, words_for = _values("handicap", now), OPTIONS["handicap"].words_for
    return _list(player, values.index(now), ((words_for(each), {"handicap": {player: each}}) for each in values))


def _deck(rules: HouseRules, red: str) -> Row:
    quick = OPTIONS["quick_start"]
    words = [red if word == "red" else word for word in quick.usual]
    choices = [
        ("All 81", {"beginner": False, "quick_start": ""}),
        (OPTIONS["beginner"].label, choosing("beginner", True)),
        *((f"{quick.label}: {word}{'s' * (word in _NUMBER_WORDS)}", choosing("quick_start", word)) for word in words),
    ]
    if not rules.quick_start:
        return _list("Cards", int(rules.beginner), choices)
    same = [word for word in words if HouseRules(quick_start=word).played.fixed == rules.played.fixed]
    word = next((word for word in same if quick.check(word) == rules.quick_start), same[0])
    return _list("Cards", 2 + words.index(word), choices)
