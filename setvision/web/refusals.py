"""A refusal is a sentence: in JSON for a program, and on a page for a person who followed a link."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from setvision.errors import SetvisionError

_NO_PAGE = "There is no page at this address."
_FAILED = "Something went wrong. Try again."
# It carries its own style, since whoever is refused may not fetch a style sheet either.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>setvision</title>
<link rel="icon" href="data:,">
<style>
  :root {{ color-scheme: light dark; font: 17px/1.4 system-ui, sans-serif; }}
  main {{ max-width: 26rem; margin: 22vh auto 0; padding: 1rem; text-align: center; overflow-wrap: break-word; }}
  h1 {{ font-size: 1.4rem; line-height: 1.25; }}
  a {{ display: inline-block; padding: .7rem 1.2rem; color: #fff; background: #5638b8; border-radius: 11px;
      font-weight: 600; text-decoration: none; }}
</style>
<main><p>setvision</p><h1>{reason}</h1>{way_back}</main>
</html>
"""
_WAYS_BACK = {"host": '<a href="/">Back to the start</a>', "player": '<a href="/play">Back to the buzzer</a>'}


def refusal(request: Request, status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    reason = reason.encode(errors="replace").decode()
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        framed = request.headers.get("sec-fetch-dest") == "iframe"
        way_back = "" if framed else _WAYS_BACK.get(request.scope.get("role") or "", "")
        return HTMLResponse(_PAGE.format(reason=escape(reason), way_back=way_back), status, headers)
    source = {"source": "upload"} if request.scope["path"] == "/api/find" else {}
    return JSONResponse({**source, "error": reason}, status, headers)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        unworded = error.status_code in (404, 405) and error.detail == HTTPStatus(error.status_code).phrase
        return refusal(request, error.status_code, _NO_PAGE if unworded else error.detail, error.headers)
    if isinstance(error, SetvisionError | ClientDisconnect):
        return refusal(request, 400, str(error))
    return refusal(request, 500, _FAILED)


HANDLERS = dict.fromkeys((HTTPException, SetvisionError, ClientDisconnect, Exception), _explain)
