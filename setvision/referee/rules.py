"""House rules: each one's options, limits and conflicts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from setvision.errors import CardError, SetvisionError
from setvision.game.cards import FEATURES, Card
from setvision.game.notation import RED_NAMES
from setvision.game.variants import QUICK_LAYOUT, VARIANT_NAMES, Variant, variant_named
from setvision.game.vocabulary import features_in
from setvision.referee.players import COMPUTER, matching
from setvision.wording import listed, suggestion

_MAX_SECONDS = 3600
_ANY_CARD = {"number": 1, "colour": "red", "filling": "solid", "shape": "oval"}
_CONFLICTS = {  # At most one of each pair may differ from its default.
    ("beginner", "quick_start"): "The beginners' deck and the quick start cannot go together. Choose one.",
    ("variant", "last_card_down"): "In UltraSet nobody can work out a face-down last card. Choose one of the two.",
}


@dataclass(frozen=True)
class Option:
    """One rule. `check` gives a typed value as the rules hold it. A screen offers the `usual` ones, or a switch."""

    label: str
    check: Callable[[object], object]
    usual: tuple[Any, ...] = ()
    words_for: Callable[[Any], str] = str


@dataclass(frozen=True)
class HouseRules:
    """The names are the keys of the rules file."""

    penalty: str = "point"
    wait_for_deal: bool = False
    handicap: Mapping[str, float] = field(default_factory=dict)
    hint_after: float = 0
    announce_no_set: bool = False
    beginner: bool = False
    buzz_seconds: float = 5
    variant: str = "set"
    quick_start: str = ""
    """The one word that all 27 cards share, such as "green"."""
    last_card_down: bool = False
    computer_after: float = 0
    colour_name: str = ""
    """The word for red ink. Empty leaves it to the camera."""

    @cached_property
    def played(self) -> Variant:
        """The variant that these rules add up to."""
        variant = replace(variant_named(self.variant), last_card_down=self.last_card_down)
        if self.quick_start:
            return replace(variant, layout=QUICK_LAYOUT, fixed=_fixed_by(self.quick_start))
        return replace(variant, fixed=_fixed_by("solid")) if self.beginner else variant

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def changed(self, settings: Mapping[str, object]) -> HouseRules:
        """A copy with these settings. Raises SetvisionError for a wrong key or value."""
        rules = replace(self, **checked_settings(settings))
        for keys, reason in _CONFLICTS.items():
            if all(getattr(rules, key) != getattr(HouseRules, key) for key in keys):
                raise SetvisionError(reason)
        return rules

    def for_players(self, players: Sequence[str]) -> HouseRules:
        """A copy whose handicaps spell each name as its player does. Raises SetvisionError for a stranger's."""
        handicap = {}
        for name, seconds in self.handicap.items():
            if (player := matching(name, players)) is None:
                advice = suggestion(name, players) or " Name the players too."
                raise SetvisionError(f'"{name}" has a handicap but is not a player.{advice}')
            handicap[player] = seconds
        if self.computer_after and matching(COMPUTER, players):
            raise SetvisionError(f'"{COMPUTER}" is playing already. Choose another name.')
        return replace(self, handicap=handicap)


def choosing(key: str, value: object) -> dict[str, object]:
    """The settings that give one rule this value, and undo whatever conflicts with it."""
    rivals = (other for pair in _CONFLICTS if key in pair and value != getattr(HouseRules, key) for other in pair)
    return {**{other: getattr(HouseRules, other) for other in rivals}, key: value}


def checked_settings(settings: Mapping[str, object]) -> dict[str, Any]:
    """The settings under their proper keys, each with a checked value."""
    if not isinstance(settings, Mapping):
        raise SetvisionError('Give the rules as a mapping, like {"penalty": "none"}.')
    values = {}
    for typed, value in settings.items():
        key = str(typed).strip().lower().replace("-", "_").replace("color", "colour")
        if key not in OPTIONS:
            raise SetvisionError(
                f'"{typed}" is not a house rule.{suggestion(key, OPTIONS) or f" They are {listed(OPTIONS)}."}'
            )
        values[key] = OPTIONS[key].check(value)
    return values


