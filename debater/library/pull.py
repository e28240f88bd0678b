"""Fetching OpenDebateEvidence from Hugging Face into a library, one file at a time."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from debater.core.cards import Card
from debater.core.errors import InputError, ProviderError
from debater.core.frozen import Frozen
from debater.core.text import counted
from debater.journal.files import SHIPPED, parse_toml, read_text, validated, write_whole
from debater.library.filing import filed_rows
from debater.library.library import Library
from debater.library.report import AddReport
from debater.library.rows import event_named
from debater.library.tables import READERS, Row

EVENTS = ("cx", "ld", "pf")
GROWTH = 2
"""Bytes of library to allow for each byte downloaded."""

_KINDS = (".parquet", ".jsonl", ".csv")


class _Dataset(Frozen):
    repository: str
    source: str
    seasons: tuple[int, int]


class _Wanted(Frozen):
    """The seasons and events to keep. None named means all."""

    seasons: frozenset[int] = frozenset()
    events: frozenset[str] = frozenset()

    def keeps(self, card: Card) -> bool:
        in_season = not self.seasons or card.origin.season in self.seasons
        return in_season and (not self.events or card.origin.event in self.events)

    def covers(self, other: "_Wanted") -> bool:
        pairs = ((self.seasons, other.seasons), (self.events, other.events))
        return all(not mine or (theirs and theirs <= mine) for mine, theirs in pairs)


class _Ledger(Frozen):
    """For each source, the files that are in the library and what was kept of each."""

    version: Literal[1] = 1
    sources: dict[str, dict[str, list[_Wanted]]] = Field(default_factory=dict)


class RemoteFile(NamedTuple):
    """One file of a data set."""

    path: str
    size: int
    digest: str


class PullReport(AddReport):
    """What a pull added. `found` counts the cards of the seasons and events asked for."""


class Pull:
    """A download of the public corpus. Making one lists the files, and `run` fetches them.

    A season is the year in which it starts. Files that an earlier pull finished are not fetched again.
    """

    def __init__(
        self, library: Library, *, full: bool = False, seasons: Iterable[int] = (), events: Iterable[str] = ()
    ) -> None:
        name = "full" if full else "deduplicated"
        listed = parse_toml(read_text(SHIPPED / "evidence" / "datasets.toml"), "datasets.toml")
        self._dataset = validated(_Dataset, listed[name], "datasets.toml")
        self._wanted = _checked(self._dataset, seasons, events)
        self._library = library
        self._ledger = library.path.with_name(f"{library.path.name}.pulled.json")
        self._downloads = library.path.with_name(f"{library.path.name}.downloads")
        self._is_begun = any(source.name == self._dataset.source for source in library.sources())
        done = self._done()
        self.repository = self._dataset.repository
        self.all_files = _listing(self.repository)
        self.files = [
            file
            for file in self.all_files
            if not any(earlier.covers(self._wanted) for earlier in done.get(file.digest, ()))
        ]
        """The files still to fetch."""

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def needed_bytes(self) -> int:
        """The free disk that it needs to start. With a filter, each file is checked for as it comes."""
        largest = max((file.size for file in self.files), default=0)
        return largest + GROWTH * (self.download_bytes if self._wanted == _Wanted() else largest)

    @property
    def free_bytes(self) -> int:
        return shutil.disk_usage(next(each for each in self._library.path.parents if each.exists())).free

    def __str__(self) -> str:
        total = _size(sum(file.size for file in self.all_files))
        whole = f"{self.repository}: {counted(len(self.all_files), 'file')}, {total}."
        if not self.files:
            return f"{whole} The library has them all."
        left = f"{len(self.files)} to download ({_size(self.download_bytes)}), one at a time."
        least = "about" if self._wanted == _Wanted() else "at least"
        return (
            f"{whole} {left} This needs {least} {_size(self.needed_bytes)}; {_size(self.free_bytes)} is free."
        )

    def check_disk(self) -> None:
        """Raise InputError if the disk has too little room."""
        self._require(self.needed_bytes)

    def run(self, notify: Callable[[str], object] | None = None) -> PullReport:
        """Fetch each file, add its cards and delete it. If it stops, the finished files stay."""
        self.check_disk()
        tell, report, count = notify or (lambda _: None), PullReport(), len(self.files)
        with self._alone():
            for number, file in enumerate(list(self.files), 1):
                self._require((1 + GROWTH) * file.size)
                tell(f"[{number}/{count}] Downloading {file.path} ({_size(file.size)})")
                path = _download(self.repository, file, self._downloads)
                rows = AddReport(files=1)
                try:
                    added = self._library.add_cards(self._cards(path, file.path, rows), self._dataset.source)
                except _Unreadable as error:
                    report.skipped.append((file.path, str(error)))
                    continue
                finally:
                    path.unlink()
                    # A search by another program need not wait for the next download.
                    self._library.close()
                self._record(file)
                for field in fields(report):
                    total = (
                        getattr(report, field.name) + getattr(rows, field.name) + getattr(added, field.name)
                    )
                    setattr(report, field.name, total)
                tell(
                    f"[{number}/{count}] Kept {counted(added.found, 'card')}, {added.new_cards:,} of them new"
                )
        for line in report.row_lines():
            tell(line)
        return report

    def _cards(self, path: Path, shown: str, report: AddReport) -> Iterator[Card]:
        for card, _ in filed_rows(self._rows(path), shown, self._dataset.source, report, self._wanted.keeps):
            yield card.but(origin=card.origin.but(own=False)) if card.origin.own else card

    def _rows(self, path: Path) -> Iterator[Row]:
        filters = {"year": self._wanted.seasons, "event": self._wanted.events}
        unseen = {column for column, wanted in filters.items() if wanted}
        with path.open("rb") as file:
            try:
                for row in READERS[path.suffix.lower()](file, path.stat().st_size):
                    if unseen and isinstance(row, dict):
                        unseen -= {str(name).strip().lower() for name in row}
                    yield row
            except InputError as error:
                raise _Unreadable(error) from None
        if unseen:
            raise InputError(
                f'{self.repository} has no "{min(unseen)}" column to filter by. '
                "Pull it without that filter, or pull the other set."
            )

    def _read_ledger(self) -> _Ledger:
        try:
            return _Ledger.model_validate_json(self._ledger.read_bytes())
        except (OSError, ValidationError):
            # Adding a file twice changes nothing, so a lost ledger costs only time.
            return _Ledger()

    def _done(self) -> dict[str, list[_Wanted]]:
        """The ledger is void once the library or the source has been removed."""
        return self._read_ledger().sources.get(self._dataset.source, {}) if self._is_begun else {}

    def _record(self, file: RemoteFile) -> None:
        done = self._done()
        done[file.digest] = [*done.get(file.digest, ()), self._wanted]
        sources = self._read_ledger().sources | {self._dataset.source: done}
        write_whole(self._ledger, _Ledger(sources=sources).model_dump_json())
        self._is_begun = True
        self.files.remove(file)

    def _require(self, needed: int) -> None:
        if needed > (free := self.free_bytes):
            raise InputError(
                f"The disk of {self._library.path} has {_size(free)} free, and this needs {_size(needed)}. "
                "Free some space, keep fewer cards with --season or --event, or give --library another disk."
            )

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self._downloads.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._ledger.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another pull into {self._library.path} is running. Let it finish.") from None
        try:
            yield
        finally:
            shutil.rmtree(self._downloads, ignore_errors=True)
            lock.release()


class _Unreadable(Exception):
    """One file cannot be read. The others may be."""


def _checked(dataset: _Dataset, seasons: Iterable[int], events: Iterable[str]) -> _Wanted:
    wanted = _Wanted(seasons=frozenset(seasons), events=frozenset(map(event_named, events)))
    first, last = dataset.seasons
    if unknown := [season for season in wanted.seasons if not first <= season <= last]:
        raise InputError(
            f"The corpus has no season {min(unknown)}. Choose from {first} to {last}, and add later "
            'cards from your own files with "debater evidence add".'
        )
    if others := wanted.events.difference(EVENTS):
        raise InputError(f'There is no event called "{min(others)}". Choose cx, ld or pf.')
    # Camp files are policy files, and their rows name no event.
    return wanted.but(events=wanted.events | {""}) if "cx" in wanted.events else wanted


def _listing(repository: str) -> list[RemoteFile]:
    """The set's data files, in the first of our kinds that it has."""
    from huggingface_hub import HfApi
    from huggingface_hub.hf_api import RepoFile

    with _hub(repository):
        files = [
            RemoteFile(each.path, each.size, f"{each.path}@{each.blob_id}")
            for each in HfApi().list_repo_tree(repository, repo_type="dataset", recursive=True)
            if isinstance(each, RepoFile)
        ]
    for kind in _KINDS:
        if found := sorted(file for file in files if PurePosixPath(file.path).suffix.lower() == kind):
            return found
    raise ProviderError(f"{repository} has no Parquet, JSON Lines or CSV files. Pull the other set.")


def _download(repository: str, file: RemoteFile, folder: Path) -> Path:
    from huggingface_hub import HfApi

    if ".." in (parts := file.path.replace("\\", "/").split("/")) or not parts[0] or ":" in file.path:
        raise ProviderError(f"{repository} lists a file outside its own folder. Pull the other set.")
    with _hub(repository):
        return Path(HfApi().hf_hub_download(repository, file.path, repo_type="dataset", local_dir=folder))


@contextmanager
def _hub(repository: str) -> Iterator[None]:
    import httpx2

    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, httpx2.HTTPError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else getattr(error, "strerror", None) or type(error).__name__
        fix = "Set HF_TOKEN if the set needs a login" if status in (401, 403) else "Check the connection"
        raise ProviderError(
            f"Cannot get {repository} from Hugging Face ({cause}). {fix}, and run the command again: "
            "it goes on from the last finished file."
        ) from None


def _size(count: int) -> str:
    if count >= 10**9:
        return f"{count / 1e9:,.1f} GB"
    return f"{count / 1e6:,.1f} MB" if count >= 10**6 else f"{count / 1e3:,.0f} kB"
