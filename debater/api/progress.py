"""How a student, or the whole squad, is getting on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args, overload

from pydantic import computed_field

from debater.api.assignments import AssignedDrill, assigned_to
from debater.api.records import RecordLine, attempts_of, rounds_of
from debater.api.roster import known_student, student_names
from debater.core.faults import FAULTS, AnsweringFault, AskingFault
from debater.core.frozen import Frozen
from debater.core.spreadsheets import Cell, table_csv

LATELY = 3
"""How many scores are averaged at each end of a record: one alone is mostly the judge's noise."""
_FAULT_KINDS = dict.fromkeys(get_args(AskingFault), "ask") | dict.fromkeys(get_args(AnsweringFault), "answer")
_LINE_COLUMNS = (
    *("student", "date", "kind", "speeches", "round", "attempt", "points", "result"),
    *("dropped", "seconds", "faults", "fix", "judge", "caveats", "fiction"),
)
_STUDENT_COLUMNS = (
    *("student", "attempts", "rounds", "assigned", "done", "late"),
    *("recent points", "change", "recurring faults", "last active"),
)


class CountedFault(Frozen):
    """One fault, and the attempts and rounds that show it."""

    name: str
    title: str
    advice: str
    seen_in: tuple[str, ...]
    """Their ids, oldest first."""
    chances: int
    """The attempts and rounds of the kind in which it can show."""
    clear_since: int
    """How many of those have come since it last did."""

    @property
    def recurs(self) -> bool:
        return len(self.seen_in) > 1


