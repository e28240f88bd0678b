"""One line of a student's record: an attempt at a drill, or a round."""

from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import AwareDatetime

from debater.api.assignments import task_of
from debater.api.attempts import Attempt, CrossExAttempt, DrillKind, drills_folder, read_attempt
from debater.api.roster import same_student
from debater.api.student_rounds import (
    folder_id,
    has_students,
    pointers_of,
    saved_in,
    speech_digest,
    where_now,
)
from debater.checks.audit import audit_speech
from debater.core.errors import InputError
from debater.core.events import BallotCast, SpeechGiven
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.speeches import PERSON, Speech
from debater.core.turns import is_finished
from debater.journal import JOURNAL_FILE, Playbook, read_events
from debater.journal.cover import name_of
from debater.journal.reading import round_of
from debater.render.labels import model_name

Result = Literal["won", "lost", "no decision", "unfinished"]

_REMEMBERED = 20_000
"""Lines kept in memory, each for as long as its file is unchanged: a large squad's season."""


class RecordLine(Frozen):
    """An attempt or a round, in brief."""

    id: str
    student: str
    """Empty for an attempt that is nobody's."""
    kind: DrillKind | Literal["round"]
    at: AwareDatetime
    slots: tuple[str, ...]
    """The speech that was drilled, or those that the student gave in a round."""
    title: str
    """The round's name, or its resolution."""
    fiction: bool = False
    number: int | None = None
    """Which attempt at its drill it was."""
    points: float | None = None
    judge: str = ""
    result: Result | None = None
    """Of a round, unless the student spoke on both sides or on neither."""
    dropped: int | None = None
    seconds: float | None = None
    faults: tuple[str, ...] = ()
    """Their names in `core.faults`, each once."""
    fix: str = ""
    caveats: tuple[str, ...] = ()
    """Why its points or faults should be trusted less."""
    folder: str
    source: str = ""
    basis: str = ""

    @property
    def task(self) -> str:
        if self.kind == "round":
            return f"Round: {', '.join(self.slots)}" if self.slots else "Round"
        return task_of(self.kind, self.slots[0])


def attempts_of(name: str, unread: list[str]) -> list[RecordLine]:
    """A student's attempts, or with no name nobody's, oldest first. `unread` is told of damaged ones."""
    lines = []
    for kind in (Attempt, CrossExAttempt):
        for path in drills_folder(name).glob(f"*/*/{kind.FILE}"):
            try:
                line = _attempt_line(path, _stamp(path))
                lines.append(_named(line, line.source))
            except InputError as error:
                unread.append(str(error))
    return sorted(lines, key=lambda line: line.at)


def whole_attempt(line: RecordLine) -> Attempt | CrossExAttempt:
    """The attempt that a line stands for."""
    folder = Path(line.folder)
    return read_attempt(Attempt, folder) if line.kind == "speech" else read_attempt(CrossExAttempt, folder)


def rounds_of(name: str, rounds: str | Path | None, unread: list[str]) -> list[RecordLine]:
    """The rounds in which a student has a seat, oldest first."""
    pointers, lines = pointers_of(name), []
    for folder in {*pointers, *saved_in(rounds)}:
        try:
            stamp = _stamp(folder / JOURNAL_FILE)
            if stamp and any(same_student(name, each) for each in _seated(folder, stamp)):
                line = _round_line(folder, stamp, name, pointers.get(folder, ()))
                lines.append(_named(line, line.folder))
        except (InputError, OSError) as error:
            if folder in pointers:
                unread.append(f"A round is left out. {error}")
    return sorted(lines, key=lambda line: line.at)


def _named(line: RecordLine, round: str) -> RecordLine:
    """The line under the name that its round has now, if it has one."""
    name = name_of(Path(round)) if round else ""
    return line.model_copy(update={"title": name}) if name else line


def _file_name(source: str) -> str:
    """A document's name. A round's folder has none that would serve as a title."""
    return Path(source).stem if Path(source).suffix else ""


def _stamp(path: Path) -> tuple[int, ...]:
    """What changes whenever a file does; nothing if it is gone."""
    with suppress(OSError):
        stat = path.stat()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns
    return ()


