"""A drill on the page: its attempts, and making one."""

import asyncio
from pathlib import Path

from starlette.responses import JSONResponse, Response

from debater.api.drill import Drill
from debater.core.errors import InputError
from debater.core.speeches import Speech
from debater.web.pages import Region, keyed, piece
from debater.web.view import View


def practice_of(view: View) -> Drill:
    """This view's drill."""
    if view.drill is None:
        raise InputError("This page is not a drill. Choose Drill under a speech.")
    key = (view.drill.name, view.round.rewinds)
    if key not in view.room.drills:
        view.room.drills[key] = Drill(
            view.room.folder, view.drill.name, gate=view.site.gate, answerer=view.site.answerer
        )
    return view.room.drills[key]


def attempts_region(view: View) -> Region:
    if not view.drill:
        return {}
    return keyed(piece("attempts", "attempts", view, practice_of(view).attempts))


async def give_attempt(view: View, source: Speech | str | Path) -> Response:
    async with view.room.drilling:
        await asyncio.to_thread(practice_of(view).attempt, source)
    view.room.changed()
    return JSONResponse({})
