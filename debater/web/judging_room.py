"""The work on a saved transcript: its flow, then its ballots."""

from collections.abc import Sequence
from itertools import takewhile

from debater.api.judge import stating
from debater.core.events import BallotCast, Called, Changed, Event, Noted, Rewound, Seat
from debater.core.rounds import Round, as_events
from debater.core.settings import Team
from debater.journal import Journal
from debater.judging import panel
from debater.models import Calls, Model, parse_model
from debater.reading.flowing import flowed
from debater.web.room import Room
from debater.web.site import Site

TO_FLOW_FILE = "to-flow"
"""In the folder of a transcript that a model has still to flow, or failed to."""
CLERK = Seat(side=None, role="clerk")


async def judge_transcript(room: Room, site: Site) -> None:
    """Flow the round if that is due, and journal a ballot from each judge, stating what was guessed."""
    journal = Journal(room.folder)
    with journal.writing():
        settings = journal.round.settings
        remembered = [event for event in journal.events if isinstance(event, Called)]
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
            if (room.folder / TO_FLOW_FILE).is_file():
                await _flow(journal, calls, judges[0], site)
            noted = _notes(journal.events)
            notes = [event.text for event in noted]
            ballots = await panel(journal.round, judges, calls, site.book, settings.paradigm, (), notes)
        guesses = [event.text for event in noted if event.warning]
        for chair, ballot in enumerate(ballots):
            journal.append(BallotCast(ballot=stating(ballot, guesses), chair=chair))


def _as_read(events: Sequence[Event]) -> list[Event]:
    """The events from before any flowing."""
    return list(takewhile(lambda event: not isinstance(event, Rewound), events))


def _notes(events: Sequence[Event]) -> list[Noted]:
    """What was noted in reading the transcript and in its latest flow. An earlier flow's failure is past."""
    first = _as_read(events)
    last = _as_read(events[len(first) :][::-1])[::-1]
    return [event for event in (*first, *last) if isinstance(event, Noted) and event.seat == CLERK]


async def _flow(journal: Journal, calls: Calls, model: Model, site: Site) -> None:
    """Give the speeches again with their arrows. If that is cut short, it starts again from those as read."""
    settings = journal.round.settings
    read = Round(settings=settings).after_all(_as_read(journal.events))
    round, notes = await flowed(read.but(settings=settings.but(aff=Team())), calls, model, site.book)
    for event in (Rewound(slot=read.format.slots[0].name), *as_events(round)):
        journal.append(event)
    for note in notes:
        journal.append(Noted(seat=CLERK, text=note, warning=True))
    # A round's note heads every view of it, so nobody reads a rough flow as the model's.
    if (note := " ".join(notes)) != journal.round.settings.note:
        journal.append(Changed(settings=journal.round.settings.but(note=note)))
    if not notes:
        (journal.folder / TO_FLOW_FILE).unlink()
