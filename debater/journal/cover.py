"""What a round's folder says of it beside the journal: its name, its pauses and why it stopped.

None of it is part of the debate, so a copy of the round starts without it, and it can change while
another process holds the journal.
"""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import ValidationError

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.text import one_line
from debater.journal.files import write_whole

MAX_NAME_CHARS = 120

_NAME_FILE = "name.txt"
_PAUSE_FILE = "pause-after-each-speech"
_STOP_FILE = "stopped.json"
_LOOKING = threading.Lock()


class Stop(Frozen):
    """Why the work on a round failed, the last time that it was tried."""

    cause: Literal["model", "cap", "total cap", "other"]
    message: str


def name_of(folder: Path) -> str:
    """The name that the user gave a round, or ""."""
    try:
        return one_line((folder / _NAME_FILE).read_text("utf-8-sig", "replace"))[:MAX_NAME_CHARS]
    except OSError:
        return ""


def keep_name(folder: Path, name: str) -> str:
    """Give a round a name, and return it as it will be shown. An empty one takes the name away."""
    if len(name := one_line(name)) > MAX_NAME_CHARS:
        raise InputError(f"That name is over the limit of {MAX_NAME_CHARS} characters. Shorten it.")
    _keep(folder / _NAME_FILE, name or None)
    return name


def pauses(folder: Path) -> bool:
    """Whether the round pauses after each speech."""
    return (folder / _PAUSE_FILE).is_file()


def keep_pausing(folder: Path, pausing: bool) -> None:
    """Say whether the round is to pause after each speech."""
    _keep(folder / _PAUSE_FILE, "" if pausing else None)


def stop_of(folder: Path) -> Stop | None:
    """Why a round stopped, unless it has been set going since."""
    try:
        return Stop.model_validate_json((folder / _STOP_FILE).read_bytes())
    except (OSError, ValidationError):
        return None


def keep_stop(folder: Path, stop: Stop | None) -> None:
    """Note why a round stopped, or that it no longer is. A full disk must not hide the cause itself."""
    with suppress(InputError, OSError):
        if folder.is_dir():
            _keep(folder / _STOP_FILE, stop.model_dump_json() if stop else None)


def is_held(folder: Path) -> bool:
    """Whether any writer, in this process or another, has the round's lock now."""
    if not (path := folder / ".lock").is_file():
        return False
    try:
        # Two who looked at once would each take the other for a writer.
        with _LOOKING, FileLock(path, timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def _keep(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink(missing_ok=True)
    else:
        write_whole(path, text)
