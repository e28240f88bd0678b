"""Building a library of millions of generated cards, and timing it on the way."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from debater.bench.measuring import peak_bytes
from debater.bench.search.cards import texts, write_rows
from debater.core.errors import InputError
from debater.library import Library

FILE_CARDS = 50_000
"""About the size of one of OpenDebateEvidence's files."""

LIBRARY = "generated.duckdb"

_QUERIES = 50
_ADDED_WHILE_TIMING = 200
_SPARE_BYTES = 5_000_000_000


@dataclass
class Clock:
    """Seconds of wall time and of this process's CPU time, over all the stretches timed."""

    wall: float = 0.0
    cpu: float = 0.0

    @classmethod
    def median(cls, clocks: list["Clock"]) -> "Clock":
        return cls(
            statistics.median(each.wall for each in clocks), statistics.median(each.cpu for each in clocks)
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.wall += time.perf_counter() - wall
        self.cpu += time.process_time() - cpu


@dataclass(frozen=True)
class Scale:
    """What a library of one size cost."""

    cards: int
    build: Clock
    """Adding the files, without making them."""
    disk_bytes: int
    peak_memory_bytes: int | None
    """Of the whole process so far. None on Windows."""
    first_search: Clock
    """Opening the library and answering once."""
    search: Clock
    """The median search for ten cards, without embeddings."""
    add_100: Clock


def measure_scale(
    cards: int, folder: Path, notify: Callable[[str], None] = lambda _: None
) -> Iterator[Scale]:
    """Build a library in `folder`, with figures at a tenth of the size and where it ends.

    One that an earlier run left there is not built again, and gives no figures.
    """
    path, build, made = folder / LIBRARY, Clock(), 0
    if cards and (held := len(Library(path))):
        if not cards <= held <= cards + _ADDED_WHILE_TIMING:
            raise InputError(
                f"{path} has {held:,} cards, not {cards:,}. Delete it, or keep this one elsewhere."
            )
        notify(f"{path} is built already, so its build is not timed.")
        return
    for goal in (cards // 10, cards):
        while made < goal:
            if made and shutil.disk_usage(folder).free < _SPARE_BYTES:
                notify(f"The disk is nearly full, so the build stops at {made:,} cards.")
                yield _measured(path, build, made)
                return
            count = min(FILE_CARDS, goal - made)
            _add(path, count, made, build)
            made += count
            notify(f"{made:,} cards in {build.cpu:,.0f} CPU s; {path.stat().st_size / 1e9:.2f} GB on disk")
        if made:
            yield _measured(path, build, made)


def _add(path: Path, count: int, seed: int, clock: Clock) -> None:
    source = path.with_name(f"{seed}.parquet")
    write_rows(source, count, seed)
    with clock.running():
        Library(path).add(source)
    source.unlink()


def _measured(path: Path, build: Clock, made: int) -> Scale:
    library, add = Library(path), Clock()
    clocks = [Clock() for _ in range(_QUERIES + 1)]
    for query, clock in zip(texts(len(clocks), 12, seed=1), clocks, strict=True):
        with clock.running():
            library.search(query, embeddings=False)
    cards = len(library)
    _add(path, 100, 10**9 + made, add)
    median = Clock.median(clocks[1:])
    return Scale(
        cards, Clock(build.wall, build.cpu), path.stat().st_size, peak_bytes(), clocks[0], median, add
    )
