"""The host's buttons, each as the one call on the game that it stands for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from starlette.exceptions import HTTPException

from setvision.game.cards import card_from_json
from setvision.referee import actions, arranging
from setvision.table.events import Outcome
from setvision.web.requests import field
from setvision.web.table_host import TableHost


def host_action(host: TableHost, fields: dict[str, Any]) -> Callable[[], object]:
    """What a request asks for, with its fields checked and nothing done yet."""
    try:
        function, *arguments = _call_for(host, fields)
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise HTTPException(400, "That action is unknown, or its fields are wrong.") from error
    return lambda: function(*arguments)


def _call_for(host: TableHost, fields: dict[str, Any]) -> tuple[Any, ...]:
    game, act = host.game, host.game.act

    def text(name: str) -> str:
        return field(fields, name, str)

    def whole(name: str) -> int:
        return field(fields, name, int)

    def anyone() -> str | None:
        return None if fields.get("player") is None else text("player")

    def box() -> tuple[float, ...] | None:
        return None if fields["box"] is None else tuple(map(float, field(fields, "box", list)))

    calls: dict[str, Callable[[], tuple[Any, ...]]] = {
        "start": lambda: (host.start,),
        "pause": lambda: (act, actions.pause),
        "resume": lambda: (act, actions.resume),
        "end": lambda: (act, actions.end_game),
        "next": lambda: (_next_game, host),
        "undo": lambda: (act, actions.undo),
        "claim": lambda: (act, actions.claim_no_set),
        "hint": lambda: (act, actions.ask_hint),
        "point-at": lambda: (act, actions.point_at, list(map(int, field(fields, "ids", list))), anyone()),
        "guess": lambda: (act, actions.guess_last_card, text("player"), card_from_json(fields["card"])),
        "wrong-call": lambda: (act, actions.mark_wrong_call, text("player")),
        "adjust": lambda: (act, actions.adjust, text("player"), whole("points")),
        "assign": lambda: (act, actions.assign, whole("call"), text("player")),
        "award": lambda: (act, actions.award, whole("call"), text("player")),
        "overrule": lambda: (act, actions.overrule, whole("call"), Outcome(fields["outcome"]), anyone()),
        "add-player": lambda: (act, arranging.add_player, text("name")),
        "rename-player": lambda: (act, arranging.rename_player, text("player"), text("name")),
        "remove-player": lambda: (act, arranging.remove_player, text("player")),
        "seat": lambda: (act, arranging.move_seat, text("player"), (float(fields["x"]), float(fields["y"]))),
        "rules": lambda: (act, arranging.set_rules, field(fields, "rules", dict)),
        "joined": lambda: (act, arranging.set_joined, field(fields, "on", bool)),
        "correct": lambda: (game.correct, whole("id"), card_from_json(fields["card"])),
        "area": lambda: (game.choose_area, box()),
        "keep-film": lambda: (game.keep_film, field(fields, "on", bool)),
    }
    return calls[fields["action"]]()


def _next_game(host: TableHost) -> None:
    """A second tap, or one on another screen, must not end the new game too."""
    if "next_game" in host.game.view.allowed:
        host.game.next_game()
