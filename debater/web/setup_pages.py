"""Set-up on the page: a key, or a model on this machine. A classroom has none of it."""

import asyncio
from collections.abc import Callable

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.clients import assistant_settings
from debater.api.first_run import Setup
from debater.extras import has_extra, how_to_add
from debater.web.forms import Form, Short, read_form
from debater.web.pages import page, piece, site_of
from debater.web.site import Site


class OfProvider(Form):
    provider: Short


class NewKey(OfProvider):
    key: Short = Field(default="", repr=False)


class ChosenModel(Form):
    model: Short


def first_visit(site: Site) -> Setup | None:
    """The set-up to offer on the first page, if neither the user nor the server has chosen a model."""
    mine = Setup()
    return mine if site.token is None and not (site.model or site.answerer) and mine.is_new else None


def _setup(request: Request) -> Setup:
    site = site_of(request)
    if site.token is not None:
        raise HTTPException(
            403, 'A classroom cannot change keys or models. The coach does that with "debater setup".'
        )
    return Setup(gate=site.gate)


def show(request: Request) -> Response:
    return page(request, "setup", setup=_setup(request))


async def _done(change: Callable[[], str]) -> Response:
    return JSONResponse({"say": await asyncio.to_thread(change), "reload": True})


async def add_key(request: Request) -> Response:
    mine, form = _setup(request), await read_form(request, NewKey)
    return await _done(lambda: mine.add_key(form.provider, form.key))


async def forget_key(request: Request) -> Response:
    mine, form = _setup(request), await read_form(request, OfProvider)
    return await _done(lambda: mine.forget_key(form.provider))


async def use(request: Request) -> Response:
    mine, form = _setup(request), await read_form(request, ChosenModel)
    name = None if form.model == "auto" else site_of(request).allowed(form.model)
    return await _done(lambda: mine.use(name))


async def servers(request: Request) -> Response:
    mine, _ = _setup(request), await read_form(request, Form)
    return JSONResponse({"html": piece("setting_up", "servers", await asyncio.to_thread(mine.servers))})


async def assistant(request: Request) -> Response:
    _setup(request)
    await read_form(request, Form)
    library = site_of(request).library
    apps = assistant_settings(library if library and library.is_file() else None)
    missing = "" if has_extra("mcp") else how_to_add("mcp")
    return JSONResponse({"html": piece("setting_up", "assistant", apps, missing)})


ROUTES = [
    Route("/setup", show),
    Route("/setup/key", add_key, methods=["POST"]),
    Route("/setup/forget", forget_key, methods=["POST"]),
    Route("/setup/model", use, methods=["POST"]),
    Route("/setup/assistant", assistant, methods=["POST"]),
    Route("/setup/servers", servers, methods=["POST"]),
]
