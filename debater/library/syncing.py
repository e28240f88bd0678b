"""Following a folder: its edited, renamed, moved and deleted files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Literal

from debater.core.errors import InputError
from debater.core.text import counted, one_line
from debater.journal.paths import WORD_SUFFIXES, user_path
from debater.library.finding import FoundFile, storable
from debater.library.intake import UNSAVED_SUFFIXES, Intake
from debater.library.tables import READERS
from debater.library.whereabouts import Destination, Known
from debater.library.writing import Refiled

_MOST_LISTED = 10

Happened = Literal["added", "edited", "moved", "deleted", "matched"]


@dataclass(frozen=True)
class FileChange:
    """What happened to one file, and to how many of its cards."""

    change: Happened
    """A match is a guess: the file was taken for a source that was added with no record of its place."""
    file: str
    source: str
    was: str = ""
    """Where a moved file was, or the source that a file was matched with."""
    new: int = 0
    recut: int = 0
    """Cards with another tag, cite, heading or marking."""
    removed: int = 0
    corrected: int = 0
    """Recut cards over which a correction of yours still holds."""

    def __str__(self) -> str:
        counts = {"new": self.new, "recut": self.recut, "removed": self.removed}
        cards = [f"{counted(count, 'card')} {what}" for what, count in counts.items() if count]
        if self.corrected:
            cards.append(f"your corrections to {self.corrected:,} still hold")
        what = {
            "moved": f"{self.was} to {self.file}",
            "matched": f'{self.file} with the source "{self.was}", by its name and cards',
        }.get(self.change, self.file)
        return one_line(f"{self.change.capitalize()} {what}: {', '.join(cards) or 'the same cards'}.")


@dataclass
class SyncReport:
    """What changed in a folder since it was last read."""

    folder: str
    dry_run: bool = False
    changes: list[FileChange] = field(default_factory=list)
    unchanged: int = 0
    ignored: int = 0
    """Files of kinds that hold no cards, such as PDFs."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Each file or row that could not be read, and why. Its cards stay as they were."""
    unmatched: list[str] = field(default_factory=list)
    """When files were matched, the Word sources with no record of their place that are left over."""

    def __str__(self) -> str:
        lines = [str(change) for change in self.changes]
        lines += [one_line(f"Skipped {name}: {reason}.") for name, reason in self.skipped]
        lines += ["Cards from what was skipped stay as they were."] * bool(self.skipped)
        if self.unmatched:
            names = ", ".join(self.unmatched[:_MOST_LISTED]) + " and more" * (
                len(self.unmatched) > _MOST_LISTED
            )
            lines.append(
                f"Added earlier and not found here, so kept: {names}. Remove any that you have deleted."
            )
        ignored = f", {self.ignored:,} of other kinds passed over" * bool(self.ignored)
        lines.append(f"{counted(len(self.changes), 'file')} changed, {self.unchanged:,} unchanged{ignored}.")
        return "\n".join(lines + ["This was a dry run: the library is as it was."] * self.dry_run)


def checked_folder(typed: str | PathLike[str]) -> Path:
    """The whole path of a folder to follow."""
    if not fspath(typed).strip():
        raise InputError("Name the folder to sync.")
    folder = user_path(typed)
    try:
        is_folder, exists = folder.is_dir(), folder.exists()
    except (OSError, ValueError):
        is_folder = exists = False
    if exists and not is_folder:
        raise InputError(f'{folder} is not a folder. Sync its folder, or use "debater evidence add".')
    if not is_folder:
        raise InputError(
            f"There is no folder {folder}. Check the path, and that its drive is connected. Nothing changed."
        )
    return folder.resolve()


class Syncing(Intake):
    """An intake in which sources come to hold just what their files do."""

    is_following = True

    def follow(self, folder: Path, unreadable: Mapping[str, str]) -> SyncReport:
        """Bring the library into line with a folder, passing over files that are known to be damaged."""
        self._folder, self._unreadable = folder, unreadable
        self._synced = SyncReport(storable(folder), skipped=self.report.skipped)
        self._stuck: list[FoundFile] = []
        files = self.listed([folder])
        present = {found.disk for found in files}
        # Until now only folders, links and placeholders have been skipped. What is behind them may be there.
        hidden = [name for name, _ in self.report.skipped]
        self.files.missing.update(
            known
            for known in self.files.known.values()
            if known.disk not in present
            and Path(known.disk).is_relative_to(storable(folder))
            and not any(Path(known.disk).is_relative_to(name) for name in hidden)
        )
        self.take(files)
        for known in sorted(self.files.missing):
            if not any(_may_be(known, found) for found in self._stuck):
                self.files.forget(known)
                if removed := len(
                    {row.body for row in self.writer.remove(known.source)} if known.source else ()
                ):
                    change = FileChange("deleted", self._inside(known.path), known.source, removed=removed)
                    self._synced.changes.append(change)
        self._synced.skipped = [
            (name.replace(f"{folder}/", ""), reason) for name, reason in self.report.skipped
        ]
        if any(each.change == "matched" for each in self._synced.changes):
            self._synced.unmatched = sorted(self.files.unplaced())
        return self._synced

    def file(self, found: FoundFile) -> None:
        skipped = len(self.report.skipped)
        if found.shown in self._unreadable:
            self.skip(found.shown, self._unreadable[found.shown])
        elif found.suffix in (".zip", *WORD_SUFFIXES, *UNSAVED_SUFFIXES, *READERS):
            super().file(found)
        else:
            self._synced.ignored += 1
        if len(self.report.skipped) > skipped and not self.files.at(found):
            self._stuck.append(found)

    def read(self, found: FoundFile) -> None:
        known = self.files.at(found)
        if known and known.stamp == found.stamp:
            self._synced.unchanged += 1
        elif known and known.digest == found.digest:
            self.files.record(found, known.source, known.digest)
            self._synced.unchanged += 1
        else:
            super().read(found)

    def changed(self, found: FoundFile, claim: Destination, refiled: Refiled) -> None:
        file = self._inside(f"{found.disk}/{found.member}" if found.member else found.disk)
        happened: Happened = "edited" if claim.was else "added"
        was = ""
        if claim.moved_from:
            happened, was = "moved", self._inside(claim.moved_from)
        elif claim.is_guess:
            happened, was = "matched", claim.was
        counts = (refiled.new, refiled.recut, refiled.removed, refiled.corrected)
        self._synced.changes.append(FileChange(happened, file, claim.source, was, *counts))

    def _inside(self, path: str) -> str:
        whole, folder = Path(path), storable(self._folder)
        return whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else path


def _may_be(known: Known, found: FoundFile) -> bool:
    """Whether a new file that cannot be read may be a missing one: by its name, or its size and date."""
    return known.name == found.name or known.stamp.split()[:2] == found.stamp.split()[:2]
