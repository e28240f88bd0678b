"""Whose a round is in a classroom: who may open it, and who holds its seats."""

from collections.abc import Iterable
from pathlib import Path

from debater.api.assignments import is_assigned
from debater.api.roster import same_student, student_folder, student_names
from debater.core.formats import Format, Slot
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.sides import Side
from debater.core.turns import Waiting, seat_of
from debater.journal import write_whole
from debater.web.visitors import Visitor

SHARING_FILE = "classroom.json"


class Sharing(Frozen):
    """What a classroom knows of a round, besides the names in its settings."""

    version: int = 1
    private: bool = False
    """Only its own students and the coach may open it."""
    invites: bool = False
    """Though private, it is open to the class for as long as one side has nobody."""
    coach: tuple[str, ...] = ()
    """The slots that the coach gives, which no student may take."""


def sharing_of(folder: Path) -> Sharing:
    try:
        return Sharing.model_validate_json((folder / SHARING_FILE).read_bytes())
    except FileNotFoundError:
        return Sharing()
    except (OSError, ValueError):
        return Sharing(private=True)


def share(folder: Path, sharing: Sharing) -> None:
    write_whole(folder / SHARING_FILE, sharing.model_dump_json())


def note_starter(visitor: Visitor, folder: Path) -> None:
    """Make a new round the student's own, if a student started it."""
    if visitor.name and not visitor.is_coach:
        share(folder, Sharing(private=True, invites=True))
        write_whole(_mark(visitor.name, folder), "")


def starter_of(folder: Path) -> str:
    """The student who started a round, if one did."""
    return next((name for name in student_names() if is_starter(name, folder)), "")


def is_starter(name: str, folder: Path) -> bool:
    return _mark(name, folder).exists()


def is_own(visitor: Visitor, folder: Path, settings: Settings) -> bool:
    """Whether a student started this round, or sits in it."""
    return bool(slots_held(visitor.name, settings)) or is_starter(visitor.name, folder)


def may_open(visitor: Visitor, folder: Path, settings: Settings) -> bool:
    """A student may open their own rounds, the coach's, and one that wants an opponent or is assigned."""
    if visitor.is_coach or is_own(visitor, folder, settings):
        return True
    sharing = sharing_of(folder)
    if not sharing.private or (sharing.invites and _wants_opponent(settings, sharing)):
        return True
    return is_assigned(visitor.name, folder)


def own_seats(visitor: Visitor, format: Format, slots: Iterable[str]) -> dict[str, str]:
    """The seats of a student who starts a round. With people on both sides, each takes theirs in it."""
    people = [format.slot(name) for name in slots]
    if visitor.is_coach or not visitor.name or len({slot.side for slot in people}) > 1:
        return {}
    return {slot.name: visitor.name for slot in people}


def people_in(settings: Settings) -> list[Slot]:
    """The slots that someone gives on the page."""
    given = set(settings.humans) - set(settings.assistant)
    return [slot for slot in settings.format.slots if slot.name in given]


def slots_held(name: str, settings: Settings) -> list[Slot]:
    return [slot for slot in people_in(settings) if same_student(settings.students.get(slot.name, ""), name)]


def sides_held(name: str, settings: Settings) -> set[Side]:
    return {slot.side for slot in slots_held(name, settings)}


def open_slots(settings: Settings, sharing: Sharing) -> list[Slot]:
    """The slots that are waiting for a student to take them."""
    taken = {*settings.students, *sharing.coach}
    return [slot for slot in people_in(settings) if slot.name not in taken]


def holder_of(round: Round, turn: Waiting | None) -> str:
    """The student whose turn this is, if it is a named student's."""
    return round.settings.students.get(seat_of(round, turn), "") if turn else ""


def _wants_opponent(settings: Settings, sharing: Sharing) -> bool:
    people, vacant = people_in(settings), open_slots(settings, sharing)
    manned = {slot.side for slot in people if slot not in vacant}
    return len({slot.side for slot in people}) > 1 and len(manned) == 1


def _mark(name: str, folder: Path) -> Path:
    # It is in the student's folder so that deleting the student leaves no trace of them in the round's.
    return student_folder(name) / "started" / folder.name
