"""What one viewer may see of a round, as the regions of its page."""

import hashlib
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.requests import Request

from debater import media
from debater.api.drill import Drill
from debater.api.files_report import files_report
from debater.core.errors import InputError
from debater.core.events import BallotCast, Event, Questioned, SpeechGiven
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.turns import Waiting, is_person, open_questioning, waiting
from debater.journal import Playbook
from debater.journal.reading import round_of
from debater.render.page import part
from debater.web.drafts import TypedSpeech, read_draft
from debater.web.pages import piece, rooms_of, site_of
from debater.web.prep import line_of
from debater.web.room import Room
from debater.web.site import Site
from debater.web.standing import standing

Region = dict[str, Markup]
"""Items by key. A page keeps an item, and whatever is typed in it, for as long as its key stays."""


class View:
    """A round live, at a `step` of its replay, or before the speech of a `drill`.

    `side` is the viewer's own where people sit on both.
    """

    def __init__(
        self, room: Room, site: Site, side: str | None = None, drill: str = "", step: int | None = None
    ) -> None:
        self.room, self.site, self.step = room, site, step
        self.drill = room.round.format.slot(drill) if drill else None
        self.seated = {room.round.format.slot(name).side for name in room.round.settings.humans}
        chosen = [each for each in self.seated if each == side or len(self.seated) == 1]
        self.side = chosen[0] if chosen else None
        self.url = f"/rounds/{quote(room.name)}"
        self.now = standing(room.round, room.busy, room.is_transcript)

    @classmethod
    async def of(cls, request: Request) -> "View":
        """The view that a request's address names."""
        room = await rooms_of(request).get(request.path_params["name"])
        asked = request.query_params
        view = cls(
            room, site_of(request), asked.get("side"), asked.get("drill", ""), request.path_params.get("step")
        )
        if view.drill and view.round.next_slot != view.drill:
            raise InputError(f"The round has not reached the {view.drill.name}. Drill an earlier speech.")
        return view

    def again(self) -> "View":
        """The same view of the round as it is now."""
        return View(self.room, self.site, self.side, self.drill.name if self.drill else "", self.step)

    @property
    def query(self) -> str:
        """What an address must end in to name this view."""
        given = {"side": self.side if len(self.seated) > 1 else None, "drill": self.drill and self.drill.name}
        return "?" + urlencode({name: value for name, value in given.items() if value})

    @property
    def hidden(self) -> list[Side]:
        """The sides whose preparation is private from this viewer."""
        return (
            [] if self.now.finished or not self.seated else [side for side in Side if side is not self.side]
        )

    @cached_property
    def steps(self) -> list[int]:
        """How many events there are up to each place where a replay stops."""
        if "steps" not in self.room.drawn:
            stops = (count for count, event in enumerate(self.room.events, 1) if _is_a_step(event))
            self.room.drawn["steps"] = [1, *stops]
        steps: list[int] = self.room.drawn["steps"]
        return steps

    @cached_property
    def events(self) -> list[Event]:
        if self.step is None:
            return self.room.events
        return self.room.events[: self.steps[min(self.step, len(self.steps) - 1)]]

    @cached_property
    def round(self) -> Round:
        if self.drill:
            return self.room.round.before(self.drill.name)
        return self.room.round if self.step is None else round_of(self.events, self.room.name)

    @property
    def is_live(self) -> bool:
        return self.step is None and self.drill is None

    @property
    def has_files(self) -> bool:
        """Whether there is a report on files or required positions to show."""
        settings = self.room.round.settings
        return not self.drill and bool(settings.files or settings.aff.require or settings.neg.require)

    @property
    def can_listen(self) -> bool:
        return self.is_live and can_speak()

    @cached_property
    def turn(self) -> Waiting | None:
        """What a person must do now, whichever side they are on."""
        return waiting(self.round) if self.is_live and not self.room.is_transcript else None

    @property
    def is_my_turn(self) -> bool:
        return self.turn is not None and self.round.format.speakers[self.turn.speaker] is self.side

    @property
    def draft_name(self) -> str:
        return f"drill {self.drill.name}" if self.drill else self.turn.slot if self.turn else ""

    @property
    def draft(self) -> TypedSpeech:
        return read_draft(self.room.folder, self.draft_name, self.round)

    @property
    def practice(self) -> Drill:
        """This view's drill."""
        if self.drill is None:
            raise InputError("This page is not a drill. Choose Drill under a speech.")
        key = (self.drill.name, self.round.rewinds)
        if key not in self.room.drills:
            self.room.drills[key] = Drill(
                self.room.folder, self.drill.name, gate=self.site.gate, answerer=self.site.answerer
            )
        return self.room.drills[key]

    def lines(self, start: int) -> list[Markup]:
        """The prep room's lines for the events from `start` on."""
        hidden, drawn = self.hidden, self.room.lines
        events = [] if self.drill else self.events
        for event in events[len(drawn) :]:
            line = line_of(event, self.room.round.format)
            drawn.append((line.side, piece("live", "line", line)) if line else None)
        return [each[1] for each in drawn[start : len(events)] if each and each[0] not in hidden]

    def regions(self) -> dict[str, Region]:
        key = (self.side, self.drill, self.step)
        if key not in self.room.drawn:
            self.room.drawn[key] = self._said() | {
                "order": _keyed(self._piece("order")),
                "status": _keyed(*map(self._piece, ("state", "cost", "controls", "news"))),
                "auditing": _keyed(piece("live", "auditing", self, self.room.audit.marks(self.round))),
                "privacy": _keyed(self._piece("privacy")),
                "timers": _keyed(self._piece("timers")),
                "title": _keyed(self._piece("title")),
                "files": self._files() if self.has_files else {},
                "desk": self._desk(),
                "steer": _keyed(*(piece("steer", name, self) for name in _STEERING)),
                "attempts": self._attempts(),
            }
        regions: dict[str, Region] = self.room.drawn[key]
        return regions

    def _piece(self, name: str) -> Markup:
        return piece("live", name, self)

    def _kept(self, name: str, basis: object, draw: Callable[[], Markup]) -> Markup:
        """Something costly to draw, which is drawn again only when its basis changes."""
        key = (name, self.drill, self.is_live)
        if key not in self.room.said or self.room.said[key][0] != basis:
            self.room.said[key] = basis, draw()
        drawn: Markup = self.room.said[key][1]
        return drawn

    def _said(self) -> dict[str, Region]:
        round = self.round
        marks = [mark for each in self.room.audit.marks(round) for mark in each]
        flow = self._kept(
            "flow", (round.speeches, round.panel, marks), lambda: part("flow", round, marks).strip()
        )
        ballot = piece("live", "nothing", "No ballot yet.")
        if round.ballots:
            ballot = self._piece("listen_to_ballots") + part("ballots", round)
        return {
            "speeches": self._speeches(),
            "flow": _keyed(flow or piece("live", "nothing", "The flow fills as speeches are given.")),
            "ballot": _keyed(ballot),
            "marks": _keyed(part("audit", marks)) if marks else {},
        }

    def _speech(self, speech: Speech) -> Markup:
        return self._kept(
            f"speech {speech.slot}",
            speech,
            lambda: part("speech", speech, self.round, piece("live", "actions", self, speech)),
        )

    def _speeches(self) -> Region:
        round, items = self.round, []
        for speech in round.speeches:
            items.append(self._speech(speech))
            if cx := round.cross_examination(speech.slot):
                listen = piece("live", "listen", self, f"{cx.of}.CX") if cx.exchanges else ""
                items.append(part("cross_examination", cx, round, tools=listen))
        if asking := round.questioning:
            items.append(part("cross_examination", asking.cross_examination, round, asking.pending))
        return _keyed(*items or [piece("live", "nothing", "Each speech appears here as it is given.")])

    def _files(self) -> Region:
        round, items = self.round, []
        for side in Side:
            if side not in self.hidden:
                basis = (round.speeches, round.settings)
                items.append(self._kept(f"files {side}", basis, partial(self._report, side)))
            elif side in round.settings.files:
                items.append(piece("files", "private", side))
        return _keyed(*items) or _keyed(piece("live", "nothing", "No required position has been missed."))

    def _report(self, side: Side) -> Markup:
        own = self.round.settings.playbook
        book = Playbook(own) if own and Path(own).is_dir() else self.site.book
        report = files_report(self.round, hide=side.opponent, playbook=book).side(side)
        return piece("files", "report", report) if report else Markup()

    def _desk(self) -> Region:
        if self.drill or (self.turn and self.is_my_turn and self.turn.kind == "speech"):
            slot, draft = self.drill or self.round.next_slot, self.draft
            key = hashlib.sha256(f"{self.draft_name} {self.round.rewinds}".encode()).hexdigest()[:12]
            if draft.flowed:
                kinds = self.site.book.position_kinds()
                return {f"{key}-{draft.flowings}": piece("desk", "correcting", self, draft.flowed, kinds)}
            return {key: piece("desk", "writing", self, slot, draft.text, can_transcribe())}
        if self.is_my_turn:
            return _keyed(piece("desk", "questioning", self))
        if self.seated and not self.side and not self.now.finished:
            return _keyed(piece("desk", "choose_side", self))
        due = open_questioning(self.round) if self.is_live else None
        if due and any(is_person(self.round, speaker, due.slot) for speaker in due.seats()):
            return _keyed(piece("desk", "listening", due))
        return {}

    def _attempts(self) -> Region:
        if not self.drill:
            return {}
        return _keyed(piece("desk", "attempts", self, self.practice.attempts))


_STEERING = ("intro", "instruct", "veto", "plan", "swap", "redo")

can_speak = lru_cache(lambda: media.can_speak())
can_transcribe = lru_cache(lambda: media.can_transcribe())


def _is_a_step(event: Event) -> bool:
    return isinstance(event, SpeechGiven | BallotCast) or (isinstance(event, Questioned) and event.finished)


def _keyed(*items: Markup) -> Region:
    return {
        hashlib.sha256(item.encode("utf-8", "replace")).hexdigest()[:16]: item
        for item in items
        if item.strip()
    }
