"""Drawing the server's pages and their parts."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from debater.core.digests import digest_of
from debater.core.shorthand import shorthand_of
from debater.core.text import sentences
from debater.render.page import environment
from debater.web.jobs import in_page_words
from debater.web.rooms import Rooms
from debater.web.site import Site
from debater.web.visitors import visitor_of

Region = dict[str, Markup]
"""Items by key. A page keeps an item, and whatever is typed in it, for as long as its key stays."""

_UNDER = {"rounds": "/", "speech": "/prep", "assignments": "/students"}
"""The link of the top bar that an address comes under, where that is not the address's own first part."""


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def rooms_of(request: Request) -> Rooms:
    rooms: Rooms = request.app.state.rooms
    return rooms


@cache
def _environment() -> Environment:
    pages = environment(PackageLoader("debater.web"))
    pages.filters |= {"for_page": in_page_words, "shorthand": shorthand_of, "sentences": sentences}
    pages.globals["shorthand"] = shorthand_of
    return pages


def page(request: Request, name: str, status: int = 200, **values: Any) -> HTMLResponse:
    """A whole page from templates/NAME.html."""
    template = _environment().get_template(f"{name}.html")
    first = request.url.path.split("/")[1]
    common = {"site": site_of(request), "visitor": visitor_of(request), "page": name}
    return HTMLResponse(template.render(**common, top_link=_UNDER.get(first, f"/{first}"), **values), status)


def piece(file: str, macro: str, *arguments: object) -> Markup:
    """The HTML from one macro of templates/FILE.html."""
    return Markup(getattr(_environment().get_template(f"{file}.html").module, macro)(*arguments)).strip()


def keyed(*items: Markup) -> Region:
    return {digest_of(item, 16): item for item in items if item.strip()}
