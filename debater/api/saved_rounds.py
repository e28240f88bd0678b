"""The rounds in the rounds folder: listing, renaming and deleting them."""

import re
import shutil
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from debater.api.roster import same_student
from debater.api.setup import TRANSCRIPT_FILE
from debater.api.standing import ASSIGNED, RoomStatus, standing
from debater.core.errors import DebaterError, InputError
from debater.core.settings import Settings
from debater.journal import JOURNAL_FILE, cover, read_round
from debater.journal.files import rounds_folder
from debater.journal.locks import FolderLock
from debater.journal.paths import is_file
from debater.journal.reading import journal_path
from debater.render.labels import model_name

_FOLDER_NAME = re.compile(r"[^./\\:\x00][^/\\:\x00]{0,200}")
_REMEMBERED = 2048
"""Rounds whose lines are kept, since a page asks for its list every few seconds."""


@dataclass(frozen=True)
class ListedRound:
    """A saved round, as a list shows it."""

    folder: Path
    title: str
    """The name that the user gave it, or ""."""
    status: RoomStatus
    changed: float
    """When its journal last grew, in seconds since 1970."""
    settings: Settings | None = None
    """None if its journal cannot be read."""
    given: tuple[str, ...] = ()
    """The speeches given so far."""
    debaters: tuple[str, ...] = ()
    """The models that gave those speeches; before the first, the sides' models. A transcript has none."""
    fiction: bool = False

    @property
    def resolution(self) -> str:
        return self.settings.resolution if self.settings else ""

    @property
    def date(self) -> str:
        return time.strftime("%d %b %Y, %H:%M", time.localtime(self.changed))

    def about(self, reader: str = "") -> str:
        """Its format and who debates. `reader` is the student who is to read it, if one is."""
        if (settings := self.settings) is None:
            return ""
        seats: dict[str, list[str]] = {}
        for slot in settings.humans:
            student = settings.students.get(slot, "")
            person = "your assistant" if slot in settings.assistant else student or (reader and "a person")
            is_reader = not person or same_student(student, reader)
            seats.setdefault("you give" if is_reader else f"{person} gives", []).append(slot)
        people = "; ".join(f"{who} the {', '.join(slots)}" for who, slots in seats.items())
        who = (people or ", ".join(self.debaters)) if self.debaters else "a transcript"
        return " · ".join(filter(None, (settings.format.title, who)))

    @property
    def name(self) -> str:
        """Its folder's name, which is also its address on the page."""
        return self.folder.name

    def to_json(self) -> dict[str, object]:
        """The line as `debater rounds --json` gives it."""
        return {
            "folder": str(self.folder),
            "name": self.title or None,
            "resolution": self.resolution,
            "status": self.status.words,
            "why": self.status.why or None,
            "finished": self.status.finished,
            "changed": self.changed,
        }


def list_rounds(within: str | Path | None = None) -> list[ListedRound]:
    """The rounds in the data folder, or in the folder `within`, the latest changed first."""
    return [line for folder in folders_in(rounds_folder(within)) if (line := listed_round(folder))]


def rename_round(round: str | Path, name: str, *, within: str | Path | None = None) -> str:
    """Give a round the name that lists and its page show; "" takes it away. Its folder stays as it is.

    `round` is its folder, or that folder's name among the rounds.
    """
    return cover.keep_name(find_round(round, within), name)


def delete_round(round: str | Path, *, within: str | Path | None = None) -> None:
    """Delete a round's folder for good. One that is running, or is not in the rounds folder, is refused."""
    folder = deletable(round, within)
    try:
        with FolderLock(folder, "round").held():
            (folder / JOURNAL_FILE).unlink()
        shutil.rmtree(folder)
    except OSError as error:
        raise InputError(f"Cannot delete all of {folder}: {error.strerror}. Remove it by hand.") from None


def deletable(round: str | Path, within: str | Path | None = None) -> Path:
    """The folder that `delete_round` would remove. Raises if it would refuse."""
    folder, rounds = find_round(round, within), rounds_folder(within)
    if folder.is_symlink() or folder.resolve().parent != rounds:
        raise InputError(
            f"{folder} is not one of the folders in {rounds}, and Debater deletes nothing else. "
            "Remove it by hand if you mean to."
        )
    if cover.is_held(folder):
        raise InputError("Another program is running this round. Stop it there, then delete the round.")
    return folder.resolve()


def find_round(round: str | Path, within: str | Path | None = None) -> Path:
    """A round's folder, given its path, its folder's name among the rounds, or the name that it was given."""
    rounds = rounds_folder(within)
    if not is_file(Path(round, JOURNAL_FILE)):
        if is_round(rounds, str(round)):
            return rounds / round
        named = [each for each in folders_in(rounds) if str(round) and cover.name_of(each) == str(round)]
        if len(named) > 1:
            choices = ", ".join(each.name for each in named)
            raise InputError(f'{len(named)} rounds are called "{round}". Name one by its folder: {choices}.')
        if named:
            return named[0]
    return journal_path(round).parent


def is_round(rounds: Path, name: str) -> bool:
    """Whether this is the name of a round's folder inside `rounds`."""
    path = rounds / name / JOURNAL_FILE
    try:
        return bool(_FOLDER_NAME.fullmatch(name)) and path.is_file() and path.resolve().is_relative_to(rounds)
    except OSError:
        return False


def folders_in(rounds: Path) -> list[Path]:
    """The rounds' folders, the latest changed first."""
    stamps = {path: _stamp(path) for path in rounds.glob("*") if is_round(rounds, path.name)}
    return sorted(stamps, key=lambda path: stamps[path] or (0,), reverse=True)


def listed_round(folder: Path, busy: bool = False, ours: bool = False) -> ListedRound | None:
    """A round as a list shows it, or None if it has gone.

    `busy` says that this process is playing it, and `ours` that this process has its lock.
    """
    if (stamp := _stamp(folder)) is None:
        return None
    elsewhere = not (busy or ours) and cover.is_held(folder)
    return _line(folder, stamp, cover.name_of(folder), cover.stop_of(folder), busy, elsewhere)


@lru_cache(_REMEMBERED)
def _line(
    folder: Path,
    stamp: tuple[float, int, int],
    title: str,
    stop: cover.Stop | None,
    busy: bool,
    elsewhere: bool,
) -> ListedRound:
    try:
        round = read_round(folder)
    except (DebaterError, OSError) as error:
        return ListedRound(folder, title, RoomStatus("Cannot be read", why=str(error)), stamp[0])
    settings, is_transcript = round.settings, (folder / TRANSCRIPT_FILE).is_file()
    for_drills = folder.name.startswith(ASSIGNED)
    models = [speech.by for speech in round.speeches] or [settings.aff.model, settings.neg.model]
    return ListedRound(
        folder,
        title,
        standing(round, busy, is_transcript, stop=stop, elsewhere=elsewhere, for_drills=for_drills),
        stamp[0],
        settings,
        tuple(speech.slot for speech in round.speeches),
        () if is_transcript else tuple(dict.fromkeys(map(model_name, models))),
        round.is_fiction,
    )


def _stamp(folder: Path) -> tuple[float, int, int] | None:
    try:
        stat = (folder / JOURNAL_FILE).stat()
    except OSError:
        return None
    return stat.st_mtime, stat.st_size, stat.st_ino
