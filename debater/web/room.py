"""A round that people have open: its journal as it grows, its viewers, and the work being done on it."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

from markupsafe import Markup

from debater.api.example import names_example
from debater.api.setup import TRANSCRIPT_FILE
from debater.api.standing import ASSIGNED, RoomStatus, standing
from debater.core.errors import DebaterError, InputError
from debater.core.events import Called, Event, Questioned, Rewound, SpeechGiven, Working
from debater.core.sides import Side
from debater.journal import JOURNAL_FILE, cover, read_from
from debater.journal.reading import round_of
from debater.models.names import redact
from debater.web.auditing import Auditing
from debater.web.jobs import Job, explain

__all__ = ["TRANSCRIPT_FILE", "Room"]

POLL_SECONDS = 0.1
_GONE = -1
ELSEWHERE = "Another program, such as a terminal, is running this round. Stop it there, or wait for it."


class Room:
    """Everything here but `notify` and `ahead` is used on the server's event loop alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self._file = (folder / JOURNAL_FILE).stat().st_ino
        self.events, self._offset = read_from(folder)
        self.round = round_of(self.events, folder.name)
        self.is_transcript = (folder / TRANSCRIPT_FILE).is_file()
        self.audit = Auditing(folder)
        self.job: Job | None = None
        self.ahead: Job | None = None
        """The opponent's research while a person prepares. Any other work stops it first."""
        self.started = 0.0
        self.title = ""
        """The name that the user gave it, if any."""
        self.stopped: cover.Stop | None = None
        self.elsewhere = False
        """Another process is writing the journal."""
        self._notice = ("", 0.0)
        self._failed_at: int | None = None
        """How many events there were when the job was first seen to have failed."""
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
        self.acting = asyncio.Lock()
        self._changed = asyncio.Event()
        self._seen: object = None
        self._polling: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def is_ours(self) -> bool:
        """Whether work of this room's may hold the journal."""
        return self.busy or self.acting.locked() or (self.ahead is not None and self.ahead.running)

    @property
    def now(self) -> RoomStatus:
        if self._file == _GONE:
            return RoomStatus("Moved or deleted")
        return standing(
            self.round,
            self.busy,
            self.is_transcript,
            stop=self.stopped,
            elsewhere=self.elsewhere,
            for_drills=self.name.startswith(ASSIGNED),
        )

    @property
    def is_example(self) -> bool:
        """Whether it is the example as shipped. Its models are only those of the day that it was opened."""
        return names_example(self.folder) and not self.round.rewinds

    @property
    def lacks_models(self) -> bool:
        """Whether agents who go on from it need the server's model, as where a chat assistant played."""
        return self.is_example or bool(self.round.settings.assistant)

    @property
    def lacks_judges(self) -> bool:
        return self.is_example or not self.round.settings.judges

    @property
    def stepwise(self) -> bool:
        """Whether it pauses after each speech. That outlasts the server."""
        return cover.pauses(self.folder)

    @stepwise.setter
    def stepwise(self, pausing: bool) -> None:
        cover.keep_pausing(self.folder, pausing)

    @property
    def notice(self) -> str:
        """The last passing message, such as that a model is being tried again, until work outdates it."""
        text, since = self._notice
        later = takewhile(lambda event: event.at >= since, reversed(self.events))
        return "" if not text or any(self._outdates(event, text) for event in later) else text

    def _outdates(self, event: Event, notice: str) -> bool:
        if isinstance(event, Called):
            # One model's reply says nothing of another that is still being tried.
            is_of_a_model = re.match(r"\w+:\S", notice) is not None
            return event.accepted and (not is_of_a_model or notice.startswith(f"{redact(event.model)} "))
        return isinstance(event, SpeechGiven | Questioned)

    @property
    def stage(self) -> str:
        """What the side that is preparing a speech is doing now, such as "researching"."""
        latest = (
            e for e in reversed(self.events) if isinstance(e, Working | SpeechGiven | Questioned | Rewound)
        )
        event = next(latest, None)
        return event.stage if isinstance(event, Working) and (self.busy or self.elsewhere) else ""

    @property
    def error(self) -> str:
        """What stands in the round's way, if anything still does."""
        if self.damage or self.busy or self.elsewhere:
            return self.damage
        if self.stopped:
            return self.stopped.message
        return self.job.error if self.job and len(self.events) == self._failed_at else ""

    def notify(self, text: str) -> None:
        """Show a passing message, such as a download's. Any thread may call this."""
        self._notice = redact(text), round(time.time(), 3)

    def refuse_if_elsewhere(self) -> None:
        """Raise if another process is writing the journal."""
        is_idle = not (self.busy or (self.ahead and self.ahead.running))
        if is_idle and cover.is_held(self.folder):
            raise InputError(ELSEWHERE)

    def start(self, doing: str, work: Callable[[], Awaitable[object]]) -> None:
        """Begin some slow work, which viewers see described as `doing`."""
        if self.job and self.busy:
            raise InputError("The round is busy. Wait a moment, or pause it first.")
        self.refuse_if_elsewhere()
        self._notice, self.started, self._failed_at = ("", 0.0), time.time(), None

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
        # Work that has ended by now has written all that it will, so these come before the reading.
        busy = self.busy
        self.elsewhere = not self.is_ours and cover.is_held(self.folder)
        try:
            self._read()
            self.damage = ""
        except OSError:
            self.damage, self._file = "This round has been moved or deleted.", _GONE
        except DebaterError as error:
            self.damage = explain(error)
        if self.job and self.job.error and not busy and self._failed_at is None:
            self._failed_at = len(self.events)
        if self._file != _GONE:
            self.title, self.stopped = cover.name_of(self.folder), cover.stop_of(self.folder)
        audited = (self.audit.marks(self.round), self.audit.error)
        covered = (self.title, self.stopped, self.stepwise, self.elsewhere)
        state = (self._file, len(self.events), self.job, busy, self.notice, self.damage, audited, covered)
        if state != self._seen:
            self._seen = state
            self.changed()

    def _read(self) -> None:
        stat = (self.folder / JOURNAL_FILE).stat()
        if stat.st_ino != self._file or stat.st_size < self._offset:
            # It is another file, as after a student is deleted or the example is opened afresh.
            events, offset = read_from(self.folder)
            self.round = round_of(events, self.name)
            self.events, self._offset, self._file = events, offset, stat.st_ino
            self.lines, self.said = [], {}
        elif stat.st_size != self._offset:
            added, self._offset = read_from(self.folder, self._offset)
            self.events += added
            self.round = self.round.after_all(added)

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
