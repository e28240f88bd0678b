"""Writing a journal: one writer at a time, and whole lines only."""

import json
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from debater.core.blocks import Files
from debater.core.errors import InputError
from debater.core.events import Event, Started
from debater.core.rounds import as_events
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.journal.files import write_whole
from debater.journal.locks import FolderLock
from debater.journal.paths import for_shell, user_path
from debater.journal.reading import JOURNAL_FILE, journal_path, read_from, read_round, round_of

__all__ = ["JOURNAL_FILE", "Journal", "fork"]

CASES = "cases"
"""The folder, inside a round's, with the documents seated in it."""
FILES = "files"
"""The folder, inside a round's, with each side's files as they were read."""


class Journal:
    """A round's file, its events, and the round that they add up to."""

    def __init__(self, folder: str | Path) -> None:
        self.path = journal_path(folder).resolve()
        self.folder = self.path.parent
        self.events, self._offset = read_from(self.path)
        self.round = round_of(self.events, folder)
        self._lock = FolderLock(self.folder, "round")
        self._appending = threading.RLock()

    @classmethod
    def create(
        cls,
        folder: str | Path,
        settings: Settings,
        events: tuple[Event, ...] = (),
        files: Mapping[str, str | bytes] | None = None,
    ) -> "Journal":
        """Start a journal in a new or empty folder, with `files` beside it, by their paths in the folder.

        If any of it cannot be written, the folder is left empty, so that the round can start there again.
        """
        folder, files = user_path(folder), files or {}
        refuse_used(folder)
        with FolderLock(folder, "round").held():
            refuse_used(folder)
            lines = b"".join(_line(_stamped(event)) for event in (Started(settings=settings), *events))
            try:
                # The journal goes last: a folder that has one has all that the round needs.
                for name, content in {**files, JOURNAL_FILE: lines}.items():
                    write_whole(folder / name, content)
            except BaseException:
                _take_back(folder, files)
                raise
        return cls(folder)

    def keep_files(self, files: Files) -> None:
        """Put a side's files in the round's folder, so that the round no longer depends on where they are."""
        write_whole(self.folder / files.path, files.model_dump_json())

    def files(self, side: Side) -> Files | None:
        """A side's files as the round's folder keeps them; None if the side has none."""
        if (index := self.round.settings.files.get(side)) is None:
            return None
        path = self.folder / FILES / Path(index.path).name
        try:
            return Files.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            raise InputError(
                f"The round's copy of the {side}'s files, {path}, is missing or damaged. Restore it, "
                f"or give the files again with --{side}-files as you resume."
            ) from None

    def refresh(self) -> None:
        """Take in what another writer has added."""
        with self._appending:
            added, self._offset = read_from(self.path, self._offset)
            self.events += added
            self.round = self.round.after_all(added)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the round's only writer for a while."""
        if not self.folder.is_dir():
            # Taking the lock would make the folder again.
            raise InputError(
                f"The round in {self.folder} has been deleted or moved, so nothing more is kept."
            )
        with self._lock.held():
            self.refresh()
            yield

    def append(self, event: Event) -> None:
        """Put an event on disk. If that fails, the journal is as it was."""
        event = _stamped(event)
        line = _line(event)
        with self._appending, self.writing():
            try:
                with self.path.open("r+b") as file:
                    file.truncate(self._offset)  # A killed writer may have left a torn line.
                    file.seek(self._offset)
                    file.write(line)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                with suppress(OSError):
                    os.truncate(self.path, self._offset)
                raise InputError(
                    f"Cannot write {self.path}: {error.strerror}. The round is saved up to here; "
                    "free the disk and resume it."
                ) from None
            self._offset += len(line)
            self.events.append(event)
            self.round = self.round.after(event)


def refuse_used(folder: Path) -> None:
    """Raise unless a round can start in this folder without overwriting anything."""
    if (folder / JOURNAL_FILE).exists():
        raise InputError(
            f"{folder} already holds a round. Choose another folder, or go on with: "
            f"debater resume {for_shell(folder)}"
        )
    if folder.is_file() or (folder.is_dir() and any(not p.name.startswith(".") for p in folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose a new one for the round.")


def fork(source: str | Path, folder: str | Path, before: str, settings: Settings | None = None) -> Journal:
    """A new round that is `source` up to just before a speech. The original stays as it was."""
    original = read_round(source)
    kept = original.before(before)
    wanted = original.format.slot(before)
    if kept.next_slot != wanted:
        raise InputError(f"{source} has not reached the {wanted.name}. Fork it at an earlier speech.")
    paths = (path for name in (CASES, FILES) for path in (journal_path(source).parent / name).glob("*"))
    files = {f"{path.parent.name}/{path.name}": path.read_bytes() for path in paths if path.is_file()}
    return Journal.create(folder, settings or original.settings, (*kept.directions, *as_events(kept)), files)


def _take_back(folder: Path, names: Iterable[str]) -> None:
    for path in (folder / name for name in (JOURNAL_FILE, *names)):
        with suppress(OSError):
            path.unlink(missing_ok=True)
    for name in (CASES, FILES):
        with suppress(OSError):
            (folder / name).rmdir()


def _stamped(event: Event) -> Event:
    return event if event.at else event.but(at=round(time.time(), 3))


def _line(event: Event) -> bytes:
    # Pydantic's own encoder refuses a lone surrogate, which a model's reply can hold.
    return (
        json.dumps(event.model_dump(), ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
        + b"\n"
    )
