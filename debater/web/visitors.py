"""Who is asking: the coach, or a student."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import BaseRoute, Route

from debater.api.roster import spelt


@dataclass(frozen=True)
class Visitor:
    """Outside a classroom, whoever sits at the machine is the coach."""

    name: str = ""
    """The student who has signed in to a classroom, if one has."""
    is_coach: bool = True


class StudentRoute(Route):
    """A route that a classroom's students may use once they have signed in. Any other is the coach's."""


class GuestRoute(StudentRoute):
    """A route for anyone with the class's link, signed in or not. It must show nothing of a student's own."""


def visitor_of(request: Request) -> Visitor:
    visitor: Visitor = request.scope.get("visitor", Visitor())
    return visitor


def acting_student(request: Request) -> str:
    """Whose record this goes on: a signed-in student's own, or the name that the coach chose."""
    visitor = visitor_of(request)
    if not visitor.is_coach:
        return visitor.name
    return spelt(name) if (name := request.query_params.get("student", "").strip()) else ""


def admit(request: Request, route: BaseRoute) -> None:
    """Refuse a visitor whom a route is not for. One that does not say is for the coach alone."""
    visitor = visitor_of(request)
    if visitor.is_coach or isinstance(route, GuestRoute):
        return
    if not isinstance(route, StudentRoute):
        coach_only(request, "open this page" if request.method == "GET" else "do that")
    if not visitor.name:
        raise HTTPException(
            401, "Nobody is signed in. Reload the page and sign in, or open the coach's link."
        )


def coach_only(request: Request, doing: str) -> None:
    """Refuse a student. `doing` ends the sentence "Only the coach can"."""
    if not visitor_of(request).is_coach:
        raise HTTPException(403, f"Only the coach can {doing}. Ask your coach.")
