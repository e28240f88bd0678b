"""Setting a round's agents and judges to work."""

import asyncio
from collections.abc import Callable
from typing import Any

from debater.api.debate import Debate
from debater.web.jobs import Job
from debater.web.judging_room import judge_transcript
from debater.web.room import Room
from debater.web.rooms import Rooms
from debater.web.site import Site


def _debate(room: Room, site: Site, **changes: Any) -> Debate:
    return Debate.resume(room.folder, notify=room.notify, gate=site.gate, answerer=site.answerer, **changes)


def play_on(room: Room, site: Site, rooms: Rooms, **changes: Any) -> None:
    """Start the agents. They stop at a person's turn, at the end, or in a stepwise round after a speech.

    `changes` are those that `Debate.resume` takes, such as a new cap.
    """

    async def debate() -> None:
        resumed = _debate(room, site, **changes)
        await (resumed.astep() if room.stepwise else resumed.arun())
        if resumed.waiting and resumed.waiting.kind == "speech" and not room.stepwise:
            room.ahead = Job("", resumed.aprepare)

    rooms.refuse_if_full()
    room.start("", (lambda: judge_transcript(room, site)) if room.is_transcript else debate)


async def change(room: Room, site: Site, doing: str, act: Callable[[Debate], object]) -> None:
    """Stop the agents, and do one thing to the round."""
    await room.stop()
    await room.do(doing, lambda: asyncio.to_thread(lambda: act(_debate(room, site))))
