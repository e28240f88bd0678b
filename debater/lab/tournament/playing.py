"""Playing one round of a tournament, wherever that is."""

import asyncio
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from debater.api.debate import Debate
from debater.api.runner import Hooks
from debater.core.blocks import Files
from debater.core.errors import CapReached, DebaterError, InputError
from debater.core.events import BallotCast, Event, SpeechGiven
from debater.core.sides import Side
from debater.core.text import one_line
from debater.journal import JOURNAL_FILE, Journal, Playbook, home, write_whole
from debater.journal.journal import CASES
from debater.lab.tournament.draw import Evidence, Pairing
from debater.lab.tournament.outcomes import Outcome, outcome_of
from debater.lab.tournament.plan import Plan
from debater.library import Library
from debater.models import Answerer, Gate
from debater.models.names import redact


@dataclass(frozen=True)
class RoundOrder:
    """All that a machine needs to play a round, apart from the library, the playbook and the keys."""

    pairing: Pairing
    plan: Plan
    library: Evidence
    documents: dict[str, bytes]
    """By slot."""
    answerer: Answerer | None = None
    files: dict[Side, Files] = field(default_factory=dict)

    def place_of(self, slot: str) -> str:
        """Where a round's folder keeps the document for a slot."""
        return f"{CASES}/{slot}{Path(self.pairing.cases[slot]).suffix.lower()}"

    def keep_in(self, folder: Path) -> None:
        """Put the documents and the sides' files beside a round's journal."""
        for slot, content in self.documents.items():
            write_whole(folder / self.place_of(slot), content)
        for files in self.files.values():
            write_whole(folder / files.path, files.model_dump_json())


@dataclass(frozen=True)
class RunSupplies:
    """What the rounds of one run share."""

    gate: Gate
    notify: Callable[[str], None]
    on_speech: Callable[[], object]


class Venue(Protocol):
    """Where rounds are played. Each one's journal ends up in the folder that it was started with."""

    def start(self, job: RoundOrder, folder: Path) -> Future[Outcome]: ...

    def close(self) -> None:
        """Stop the rounds that are under way, keeping their journals."""


class ThisMachine:
    """A thread for each round, so that one round's searching does not hold up another's calls."""

    def __init__(self, desk: RunSupplies) -> None:
        self._desk = desk
        self._stop = threading.Event()
        self._started: list[Future[Outcome]] = []

    def start(self, job: RoundOrder, folder: Path) -> Future[Outcome]:
        def watch(event: Event) -> None:
            if isinstance(event, SpeechGiven):
                self._desk.on_speech()

        def work() -> None:
            hooks = Hooks(watch, self._desk.notify, self._desk.gate, job.answerer)
            try:
                future.set_result(play(job, folder, hooks, self._stop))
            except BaseException as error:
                future.set_exception(error)

        future: Future[Outcome] = Future()
        self._started = [*(each for each in self._started if not each.done()), future]
        threading.Thread(target=work, daemon=True).start()
        return future

    def close(self) -> None:
        self._stop.set()
        wait(self._started, timeout=10)


def play(job: RoundOrder, folder: Path, hooks: Hooks, stop: threading.Event) -> Outcome:
    """Play a round or what is left of it. A fault in it makes it failed, and is not raised."""
    failure: Exception | None = None
    try:
        asyncio.run(_until(stop, _opened(job, folder, hooks)))
    except Exception as error:
        failure = error
    try:
        outcome = outcome_of(job.pairing, folder, Playbook(job.plan.playbook))
    except DebaterError as error:
        outcome, failure = Outcome.unplayed(job.pairing), error
    if failure is None:
        return outcome
    if isinstance(failure, CapReached):
        return outcome if outcome.counts else outcome.but(status="unfinished", error=str(failure))
    return failed(outcome, failure)


def failed(outcome: Outcome, error: BaseException) -> Outcome:
    """The outcome as one that an error stopped."""
    cause = str(error) if isinstance(error, DebaterError) else f"{type(error).__name__}: {error}"
    return outcome.but(status="failed", winner=None, winning_entrant=None, error=redact(one_line(cause)))


async def _until(stop: threading.Event, debate: Debate) -> None:
    playing = asyncio.ensure_future(debate.arun())
    while not stop.is_set():
        if (await asyncio.wait([playing], timeout=0.25))[0]:
            playing.result()
            return
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)


def _opened(job: RoundOrder, folder: Path, hooks: Hooks) -> Debate:
    plan, pairing = job.plan, job.pairing
    library = None if plan.rejudge or not (job.library.cards or job.files) else library_here(job.library)
    aff_files, neg_files = job.files.get(Side.AFF), job.files.get(Side.NEG)
    if not (folder / JOURNAL_FILE).exists():
        with tempfile.TemporaryDirectory() as scratch:
            Debate(
                pairing.resolution,
                library=library,
                aff=pairing.teams[Side.AFF],
                neg=pairing.teams[Side.NEG],
                judges=plan.judges,
                paradigm=plan.paradigm or None,
                format=plan.format,
                wpm=plan.wpm,
                seed=pairing.seed,
                cases={
                    slot: write_whole(Path(scratch, job.place_of(slot)), content)
                    for slot, content in job.documents.items()
                },
                aff_files=aff_files,
                neg_files=neg_files,
                files_only=pairing.files_only,
                out=folder,
                cap=None,
                playbook=plan.playbook or None,
                answerer=hooks.answerer,
            )
    journal = Journal(folder)
    job.keep_in(folder)
    if not any(ballot.winner for ballot in journal.round.ballots):
        for chair, ballot in journal.round.panel.items():
            if not ballot.retry:
                journal.append(BallotCast(ballot=ballot.but(retry=True), chair=chair))
    return Debate.resume(
        folder,
        library=library,
        judges=plan.judges,
        aff_files=aff_files,
        neg_files=neg_files,
        on_event=hooks.on_event,
        notify=hooks.notify,
        gate=hooks.gate,
        answerer=hooks.answerer,
    )


def library_here(wanted: Evidence) -> Library:
    """This machine's copy of a library: at the same path, or under the same name in the data folder."""
    name = wanted.path.replace("\\", "/").rpartition("/")[2]
    places = [Library(wanted.path), Library(home() / name)] if wanted.path else [Library.practice()]
    for library in places:
        if (library.path.is_file() or not wanted.cards) and Evidence.of(library).digest == wanted.digest:
            return library
    raise InputError(
        f"This machine has no copy of the tournament's library ({wanted.cards:,} cards). "
        f"Put it at {' or '.join(str(library.path) for library in places)}."
    )
