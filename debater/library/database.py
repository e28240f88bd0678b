"""Sharing one DuckDB file, which allows many reading processes or one writing process.

Readers let go when they are idle, and when a writer knocks by touching a file beside the library.
"""

import atexit
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar
from weakref import WeakValueDictionary

import duckdb
from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout

from debater.core.errors import InputError
from debater.library.index import literal

WAIT_SECONDS = 45.0
SIDE_FILES = (
    *(".lock", ".new", ".new.wal", ".waiting", ".wal"),
    *(".pulled.json", ".pulled.lock", ".vectors", ".vectors-journal"),
)
"""The endings of the files that may lie beside a library."""

_IDLE_SECONDS = 2.0
_KNOCK_SECONDS = 1.0
_RETRY_SECONDS = 0.05
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "1500MB",
    "storage_compatibility_version": "v1.2.0",
}
# Cards are long, so DuckDB's usual row group would be half a gigabyte to rewrite on each small add.
_WRITE_OPTIONS = "ROW_GROUP_SIZE 8192"
# DuckDB reports the system's errors as text alone. The first that fits gives the advice.
_ADVICE = {
    r"(?i)no space left|not enough space|disk quota|disk is full|file too large": (
        "The disk is full. Free some space and try again; the cards that it held are safe."
    ),
    r"(?i)read-only file system|permission denied|operation not permitted|access is denied|write.protected": (
        "The file or its folder is read-only or another user's. Change its permissions, "
        "or copy the library to a folder of your own and name it with --library."
    ),
    r"(?i)out of memory|cannot allocate": "Memory ran out. Close other programs, or add fewer files at once.",
    r"(?i)corrupt|checksum|not a valid duckdb|serialization error|could not read (enough|all) bytes": (
        "If the file is damaged, move it away and add your cards again."
    ),
    "": "Check the path and the disk, and try again.",
}


def scratch() -> DuckDBPyConnection:
    """A connection with no file, which downloads nothing and draws no progress bar."""
    db = duckdb.connect(config=_SETTINGS)
    # In a notebook without ipywidgets the bar is already off, and DuckDB refuses the setting.
    with suppress(duckdb.InvalidInputException):
        db.execute("SET enable_progress_bar = false")
    return db


