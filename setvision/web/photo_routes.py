"""Routes for photos and for the live view."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setvision.api.photo import Result, analyse
from setvision.game.cards import card_from_json
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.pictures.photo import Photo, decode
from setvision.table import hints
from setvision.table.claims import judge_seen
from setvision.table.seen import corrected, pick, scaled, seen_json, sets_among
from setvision.video.frames import checked_frame
from setvision.vision.straighten import straighten
from setvision.watching.aiming import aiming_status
from setvision.watching.watcher import Watcher
from setvision.web import payloads
from setvision.web.requests import MAX_FRAME_MB, MAX_PHOTO_MB, Worker, field, read_json

_PREVIEW_SIDE = 1600
_FRAME_SIDE = 1280
_MOST_VIEWERS = 4


def decode_frame(content: bytes) -> Pixels:
    return checked_frame(decode(content, "the frame", _FRAME_SIDE).pixels_bgr)


class PhotoRoutes:
    def __init__(self) -> None:
        self._photos = Worker(places=4, limit_mb=MAX_PHOTO_MB)
        self.frames = Worker(places=_MOST_VIEWERS, limit_mb=MAX_FRAME_MB)
        self._watchers: dict[str, Watcher] = {}

    def routes(self) -> list[Route]:
        posts = {
            "/api/find": self.find,
            "/page/photo": self.photo,
            "/page/correct": self.correct,
            "/page/judge": self.judge,
            "/page/live": self.live,
        }
        return [Route(path, handler, methods=["POST"]) for path, handler in posts.items()]

    async def find(self, request: Request) -> Response:
        hint = _hint(request)
        return JSONResponse(await self._photos.run(request, lambda content: _read(content)[0].to_json(hint=hint)))

    async def photo(self, request: Request) -> Response:
        return JSONResponse(await self._photos.run(request, _photo_payload))

    async def correct(self, request: Request) -> Response:
        fields = await read_json(request)
        cards = payloads.cards_from_page(field(fields, "cards", list))
        try:
            card = card_from_json(fields["card"]) if fields.get("card") else None
            corners = () if fields.get("id") else payloads.corners_from_page(fields["corners"])
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise HTTPException(400, "A correction needs a card's four features, and an id or corners.") from error
        cards = list(corrected(cards, field(fields, "id", int) if fields.get("id") else None, card, corners))
        size_wh = field(fields, "width", int), field(fields, "height", int)
        return JSONResponse(await run_in_threadpool(payloads.table_payload, cards, size_wh))

    async def judge(self, request: Request) -> Response:
        fields = await read_json(request)
        cards, ids = payloads.cards_from_page(field(fields, "cards", list)), field(fields, "ids", list)
        if len(ids) != 3 or not all(isinstance(card_id, int) for card_id in ids):
            raise HTTPException(400, "Choose three cards.")
        return JSONResponse(judge_seen(pick(cards, ids), cards, "tap its reading to correct it").to_json())

    async def live(self, request: Request) -> Response:
        viewer, hint = request.query_params.get("viewer", "")[:40], _hint(request)
        return JSONResponse(
            await self.frames.run(request, lambda content: self._watch(viewer, decode_frame(content), hint))
        )

    def _watch(self, viewer: str, frame_bgr: Pixels, hint: int | None) -> dict[str, Any]:
        watcher = self._watchers.pop(viewer) if viewer in self._watchers else Watcher()
        self._watchers[viewer] = watcher
        if len(self._watchers) > _MOST_VIEWERS:
            del self._watchers[next(iter(self._watchers))]
        state = watcher.watch(time.monotonic(), frame_bgr)
        sets = sets_among(state.cards) if state.is_current else ()
        return {
            **view_payload(watcher, frame_bgr),
            "sets": hints.revealed_ids(sets, hint),
            "summary": hints.summary(state.cards, sets, hint) if state.is_current else "",
        }


def view_payload(watcher: Watcher, frame_bgr: Pixels) -> dict[str, Any]:
    """What a filming device draws over its own picture, without the sets."""
    height, width = frame_bgr.shape[:2]
    state = watcher.state
    return {
        "width": width,
        "height": height,
        "cards": [] if state.blind else [{**seen_json(seen), "name": str(seen)} for seen in state.cards],
        "area": [[round(x), round(y)] for x, y in watcher.state.area],
        "status": aiming_status(state, (width, height)),
    }


def _hint(request: Request) -> int | None:
    text = request.query_params.get("hint")
    if text not in (None, *map(str, range(hints.MAX_HINT + 1))):
        raise HTTPException(400, "A hint is 0, 1, 2 or 3.")
    return None if text is None else int(text)


def _read(content: bytes) -> tuple[Result, Photo]:
    photo = decode(content, "the photo")
    return analyse("upload", photo, content), photo


def _photo_payload(content: bytes) -> dict[str, Any]:
    """The picture goes back too, since a browser may not be able to show a HEIC or a TIFF."""
    result, photo = _read(content)
    pixels = photo.in_srgb()
    in_pixels = scaled(result.cards, pixels.shape[1] / result.width, pixels.shape[0] / result.height)
    table = payloads.table_payload(result.cards, (result.width, result.height))
    return {
        **table,
        "pictureWarnings": [
            warning for warning in result.warnings if warning not in table["warnings"] and result.cards
        ],
        "picture": payloads.data_url(as_jpeg(pixels, _PREVIEW_SIDE)),
        "crops": {
            seen.id: payloads.data_url(as_jpeg(straighten(pixels, np.array(seen.corners)), _PREVIEW_SIDE, 90))
            for seen in in_pixels
        },
    }