class StudentProgress(Frozen):
    """A student's record. Its lists are oldest first, and its faults the most frequent first."""

    version: int = 1
    name: str
    attempts: tuple[RecordLine, ...]
    rounds: tuple[RecordLine, ...]
    assignments: tuple[AssignedDrill, ...]
    faults: tuple[CountedFault, ...]
    unread: tuple[str, ...] = ()
    """The files that could not be read, a sentence each."""

    @property
    def lines(self) -> list[RecordLine]:
        """Attempts and rounds together."""
        return sorted((*self.attempts, *self.rounds), key=lambda line: line.at)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def points(self) -> list[float]:
        """Every score, oldest first."""
        return [line.points for line in self.lines if line.points is not None]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recent_points(self) -> float | None:
        """The mean of the last three scores."""
        return round(fmean(self.points[-LATELY:]), 1) if self.points else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def change(self) -> float | None:
        """The mean of the last three scores less that of the first three. With under six, by halves."""
        points = self.points
        each = min(LATELY, len(points) // 2)
        return round(fmean(points[-each:]) - fmean(points[:each]), 1) + 0.0 if each else None

    @property
    def recurring(self) -> list[CountedFault]:
        """The faults that have shown more than once."""
        return [fault for fault in self.faults if fault.recurs]

    def to_csv(self) -> str:
        """A row for each attempt and round."""
        return table_csv(_LINE_COLUMNS, [_line_row(line) for line in self.lines])


class SquadFault(Frozen):
    """A fault, and the students in whom it recurs."""

    name: str
    title: str
    advice: str
    students: tuple[str, ...]


class SquadProgress(Frozen):
    """Every student's record."""

    version: int = 1
    students: tuple[StudentProgress, ...]
    attempts: tuple[RecordLine, ...]
    """Everyone's, with those that are nobody's, oldest first."""
    faults: tuple[SquadFault, ...]
    """Those that most students have come first."""
    unread: tuple[str, ...] = ()

    @property
    def assignments(self) -> list[list[AssignedDrill]]:
        """Each assignment, the latest first, as a list of the students' copies."""
        by_id = defaultdict(list)
        for student in self.students:
            for each in student.assignments:
                by_id[each.id].append(each)
        return sorted(by_id.values(), key=lambda copies: copies[0].at, reverse=True)

    def to_csv(self, *, by_student: bool = False) -> str:
        """A row for each attempt and round, or for each student."""
        if by_student:
            return table_csv(_STUDENT_COLUMNS, [_student_row(each) for each in self.students])
        lines = [*self.attempts, *(line for each in self.students for line in each.rounds)]
        return table_csv(_LINE_COLUMNS, [_line_row(line) for line in sorted(lines, key=lambda line: line.at)])


@overload
def progress(name: str, *, rounds: str | Path | None = None) -> StudentProgress: ...
@overload
def progress(name: None = None, *, rounds: str | Path | None = None) -> SquadProgress: ...
def progress(name: str | None = None, *, rounds: str | Path | None = None) -> StudentProgress | SquadProgress:
    """A student's attempts, rounds, assignments and faults; with no name, the squad's. No model is asked.

    `rounds` is a folder of rounds to look through besides the data folder's.
    """
    if name is not None:
        return _of_student(known_student(name), rounds)
    students = tuple(_of_student(each, rounds) for each in student_names())
    unread = [note for each in students for note in each.unread]
    attempts = [*attempts_of("", unread), *(line for each in students for line in each.attempts)]
    having = defaultdict(list)
    for student in students:
        for fault in student.recurring:
            having[fault.name].append(student.name)
    faults = [
        SquadFault(name=name, title=FAULTS[name].title, advice=FAULTS[name].advice, students=tuple(names))
        for name, names in sorted(having.items(), key=lambda pair: -len(pair[1]))
    ]
    return SquadProgress(
        students=students,
        attempts=tuple(sorted(attempts, key=lambda line: line.at)),
        faults=tuple(faults),
        unread=tuple(dict.fromkeys(unread)),
    )


def _of_student(name: str, folder: str | Path | None) -> StudentProgress:
    unread: list[str] = []
    attempts, rounds = attempts_of(name, unread), rounds_of(name, folder, unread)
    return StudentProgress(
        name=name,
        attempts=tuple(attempts),
        rounds=tuple(rounds),
        assignments=tuple(_with_attempts(each, attempts) for each in assigned_to(name, unread)),
        faults=_faults(sorted((*attempts, *rounds), key=lambda line: line.at)),
        unread=tuple(unread),
    )


def _with_attempts(task: AssignedDrill, attempts: Sequence[RecordLine]) -> AssignedDrill:
    """An attempt counts if it came later, in the same round or in any copy of its words."""
    made = tuple(
        line.id
        for line in attempts
        if (line.kind, line.slots) == (task.kind, (task.slot,))
        and line.at >= task.at
        and (line.basis == task.basis or line.source == task.source)
    )
    return task.but(attempts=made, done=bool(made))


def _faults(lines: Sequence[RecordLine]) -> tuple[CountedFault, ...]:
    found = []
    for name, words in FAULTS.items():
        kinds = {_FAULT_KINDS[name]} if name in _FAULT_KINDS else {"speech", "round"}
        chances = [line for line in lines if line.kind in kinds and line.slots]
        if seen := [at for at, line in enumerate(chances) if name in line.faults]:
            found.append(
                CountedFault(
                    name=name,
                    title=words.title,
                    advice=words.advice,
                    seen_in=tuple(chances[at].id for at in seen),
                    chances=len(chances),
                    clear_since=len(chances) - 1 - seen[-1],
                )
            )
    return tuple(sorted(found, key=lambda fault: (-len(fault.seen_in), fault.clear_since)))


def fault_titles(line: RecordLine) -> list[str]:
    """An attempt's or a round's faults, in a coach's words."""
    return [FAULTS[name].title for name in line.faults if name in FAULTS]


def _line_row(line: RecordLine) -> list[Cell]:
    return [
        *(line.student, f"{line.at:%Y-%m-%d %H:%M}", line.kind, ", ".join(line.slots), line.title),
        *(line.number, line.points, line.result, line.dropped, line.seconds),
        "; ".join(fault_titles(line)),
        line.fix,
        line.judge,
        " ".join(line.caveats),
        line.fiction,
    ]


def _student_row(student: StudentProgress) -> list[Cell]:
    tasks, lines = student.assignments, student.lines
    return [
        *(student.name, len(student.attempts), len(student.rounds), len(tasks)),
        *(sum(each.done for each in tasks), sum(each.is_late for each in tasks)),
        *(student.recent_points, student.change),
        "; ".join(f"{fault.title} ({len(fault.seen_in)})" for fault in student.recurring),
        f"{lines[-1].at:%Y-%m-%d}" if lines else "",
    ]
