"""Let in only the user's own page."""

import secrets
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    # The charts place their bars with style attributes.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """The token is the first part of every path. A cookie would be sent to every other port of this machine too.

    `ticket` leads to the token once. It is for a browser's command line, which other users can read.
    """

    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str]) -> None:
        self._app, self._token, self._hosts = app, token, hosts
        self.ticket = secrets.token_urlsafe(24)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._turned_away(scope) or self._app)(scope, receive, send_guarded)

    def _turned_away(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, key = (
            headers.get("host", "").lower(),
            scope["path"].lstrip("/").partition("/")[0].encode(errors="replace"),
        )
        if host not in self._hosts:
            return PlainTextResponse("This page is served to this machine alone.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Another site may not use this page.", 403)
        if secrets.compare_digest(key, self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(24)
            return RedirectResponse(f"/{self._token}/", 303)
        if not secrets.compare_digest(key, self._token.encode()):
            return PlainTextResponse("Open the whole address that 'llmp serve' printed.", 403)
        return None
