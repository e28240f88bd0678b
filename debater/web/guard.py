"""Who may talk to the server: this machine's own pages, or a classroom's students and coach."""

from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from debater.web.signing_in import CLASS_COOKIE, COACH_COOKIE, SIGNED_IN_SECONDS, is_secret, visitor_with
from debater.web.site import Site

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SAME_FOR_ALL = ("/static/", "/shared/", "/player/")


class Guard:
    """Refuses other sites' requests; outside a classroom, other hosts' names; in one, whoever has no link.

    It tells the routes who is asking.
    """

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app = app
        self.site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                # On a shared computer, Back must not show the last student's page from the browser's cache.
                is_own = self.site.is_classroom and not scope["path"].startswith(_SAME_FOR_ALL)
                headers = MutableHeaders(scope=message)
                # After Back, even a script's request is answered from the cache, unless it was never stored.
                caching = "no-store" if is_own else headers.get("cache-control", "no-cache")
                headers.update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        if scope["type"] == "http":
            await (self._intercept(Request(scope)) or self.app)(scope, receive, send_guarded)
        else:
            await self.app(scope, receive, send)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if not self.site.is_classroom and _name_in(host) not in LOOPBACK_NAMES:
            return PlainTextResponse(
                'This server answers only to localhost. To share it, run "debater serve --classroom".', 403
            )
        if _is_from_another_site(request, host):
            return PlainTextResponse("Another site may not use this server. Open it in its own tab.", 403)
        if self.site.is_classroom and request.method == "GET" and (onward := self._welcome(request)):
            return onward
        if (visitor := visitor_with(request.cookies, self.site)) is None:
            return PlainTextResponse(
                "This classroom needs its token. Open the link that your coach shared.", 401
            )
        request.scope["visitor"] = visitor
        return None

    def _welcome(self, request: Request) -> Response | None:
        """Move a link's token to a cookie, so that it stays out of the address bar on a projector."""
        given = request.query_params.get("token", "")
        for cookie, token in ((CLASS_COOKIE, self.site.token), (COACH_COOKIE, self.site.coach_token)):
            if is_secret(given, token):
                rest = urlencode([each for each in request.query_params.multi_items() if each[0] != "token"])
                path = "/" + quote(request.scope["path"].lstrip("/"))
                onward = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
                keep_cookie(request, onward, cookie, given)
                return onward
        return None


def keep_cookie(request: Request, response: Response, name: str, value: str, lasts: bool = True) -> None:
    """Set a cookie that no script can read. Unless it `lasts`, it goes when the browser closes."""
    seconds = SIGNED_IN_SECONDS if lasts else None
    response.set_cookie(name, value, seconds, secure=request.url.is_secure, httponly=True, samesite="lax")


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