@lru_cache(_REMEMBERED)
def _attempt_line(path: Path, _stamp: object) -> RecordLine:
    attempt: Attempt | CrossExAttempt
    faults: list[str]
    if path.name == Attempt.FILE:
        attempt = speech = read_attempt(Attempt, path.parent)
        faults = [mark.check for mark in speech.marks if mark.side is speech.speech.side]
        faults += ["dropped"] * bool(speech.feedback.dropped)
        own = {
            "kind": "speech",
            "slots": (speech.speech.slot,),
            "dropped": len(speech.feedback.dropped),
            "seconds": round(speech.speech.seconds, 1),
        }
    else:
        attempt = asked = read_attempt(CrossExAttempt, path.parent)
        faults, own = [], {"kind": asked.role, "slots": (asked.cross_examination.of,)}
    said = attempt.feedback
    return RecordLine.model_validate(
        own
        | {
            "id": folder_id(Path(*path.parts[-5:-1])),
            "student": attempt.student,
            "at": attempt.at,
            "title": attempt.resolution or _file_name(attempt.source) or "A transcript",
            "fiction": attempt.fiction,
            "number": attempt.number,
            "points": said.points,
            "judge": model_name(said.judge),
            "faults": tuple(dict.fromkeys((*faults, *said.faults))),
            "fix": said.fix,
            "caveats": said.caveats,
            "folder": attempt.folder,
            "source": attempt.source and str(where_now(attempt.source)),
            "basis": attempt.basis,
        }
    )


@lru_cache(_REMEMBERED)
def _seated(folder: Path, _stamp: object) -> frozenset[str]:
    if not has_students(folder):
        return frozenset()
    return frozenset(round_of(read_events(folder), folder).settings.students.values())


@lru_cache(_REMEMBERED)
def _round_line(folder: Path, _stamp: object, name: str, inherited: tuple[str, ...]) -> RecordLine:
    events = read_events(folder)
    played = round_of(events, folder)
    seats = [slot for slot, who in played.settings.students.items() if same_student(who, name)]
    own = [
        speech
        for speech in played.speeches
        if speech.slot in seats and speech.by == PERSON and speech_digest(speech) not in inherited
    ]
    speakers = {speech.speaker for speech in own}
    scores = [score for ballot in played.ballots for score in ballot.points if score.speaker in speakers]
    shared = [each.slot for each in played.speeches if each.speaker in speakers and each not in own]
    caveats = [caveat for ballot in played.ballots for caveat in ballot.caveats]
    if shared:
        caveats.append(f"The points are also for the {', '.join(shared)}, not given by this student here.")
    latest = next((e for e in reversed(events) if isinstance(e, SpeechGiven | BallotCast)), events[0])
    return RecordLine(
        id=f"round-{folder_id(folder)}",
        student=name,
        kind="round",
        at=datetime.fromtimestamp(latest.at).astimezone(),
        slots=tuple(speech.slot for speech in own),
        title=played.resolution,
        fiction=played.is_fiction,
        points=round(fmean(score.points for score in scores), 2) if scores else None,
        judge=", ".join(dict.fromkeys(model_name(ballot.judge) for ballot in played.ballots)),
        result=_result(played, own),
        faults=_marked(played, own),
        fix=next((score.fix for score in scores if score.fix), ""),
        caveats=tuple(dict.fromkeys(caveats)) if scores else (),
        folder=str(folder),
    )


def _result(played: Round, own: list[Speech]) -> Result | None:
    sides = {speech.side for speech in own}
    if not is_finished(played):
        return "unfinished"
    if len(sides) != 1:
        return None
    if played.winner is None:
        return "no decision"
    return "won" if played.winner in sides else "lost"


def _marked(played: Round, own: list[Speech]) -> tuple[str, ...]:
    book = played.settings.playbook
    kinds = Playbook(book if book and Path(book).is_dir() else None).position_kinds()
    marks = (mark for each in own for mark in audit_speech(played, each, kinds) if mark.side is each.side)
    return tuple(dict.fromkeys(mark.check for mark in marks))
