"""The model calls of a job that is not a round, kept so that a stopped job pays for none of them twice."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from debater.core.errors import InputError
from debater.core.events import Called


class CallLog:
    """A file with one call on each line. Give `record` and `remembered` to `Calls`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def remembered(self) -> list[Called]:
        """The calls so far, less any line that a killed process left torn."""
        calls = []
        for line in self.path.read_bytes().split(b"\n") if self.path.is_file() else ():
            with suppress(ValidationError):
                calls.append(Called.model_validate_json(line))
        return calls

    def record(self, call: Called) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as file:
                # The line end goes first, so that a torn line cannot spoil the next.
                file.write(f"\n{call.model_dump_json()}")
        except OSError as error:
            raise InputError(
                f"Cannot write {self.path}: {error.strerror}. Free the disk and go on."
            ) from None

    def clear(self) -> None:
        """Forget the calls of a job that has finished."""
        self.path.unlink(missing_ok=True)
