"""Speeches that a coach has asked students to practise."""

from collections.abc import Iterable
from datetime import date
from itertools import count
from pathlib import Path
from typing import get_args

from pydantic import AwareDatetime, Field, ValidationError

from debater.api.attempts import DrillKind, now
from debater.api.drill_round import DrillRound
from debater.api.held import Names, listed
from debater.api.roster import add_student, known_student, spelt, student_folder, student_key, student_names
from debater.api.runner import Hooks
from debater.api.setup import TRANSCRIPT_FILE
from debater.api.standing import ASSIGNED
from debater.api.student_rounds import where_now
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.text import one_line
from debater.journal import JOURNAL_FILE, read_round, write_whole
from debater.journal.cover import MAX_NAME_CHARS, keep_name, name_of
from debater.journal.files import rounds_folder
from debater.models import Answerer, Gate

MAX_NOTE_CHARS = 500

_TASKS = {"speech": "Give", "ask": "Cross-examine", "answer": "Take questions on"}


class AssignedDrill(Frozen):
    """One drill that one student has been asked to do."""

    version: int = Field(default=1, le=1)
    id: str
    """The same for all the students who were given it together."""
    student: str
    source: str
    """The folder of the round to drill."""
    title: str
    slot: str
    kind: DrillKind = "speech"
    note: str = ""
    due: date | None = None
    at: AwareDatetime
    basis: str = ""
    notes: tuple[str, ...] = ()
    """What was guessed or left out in reading a document and flowing it."""
    attempts: tuple[str, ...] = ()
    """In a student's progress, the ids of the attempts made since it was assigned."""
    done: bool = False

    @property
    def task(self) -> str:
        return task_of(self.kind, self.slot)

    @property
    def is_late(self) -> bool:
        return not self.done and self.due is not None and self.due < now().date()

    @property
    def state(self) -> str:
        """In a word or a few, such as "done" or "due 3 Mar"."""
        if self.done:
            return "done"
        if self.is_gone:
            return "its round is gone"
        if self.due:
            return f"{'was ' * self.is_late}due {self.due.day} {self.due:%b}"
        return "to do"

    @property
    def is_gone(self) -> bool:
        """Whether its round has been deleted or moved."""
        return not Path(self.source, JOURNAL_FILE).is_file()


def task_of(kind: DrillKind, slot: str) -> str:
    """A drill in words, such as "Give the 1AR"."""
    return f"{_TASKS[kind]} the {slot}"


def assign(
    source: str | Path,
    slot: str,
    students: Names,
    *,
    kind: DrillKind = "speech",
    note: str = "",
    due: date | str | None = None,
    judge: str | None = None,
    rounds: str | Path | None = None,
    gate: Gate | None = None,
    answerer: Answerer | None = None,
) -> list[AssignedDrill]:
    """Ask students to give a speech of a saved round, a transcript or a round's document.

    With `kind` "ask" or "answer" they drill its cross-examination. A source that is not in `rounds`, which
    is the data folder's unless given, is copied there up to that speech, so that the page can open it.
    The model of `judge` flows a transcript or a document first.
    """
    names = _once_each(listed(students))
    if not names:
        raise InputError("Nobody is chosen. Name at least one student.")
    if kind not in get_args(DrillKind):
        raise InputError(f'There is no drill called "{kind}". Choose speech, ask or answer.')
    if len(note := one_line(note)) > MAX_NOTE_CHARS:
        raise InputError(f"The note is over the limit of {MAX_NOTE_CHARS} characters. Shorten it.")
    due = _day(due)
    set_in = DrillRound(source, slot, through=kind != "speech")
    folder = _on_the_page(set_in, rounds_folder(rounds), judge, Hooks(gate=gate, answerer=answerer))
    at = now()
    task = AssignedDrill(
        id=digest_of(f"{folder!r} {set_in.slot.name} {kind} {at}", 8),
        student="",
        source=str(folder),
        title=name_of(folder) or set_in.round.resolution or "A transcript",
        slot=set_in.slot.name,
        kind=kind,
        note=note,
        due=due,
        at=at,
        basis=set_in.basis,
        notes=set_in.notes,
    )
    given = [task.but(student=add_student(name)) for name in names]
    for each in given:
        write_whole(_folder(each.student) / f"{each.id}.json", each.model_dump_json())
    return given


def unassign(id: str, students: Names | None = None) -> list[str]:
    """Take an assignment back from these students, or from all, and return who had it. Attempts stay."""
    names = student_names() if students is None else dict.fromkeys(map(known_student, listed(students)))
    had = [name for name in names if any(each.id == id for each in assigned_to(name))]
    if not had:
        raise InputError(f'Nobody chosen has an assignment "{one_line(id)[:20]}". Check its id.')
    for name in had:
        (_folder(name) / f"{id}.json").unlink(missing_ok=True)
    return had


def assigned_to(name: str, unread: list[str] | None = None) -> list[AssignedDrill]:
    """A student's assignments as they were given, oldest first. `unread` is told of any damaged file."""
    found = []
    for path in _folder(name).glob("*.json"):
        try:
            task = AssignedDrill.model_validate_json(path.read_bytes())
            source = where_now(task.source)
            found.append(task.but(source=str(source), title=name_of(source) or task.title))
        except (OSError, ValidationError):
            if unread is not None:
                unread.append(f"{path} is damaged, or from a newer Debater, and is left out.")
    return sorted(found, key=lambda each: each.at)


def is_assigned(name: str, folder: Path) -> bool:
    """Whether a student has been asked to drill something in this round."""
    return any(Path(each.source) == folder.resolve() for each in assigned_to(name))


def _once_each(names: Iterable[str]) -> list[str]:
    """Each student once, as first spelt."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(student_key(name), spelt(name))
    return list(spellings.values())


def _folder(name: str) -> Path:
    return student_folder(name) / "assignments"


def _day(due: date | str | None) -> date | None:
    try:
        return date.fromisoformat(due.strip()) if isinstance(due, str) and due else due or None
    except ValueError:
        raise InputError(
            f'"{one_line(str(due))[:30]}" is not a date. Write it as {now():%Y-%m-%d}.'
        ) from None


def _on_the_page(set_in: DrillRound, rounds: Path, judge: str | None, hooks: Hooks) -> Path:
    """A folder in `rounds` from which the page can open the drill. A source from elsewhere is copied in."""
    source = set_in.source.parent if set_in.source.name == JOURNAL_FILE else set_in.source
    if set_in.is_saved and source.parent == rounds:
        return source
    name = ASSIGNED + set_in.basis
    copies = [each for each in sorted(rounds.glob(f"{name}*")) if set_in.is_in(each)]
    if sound := [each for each in copies if set_in.is_saved or not read_round(each).settings.note]:
        return sound[0]
    # Any earlier copy's flow is partly a guess. Flow it again, and keep that copy if this is a guess too.
    set_in.flow(judge, hooks)
    if copies and set_in.round.settings.note:
        return copies[0]
    places = (rounds / f"{name}-{number}" for number in count(1))
    place = next(each for each in places if not each.exists())
    set_in.copy(place, set_in.settings(()))
    if not set_in.is_saved:
        said = (f"{speech.slot}\n{speech.text}" for speech in set_in.round.speeches)
        write_whole(place / TRANSCRIPT_FILE, "\n\n".join(said))
    if title := name_of(source) if set_in.is_saved else source.stem:
        ending = "".join(f", as far as the {speech.slot}" for speech in set_in.round.speeches[-1:])
        keep_name(place, one_line(title)[: MAX_NAME_CHARS - len(ending)] + ending)
    return place