def _fixed_by(word: str) -> tuple[int, int]:
    [(feature, (value, _))] = features_in(word).items()
    index = FEATURES.index(feature)
    return index, Card(**{**_ANY_CARD, feature: value}).code[index]  # type: ignore[arg-type]


def _shown(value: object) -> str:
    """Python refuses to print a number with thousands of digits."""
    return "a number that long" if isinstance(value, int) and value.bit_length() > 64 else repr(value)


def _word(value: object) -> str:
    text = value if isinstance(value, str) else _shown(value)
    return text.strip().lower().replace("_", "-").replace(" ", "-")


def _quick_start(value: object) -> str:
    if value is False or value == "":
        return ""
    try:
        if len(named := features_in(_word(value))) == 1:
            return next(iter(named.values()))[1]
    except CardError:
        pass
    raise SetvisionError(f'A quick start needs one word for all its cards, like "green", not {_shown(value)}.')


def _handicap(value: object) -> dict[str, float]:
    if not isinstance(value, Mapping):
        raise SetvisionError("A handicap gives a name and seconds, like handicap = { Ada = 5 }.")
    return {str(name).strip(): _seconds(f"The handicap of {name}", seconds) for name, seconds in value.items()}


def _seconds(what: str, value: object, least: int = 0, most: int = _MAX_SECONDS) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise SetvisionError(f"{what} must be a number of seconds from {least} to {most}, not {_shown(value)}.")
    return float(value)


def _switch(key: str, label: str) -> Option:
    def check(value: object) -> bool:
        if not isinstance(value, bool):
            raise SetvisionError(f"{key} must be true or false, without quotes, not {_shown(value)}.")
        return value

    return Option(label, check)


def _one_of(label: str, what: str, words: Mapping[str, str]) -> Option:
    def check(value: object) -> str:
        if _word(value) not in words:
            raise SetvisionError(f"{what} must be {listed(filter(None, words), 'or')}, not {_shown(value)}.")
        return _word(value)

    return Option(label, check, tuple(words), words.__getitem__)


def _timed(pattern: str, never: str = "") -> Callable[[float], str]:
    return lambda seconds: pattern.format(f"{seconds:g}", "s" * (seconds != 1)) if seconds else never


OPTIONS = {
    "penalty": _one_of(
        "A wrong call costs", "The penalty", {"point": "a point", "sit-out": "sitting out", "none": "nothing"}
    ),
    "buzz_seconds": Option(
        "Time to take after a buzz",
        partial(_seconds, "The time to take after a buzz", least=1, most=60),
        (3, 5, 8, 10, 15, 30),
        _timed("{} second{}"),
    ),
    "hint_after": Option(
        "Hints",
        partial(_seconds, "The time between hints"),
        (0, 15, 30, 60, 120),
        _timed("every {} second{}", "when asked for"),
    ),
    "wait_for_deal": _switch("wait_for_deal", "No grabbing until the deal is complete"),
    "announce_no_set": _switch("announce_no_set", "Say when there is no set"),
    "colour_name": _one_of(
        "Call the red ink", "The colour's name", {"": "as it looks", **{name: name for name in RED_NAMES}}
    ),
    "handicap": Option(
        "A fair game", _handicap, (0, 2, 3, 5, 8, 10, 15, 20, 30), _timed("waits {} second{}", "no wait")
    ),
    "variant": Option(
        "Which game",
        lambda value: variant_named(_word(value)).name,
        VARIANT_NAMES,
        {"set": "SET", "ultraset": "UltraSet"}.__getitem__,
    ),
    "beginner": _switch("beginner", "Beginners: 27 solid"),
    "quick_start": Option(
        "Quick start",
        _quick_start,
        (
            "red",
            "green",
            "purple",
            "solid",
            "patterned",
            "empty",
            "ovals",
            "squiggles",
            "diamonds",
            "rectangles",
            "one",
            "two",
            "three",
        ),
    ),
    "last_card_down": _switch("last_card_down", "Deal the last card face down"),
    "computer_after": Option(
        "Solitaire against",
        partial(_seconds, "The computer's delay"),
        (0, 10, 20, 30, 45, 60, 120),
        _timed("the computer, {} s", "the clock"),
    ),
}
"""Every rule, by its key. The file, the flags and the page's form all go by these."""
