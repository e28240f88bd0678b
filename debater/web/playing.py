"""Setting a round's agents and judges to work."""

import asyncio
from collections.abc import Callable
from typing import Any

from debater.api.debate import Debate
from debater.core.events import BallotCast, Called, Noted
from debater.journal import Journal
from debater.judging import panel
from debater.models import Calls, parse_model
from debater.web.jobs import Job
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
    room.start("", (lambda: _judge(room, site)) if room.is_transcript else debate)


async def change(room: Room, site: Site, doing: str, act: Callable[[Debate], object]) -> None:
    """Stop the agents, and do one thing to the round."""
    await room.stop()
    await room.do(doing, lambda: asyncio.to_thread(lambda: act(_debate(room, site))))


async def _judge(room: Room, site: Site) -> None:
    journal = Journal(room.folder)
    with journal.writing():
        round, settings = journal.round, journal.round.settings
        remembered = [event for event in journal.events if isinstance(event, Called)]
        notes = [event.text for event in journal.events if isinstance(event, Noted)]
        judges = [parse_model(name) for name in settings.judges]
        async with Calls(
            journal.append,
            remembered,
            settings.cap,
            notify=room.notify,
            gate=site.gate,
            answerer=site.answerer,
            effort=settings.effort,
            playbook=site.book,
        ) as calls:
            ballots = await panel(round, judges, calls, site.book, settings.paradigm, (), notes)
        for chair, ballot in enumerate(ballots):
            journal.append(BallotCast(ballot=ballot, chair=chair))
