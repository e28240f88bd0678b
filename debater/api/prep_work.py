"""The cases, scouting, research and cards that were begun on the page, each in a folder of its own."""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import ValidationError

from debater.api.roster import same_student
from debater.core.errors import InputError
from debater.core.events import SpeechGiven, Usage
from debater.core.frozen import Frozen
from debater.core.text import one_line
from debater.journal import Journal, home, read_round, write_whole
from debater.journal.cover import is_held

VERSION = 1

PrepKind = Literal["case", "scout", "research", "cut"]
PrepState = Literal["running", "stopped", "interrupted", "capped", "failed", "partial", "done"]

_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{12}")
_LOCK_SECONDS = 1
"""Long enough to outwait a page that is only looking to see whether the lock is held."""


class PrepRecord(Frozen):
    """What was asked for, and how far it has come."""

    version: int = VERSION
    kind: PrepKind
    title: str
    student: str = ""
    """Whose it is, in a classroom. The coach's has no name."""
    begun: float
    order: dict[str, Any]
    """The fields of its form."""
    state: PrepState = "running"
    error: str = ""
    usage: Usage = Usage()
    """Of every try."""


@dataclass(frozen=True)
class PrepWork:
    """One piece of work on disk: its record, its own copy of its files, its progress and its result."""

    folder: Path

    @classmethod
    def new(cls) -> "PrepWork":
        """An empty one, which is not listed until it has a record."""
        return cls(_top() / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(6)}")

    @classmethod
    def named(cls, name: str) -> "PrepWork | None":
        """The work with this folder's name. No name reaches outside the data folder."""
        work = cls(_top() / name)
        return work if _NAME.fullmatch(name) and work._record.is_file() else None

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"

    @property
    def files(self) -> list[Path]:
        """Its copies of the files that it was given, each in a numbered folder, since names may repeat."""
        return sorted(self.inputs.glob("*/*"))

    @property
    def result(self) -> Path:
        return self.folder / "result.json"

    @property
    def round(self) -> Path:
        """A case is saved as a round of one speech."""
        return self.folder / "round"

    @property
    def document(self) -> Path:
        """A finished case, for Word."""
        return self.folder / "case.docx"

    @property
    def _record(self) -> Path:
        return self.folder / "work.json"

    def keep(self, name: str, content: str | bytes) -> None:
        """Add a file to its inputs."""
        write_whole(self.inputs / f"{len(self.files):03}" / name, content)

    def record(self) -> PrepRecord:
        """The record as it is now. Work that no process is running any longer was interrupted."""
        record = self._read()
        if record.state != "running" or self.is_running:
            return record
        # It may have ended between the reading and the look at its lock.
        record = self._read()
        return record.but(state="interrupted") if record.state == "running" else record

    def _read(self) -> PrepRecord:
        with suppress(OSError, ValidationError):
            if (record := PrepRecord.model_validate_json(self._record.read_bytes())).version <= VERSION:
                return record
        raise InputError("This work's record is damaged, or from a newer Debater. Upgrade, or delete it.")

    def save(self, record: PrepRecord) -> None:
        write_whole(self._record, record.model_dump_json())

    def change(self, **changes: Any) -> None:
        """Change its record. One that has been deleted meanwhile raises InputError, and stays deleted."""
        self.save(self._read().but(**changes))

    def say(self, line: str) -> None:
        """Add a line to its progress."""
        with (self.folder / "progress.txt").open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{one_line(line)}\n")

    def progress(self) -> list[str]:
        with suppress(OSError):
            return (self.folder / "progress.txt").read_text("utf-8", "replace").splitlines()
        return []

    @property
    def is_running(self) -> bool:
        """Whether any process is at work on it."""
        return is_held(self.folder)

    @contextmanager
    def held(self) -> Iterator[None]:
        """The right to run it or to delete it. Any thread may give it up."""
        lock = FileLock(self.folder / ".lock", thread_local=False)
        try:
            lock.acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            raise InputError("This is still running. Stop it, or wait for it to end.") from None
        try:
            yield
        finally:
            lock.release()

    def delete(self) -> None:
        """Remove it with its files. Cards that it added to a library stay there."""
        self._record.unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)


def all_prep() -> Iterator[tuple[PrepWork, PrepRecord | None]]:
    """Every piece of work, the latest first. One that cannot be read has no record."""
    for name in sorted((path.name for path in _top().glob("*")), reverse=True):
        if work := PrepWork.named(name):
            try:
                yield work, work.record()
            except InputError:
                yield work, None


def is_by(record: PrepRecord | None, student: str) -> bool:
    """Whether this student began the work."""
    return record is not None and same_student(record.student, student)


def forget_prep(student: str) -> int:
    """Delete all of a student's work, and say how many pieces there were."""
    theirs = [work for work, record in all_prep() if is_by(record, student)]
    for work in theirs:
        work.delete()
    return len(theirs)


def give_if_written(folder: Path) -> None:
    """If a new round's first document is a written case, unedited, give that very speech.

    Read back from Word, it would lose its author and need flowing again, which can merge or mislabel moves.
    """
    journal = Journal(folder)
    settings = journal.round.settings
    if journal.round.speeches or not (name := settings.cases.get(settings.format.slots[0].name)):
        return
    seated = (folder / name).read_bytes()
    for work in filter(None, (PrepWork.named(path.name) for path in _top().glob("*"))):
        with suppress(OSError):
            if work.document.stat().st_size == len(seated) and work.document.read_bytes() == seated:
                written = read_round(work.round)
                if written.format == settings.format:
                    journal.append(SpeechGiven(speech=written.speeches[0].but(wpm=settings.wpm)))
                return


def _top() -> Path:
    return home() / "prep"
