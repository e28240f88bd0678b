"""A classroom's pages: signing in and out, and the coach's list of who can."""

import asyncio
import socket

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from debater.api.roster import add_student, find_student, known_student, student_names
from debater.core.errors import InputError
from debater.web import signing_in
from debater.web.forms import Form, Short, read_form
from debater.web.guard import LOOPBACK_NAMES, keep_cookie
from debater.web.pages import page, site_of
from debater.web.signing_in import CLASS_COOKIE, COACH_COOKIE, STUDENT_COOKIE, Guesses
from debater.web.visitors import GuestRoute, StudentRoute, visitor_of


class OfStudent(Form):
    name: Short = ""


class Credentials(OfStudent):
    passcode: Short = Field(default="", repr=False)
    shared: bool = False
    """Others use this computer, so the browser forgets the student when it closes."""


class PasscodeChange(Credentials):
    new: Short = Field(default="", repr=False)


class Joining(Form):
    closed: bool = False


def _class_token(request: Request) -> str:
    if (token := site_of(request).token) is None:
        raise HTTPException(404, 'People sign in only in a classroom. Run "debater serve --classroom".')
    return token


def _guesses(request: Request) -> Guesses:
    _class_token(request)
    guesses: Guesses = request.app.state.guesses
    return guesses


def _refuse_second_name(request: Request) -> None:
    _class_token(request)
    if visitor_of(request).is_coach or visitor_of(request).name:
        raise InputError("Someone is signed in on this browser. Reload the page, and sign out first.")


def _signed_in(request: Request, cookie: str, shared: bool, say: str = "") -> Response:
    response = JSONResponse({"say": say, "reload": True})
    keep_cookie(request, response, STUDENT_COOKIE, cookie, lasts=not shared)
    return response


async def join(request: Request) -> Response:
    _refuse_second_name(request)
    form = await read_form(request, Credentials)
    return _signed_in(
        request, await asyncio.to_thread(signing_in.join, form.name, form.passcode), form.shared
    )


async def sign_in(request: Request) -> Response:
    _refuse_second_name(request)
    form = await read_form(request, Credentials)
    if signing_in.browsers_of(form.name) is None:
        raise InputError("Nobody has joined under that name. Check the spelling, or join as a new student.")
    _guesses(request).count(form.name)
    cookie = await asyncio.to_thread(signing_in.sign_in, form.name, form.passcode)
    _guesses(request).forget(form.name)
    return _signed_in(request, cookie, form.shared)


async def sign_out(request: Request) -> Response:
    token, _ = _class_token(request), await read_form(request, Form)
    await asyncio.to_thread(signing_in.sign_out, request.cookies.get(STUDENT_COOKIE, ""))
    response = JSONResponse({"go": "/"})
    response.delete_cookie(STUDENT_COOKIE)
    response.delete_cookie(COACH_COOKIE)
    keep_cookie(request, response, CLASS_COOKIE, token)
    return response


async def change_passcode(request: Request) -> Response:
    form, name = await read_form(request, PasscodeChange), visitor_of(request).name
    if not name:
        raise InputError("The coach has a link, not a passcode. Change it with --coach-token.")
    _guesses(request).count(name)
    cookie = await asyncio.to_thread(signing_in.change_passcode, name, form.passcode, form.new)
    _guesses(request).forget(name)
    return _signed_in(request, cookie, form.shared, "Your passcode is changed.")


def show(request: Request) -> Response:
    token, visitor = _class_token(request), visitor_of(request)
    if not visitor.is_coach:
        return page(request, "account", browsers=signing_in.browsers_of(visitor.name))
    link = request.url.replace(path="/", query="").include_query_params(token=token)
    return page(
        request,
        "class",
        link=link.replace(hostname=socket.gethostname()) if link.hostname in LOOPBACK_NAMES else link,
        students={name: signing_in.browsers_of(name) for name in student_names()},
        closed=signing_in.is_closed(),
    )


async def give_passcode(request: Request) -> Response:
    guesses, form = _guesses(request), await read_form(request, OfStudent)
    passcode = await asyncio.to_thread(signing_in.new_passcode, form.name)
    guesses.forget(form.name)
    return JSONResponse({"name": known_student(form.name), "passcode": passcode})


async def add(request: Request) -> Response:
    _, form = _class_token(request), await read_form(request, OfStudent)
    if found := find_student(form.name):
        raise InputError(f"{found} is on the roster already. For a second one, add the last name.")
    return JSONResponse({"say": f"{add_student(form.name)} is on the roster.", "reload": True})


async def let_join(request: Request) -> Response:
    _, form = _class_token(request), await read_form(request, Joining)
    signing_in.close_class(form.closed)
    who = "Only students on the roster" if form.closed else "Anyone with the class's link"
    return JSONResponse({"say": f"{who} can join.", "reload": True})


ROUTES = [
    GuestRoute("/class/join", join, methods=["POST"]),
    GuestRoute("/class/sign-in", sign_in, methods=["POST"]),
    GuestRoute("/class/sign-out", sign_out, methods=["POST"]),
    StudentRoute("/class", show),
    StudentRoute("/class/my-passcode", change_passcode, methods=["POST"]),
    Route("/class/passcode", give_passcode, methods=["POST"]),
    Route("/class/roster", add, methods=["POST"]),
    Route("/class/joining", let_join, methods=["POST"]),
]
