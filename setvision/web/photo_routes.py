"""Routes for photos."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from setvision.api.photo import Result, analyse, table_of
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.game.cards import card_from_json
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.pictures.file_kinds import HEADER_BYTES, is_picture, is_video
from setvision.pictures.photo import Photo, decode
from setvision.table.hints import MAX_HINT
from setvision.table.naming import red_name
from setvision.table.seen import corrected, pick
from setvision.table.table import Table
from setvision.video.frames import checked_frame
from setvision.web import payloads
from setvision.web.payloads import TAP_IT, Terms
from setvision.web.requests import MAX_PHOTO_MB, Worker, field, hint_in, read_json

_PREVIEW_SIDE = 1600
_FRAME_SIDE = 1280


def decode_frame(content: bytes) -> Pixels:
    return checked_frame(decode(content, "the frame", _FRAME_SIDE).pixels_bgr)


class PhotoRoutes:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._photos = Worker(places=4, limit_mb=MAX_PHOTO_MB)

    def routes(self) -> list[Route]:
        return [
            Route("/api/find", self._find, methods=["POST"]),
            Route("/page/terms", self._default_terms),
            Route("/page/sample", self._sample),
            Route("/page/photo", self._photo, methods=["POST"]),
            Route("/page/correct", self._correct, methods=["POST"]),
            Route("/page/judge", self._judge, methods=["POST"]),
        ]

    async def _find(self, request: Request) -> Response:
        hint, terms = hint_in(request), self._terms.asked_in(request)
        return JSONResponse(
            await self._photos.run(request, lambda content: _read(content, terms)[0].to_json(hint=hint))
        )

    async def _default_terms(self, _: Request) -> Response:
        return JSONResponse({"variant": self._terms.variant.name})

    async def _sample(self, _: Request) -> Response:
        return FileResponse(shipped(SAMPLE_PHOTO))

    async def _photo(self, request: Request) -> Response:
        terms = self._terms.asked_in(request)
        return JSONResponse(await self._photos.run(request, lambda content: _photo_payload(content, terms)))

    async def _correct(self, request: Request) -> Response:
        """With neither a card nor an id, the table is only answered again, in the terms asked for."""
        fields = await read_json(request)
        table = payloads.table_from_page(field(fields, "table", dict), self._terms.asked_in(request))
        card_id = field(fields, "id", int) if fields.get("id") else None
        try:
            card = card_from_json(fields["card"]) if fields.get("card") else None
            corners = payloads.corners_from_page(fields["corners"]) if card and not card_id else ()
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise HTTPException(400, "A correction needs a card's four features, and an id or corners.") from error
        table = replace(table, cards=corrected(table.cards, card_id, card, corners))
        return JSONResponse(await run_in_threadpool(_answer_payload, table))

    async def _judge(self, request: Request) -> Response:
        fields = await read_json(request)
        table = payloads.table_from_page(field(fields, "table", dict), self._terms.asked_in(request))
        take = pick(table.cards, payloads.ids_from_page(fields))
        return JSONResponse(payloads.take_payload(table, take, table.judge(take, TAP_IT)))


def _read(content: bytes, terms: Terms) -> tuple[Result, Photo]:
    photo = decode(content, "the photo")
    return analyse("upload", photo, content, variant=terms.variant, red=terms.red), photo


def _answer_payload(table: Table) -> dict[str, Any]:
    levels = {**{str(hint): hint for hint in range(MAX_HINT + 1)}, "all": None}
    return {
        **payloads.table_payload(table),
        "claim": payloads.claim_payload(table, TAP_IT),
        "reveals": {level: payloads.reveal_payload(table, hint) for level, hint in levels.items()},
    }


def _photo_payload(content: bytes, terms: Terms) -> dict[str, Any]:
    """The picture goes back too, since a browser may not be able to show a HEIC or a TIFF."""
    if is_video(header := content[:HEADER_BYTES]) and not is_picture(header):
        raise HTTPException(400, "That is a video. Choose a photo, or open Live to use the camera.")
    result, photo = _read(content, terms)
    table, pixels = table_of(result), photo.in_srgb()
    return {
        **_answer_payload(table),
        "ink": red_name(table.cards),
        "picture": payloads.data_url(as_jpeg(pixels, _PREVIEW_SIDE)),
        "crops": payloads.crops_of(table.resized((pixels.shape[1], pixels.shape[0])).cards, pixels),
    }