class Database:
    """One file's connections in this process. Get it with `Database.at`."""

    _known: ClassVar["WeakValueDictionary[Path, Database]"] = WeakValueDictionary()
    _known_lock = threading.Lock()

    @classmethod
    def at(cls, path: Path) -> "Database":
        """The one instance for a file. File locks belong to a process, so its threads take turns here."""
        path = path.resolve()
        with cls._known_lock:
            return cls._known.setdefault(path, cls(path))

    def __init__(self, path: Path) -> None:
        self.path = path
        self.openings = 0
        """Goes up whenever the file is opened afresh, and so may have changed."""
        self._knock = path.with_name(f"{path.name}.waiting")
        self._turn = threading.RLock()
        self._reader: DuckDBPyConnection | None = None
        self._last_read = 0.0

    @contextmanager
    def reading(self) -> Iterator[DuckDBPyConnection]:
        """A read-only connection, for a short time."""
        with self._turn, self._explained():
            deadline = time.monotonic() + WAIT_SECONDS
            while self._writer_is_waiting() and time.monotonic() < deadline:
                self.close()
                time.sleep(_RETRY_SECONDS)
            if self._reader is None:
                self._reader = self._attach(self.path, "READ_ONLY", lambda: None)
                # An index look-up beats a scan here at any number of rows, and threads only slow it.
                self._reader.execute("SET index_scan_max_count = 1000000; SET threads = 1")
                self.openings += 1
                threading.Thread(target=self._close_when_idle, args=[self.openings], daemon=True).start()
            try:
                yield self._reader
            finally:
                self._last_read = time.monotonic()

    @contextmanager
    def writing(self, create: Callable[[DuckDBPyConnection], None]) -> Iterator[DuckDBPyConnection]:
        """A connection in a transaction: all of it is kept or none. `create` fills a new file."""
        with self._explained(), self._only_writer(), self._turn:
            self.close()
            is_new = not self.exists()
            target = self.path.with_name(f"{self.path.name}.new") if is_new else self.path
            try:
                if is_new:
                    _delete(target)
                with self._attach(target, _WRITE_OPTIONS, self._knock.touch) as db:
                    self._knock.unlink(missing_ok=True)
                    if is_new:
                        create(db)
                    db.begin()
                    yield db
                    db.commit()
                    if is_new:
                        db.execute("CHECKPOINT debater_library")
                if is_new:
                    _delete(self.path)
                    target.replace(self.path)
            finally:
                self._knock.unlink(missing_ok=True)
                if is_new:
                    _delete(target)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Keep off the file, and ask other readers to, while another program's code opens it."""
        with self._explained(), self._only_writer(), self._turn:
            self.close()
            try:
                self._knock.touch()
                self._attach(self.path, _WRITE_OPTIONS, self._knock.touch).close()
                yield
            finally:
                self._knock.unlink(missing_ok=True)

    def exists(self) -> bool:
        """Whether there is anything at the path. An empty file counts as nothing."""
        return self.path.exists() and (self.path.is_dir() or self.path.stat().st_size > 0)

    def close(self) -> None:
        """Let go of the file until the next read."""
        with self._turn:
            if self._reader is not None:
                self._reader.close()
                self._reader = None

    @classmethod
    def close_all(cls) -> None:
        """Let go of every file. Python aborts if it ends while a daemon thread is inside DuckDB."""
        with cls._known_lock:
            known = list(cls._known.values())
        for database in known:
            if database._turn.acquire(timeout=_IDLE_SECONDS):
                database.close()
                database._turn.release()

    def _close_when_idle(self, opening: int) -> None:
        # It holds no connection itself, so it never runs DuckDB's code once `close_all` has.
        while True:
            time.sleep(_IDLE_SECONDS / 8)
            with self._turn:
                if self._reader is None or self.openings != opening:
                    return
                if time.monotonic() - self._last_read > _IDLE_SECONDS or self._writer_is_waiting():
                    self.close()

    def _writer_is_waiting(self) -> bool:
        with suppress(OSError):
            return abs(time.time() - self._knock.stat().st_mtime) < _KNOCK_SECONDS
        return False

    @contextmanager
    def _only_writer(self) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(f"{self.path}.lock").acquire(timeout=WAIT_SECONDS)
        except Timeout:
            raise InputError(
                f"Another Debater command is adding to or removing from {self.path}. Try again when it ends."
            ) from None
        with lock:
            yield

    def _attach(self, path: Path, options: str, on_wait: Callable[[], None]) -> DuckDBPyConnection:
        if path.exists() and not _is_duckdb(path):
            raise InputError(
                f'{path} is not a library. To use the cards in it, run "debater evidence add" on it, '
                "and give --library a name such as cards.duckdb."
            )
        db = scratch()
        db.execute(f"SET temp_directory = {literal(f'{path}.tmp')}")
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                db.execute(f"ATTACH {literal(str(path))} AS debater_library ({options}); USE debater_library")
                return db
            except duckdb.IOException as error:
                if not re.search(r"set lock|another process|already open", str(error)):
                    raise
                if time.monotonic() > deadline:
                    holder = re.search(r"(?:held|open) in\s+(.+?\(PID \d+\))", str(error))
                    raise InputError(
                        f"{path} is in use by {holder[1] if holder else 'another program'}. "
                        "Try again when that has finished, or close it."
                    ) from None
            on_wait()
            time.sleep(_RETRY_SECONDS)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except (duckdb.Error, OSError) as error:
            self.close()
            if re.search(r"newer version of DuckDB|file with (?:storage )?version", str(error)):
                raise InputError(
                    f"Another version of DuckDB wrote {self.path}. Upgrade Debater and DuckDB."
                ) from error
            cause = str(error).splitlines()[0].rstrip(".")
            advice = next(advice for signs, advice in _ADVICE.items() if re.search(signs, str(error)))
            raise InputError(f"Cannot use the library {self.path}: {cause}. {advice}") from error


atexit.register(Database.close_all)


def _is_duckdb(path: Path) -> bool:
    """Closing a file drops this process's lock on it, so ask this only before DuckDB opens it."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK"
    except PermissionError:
        # Windows refuses while another process writes. DuckDB will wait for it or say why not.
        return True


def _delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
