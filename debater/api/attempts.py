"""What a drill keeps of each attempt, and where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from shutil import rmtree
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import AwareDatetime, Field, ValidationError

from debater.api.roster import find_student, student_folder
from debater.core.ballots import CrossExFeedback, Feedback
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.marks import Mark
from debater.core.speeches import CrossExamination, Speech
from debater.journal import home, read_round, read_text, write_whole

ATTEMPT_VERSION = 2
"""Version 2 added the student, the time and the round's source. Version 1 reads as nobody's."""

Role = Literal["ask", "answer"]
DrillKind = Literal["speech", "ask", "answer"]


def now() -> datetime:
    return datetime.now().astimezone()


class _Kept(Frozen):
    FILE: ClassVar[str]

    version: int = Field(default=ATTEMPT_VERSION, le=ATTEMPT_VERSION)
    number: int
    folder: str
    """A round of its own, which can be resumed to hear the reply."""
    student: str = ""
    """Empty for nobody's."""
    at: AwareDatetime | None = None
    source: str = ""
    """The round or the document that was drilled."""
    resolution: str = ""
    basis: str = ""
    """A digest of the words that came before, which is the same in every copy of the round."""
    fiction: bool = False
    marks: tuple[Mark, ...] = ()
    notes: tuple[str, ...] = ()
    """Which of the speech's cards did not count as read, and whether its flow is only a guess."""


class Attempt(_Kept):
    """One try at the speech."""

    FILE = "attempt.json"

    speech: Speech
    feedback: Feedback

    def mended(self, earlier: Feedback) -> list[str]:
        """The ids that an earlier try dropped and this one answers.

        A judge names only the drops that matter most, so that its silence alone does not show an answer.
        """
        answered = {id for move in self.speech.moves for id in move.targets}
        return [id for id in earlier.dropped if id in answered and id not in self.feedback.dropped]


class CrossExAttempt(_Kept):
    """One try at asking, or answering, in a cross-examination."""

    FILE = "cross-examination.json"

    role: Role
    cross_examination: CrossExamination
    feedback: CrossExFeedback


Kept = TypeVar("Kept", Attempt, CrossExAttempt)


def drills_folder(student: str) -> Path:
    """Where a student's attempts are, or with no name, nobody's."""
    return (student_folder(student) if student else home()) / "drills"


def read_attempt(kind: type[Kept], folder: Path) -> Kept:
    """The attempt in a folder, wherever that folder has been moved to."""
    path = folder / kind.FILE
    try:
        attempt = kind.model_validate_json(read_text(path))
    except ValidationError:
        raise InputError(
            f"{path} is damaged, or from a newer Debater, and is left out. Upgrade, or delete its folder."
        ) from None
    found: dict[str, Any] = {"folder": str(folder.resolve())}
    if attempt.at is None:
        found["at"] = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        with suppress(InputError):
            round = read_round(folder)
            found |= {"resolution": round.resolution, "fiction": round.is_fiction}
    return attempt.model_copy(update=found)


def attempts_in(kind: type[Kept], drill: Path) -> list[Kept]:
    """A drill's attempts that can be read, oldest first. A student's progress names any others."""
    found = []
    for path in drill.glob(f"*/{kind.FILE}"):
        with suppress(InputError):
            found.append(read_attempt(kind, path.parent))
    return sorted(found, key=lambda attempt: attempt.number)


def _numbers(names: Iterable[str]) -> Iterator[int]:
    return count(1 + max((int(name) for name in names if name.isdecimal()), default=0))


@contextmanager
def next_place(drill: Path, student: str) -> Iterator[Path]:
    """An empty folder, named by the next attempt's number. If the attempt fails, it is removed."""
    try:
        drill.mkdir(parents=True, exist_ok=True)
        for number in _numbers(path.name for path in drill.iterdir()):
            with suppress(FileExistsError):
                (folder := drill / str(number)).mkdir()
                break
    except OSError as error:
        raise InputError(f"Cannot write in {drill}: {error.strerror}. Check the disk.") from None
    try:
        yield folder
    except BaseException:
        rmtree(folder, ignore_errors=True)
        raise
    finally:
        if student and find_student(student) is None:
            rmtree(student_folder(student), ignore_errors=True)
            raise InputError("That student was deleted while the judge was reading, so nothing is kept.")


def keep(attempt: Kept) -> Kept:
    """Put an attempt on its student's record."""
    write_whole(Path(attempt.folder, attempt.FILE), attempt.model_dump_json())
    return attempt
