"""What one viewer may see of a round, as the regions of its page."""

from functools import cached_property, lru_cache
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request

from debater import media
from debater.core.errors import InputError
from debater.core.events import BallotCast, Called, Event, Noted, Questioned, SpeechGiven
from debater.core.formats import Slot
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.turns import Waiting, seat_of, waiting
from debater.journal.reading import round_of
from debater.web import access
from debater.web.agent_lines import line_of
from debater.web.pages import piece, rooms_of, site_of
from debater.web.room import Room
from debater.web.site import Site
from debater.web.visitors import Visitor, acting_student, visitor_of


class View:
    """A round live, at a `step` of its replay, or before the speech of a `drill`.

    `side` is the viewer's own. A student's is that of their seat; anyone else chooses, where people sit on
    both. `student` is whose drill it is.
    """

    def __init__(
        self,
        room: Room,
        site: Site,
        side: str | None = None,
        drill: str = "",
        step: int | None = None,
        visitor: Visitor | None = None,
        student: str = "",
    ) -> None:
        self.visitor, self.student = visitor or Visitor(), student
        self.room, self.site, self.step = room, site, step
        self.drill = room.round.format.slot(drill) if drill else None
        self.sharing = access.sharing_of(room.folder) if site.is_classroom else access.Sharing()
        self.seated = {slot.side for slot in access.people_in(room.round.settings)}
        playable = self._playable()
        self._sides = {slot.side for slot in playable}
        asked = side if self.visitor.is_coach else None
        self.side = next((each for each in self._sides if each == asked or len(self._sides) == 1), None)
        self.own_slots = [slot.name for slot in playable if slot.side is self.side]
        self.url = f"/rounds/{quote(room.name)}"
        self.now = room.now

    @classmethod
    async def of(cls, request: Request) -> "View":
        """The view that a request's address names."""
        room = await rooms_of(request).get(request.path_params["name"])
        asked, visitor = request.query_params, visitor_of(request)
        if not access.may_open(visitor, room.folder, room.round.settings):
            raise HTTPException(403, "This round is a classmate's. Your coach can show it to the class.")
        if asked.get("drill") and not (visitor.is_coach or visitor.name):
            raise HTTPException(401, "A drill is a student's own. Sign in first.")
        view = cls(
            room,
            site_of(request),
            asked.get("side"),
            asked.get("drill", ""),
            request.path_params.get("step"),
            visitor,
            acting_student(request) if asked.get("drill") else "",
        )
        if view.drill and view.round.next_slot != view.drill:
            raise InputError(f"The round has not reached the {view.drill.name}. Drill an earlier speech.")
        return view

    def again(self) -> "View":
        """The same view of the round as it is now."""
        drill = self.drill.name if self.drill else ""
        return View(self.room, self.site, self.side, drill, self.step, self.visitor, self.student)

    def _playable(self) -> list[Slot]:
        settings = self.room.round.settings
        if not self.visitor.is_coach:
            return access.slots_held(self.visitor.name, settings)
        students = settings.students if self.site.is_classroom else {}
        return [slot for slot in access.people_in(settings) if slot.name not in students]

    @property
    def shares_screen(self) -> bool:
        """Whether this viewer may change sides, as two people at one machine do."""
        return self.visitor.is_coach and len(self._sides) > 1

    @property
    def query(self) -> str:
        """What an address must end in to name this view."""
        given = {
            "side": self.side if self.shares_screen else None,
            "drill": self.drill and self.drill.name,
            "student": self.student if self.visitor.is_coach else None,
        }
        return "?" + urlencode({name: value for name, value in given.items() if value})

    @property
    def hidden(self) -> list[Side]:
        """The sides whose preparation is private from this viewer. A classroom's coach sees both."""
        if self.now.finished or not self.seated or (self.site.is_classroom and self.visitor.is_coach):
            return []
        return [side for side in Side if side is not self.side]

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
    def may_steer(self) -> bool:
        """Whether this viewer may direct the agents, change speeches, and rename or delete the round."""
        return self.visitor.is_coach

    @property
    def may_run(self) -> bool:
        """Whether this viewer may pause the round and set it going."""
        return self.visitor.is_coach or access.is_own(
            self.visitor, self.room.folder, self.room.round.settings
        )

    @property
    def may_mend(self) -> bool:
        """Whether this viewer may change its models and cap. A student may not choose an opponent's judge."""
        return self.visitor.is_coach or (
            access.is_starter(self.visitor.name, self.room.folder) and len(self.seated) < 2
        )

    @property
    def may_fork(self) -> bool:
        """Whether this viewer may copy the round, which takes both sides' files and directions along."""
        return self.visitor.is_coach or not self.hidden

    @property
    def has_seating(self) -> bool:
        """Whether the round's Seats page has anything for this viewer."""
        return self.site.is_classroom and (self.visitor.is_coach or bool(self.seated))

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
        return self.turn is not None and seat_of(self.round, self.turn) in self.own_slots

    def gives(self, slot: str) -> bool:
        """Whether a speech is this viewer's. An open seat that a coach could use is not theirs."""
        is_lent = self.site.is_classroom and self.visitor.is_coach and slot not in self.sharing.coach
        return slot in self.own_slots and not is_lent

    @property
    def holder(self) -> str:
        """The student whose turn it is, if it is a named student's."""
        return access.holder_of(self.round, self.turn)

    def lines(self, start: int) -> list[Markup]:
        """The prep room's lines for the events from `start` on."""
        hidden, drawn = self.hidden, self.room.lines
        events = [] if self.drill else self.events
        for event in events[len(drawn) :]:
            line = line_of(event, self.room.round.format)
            drawn.append((line.side, piece("live", "line", line)) if line else None)
        return [
            each[1]
            for event, each in zip(events[start:], drawn[start:], strict=False)
            if each and each[0] not in hidden and not self._is_anothers_draft(event)
        ]

    def _is_anothers_draft(self, event: Event) -> bool:
        """The flower reads what a student wrote and may never say, which stays theirs after the round."""
        if self.visitor.is_coach or not isinstance(event, Called | Noted) or event.seat.role != "flower":
            return False
        return event.seat.slot in self.room.round.settings.humans and not self.gives(event.seat.slot)


can_speak = lru_cache(lambda: media.can_speak())


def _is_a_step(event: Event) -> bool:
    return isinstance(event, SpeechGiven | BallotCast) or (isinstance(event, Questioned) and event.finished)
