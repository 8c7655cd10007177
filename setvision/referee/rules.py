"""House rules, and the checks on their values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from setvision.errors import CardError, SetvisionError
from setvision.game.cards import FEATURES, Card
from setvision.game.notation import RED_NAMES
from setvision.game.variants import QUICK_LAYOUT, Variant, variant_named
from setvision.game.vocabulary import features_in
from setvision.referee.players import COMPUTER, matching
from setvision.wording import listed, suggestion

PENALTIES = ("point", "sit-out", "none")
_MAX_SECONDS = 3600
_ANY_CARD = {"number": 1, "colour": "red", "filling": "solid", "shape": "oval"}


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
        if rules.beginner and rules.quick_start:
            raise SetvisionError("The beginners' deck and the quick start cannot go together. Choose one.")
        if rules.last_card_down and not rules.played.sums_to_zero:
            raise SetvisionError("In UltraSet nobody can work out a face-down last card. Choose one of the two.")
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


def checked_settings(settings: Mapping[str, object]) -> dict[str, Any]:
    """The settings under their proper keys, each with a checked value."""
    if not isinstance(settings, Mapping):
        raise SetvisionError('Give the rules as a mapping, like {"penalty": "none"}.')
    values = {}
    for typed, value in settings.items():
        key = str(typed).strip().lower().replace("-", "_").replace("color", "colour")
        if key not in _CHECKS:
            raise SetvisionError(
                f'"{typed}" is not a house rule.{suggestion(key, _CHECKS) or f" They are {listed(_CHECKS)}."}'
            )
        values[key] = _CHECKS[key](value)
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


def _penalty(value: object) -> str:
    if _word(value) not in PENALTIES:
        raise SetvisionError(f"The penalty must be {listed(PENALTIES, 'or')}, not {_shown(value)}.")
    return _word(value)


def _colour_name(value: object) -> str:
    if _word(value) not in ("", *RED_NAMES):
        raise SetvisionError(f"The colour's name must be {listed(RED_NAMES, 'or')}, not {_shown(value)}.")
    return _word(value)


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


def _switch(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise SetvisionError(f"{key} must be true or false, without quotes, not {_shown(value)}.")
    return value


def _seconds(what: str, value: object, least: int = 0, most: int = _MAX_SECONDS) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise SetvisionError(f"{what} must be a number of seconds from {least} to {most}, not {_shown(value)}.")
    return float(value)


_CHECKS: dict[str, Callable[[object], object]] = {
    "penalty": _penalty,
    "handicap": _handicap,
    "hint_after": partial(_seconds, "The time between hints"),
    "buzz_seconds": partial(_seconds, "The time to take after a buzz", least=1, most=60),
    "computer_after": partial(_seconds, "The computer's delay"),
    "variant": lambda value: variant_named(_word(value)).name,
    "quick_start": _quick_start,
    "colour_name": _colour_name,
    **{key: partial(_switch, key) for key in ("wait_for_deal", "announce_no_set", "beginner", "last_card_down")},
}
