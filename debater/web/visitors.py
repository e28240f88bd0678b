"""Who is asking: the coach, or a student."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request


@dataclass(frozen=True)
class Visitor:
    """Outside a classroom, whoever sits at the machine is the coach."""

    name: str = ""
    """The student who has signed in to a classroom, if one has."""
    is_coach: bool = True


def visitor_of(request: Request) -> Visitor:
    visitor: Visitor = request.scope.get("visitor", Visitor())
    return visitor


def coach_only(request: Request, doing: str) -> None:
    """Refuse a student. `doing` ends the sentence "Only the coach can"."""
    if not visitor_of(request).is_coach:
        raise HTTPException(403, f"Only the coach can {doing}. Ask your coach.")
