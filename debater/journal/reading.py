"""Reading a journal, which needs no lock and no library."""

import json
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from debater.core.errors import InputError
from debater.core.events import JOURNAL_VERSION, Event, Started
from debater.core.rounds import Round
from debater.journal.paths import is_file, user_path

JOURNAL_FILE = "journal.jsonl"
MAX_JOURNAL_BYTES = 200_000_000

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)


def journal_path(folder: str | Path) -> Path:
    """The journal of a round, given its folder or the journal itself."""
    path = user_path(folder)
    path = path if path.name == JOURNAL_FILE else path / JOURNAL_FILE
    if not is_file(path):
        raise InputError(
            f"{folder} is not a round: it has no {JOURNAL_FILE}. Name the folder that a round made."
        )
    return path


def read_from(folder: str | Path, offset: int = 0) -> tuple[list[Event], int]:
    """The whole lines after a byte offset, and the offset to read from next. A torn last line is left."""
    path = journal_path(folder)
    if path.stat().st_size > MAX_JOURNAL_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_JOURNAL_BYTES // 10**6} MB, so it is no journal.")
    with path.open("rb") as file:
        file.seek(offset)
        data = file.read()
    whole = whole_lines(data)
    events: list[Event] = []
    for number, line in enumerate(whole.removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1):
        if not line.strip():
            continue
        if not offset and not events:
            _refuse_newer(line, path)
        try:
            events.append(_EVENT.validate_json(line))
        except ValidationError as error:
            raise InputError(
                f"Line {number} of {path} is damaged ({error.errors()[0]['msg']}). "
                "Restore the file from a copy, or delete that line and those after it."
            ) from None
    return events, offset + len(whole)


def _refuse_newer(line: bytes, path: Path) -> None:
    try:
        version = json.loads(line)["version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return
    if isinstance(version, int) and version > JOURNAL_VERSION:
        raise InputError(
            f"{path} has journal version {version}, and this Debater reads up to {JOURNAL_VERSION}. "
            "Upgrade Debater to open it."
        )


def read_events(folder: str | Path) -> list[Event]:
    """Every event of a round, in order."""
    return read_from(folder)[0]


def round_of(events: list[Event], folder: str | Path) -> Round:
    """What a journal's events add up to."""
    if not events or not isinstance(events[0], Started):
        raise InputError(
            f"The journal in {folder} does not begin with a round's settings. Start a new round."
        )
    return Round(settings=events[0].settings).after_all(events[1:])


def read_round(folder: str | Path) -> Round:
    """A saved round, as far as it has got."""
    return round_of(read_events(folder), folder)


def whole_lines(data: bytes) -> bytes:
    """The data without a last line that a writer has not finished."""
    return data[: data.rfind(b"\n") + 1]
