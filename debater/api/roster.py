"""The squad's names, and the folder that holds each student's records."""

import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import ValidationError

from debater.api import setup
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.settings import Settings
from debater.core.text import one_line
from debater.journal import home, read_text, write_whole

MAX_NAME_CHARS = 60
MAX_STUDENTS = 500

_ENTRY_FILE = "student.json"
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")

Seating = Mapping[str, str] | str
"""One student for all the seats that people take, or a student for each seat, as in {"2N": "Ana"}."""


class _RosterEntry(Frozen):
    version: int = 1
    name: str


def student_key(name: str) -> str:
    """Letters and digits that stand for a name on disk and in an address.

    Names that differ only in case, spacing or Unicode form have the same key.
    """
    seen = "".join(mark for mark in one_line(name) if unicodedata.category(mark) != "Cf")
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", seen).casefold())
    return digest_of(one_line(folded).translate(_APOSTROPHES), 16)


def same_student(one: str, other: str) -> bool:
    """Whether two names are one student's. No name is nobody's."""
    return student_key(one) == student_key(other) != student_key("")


def student_folder(name: str) -> Path:
    """Where all of a student's own records go. Deleting the student deletes it."""
    return home() / "students" / student_key(name)


def student_names() -> list[str]:
    """Everyone on the roster, in alphabetical order."""
    names = (_name_in(path) for path in (home() / "students").glob(f"*/{_ENTRY_FILE}"))
    return sorted(names, key=lambda name: unicodedata.normalize("NFKD", name).casefold())


def find_student(name: str) -> str | None:
    """A name as the roster spells it, if it is there."""
    path = student_folder(name) / _ENTRY_FILE
    return _name_in(path) if path.is_file() else None


def known_student(name: str) -> str:
    """A name as the roster spells it, or an error that says who is there."""
    if (found := find_student(name)) is None:
        names = student_names()
        fix = f"Choose among {', '.join(names)}." if names else "Nobody is on the roster yet."
        raise InputError(f'There is no student called "{one_line(name)[:MAX_NAME_CHARS]}". {fix}')
    return found


def spelt(name: str) -> str:
    """A name as the roster spells it, or would once it is added. A name that cannot be one is refused."""
    name = unicodedata.normalize("NFC", one_line(name))
    if len(name) > MAX_NAME_CHARS:
        raise InputError(f"A student's name is at most {MAX_NAME_CHARS} characters. Shorten it.")
    if not any(mark.isalnum() for mark in name):
        raise InputError("A student's name needs a letter or a digit. Type the name.")
    return find_student(name) or name


def add_student(name: str) -> str:
    """Put a student on the roster, unless they are on it. Returns the name as the roster spells it."""
    name = spelt(name)
    if find_student(name) is None:
        if len(student_names()) >= MAX_STUDENTS:
            raise InputError(f"The roster is at its limit of {MAX_STUDENTS} students. Delete some first.")
        write_whole(student_folder(name) / _ENTRY_FILE, _RosterEntry(name=name).model_dump_json())
    return name


def add_students(names: Iterable[str]) -> str:
    """Add several, or none if any name is refused. Returns a sentence on who is new and who was there."""
    spellings = [spelt(name) for name in names]
    if not spellings:
        raise InputError("There is no name to add. Type one.")
    before = student_names()
    added = dict.fromkeys(map(add_student, spellings))
    new, old = [name for name in added if name not in before], [name for name in added if name in before]
    said = [f"Added {', '.join(new)}."] * bool(new) + [f"Already there: {', '.join(old)}."] * bool(old)
    return " ".join(said)


def with_students(settings: Settings, students: Seating | None) -> Settings:
    """The settings with these students in people's seats. Without any, those still seated stay."""
    people = [slot for slot in settings.humans if slot not in settings.assistant]
    if students is None:
        return settings.but(students={slot: who for slot, who in settings.students.items() if slot in people})
    if isinstance(students, str):
        if students and not people:
            raise InputError(
                f"{spelt(students)} has no seat in this round. Give a person a seat: "
                "a speech, a speaker or a side."
            )
        return settings.but(students=dict.fromkeys(people, spelt(students)) if students else {})
    named: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for seat, typed in students.items():
        name = spellings.setdefault(student_key(typed), spelt(typed))
        for slot in setup.slots_of(settings.format, seat):
            if slot not in people:
                raise InputError(f"No person gives the {slot}, so {name} cannot. Seat a person there.")
            if named.setdefault(slot, name) != name:
                raise InputError(f"The {slot} has both {named[slot]} and {name}. Choose one.")
    return settings.but(students={slot: named[slot] for slot in people if slot in named})


def _name_in(path: Path) -> str:
    try:
        return _RosterEntry.model_validate_json(read_text(path)).name
    except ValidationError:
        raise InputError(
            f"{path} is damaged, or from a newer Debater. Upgrade, or delete that file and add the student "
            "again: their records stay."
        ) from None
