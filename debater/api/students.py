"""Deleting a student."""

import re
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from debater.api.attempts import Attempt, CrossExAttempt
from debater.api.prep_work import forget_prep
from debater.api.roster import known_student, same_student, student_folder
from debater.api.student_rounds import pointers_of, saved_in, without_name
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.speeches import PERSON
from debater.core.text import counted
from debater.journal import JOURNAL_FILE, home, read_round, write_whole
from debater.journal.cover import name_of
from debater.journal.drafts import seat_path
from debater.journal.locks import FolderLock

_BEYOND_REACH = (
    "Anything outside Debater's folders: files that were downloaded or exported, words that a browser has "
    "kept, and what a hosted model's provider keeps of the speeches, which were sent without the name."
)


class DeletedStudent(Frozen):
    """What deleting a student removed, and what it did not."""

    name: str
    removed: tuple[str, ...]
    kept: tuple[str, ...]
    rounds: tuple[str, ...]
    """The folders of the rounds that the name was taken out of."""


def delete_student(name: str, *, rounds: str | Path | None = None) -> DeletedStudent:
    """Remove a student's attempts, drafts, assignments, prep and sign-in, and their name from every round.

    The rounds stay, with the words that were spoken in them. If one is running, nothing is removed.
    `rounds` is a folder of rounds to look through besides the data folder's.
    """
    name = known_student(name)
    folder, pointers = student_folder(name), pointers_of(name)
    gone = [each for each in pointers if not (each / JOURNAL_FILE).is_file()]
    named = [each for each in sorted({*pointers, *saved_in(rounds)} - {*gone}) if without_name(each, name)]
    with ExitStack() as locks:
        for each in named:
            try:
                locks.enter_context(FolderLock(each, "round").held())
            except InputError as error:
                raise InputError(f"Nothing was removed, since {name} is in a round. {error}") from None
        pieces = forget_prep(name)
        seat_drafts = [path for each in named for path in _seat_drafts(each, name)]
        kept = [note for each in named for note in _mentions(each, name)]
        for path in seat_drafts:
            path.unlink()
        for each in named:
            if journal := without_name(each, name):
                write_whole(each / JOURNAL_FILE, journal)
    attempts = sum(_count(folder, f"drills/*/*/{kind.FILE}") for kind in (Attempt, CrossExAttempt))
    drafts = (
        len(seat_drafts) + _count(folder, "drafts/**/*") + _count(folder, f"drills/*/open/{JOURNAL_FILE}")
    )
    counts = {"attempt": attempts, "draft": drafts, "assignment": _count(folder, "assignments/*.json")}
    removed = [counted(count, noun) for noun, count in counts.items() if count]
    removed += [f"{counted(pieces, 'piece')} of prep"] * bool(pieces)
    removed += ["the sign-in"] * _count(folder, "sign-in.json")
    removed += [f"the name from {counted(len(named), 'round')}"] * bool(named)
    started = {path.name for path in folder.glob("started/*")} & {each.name for each in saved_in(rounds)}
    _remove(folder)
    if count := len(named) + len(started - {each.name for each in named}):
        kept.insert(0, f"{counted(count, 'round')} of theirs, with the speeches and ballots, as nobody's.")
    kept += [f"A round is no longer at {each}. If it was moved, the name is still in it." for each in gone]
    if any((uploads := home() / "uploads" / "files").glob("*")):
        kept.append(
            f"Files that anyone uploaded on the page lately, which are in {uploads} until a later upload "
            "clears out those over a day old."
        )
    return DeletedStudent(
        name=name,
        removed=(*removed, "the name from the roster"),
        kept=(*kept, _BEYOND_REACH),
        rounds=tuple(map(str, named)),
    )


def _count(folder: Path, pattern: str) -> int:
    return sum(path.is_file() and not path.name.startswith(".") for path in folder.glob(pattern))


def _seat_drafts(round: Path, name: str) -> list[Path]:
    """What the student wrote on the page for their seats, which is kept in the round's folder."""
    with suppress(InputError):
        seats = [slot for slot, who in read_round(round).settings.students.items() if same_student(who, name)]
        return [path for slot in seats if (path := seat_path(round, slot)).is_file()]
    return []


def _mentions(folder: Path, name: str) -> list[str]:
    """Where people wrote the name themselves, which is not ours to change."""
    texts = {"its name": name_of(folder)}
    with suppress(InputError):
        texts |= {f"the {each.slot}": each.text for each in read_round(folder).speeches if each.by == PERSON}
    places = [place for place, text in texts.items() if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)]
    return [f'The round in {folder} still has "{name}" in {" and ".join(places)}.'] * bool(places)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise InputError(
            f"Not everything was removed: {error.filename}: {error.strerror}. Delete {folder} yourself."
        ) from None
