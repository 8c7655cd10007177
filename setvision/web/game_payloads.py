"""A game's view, as the page is sent it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from setvision.game.cards import card_json
from setvision.game.notation import name_of
from setvision.geometry import Point, bounds
from setvision.play.view import CallView, GameView
from setvision.record.film import MAX_FILM_MB
from setvision.referee.announcing import about_halt
from setvision.referee.players import MAX_NAME_LETTERS, MAX_PLAYERS
from setvision.table.events import Announcement, Halt
from setvision.table.seen import seen_json
from setvision.watching.aiming import TOO_SLOW
from setvision.web.rules_form import rules_form
from setvision.wording import listed

if TYPE_CHECKING:
    from setvision.web.table_host import TableHost

# Players' screens get nothing from which the cards on the table could be read.
FOR_PLAYERS = (
    *("version", "game", "started", "phase", "banner", "alarm", "ruling", "said", "warnings"),
    *("players", "lineup", "limits", "holder", "lastCard"),
    *("mayBuzz", "mayClaim", "mayGuess", "red", "angular", "listening"),
)
_NO_CAMERA = Announcement("Nothing is filming.", "The game goes on once a camera is started.", "unsure")
_WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)


def board_payload(view: GameView, host: TableHost) -> dict[str, Any]:
    buzzers = host.phones.players
    alarm, lineup = _alarm(view) if view.started else None, view.lineup
    return {
        "game": view.game,
        "started": view.started,
        "phase": view.phase,
        "banner": asdict(_banner(view)),
        "alarm": alarm and asdict(alarm),
        "ruling": _ruling(view),
        "said": [
            {"id": f"{host.run}-{number}", "tone": said.tone, "words": _words(said, view)} for number, said in view.said
        ],
        "warnings": [*view.warnings, *host.warnings],
        "players": [
            {
                "name": player.name,
                "score": player.score,
                "wins": player.wins,
                "out": player.sitting_out,
                "seat": player.seat,
                "waits": player.waits,
                "lostBuzz": player.lost_buzz,
                "won": player.won,
                "buzzer": player.name in buzzers,
            }
            for player in view.players
        ],
        "lineup": [{"name": name, "seat": seat, "buzzer": name in buzzers} for name, seat in lineup.seats.items()],
        "limits": {"players": MAX_PLAYERS, "letters": MAX_NAME_LETTERS},
        "newcomers": host.phones.newcomers,
        "holder": view.holder,
        "mayBuzz": "buzz" in view.allowed,
        "mayClaim": "claim_no_set" in view.allowed,
        "mayGuess": "guess" in view.allowed,
        "red": view.red,
        "angular": view.angular if "guess" in view.allowed else None,
        "lastCard": view.last_card and card_json(view.last_card),
        "listening": host.game.evidence.listening,
        "calls": [_call(call) for call in view.calls],
        "allowed": sorted(view.allowed),
        "undo": view.undo and view.undo.what,
        "undoId": view.undo and view.undo.id,
        "deck": view.deck,
        "rules": lineup.rules.to_json(),
        "rulesForm": rules_form(lineup, view.joined if "set_joined" in view.allowed else None, view.red),
        "joined": view.joined,
        "take": view.variant.take,
        "games": [
            {"number": number, "summary": "Under way" if result is None else result or "Finished"}
            for number, result in enumerate(view.results, 1)
        ],
        "camera": "computer" if host.computer_films else "device" if view.camera in ("on", "frozen") else None,
        "unfilmed": view.camera == "none",
        "cameraTrouble": host.camera_trouble,
        "keepsFilm": view.keeps_film,
        "filmLimit": f"{MAX_FILM_MB / 1000:g} GB" if "keep_film" in view.allowed else None,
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
        "unread": table.unread,
        "putBack": view.put_back,
        "marked": view.marked,
        "status": view.aiming,
        "tooSlow": TOO_SLOW if view.is_slow else None,
    }


def _banner(view: GameView) -> Announcement:
    if best := [player.name for player in view.players if player.won]:
        return replace(view.banner, headline=f"Well done, {listed(best)}!")
    return view.banner if view.marked else _shortened(view.banner, view)  # With marks, it may ask for cards.


def _alarm(view: GameView) -> Announcement | None:
    """Why the referee is not following the table, unless the host means it not to."""
    if view.phase == "over":
        return None
    if view.camera != "on":
        return {"lost": about_halt(Halt.LOST), "frozen": about_halt(Halt.FROZEN), "none": _NO_CAMERA}[view.camera]
    return view.banner if view.phase == "paused" and "resume" not in view.allowed else None


def _call(call: CallView) -> dict[str, Any]:
    return {
        "number": call.number,
        "player": call.player,
        "outcome": call.outcome.value,
        "cards": list(map(card_json, call.cards)),
        "question": call.question and {**asdict(call.question), "id": call.question.id},
        "overrules": call.overrules,
        "changed": call.changed,
        "hasReplay": call.has_replay,
        "contest": call.contest and asdict(call.contest),
        "headline": call.said.headline,
        "tone": call.said.tone,
    }


def _ruling(view: GameView) -> dict[str, Any] | None:
    """The take whose cards are shown: the banner's, or else the last, since an argument outlasts the banner."""
    takes = [call for call in view.calls if call.cards]
    if not takes or view.last_card or any(call.is_secret for call in view.calls[takes[-1].number :]):
        return None
    call = next((call for call in takes if call.number == view.banner.call), takes[-1])
    caption = "" if call.number == view.banner.call else call.said.headline
    return {"number": call.number, "outcome": call.outcome.value, "caption": caption}


def _shortened(said: Announcement, view: GameView) -> Announcement:
    """Why a set is one takes long to say, and its cards show it."""
    is_good_take = said.tone == "set" and any(
        call.number == said.call and call.cards and not call.changed for call in view.calls
    )
    return replace(said, detail="") if is_good_take else said


def _words(said: Announcement, view: GameView) -> str:
    """To be spoken, with the question that it raises."""
    asked = (question.text for question in view.questions if question.call == said.call and question.kind == "whose")
    return " ".join([str(_shortened(said, view)), *asked])


def _as_fractions(outline: Sequence[Point], size_wh: tuple[int, int]) -> Sequence[float]:
    if not outline:
        return _WHOLE_PICTURE
    return [round(min(max(side / size, 0), 1), 3) for side, size in zip(bounds(outline), size_wh * 2, strict=True)]
