"""Routes for a game's evidence: each ruling's cards for every screen, and replays and sound for the host."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setvision.errors import SetvisionError
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.play.game import Game
from setvision.play.replay import replay_of
from setvision.record.sound import Sound, as_wav, waveform
from setvision.referee.judging import ruling_shown
from setvision.web.access import PlayerRoute
from setvision.web.payloads import data_url, ruling_payload
from setvision.web.requests import field, read_body, read_json

_PREVIEW_SIDE, _PREVIEW_QUALITY = 560, 50
_MOST_FRAMES = 12
_WAVEFORM_STEP_SECONDS = 0.02
_MOST_SOUND_SECONDS = 5


class ReplayRoutes:
    def __init__(self, game: Game) -> None:
        self._game = game

    def routes(self) -> list[Route]:
        return [
            PlayerRoute("/page/ruling", self._ruling),
            Route("/page/replay", self._replay, methods=["POST"]),
            Route("/page/replay-frames", self._frames, methods=["POST"]),
            Route("/page/replay-sound", self._replay_sound, methods=["POST"]),
            Route("/page/sound", self._sound, methods=["POST"]),
        ]

    def _call_in(self, fields: dict[str, Any]) -> int:
        self._game.check_current(fields.get("game"))
        return field(fields, "call", int)

    def _ruling(self, request: Request) -> Response:
        game, number = self._game, _number(request, "call")
        game.check_current(request.query_params.get("game"))
        if number not in range(1, len(game.ledger.calls) + 1):
            raise HTTPException(404, "There is no such take.")
        call = game.ledger.calls[int(number) - 1]
        jpegs = [game.evidence.card_picture(call.number, index) for index in range(len(call.cards))]
        pictures = [data_url(jpeg) if jpeg else None for jpeg in jpegs]
        return JSONResponse(ruling_payload(ruling_shown(call, game.ledger), pictures))

    async def _replay(self, request: Request) -> Response:
        call = self._call_in(await read_json(request))
        return JSONResponse(await run_in_threadpool(_replay_payload, self._game, call))

    async def _frames(self, request: Request) -> Response:
        fields = await read_json(request)
        call, indices, sharp = self._call_in(fields), field(fields, "indices", list), field(fields, "sharp", bool)

        def pictures() -> list[str]:
            frames = self._game.evidence.dispute(call).frames
            if len(indices) > _MOST_FRAMES or not all(
                type(each) is int and 0 <= each < len(frames) for each in indices
            ):
                raise HTTPException(400, "The replay has no such frames. Open it again.")
            jpegs = [frames[index].jpeg for index in indices]
            return [
                data_url(jpeg if sharp else as_jpeg(_decoded(jpeg), _PREVIEW_SIDE, _PREVIEW_QUALITY)) for jpeg in jpegs
            ]

        return JSONResponse({"pictures": await run_in_threadpool(pictures)})

    async def _replay_sound(self, request: Request) -> Response:
        call = self._call_in(await read_json(request))
        clip = await run_in_threadpool(self._game.evidence.dispute, call)
        return Response(as_wav(clip.sound), media_type="audio/wav")

    async def _sound(self, request: Request) -> Response:
        """The body is samples as `record.sound` holds them, and `time` is the first one's on the server's clock."""
        samples = await read_body(request, limit_mb=1)
        sound = Sound(_number(request, "time"), samples)
        if len(samples) % 2 or sound.end - sound.time > _MOST_SOUND_SECONDS:
            raise HTTPException(400, f"Sound must be 16-bit samples, {_MOST_SOUND_SECONDS} seconds at most.")
        await run_in_threadpool(self._game.evidence.hear, sound)
        return JSONResponse({})


def _replay_payload(game: Game, call: int) -> dict[str, Any]:
    replay = replay_of(game, call)
    height, width = _decoded(replay.frames[replay.deciding].jpeg).shape[:2]
    return {
        "game": game.id,
        "call": call,
        "width": width,
        "height": height,
        "frames": [{"time": frame.time, "outlines": frame.outlines} for frame in replay.frames],
        "marks": [{**vars(mark), "label": mark.label, "frame": replay.frame_near(mark.time)} for mark in replay.marks],
        "finding": replay.finding,
        "deciding": replay.deciding,
        "decides": replay.first_touch is not None,
        "waveform": waveform(replay.sound, _WAVEFORM_STEP_SECONDS),
        "waveform_step": _WAVEFORM_STEP_SECONDS,
    }


def _decoded(jpeg: bytes) -> Pixels:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise SetvisionError("This replay is damaged.")
    return picture


def _number(request: Request, name: str) -> float:
    try:
        number = float(request.query_params.get(name, ""))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise HTTPException(400, f'"{name}" is missing, or is not a number.')
    return number
