"""Who may talk to the server: this machine's own pages, or a classroom that holds the token."""

import hmac
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})

_COOKIE = "debater_token"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """Refuses other sites' requests; without a token, other hosts' names; and with one, whoever lacks it."""

    def __init__(self, app: ASGIApp, token: str | None = None) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":
            await (self._intercept(Request(scope)) or self.app)(scope, receive, send_guarded)
        else:
            await self.app(scope, receive, send)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if self.token is None and _name_in(host) not in LOOPBACK_NAMES:
            return PlainTextResponse(
                'This server answers only to localhost. To share it, run "debater serve --classroom".', 403
            )
        if _is_from_another_site(request, host):
            return PlainTextResponse("Another site may not use this server. Open it in its own tab.", 403)
        if self.token is None:
            return None
        if request.method == "GET" and self._is_token(request.query_params.get("token")):
            # The token moves to a cookie, so that it stays out of the address bar on a projector.
            onward = RedirectResponse("/" + quote(request.scope["path"].lstrip("/")), 303)
            onward.set_cookie(_COOKIE, self.token, max_age=30 * 86400, httponly=True, samesite="lax")
            return onward
        if self._is_token(request.cookies.get(_COOKIE)):
            return None
        return PlainTextResponse("This classroom needs its token. Open the link that your coach shared.", 401)

    def _is_token(self, given: str | None) -> bool:
        return bool(given and self.token and hmac.compare_digest(given.encode(), self.token.encode()))


def _name_in(host: str) -> str | None:
    try:
        address = urlsplit(f"//{host}")
    except ValueError:
        return None
    return address.hostname if address.netloc == host and "@" not in host else None


def _is_from_another_site(request: Request, host: str) -> bool:
    origin = request.headers.get("origin")
    if origin is not None and origin.lower() not in {f"http://{host}".lower(), f"https://{host}".lower()}:
        return True
    # A link from elsewhere may open a page: no GET changes anything, and the other site cannot read it.
    follows_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
    return request.headers.get("sec-fetch-site", "none") not in {"same-origin", "none"} and not follows_link
