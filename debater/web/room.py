"""A round that people have open: its journal as it grows, its viewers, and the work being done on it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from markupsafe import Markup

from debater.api.drill import Drill
from debater.core.errors import DebaterError, InputError
from debater.core.events import Questioned, Rewound, SpeechGiven, Working
from debater.core.sides import Side
from debater.journal import JOURNAL_FILE, read_from
from debater.journal.reading import round_of
from debater.models.names import redact
from debater.web.auditing import Auditing
from debater.web.jobs import Job, explain

POLL_SECONDS = 0.1
TRANSCRIPT_FILE = "transcript.txt"
"""The words that were pasted. A folder that has them is only judged, never debated."""


class Room:
    """Everything here but `notify` and `ahead` is used on the server's event loop alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self.events, self._offset = read_from(folder)
        self.round = round_of(self.events, folder.name)
        self.is_transcript = (folder / TRANSCRIPT_FILE).is_file()
        self.audit = Auditing()
        self.job: Job | None = None
        self.ahead: Job | None = None
        """The opponent's research while a person prepares. Any other work stops it first."""
        self.started = 0.0
        self.stepwise = False
        self.notice = ""
        self.damage = ""
        self.viewers = 0
        self.version = 0
        """Goes up whenever a page may have something new to show."""
        self.drawn: dict[Any, Any] = {}
        """What has been drawn for this version, shared by its viewers."""
        self.said: dict[Any, Any] = {}
        """The speeches and the flow as last drawn, which outlast a version."""
        self.lines: list[tuple[Side | None, Markup] | None] = []
        """Each event's line in the prep room, if it has one, and whose secret it is."""
        self.drills: dict[tuple[str, int], Drill] = {}
        self.drilling = asyncio.Lock()
        self.acting = asyncio.Lock()
        self._changed = asyncio.Event()
        self._seen: object = None
        self._polling: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def stage(self) -> str:
        """What the side that is preparing a speech is doing now, such as "researching"."""
        latest = (
            e for e in reversed(self.events) if isinstance(e, Working | SpeechGiven | Questioned | Rewound)
        )
        event = next(latest, None)
        return event.stage if isinstance(event, Working) and self.busy else ""

    @property
    def error(self) -> str:
        return self.damage or (self.job.error if self.job and not self.busy else "")

    def notify(self, text: str) -> None:
        """Show a passing message, such as a download's. Any thread may call this."""
        self.notice = redact(text)

    def start(self, doing: str, work: Callable[[], Awaitable[object]]) -> None:
        """Begin some slow work, which viewers see described as `doing`."""
        if self.job and self.busy:
            raise InputError("The round is busy. Wait a moment, or pause it first.")
        self.notice, self.started = "", time.time()

        async def alone() -> None:
            if self.ahead:
                await self.ahead.stop()
            await work()

        self.job = Job(doing, alone)
        self.refresh()

    async def do(self, doing: str, work: Callable[[], Awaitable[object]]) -> None:
        """Do some slow work to its end, and raise its failure here instead of showing it to everyone."""
        self.start(doing, work)
        job = self.job
        while job and job.running:
            await asyncio.sleep(0.02)
        self.job = None
        self.refresh()
        if job and (job.error or job.stopped):
            raise InputError(job.error or "The round was paused before that was done. Try again.")

    async def stop(self) -> None:
        """Stop the work in hand. What it had finished is in the journal."""
        if self.job:
            await self.job.stop()
        if self.ahead:
            await self.ahead.stop()
        self.refresh()

    def refresh(self) -> None:
        """Take in what any process has added to the journal, and wake the viewers if anything is new."""
        try:
            if (self.folder / JOURNAL_FILE).stat().st_size != self._offset:
                added, self._offset = read_from(self.folder, self._offset)
                self.events += added
                self.round = self.round.after_all(added)
            self.damage = ""
        except OSError:
            self.damage = "This round's folder has been moved or deleted."
        except DebaterError as error:
            self.damage = explain(error)
        audited = (self.audit.marks(self.round), self.audit.error)
        state = (len(self.events), self.job, self.busy, self.notice, self.damage, audited)
        if state != self._seen:
            self._seen = state
            self.changed()

    def changed(self) -> None:
        """Wake the viewers."""
        self.version += 1
        self.drawn = {}
        self._changed.set()
        self._changed = asyncio.Event()

    async def after(self, version: int) -> None:
        """Wait until there is a later version."""
        if version == self.version:
            await self._changed.wait()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Follow the journal for one more viewer. All of them share one reader."""
        self.viewers += 1
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            yield
        finally:
            self.viewers -= 1

    async def _poll(self) -> None:
        while self.viewers:
            self.refresh()
            self.audit.keep_up(self.round)
            await asyncio.sleep(POLL_SECONDS)
