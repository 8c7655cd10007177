"""A game's view, as the page is sent it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from setvision.game.cards import Shape, card_json
from setvision.game.notation import name_of
from setvision.geometry import Point, bounds
from setvision.play.view import CallView, GameView
from setvision.record.film import MAX_FILM_MB
from setvision.referee.announcing import Announcement, about_halt
from setvision.table.events import Halt
from setvision.table.seen import seen_json

# Players' screens get nothing from which the cards on the table could be read.
FOR_PLAYERS = (
    *("version", "game", "started", "phase", "banner", "alarm", "ruling", "said", "warnings"),
    *("players", "holder", "mayBuzz", "mayGuess", "red", "angular", "listening"),
)
_NO_CAMERA = Announcement("Nothing is filming.", "The game goes on once the host starts a camera.", "unsure")
_CAMERA_FAULTS = {about_halt(halt).headline for halt in (Halt.LOST, Halt.FROZEN, Halt.COVERED)}  # The alarm says these.
_WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    """What the server knows and the game does not. `run` tells this server from the one before it."""

    run: str
    started: bool
    computer_films: bool
    camera_trouble: str | None
    buzzers: Collection[str | None]
    listening: bool
    warnings: Sequence[str]


def board_payload(view: GameView, around: Surroundings) -> dict[str, Any]:
    alarm = _alarm(view) if around.started else None
    return {
        "game": f"{around.run}-{len(view.games)}",
        "started": around.started,
        "phase": view.phase,
        "banner": asdict(view.banner if view.marked else _shortened(view.banner, view)),  # It may ask for cards.
        "alarm": alarm and asdict(alarm),
        "ruling": _ruling(view),
        "said": [
            {"id": f"{around.run}-{number}", "tone": said.tone, "words": _words(said, view)}
            for number, said in view.said
        ],
        "warnings": [text for text in (*view.warnings, *around.warnings) if text not in _CAMERA_FAULTS],
        "players": [
            {
                "name": player.name,
                "score": player.score,
                "wins": player.wins,
                "out": player.sitting_out,
                "seat": player.seat,
                "buzzer": player.name in around.buzzers,
            }
            for player in view.players
        ],
        "holder": view.holder,
        "mayBuzz": "buzz" in view.allowed,
        "mayGuess": "guess_last_card" in view.allowed,
        "red": view.red,
        "angular": _angular(view) if "guess_last_card" in view.allowed else None,
        "listening": around.listening,
        "calls": [_call(call) for call in view.calls],
        "allowed": sorted(view.allowed),
        "undo": view.undo,
        "deck": view.deck,
        "rules": view.rules.to_json(),
        "joined": view.joined,
        "take": view.variant.take,
        "games": [{"number": game.number, "summary": game.result or "Under way"} for game in view.games],
        "camera": "computer" if around.computer_films else "device" if view.camera in ("on", "frozen") else None,
        "cameraTrouble": around.camera_trouble,
        "keepsFilm": view.keeps_film,
        "filmLimit": f"{MAX_FILM_MB / 1000:g} GB" if view.has_record else None,
    }


def sight_payload(view: GameView) -> dict[str, Any]:
    """What a host draws over the picture. It marks no set that was not asked for."""
    table = view.table
    return {
        "width": table.size_wh[0],
        "height": table.size_wh[1],
        "cards": [{**seen_json(seen), "name": name_of(seen.card, view.red)} for seen in table.cards if not table.blind],
        "area": _as_fractions(table.area, table.size_wh),
        "areaChosen": view.area_chosen,
        "faceDown": table.face_down,
        "putBack": view.put_back,
        "marked": view.marked,
        "status": view.aiming,
    }


def _alarm(view: GameView) -> Announcement | None:
    """Why the referee is not following the table, unless the host means it not to."""
    if view.phase == "over":
        return None
    if view.camera != "on":
        return {"lost": about_halt(Halt.LOST), "frozen": about_halt(Halt.FROZEN), "none": _NO_CAMERA}[view.camera]
    return view.banner if view.phase == "paused" and "resume" not in view.allowed else None


def _angular(view: GameView) -> Shape:
    """This edition's third shape, for naming the last card. By then every other card has been seen."""
    cards = (*(seen.card for seen in view.table.cards), *(card for call in view.calls for card in call.cards))
    return Shape.RECTANGLE if any(card.shape is Shape.RECTANGLE for card in cards) else Shape.DIAMOND


def _call(call: CallView) -> dict[str, Any]:
    return {
        "number": call.number,
        "player": call.player,
        "outcome": call.outcome.value,
        "cards": list(map(card_json, call.cards)),
        "question": call.question and asdict(call.question),
        "headline": call.said.headline,
        "tone": call.said.tone,
    }


def _ruling(view: GameView) -> dict[str, Any] | None:
    """The take whose cards are shown: the banner's, or else the last, since an argument outlasts the banner."""
    takes = [call for call in view.calls if call.cards]
    if not takes:
        return None
    call = next((call for call in takes if call.number == view.banner.call), takes[-1])
    caption = "" if call.number == view.banner.call else f"Take {call.number}: {call.said.headline}"
    return {"number": call.number, "outcome": call.outcome.value, "caption": caption}


def _shortened(said: Announcement, view: GameView) -> Announcement:
    """Why a set is one takes long to say, and its cards show it."""
    is_good_take = said.tone == "set" and any(call.number == said.call and call.cards for call in view.calls)
    return replace(said, detail="") if is_good_take else said


def _words(said: Announcement, view: GameView) -> str:
    """To be spoken, with the question that it raises."""
    asked = (question.text for question in view.questions if question.call == said.call and question.kind == "whose")
    return " ".join([str(_shortened(said, view)), *asked])


def _as_fractions(outline: Sequence[Point], size_wh: tuple[int, int]) -> Sequence[float]:
    if not outline:
        return _WHOLE_PICTURE
    return [round(min(max(side / size, 0), 1), 3) for side, size in zip(bounds(outline), size_wh * 2, strict=True)]
