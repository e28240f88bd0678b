"""A round's page as regions, each drawn for one view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markupsafe import Markup

from debater.api.directions import in_force
from debater.api.edits import cuts_in
from debater.api.files_report import files_report
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.journal import Playbook
from debater.render.page import part
from debater.web.desk_region import desk_region, floor_region
from debater.web.drilling import attempts_region, whose_drill
from debater.web.pages import Region, keyed, piece
from debater.web.view import View

_STEERING = ("instruct", "veto", "plan", "swap", "redo", "models")


def regions_of(view: View) -> dict[str, Region]:
    key = (view.side, view.drill, view.step, view.visitor, view.student)
    if key not in view.room.drawn:
        view.room.drawn[key] = _said(view) | {
            "order": keyed(_piece(view, "order")),
            "status": keyed(*map(partial(_piece, view), ("state", "cost", "controls", "news"))),
            "auditing": keyed(piece("live", "auditing", view, view.room.audit.marks(view.round))),
            "privacy": keyed(_piece(view, "privacy")),
            "timers": keyed(_piece(view, "timers")),
            "title": keyed(_piece(view, "title"), whose_drill(view)),
            "files": _files(view) if view.has_files else {},
            "desk": desk_region(view),
            "floor": floor_region(view),
            "steer": _steering(view),
            "attempts": attempts_region(view),
        }
    regions: dict[str, Region] = view.room.drawn[key]
    return regions


def _piece(view: View, name: str) -> Markup:
    return piece("live", name, view)


def _steering(view: View) -> Region:
    if not view.may_steer:
        return {}
    if not view.is_live or view.room.elsewhere:
        return keyed(piece("steer", "intro", view))
    return keyed(
        piece("steer", "intro", view),
        piece("steer", "cuts", cuts_in(view.events)),
        piece("steer", "in_force", view, in_force(view.round)),
        *(piece("steer", name, view) for name in _STEERING),
    )


def _kept(view: View, name: str, basis: object, draw: Callable[[], Markup]) -> Markup:
    """Something costly to draw, which is drawn again only when its basis changes."""
    key = (name, view.drill, view.is_live, view.may_steer, view.may_fork)
    if key not in view.room.said or view.room.said[key][0] != basis:
        view.room.said[key] = basis, draw()
    drawn: Markup = view.room.said[key][1]
    return drawn


def _said(view: View) -> dict[str, Region]:
    round = view.round
    marks = [mark for each in view.room.audit.marks(round) for mark in each]
    flow = _kept(
        view, "flow", (round.speeches, round.panel, marks), lambda: part("flow", round, marks).strip()
    )
    ballot = piece("live", "nothing", "No ballot yet.")
    if round.ballots:
        ballot = _piece(view, "listen_to_ballots") + part("ballots", round)
    return {
        "speeches": _speeches(view),
        "flow": keyed(flow or piece("live", "nothing", "The flow fills as speeches are given.")),
        "ballot": keyed(ballot),
        "marks": keyed(part("audit", marks)) if marks else {},
    }


def _speech(view: View, speech: Speech) -> Markup:
    return _kept(
        view,
        f"speech {speech.slot}",
        speech,
        lambda: part("speech", speech, view.round, piece("live", "actions", view, speech)),
    )


def _speeches(view: View) -> Region:
    round, items = view.round, []
    for speech in round.speeches:
        items.append(_speech(view, speech))
        if cx := round.cross_examination(speech.slot):
            listen = piece("live", "listen", view, f"{cx.of}.CX") if cx.exchanges else ""
            items.append(part("cross_examination", cx, round, tools=listen))
    if asking := round.questioning:
        items.append(part("cross_examination", asking.cross_examination, round, asking.pending))
    return keyed(*items or [piece("live", "nothing", "Each speech appears here as it is given.")])


def _files(view: View) -> Region:
    round, items = view.round, []
    for side in Side:
        if side not in view.hidden:
            basis = (round.speeches, round.settings)
            items.append(_kept(view, f"files {side}", basis, partial(_report, view, side)))
        elif side in round.settings.files:
            items.append(piece("files", "private", side))
    return keyed(*items) or keyed(piece("live", "nothing", "No required position has been missed."))


def _report(view: View, side: Side) -> Markup:
    own = view.round.settings.playbook
    book = Playbook(own) if own and Path(own).is_dir() else view.site.book
    report = files_report(view.round, hide=side.opponent, playbook=book).side(side)
    return piece("files", "report", report) if report else Markup()
