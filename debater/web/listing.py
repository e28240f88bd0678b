"""The list of rounds, and renaming and deleting one."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from debater.api.saved_rounds import rename_round
from debater.web.forms import Form, Short, read_form
from debater.web.pages import piece, rooms_of
from debater.web.visitors import StudentRoute, coach_only, visitor_of


class NewName(Form):
    title: Short = ""


def listed(request: Request) -> Response:
    asked, visitor = request.query_params.get("skip", ""), visitor_of(request)
    lines, _ = rooms_of(request).listed(int(asked) if asked.isdecimal() and len(asked) < 9 else 0, visitor)
    return HTMLResponse(piece("listing", "rounds", lines, visitor), headers={"Cache-Control": "no-store"})


async def rename(request: Request) -> Response:
    coach_only(request, "rename a round")
    folder, form = rooms_of(request).folder_of(request.path_params["name"]), await read_form(request, NewName)
    name = rename_round(folder, form.title)
    return JSONResponse(
        {"say": f"The round is now called “{name}”." if name else "The round has no name now."}
    )


async def delete(request: Request) -> Response:
    coach_only(request, "delete a round")
    await read_form(request, Form)
    await rooms_of(request).delete(request.path_params["name"])
    return JSONResponse({"go": "/"} if "leave" in request.query_params else {"say": "The round is deleted."})


ROUTES = [
    StudentRoute("/listed", listed),
    Route("/rounds/{name}/rename", rename, methods=["POST"]),
    Route("/rounds/{name}/delete", delete, methods=["POST"]),
]
