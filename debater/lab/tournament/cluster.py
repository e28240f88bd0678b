"""The run's side of a Dask cluster. It alone writes the journals, counts the cost and lets calls start.

Workers share no disk with it. They send it lists over one queue, each starting with a kind and the
attempt that it comes from, and it replies on a queue named after the attempt. Dask starts a dead
worker's round again; the new attempt is handed the journal so far, and the old one is no longer heard.
"""

import asyncio
import threading
import uuid
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import distributed

from debater.core.errors import DebaterError, InputError
from debater.core.events import Usage
from debater.journal import JOURNAL_FILE, Playbook, write_whole
from debater.journal.reading import whole_lines
from debater.lab.tournament.outcomes import Outcome, outcome_of
from debater.lab.tournament.playing import RoundOrder, RunSupplies, failed
from debater.lab.tournament.worker import play_for

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 3.0

dask: Any = distributed
"""Dask's client has no type annotations."""


@dataclass
class _Round:
    job: RoundOrder
    folder: Path
    result: Future[Outcome] = field(default_factory=Future)
    task: Any = None


@dataclass
class _Attempt:
    round: _Round
    worker: str
    replies: Any
    places: dict[int, Future[None]] = field(default_factory=dict)
    """Its calls that hold, or wait for, a place at the gate."""


class Cluster:
    """Plays rounds on the workers of a Dask scheduler."""

    def __init__(self, address: str, desk: RunSupplies) -> None:
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise InputError(
                f'Cannot reach a Dask scheduler at {address} ({error}). Start one with "dask scheduler", '
                "and give its address, as in tcp://10.0.0.5:8786."
            ) from None
        self._desk = desk
        self._inbox = dask.Queue(f"debater-{uuid.uuid4().hex}", client=self._client)
        self._rounds: dict[str, _Round] = {}
        self._attempts: dict[str, _Attempt] = {}
        self._lost: DebaterError | None = None
        self._had_workers = True
        self._closing = threading.Event()
        self._loop = asyncio.new_event_loop()
        self._threads = [
            threading.Thread(target=each, daemon=True)
            for each in (self._listen, self._loop.run_forever, self._tick)
        ]
        for thread in self._threads:
            thread.start()

    def start(self, job: RoundOrder, folder: Path) -> Future[Outcome]:
        round = self._rounds[job.pairing.id] = _Round(job, folder)
        if self._lost:
            raise self._lost
        prompts, key = Playbook(job.plan.playbook).digest(), f"round-{uuid.uuid4().hex}"
        # As a partial, the job is passed whole. Dask would take a dataclass apart to look for futures.
        round.task = self._client.submit(partial(play_for, self._inbox.name, job, prompts), key=key)
        return round.result

    def close(self) -> None:
        self._closing.set()
        self._threads[0].join(_CONNECT_SECONDS)
        for name in list(self._attempts):
            self._dismiss(name)
        with suppress(Exception):
            self._inbox.close()
            self._client.close(timeout=_CONNECT_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._threads[1].join()
        self._loop.close()

    def _tick(self) -> None:
        # A `get` with a time-out would be simpler, but the scheduler logs each one as an error.
        with suppress(Exception):
            while not self._closing.wait(_ROLL_CALL_SECONDS):
                self._inbox.put(["tick", ""])
            self._inbox.put(["close", ""])

    def _listen(self) -> None:
        try:
            while True:
                for kind, attempt, *details in [self._inbox.get(), *self._inbox.get(batch=True)]:
                    if kind == "close":
                        return
                    self._hear(kind, attempt, details)
        except Exception as error:
            cause = error if isinstance(error, DebaterError) else f"Lost the Dask scheduler ({error})."
            self._lost = InputError(f"{cause} The rounds are saved up to here; run the tournament again.")
            for round in list(self._rounds.values()):
                round.result.set_exception(self._lost)

    def _call_the_roll(self) -> None:
        """Free what dead workers held, and fail the rounds that Dask has given up on."""
        workers = self._client.nthreads()
        if self._had_workers and not workers:
            self._desk.notify('The cluster has no workers. Waiting for one: run "dask worker ADDRESS".')
        for name, attempt in list(self._attempts.items()):
            if attempt.worker not in workers:
                self._desk.notify(f"Lost the worker {attempt.worker}. Its round will go on elsewhere.")
                self._dismiss(name)
            else:
                attempt.replies.put(["still here"])
        for round in list(self._rounds.values()):
            if round.task is not None and round.task.status in ("error", "cancelled"):
                error = (
                    round.task.exception() if round.task.status == "error" else OSError("it was cancelled")
                )
                so_far = outcome_of(round.job.pairing, round.folder, Playbook(round.job.plan.playbook))
                self._settle(round, failed(so_far, error))
        self._had_workers = bool(workers)

    def _hear(self, kind: str, name: str, details: list[Any]) -> None:
        if kind == "tick":
            self._call_the_roll()
        elif kind == "begin":
            self._begin(name, *details)
        elif kind == "spent":
            self._desk.gate.count(Usage.model_validate(details[0]))
        elif attempt := self._attempts.get(name):
            match kind:
                case "admit":
                    ticket, provider = details
                    holding = self._hold(attempt, ticket, provider)
                    attempt.places[ticket] = asyncio.run_coroutine_threadsafe(holding, self._loop)
                case "leave":
                    attempt.places.pop(details[0]).cancel()
                case "journal":
                    self._append(attempt.round.folder / JOURNAL_FILE, *details)
                case "say":
                    self._desk.notify(details[0])
                case "done":
                    self._settle(attempt.round, Outcome.model_validate_json(details[0]))

    def _begin(self, name: str, round_id: str, worker: str) -> None:
        replies = dask.Queue(name, client=self._client)
        if (round := self._rounds.get(round_id)) is None:
            replies.put(["stop"])
            replies.close()
            return
        self._dismiss_all(round)
        self._attempts[name] = _Attempt(round, worker, replies)
        journal = round.folder / JOURNAL_FILE
        data = journal.read_bytes() if journal.exists() else b""
        replies.put(["journal", whole_lines(data)])

    def _append(self, journal: Path, offset: int, data: bytes, is_speech: bool) -> None:
        if not offset:
            write_whole(journal, data)
        else:
            try:
                with journal.open("r+b") as file:
                    file.truncate(offset)
                    file.seek(offset)
                    file.write(data)
            except OSError as error:
                raise InputError(f"Cannot write {journal}: {error.strerror}. Check the disk.") from None
        if is_speech:
            self._desk.on_speech()

    async def _hold(self, attempt: _Attempt, ticket: int, provider: str) -> None:
        async with self._desk.gate.admit(provider):
            refusal = "" if provider == "local" else self._desk.gate.refusal
            attempt.replies.put(["admitted", ticket, refusal])
            await asyncio.Event().wait()

    def _settle(self, round: _Round, outcome: Outcome) -> None:
        self._dismiss_all(round)
        if outcome.journal_bytes:
            round.job.keep_in(round.folder)
        del self._rounds[outcome.id]
        round.result.set_result(outcome)

    def _dismiss_all(self, round: _Round) -> None:
        for name in [name for name, attempt in self._attempts.items() if attempt.round is round]:
            self._dismiss(name)

    def _dismiss(self, name: str) -> None:
        attempt = self._attempts.pop(name)
        for place in attempt.places.values():
            place.cancel()
        if not self._lost:
            with suppress(Exception):
                attempt.replies.put(["stop"])
                attempt.replies.close()
