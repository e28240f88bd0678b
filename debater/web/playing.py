"""Setting a round's agents and judges to work."""

import asyncio
from collections.abc import Callable

from debater.api.debate import Debate
from debater.api.standing import noting_stops
from debater.core.errors import DebaterError
from debater.journal.cover import stop_of
from debater.web.jobs import Job
from debater.web.judging_room import judge_transcript
from debater.web.room import Room
from debater.web.rooms import Rooms
from debater.web.site import Site


def _debate(room: Room, site: Site) -> Debate:
    model, judges = (site.debater, site.panel) if room.is_example else (None, None)
    return Debate.resume(
        room.folder, model=model, judges=judges, notify=room.notify, gate=site.gate, answerer=site.answerer
    )


def play_on(room: Room, site: Site, rooms: Rooms) -> None:
    """Start the agents. They stop at a person's turn, at the end, or in a stepwise round after a speech."""

    async def debate() -> None:
        resumed = _debate(room, site)
        await (resumed.astep() if room.stepwise else resumed.arun())
        if resumed.waiting and resumed.waiting.kind == "speech" and not room.stepwise:
            room.ahead = Job("", resumed.aprepare)

    async def judge() -> None:
        with noting_stops(room.folder, site.gate):
            await judge_transcript(room, site)

    async def play() -> None:
        try:
            await (judge() if room.is_transcript else debate())
        except DebaterError:
            # The round's folder tells every door why, unless the disk would not take even that.
            if stop_of(room.folder) is None:
                raise

    rooms.refuse_if_full()
    room.start("", play)


async def change(room: Room, site: Site, doing: str, act: Callable[[Debate], object]) -> None:
    """Stop the agents, and do one thing to the round."""
    await room.stop()
    await room.do(doing, lambda: asyncio.to_thread(lambda: act(_debate(room, site))))
