"""The rounds that students have spoken in: finding them, and taking a name out of one."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from debater.api.roster import add_student, same_student, student_folder
from debater.core.digests import digest_of
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.journal import JOURNAL_FILE, write_whole
from debater.journal.files import rounds_folder

_NAMES_A_STUDENT = b'"students":{"'


class _RoundPointer(Frozen):
    """Leads from a student to a round, wherever it was saved."""

    version: int = 1
    folder: str
    inherited: tuple[str, ...] = ()
    """Digests of the speeches that a fork began with, which count in the round that they came from."""


def where_now(stored: str) -> Path:
    """A round's folder as it was stored, or its new place if the data folder has been moved since."""
    folder = Path(stored)
    moved = rounds_folder() / folder.name
    return moved if folder.parent.name == "rounds" and not folder.exists() and moved.is_dir() else folder


def speech_digest(speech: Speech) -> str:
    return digest_of(f"{speech.slot} {speech.text}")


def folder_id(folder: Path) -> str:
    return hashlib.sha256(bytes(folder)).hexdigest()[:12]


def enrol(round: Round, folder: Path) -> None:
    """Put a new round's students on the roster, and the round on their records."""
    pointer = _RoundPointer(folder=str(folder), inherited=tuple(map(speech_digest, round.speeches)))
    for name in set(round.settings.students.values()):
        place = student_folder(add_student(name)) / "rounds" / f"{folder_id(folder)}.json"
        write_whole(place, pointer.model_dump_json())


def pointers_of(name: str) -> dict[Path, tuple[str, ...]]:
    """The rounds that were started with this student, each with the speeches that it inherited."""
    found = {}
    for path in student_folder(name).glob("rounds/*.json"):
        with suppress(OSError, ValidationError):
            pointer = _RoundPointer.model_validate_json(path.read_bytes())
            found[where_now(pointer.folder)] = pointer.inherited
    return found


def saved_in(rounds: str | Path | None) -> list[Path]:
    """Every round of the data folder and of `rounds`. A seat may have got its name since the start."""
    folders = {rounds_folder(), rounds_folder(rounds)}
    return sorted({path.parent.resolve() for each in folders for path in each.glob(f"*/{JOURNAL_FILE}")})


def has_students(folder: Path) -> bool:
    """Whether a round ever named anyone. It is much quicker than reading the round."""
    return _NAMES_A_STUDENT in (folder / JOURNAL_FILE).read_bytes()


def without_name(folder: Path, name: str) -> bytes | None:
    """A round's journal with no seat of this student's, now or earlier; None if it has none already.

    Each line keeps its length, so that whoever is reading the journal from an offset still can.
    """
    lines = (folder / JOURNAL_FILE).read_bytes().split(b"\n")
    changed = [_line_without(line, name) if _NAMES_A_STUDENT in line else line for line in lines]
    return b"\n".join(changed) if changed != lines else None


def _line_without(line: bytes, name: str) -> bytes:
    try:
        event = json.loads(line)
        seats = event["settings"]["students"]
    except (ValueError, KeyError, TypeError):
        return line
    others = {slot: who for slot, who in seats.items() if not same_student(who, name)}
    if others == seats:
        return line
    event["settings"]["students"] = others
    written = json.dumps(event, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
    return written.ljust(len(line))
