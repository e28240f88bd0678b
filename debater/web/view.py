"""What one viewer may see of a round, as the regions of its page."""

from functools import cached_property, lru_cache
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.requests import Request

from debater import media
from debater.core.errors import InputError
from debater.core.events import BallotCast, Event, Questioned, SpeechGiven
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.turns import Waiting, waiting
from debater.journal.reading import round_of
from debater.web.pages import piece, rooms_of, site_of
from debater.web.prep import line_of
from debater.web.room import Room
from debater.web.site import Site
from debater.web.standing import standing
from debater.web.visitors import Visitor, visitor_of


class View:
    """A round live, at a `step` of its replay, or before the speech of a `drill`.

    `side` is the viewer's own where people sit on both.
    """

    def __init__(
        self,
        room: Room,
        site: Site,
        side: str | None = None,
        drill: str = "",
        step: int | None = None,
        visitor: Visitor | None = None,
    ) -> None:
        self.visitor = visitor or Visitor()
        self.room, self.site, self.step = room, site, step
        self.drill = room.round.format.slot(drill) if drill else None
        settings = room.round.settings
        self.seated = {
            settings.format.slot(name).side for name in settings.humans if name not in settings.assistant
        }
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
            room,
            site_of(request),
            asked.get("side"),
            asked.get("drill", ""),
            request.path_params.get("step"),
            visitor_of(request),
        )
        if view.drill and view.round.next_slot != view.drill:
            raise InputError(f"The round has not reached the {view.drill.name}. Drill an earlier speech.")
        return view

    def again(self) -> "View":
        """The same view of the round as it is now."""
        return View(
            self.room, self.site, self.side, self.drill.name if self.drill else "", self.step, self.visitor
        )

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
    def may_steer(self) -> bool:
        """Whether this viewer may direct the agents, change speeches, and rename or delete the round."""
        return self.visitor.is_coach

    @property
    def may_run(self) -> bool:
        """Whether this viewer may pause the round and set it going."""
        return self.visitor.is_coach or self.visitor.name in self.room.round.settings.students.values()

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

    def lines(self, start: int) -> list[Markup]:
        """The prep room's lines for the events from `start` on."""
        hidden, drawn = self.hidden, self.room.lines
        events = [] if self.drill else self.events
        for event in events[len(drawn) :]:
            line = line_of(event, self.room.round.format)
            drawn.append((line.side, piece("live", "line", line)) if line else None)
        return [each[1] for each in drawn[start : len(events)] if each and each[0] not in hidden]


can_speak = lru_cache(lambda: media.can_speak())


def _is_a_step(event: Event) -> bool:
    return isinstance(event, SpeechGiven | BallotCast) or (isinstance(event, Questioned) and event.finished)
