"""One process at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from debater.core.errors import InputError


class FolderLock:
    """The right to run a `job`, such as "round", in a folder. Its holder may take it again, on any thread."""

    def __init__(self, folder: Path, job: str) -> None:
        self._folder, self._job = folder, job
        self._lock = FileLock(folder / ".lock", thread_local=False)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold it for a while, making the folder if need be. If another has it, raise InputError at once."""
        folder = self._folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0.2)
        except Timeout:
            raise InputError(
                f"Another process is running the {self._job} in {folder}. Stop it, or wait for it."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write in {folder}: {error.strerror}. Use another folder.") from None
        try:
            yield
        finally:
            self._lock.release()
