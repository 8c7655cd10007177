"""Read requests within limits, and run slow work behind a bounded queue."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from setvision.table.hints import MAX_HINT

MAX_PHOTO_MB = 64
MAX_FRAME_MB = 4

_MAX_JSON_MB = 1
_UPLOAD_SECONDS = 120
_SPARE_MB = 8

T = TypeVar("T")


async def chunks(request: Request, limit_mb: int, seconds: float = _UPLOAD_SECONDS) -> AsyncIterator[bytes]:
    """The body as it arrives, refused as soon as it is known to pass the limit."""
    too_large = HTTPException(413, f"That is over the limit of {limit_mb} MB. Send a smaller one.")
    if int(request.headers.get("content-length", 0)) > limit_mb << 20:
        raise too_large
    size = 0
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit_mb << 20:
                    raise too_large
                yield chunk
    except TimeoutError:
        raise HTTPException(408, "The upload took too long. Try again.") from None


async def read_body(request: Request, limit_mb: int) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit_mb)])


async def read_json(request: Request) -> dict[str, Any]:
    try:
        fields = json.loads(await read_body(request, _MAX_JSON_MB), parse_constant=int)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(400, "The body must be a JSON object.")
    return fields


def field(fields: dict[str, Any], name: str, kind: type[T]) -> T:
    value = fields.get(name)
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise HTTPException(400, f'"{name}" is missing, or is not of type {kind.__name__}.')
    return value


def hint_in(request: Request) -> int | None:
    text = request.query_params.get("hint")
    if text not in (None, *map(str, range(MAX_HINT + 1))):
        raise HTTPException(400, "A hint is 0, 1, 2 or 3.")
    return None if text is None else int(text)


class Worker:
    """One thread, with `places` for uploads that wait for it or are being worked on.

    An upload takes its place only when it is whole, so a stalled one keeps nobody out. As many again may be arriving,
    or more while they are small together. Beyond that the one that has been silent longest is let go, to bound memory.
    """

    def __init__(self, places: int, limit_mb: int) -> None:
        self._places, self._free, self._limit_mb = places, places, limit_mb
        self._thread = ThreadPoolExecutor(1)
        self._arriving: dict[object, bytearray] = {}  # The longest silent is first.

    async def run(self, request: Request, work: Callable[[bytes], T]) -> T:
        content = await self._receive(request)
        if content is None or not self._free:
            raise HTTPException(503, "The computer is busy. Try again in a moment.", {"Retry-After": "1"})
        self._free -= 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work, content))
        finally:
            self._free += 1

    async def _receive(self, request: Request) -> bytes | None:
        """None if it was let go. It is read to its end even so, or the sender would see a reset and not the answer."""
        upload, arriving = object(), self._arriving
        arriving[upload] = bytearray()
        try:
            async for chunk in chunks(request, self._limit_mb):
                if upload in arriving:
                    arriving[upload] = arriving.pop(upload)
                    arriving[upload] += chunk
                    while len(arriving) > self._places and sum(map(len, arriving.values())) > _SPARE_MB << 20:
                        del arriving[next(iter(arriving))]
            return bytes(arriving[upload]) if upload in arriving else None
        finally:
            arriving.pop(upload, None)
