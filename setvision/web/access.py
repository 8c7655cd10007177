"""Who may ask: every request's Host, Origin and token are checked here, before any route."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Match, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from setvision.web.refusals import refusal

if TYPE_CHECKING:
    from setvision.web.pairing import Pairing

_COOKIE = "setvision"
_YEAR = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """`hosts` are this computer's names, the best first. With no `pairing`, only this computer can connect."""

    hosts: Sequence[str]
    port: int
    pairing: Pairing | None

    def address(self, for_host: bool) -> str:
        page = f"{self.hosts[0]}:{self.port}/{'' if for_host else 'play'}"
        if self.pairing is None:
            return f"http://{page}"
        return f"https://{page}?token={self.pairing.host_token if for_host else self.pairing.player_token}"

    @property
    def other_addresses(self) -> list[str]:
        """Those that a phone might reach, besides the one given out."""
        return [host for host in self.hosts[1:] if host.replace(".", "").isdigit() and host != "127.0.0.1"]

    def role_of(self, token: str) -> str | None:
        if self.pairing is None:
            return "host"
        known = {"host": self.pairing.host_token, "player": self.pairing.player_token}
        return next(
            (
                role
                for role, real in known.items()
                if secrets.compare_digest(real.encode(), token.encode(errors="replace"))
            ),
            None,
        )


class PlayerRoute(Route):
    """A route that players may use too. Any other is the host's alone."""


def is_host(request: Request) -> bool:
    return bool(request.scope["role"] == "host")


class Gate:
    def __init__(self, app: ASGIApp, access: Access, routes: Sequence[BaseRoute]) -> None:
        self._app, self._access = app, access
        self._player_routes = [route for route in routes if isinstance(route, PlayerRoute)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        given = request.query_params.get("token")
        token = (
            given
            or request.headers.get("authorization", "").removeprefix("Bearer ")
            or request.cookies.get(_COOKIE, "")
        )
        role = scope["role"] = self._access.role_of(token)
        turned_away = self._turn_away(request, role)
        # A host who tries the players' code stays the host.
        remember = (
            self._access.pairing
            and given
            and not turned_away
            and self._access.role_of(request.cookies.get(_COOKIE, "")) != "host"
        )

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if remember:
                    headers.append(
                        "Set-Cookie", f"{_COOKIE}={given}; Max-Age={_YEAR}; Path=/; Secure; HttpOnly; SameSite=Lax"
                    )
            await send(message)

        await (turned_away or self._app)(scope, receive, send_with_headers)

    def _turn_away(self, request: Request, role: str | None) -> Response | None:
        host, scheme = request.headers.get("host", "").lower(), request.scope["scheme"]
        if host.removesuffix(f":{self._access.port}") not in self._access.hosts:
            request.scope["role"] = None
            return refusal(request, 403, "That is not this computer's address. Use the one that setvision printed.")
        if self._access.pairing and scheme == "http":
            return RedirectResponse(request.url.replace(scheme="https"))
        if request.headers.get("origin", "").lower() not in ("", f"{scheme}://{host}"):
            return refusal(request, 403, "Requests from other sites are refused.")
        if role is None:
            return refusal(request, 401, "This needs the code. Scan the QR code on the computer, or the host's.")
        if role == "host" or self._open_to_players(request.scope):
            return None
        if request.scope["path"] == "/":
            return RedirectResponse(request.url.replace(path="/play"))
        return refusal(request, 403, "Only the host can do that.")

    def _open_to_players(self, scope: Scope) -> bool:
        return scope["path"].startswith("/static/") or any(
            route.matches(scope)[0] is Match.FULL for route in self._player_routes
        )
