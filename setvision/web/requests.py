"""Read requests within limits, and run slow work behind a bounded queue."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

MAX_PHOTO_MB = 64
MAX_FRAME_MB = 4

_MAX_JSON_MB = 1
_UPLOAD_SECONDS = 120

T = TypeVar("T")


async def read_body(request: Request, limit_mb: int, keep: bool = True) -> bytes:
    """The body, refused as soon as it is known to pass the limit."""
    too_large = HTTPException(413, f"That is over the limit of {limit_mb} MB. Send a smaller one.")
    if int(request.headers.get("content-length", 0)) > limit_mb << 20:
        raise too_large
    chunks, size = [], 0
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.stream():
                if (size := size + len(chunk)) > limit_mb << 20:
                    raise too_large
                chunks += [chunk] * keep
    except TimeoutError:
        raise HTTPException(408, "The upload took too long. Try again.") from None
    return b"".join(chunks)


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


class Worker:
    """One thread, with room for a few uploads. A place is taken before the body is read, which bounds memory."""

    def __init__(self, places: int, limit_mb: int) -> None:
        self._free, self._limit_mb = places, limit_mb
        self._thread = ThreadPoolExecutor(1)

    async def run(self, request: Request, work: Callable[[bytes], T]) -> T:
        if not self._free:
            await read_body(request, self._limit_mb, keep=False)  # Or the sender sees a reset and not the answer.
            raise HTTPException(503, "The computer is busy. Try again in a moment.", {"Retry-After": "1"})
        self._free -= 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work, await read_body(request, self._limit_mb)))
        finally:
            self._free += 1
