"""The work on a saved transcript: its flow, then its ballots."""

from itertools import takewhile

from debater.api.judge import stating
from debater.core.events import BallotCast, Called, Noted, Rewound, Seat
from debater.core.rounds import Round, as_events
from debater.core.settings import Team
from debater.journal import Journal
from debater.judging import panel
from debater.models import Calls, Model, parse_model
from debater.reading.flowing import flowed
from debater.web.room import Room
from debater.web.site import Site

TO_FLOW_FILE = "to-flow"
"""In the folder of a transcript that a model has still to flow."""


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
            noted = [event for event in journal.events if isinstance(event, Noted)]
            notes = [event.text for event in noted]
            ballots = await panel(journal.round, judges, calls, site.book, settings.paradigm, (), notes)
        guesses = [event.text for event in noted if event.warning]
        for chair, ballot in enumerate(ballots):
            journal.append(BallotCast(ballot=stating(ballot, guesses), chair=chair))


async def _flow(journal: Journal, calls: Calls, model: Model, site: Site) -> None:
    """Give the speeches again with their arrows. If that is cut short, it starts again from those as read."""
    saved = takewhile(lambda event: not isinstance(event, Rewound), journal.events)
    read = Round(settings=journal.round.settings).after_all(saved)
    round, notes = await flowed(read.but(settings=read.settings.but(aff=Team())), calls, model, site.book)
    clerk = Seat(side=None, role="clerk")
    for event in (Rewound(slot=read.format.slots[0].name), *as_events(round)):
        journal.append(event)
    for note in notes:
        journal.append(Noted(seat=clerk, text=note, warning=True))
    (journal.folder / TO_FLOW_FILE).unlink()
