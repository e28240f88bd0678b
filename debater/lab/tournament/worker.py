"""A Dask worker's side of a tournament: it plays in a scratch folder, and reports to the run."""

import asyncio
import itertools
import tempfile
import threading
import uuid
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import distributed

from debater.api.runner import Hooks
from debater.core.errors import CapReached, InputError
from debater.core.events import Event, SpeechGiven, Usage
from debater.journal import JOURNAL_FILE, Playbook, write_whole
from debater.journal.reading import whole_lines
from debater.lab.tournament.playing import RoundOrder, play
from debater.models import Gate

_SILENCE_SECONDS = 120
"""With no word for so long, the run is taken to be dead."""

dask: Any = distributed
"""Dask's client has no type annotations."""


class _RunLink(Gate):
    """One attempt's line to the run. As a gate, it asks the run before each call."""

    def __init__(self, inbox: str) -> None:
        super().__init__()
        self.stop = threading.Event()
        self.journal: Future[bytes] = Future()
        self._name, client = f"{inbox}-{uuid.uuid4().hex}", dask.get_client()
        self._out, self._in = (dask.Queue(name, client=client) for name in (inbox, self._name))
        self._tickets = itertools.count()
        self._asked: dict[int, Future[str]] = {}
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, kind: str, *details: object) -> None:
        self._out.put([kind, self._name, *details])

    def count(self, call: Usage) -> None:
        self.send("spent", call.model_dump())

    @asynccontextmanager
    async def admit(self, provider: str) -> AsyncIterator[None]:
        ticket = next(self._tickets)
        answer = self._asked[ticket] = Future()
        answer.set_running_or_notify_cancel()
        self.send("admit", ticket, provider)
        try:
            if refusal := await asyncio.wrap_future(answer):
                raise CapReached(refusal)
            yield
        finally:
            self.send("leave", ticket)

    def hang_up(self) -> None:
        """Wait to be dismissed, which shows that the run has everything."""
        self.stop.wait(_SILENCE_SECONDS)
        with suppress(Exception):
            self._in.close()
            self._out.close()

    def _listen(self) -> None:
        with suppress(Exception):
            while True:
                kind, *details = self._in.get(timeout=_SILENCE_SECONDS)
                if kind == "stop":
                    break
                if kind == "journal":
                    self.journal.set_result(details[0])
                elif kind == "admitted":
                    self._asked.pop(details[0]).set_result(details[1])
        self.stop.set()
        if not self.journal.done():
            self.journal.set_result(b"")


def play_for(inbox: str, job: RoundOrder, prompts: str) -> None:
    """Play a round for the run that reads the queue `inbox`, sending each line of its journal."""
    if Playbook(job.plan.playbook).digest() != prompts:
        raise InputError(
            "A worker has other prompts. Give it the same release of Debater and the same playbook."
        )
    line = _RunLink(inbox)
    line.send("begin", job.pairing.id, dask.get_worker().address)
    so_far = line.journal.result()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        journal, sent, sending = Path(scratch, JOURNAL_FILE), len(so_far), threading.Lock()

        def forward(event: Event | None = None) -> None:
            nonlocal sent
            with sending, journal.open("rb") as file:
                file.seek(sent)
                if data := file.read():
                    data = whole_lines(data)
                    line.send("journal", sent, data, isinstance(event, SpeechGiven))
                    sent += len(data)

        try:
            if line.stop.is_set():
                return
            if so_far:
                write_whole(journal, so_far)
            hooks = Hooks(forward, lambda text: line.send("say", text), line, job.answerer)
            outcome = play(job, journal.parent, hooks, line.stop)
            if journal.exists():
                forward()
            line.send("done", outcome.model_dump_json())
        except BaseException:
            line.stop.set()
            raise
        finally:
            line.hang_up()
