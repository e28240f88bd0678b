"""Where the drafts of speeches are kept."""

import hashlib
from pathlib import Path

from debater.api.roster import student_folder
from debater.journal import home


def seat_path(folder: Path, name: str) -> Path:
    """Where a round's folder keeps the draft of the speech of this name."""
    return folder / "drafts" / f"{hashlib.sha256(name.encode()).hexdigest()[:12]}.json"


def own_path(student: str, name: str) -> Path:
    """Where a draft that is no part of a round is kept. A student's goes when they are deleted."""
    return seat_path(student_folder(student) if student else home(), name)
