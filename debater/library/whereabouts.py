"""Which file each source came from, and so whether a file is a new source or one that is known."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from debater.core.cards import Card
from debater.journal.paths import WORD_SUFFIXES
from debater.library.corrections import has_table
from debater.library.cuts import DOCUMENT_GAP, body_key, fingerprint
from debater.library.finding import FoundFile
from debater.library.writing import CutWriter, Held

_SHARED = 0.5
"""Two readings with this share of their cards in common are taken for one file."""


class Known(NamedTuple):
    """A file as it was when last read."""

    disk: str
    member: str
    name: str
    source: str
    """Empty if it had no cards."""
    stamp: str
    digest: str
    """Empty, like the stamp, if the source holds cards that the file did not."""

    @property
    def path(self) -> str:
        return f"{self.disk}/{self.member}" if self.member else self.disk


class Destination(NamedTuple):
    """The source that a file's cards go to."""

    source: str
    was: str = ""
    """The source that held them until now, if any did."""
    moved_from: str = ""
    is_guess: bool = False
    """The library had no record of the old source's file, and matched it by name and cards."""


def source_paths(db: DuckDBPyConnection) -> dict[str, str]:
    """The source of each file whose place on the disk is known."""
    return {known.path: known.source for known in _known(db) if known.disk and known.source}


def _known(db: DuckDBPyConnection) -> list[Known]:
    return [Known(*row) for row in db.execute("FROM files").fetchall()] if has_table(db, "files") else []


class Whereabouts:
    """A library's record of its files, inside the writer's transaction."""

    def __init__(self, writer: CutWriter) -> None:
        self._writer = writer
        self._before = _known(writer.db)
        self.known = {_key(known): known for known in self._before}
        self.missing: set[Known] = set()
        """Files that are no longer where they were, which a new one may turn out to be."""
        self._names: Counter[str] = Counter()
        self._claimed: set[str] = set()
        self._taken = {name.casefold() for name in (*writer.sources, *(k.source for k in self._before))}
        self._named: dict[str, list[Known]] = {}
        for known in self._before:
            self._named.setdefault(known.name.casefold(), []).append(known)
        recorded = {known.source for known in self._before}
        self._unrecorded = {name.casefold(): name for name in writer.sources if name not in recorded}
        self._exists = cache(os.path.lexists)
        self._bodies = cache(lambda source: frozenset(row.body for row in writer.held(source)))

    def expect(self, files: Iterable[FoundFile]) -> None:
        """Take note of files about to be read, so that those of one name all get their folder's too."""
        for found in files:
            self._names.update("/".join(found.parts[-n:]).casefold() for n in range(1, len(found.parts)))

    def at(self, found: FoundFile) -> Known | None:
        """What was last read from the same place."""
        return self.known.get((found.disk, found.member)) if found.disk else None

    def claim(self, found: FoundFile, cards: Callable[[], Sequence[Card]], is_followed: bool) -> Destination:
        """Choose a file's source, and move to it the cuts of any that the file is a later version of."""
        if (known := self.at(found)) and known.source:
            return Destination(known.source, known.source)
        named = [known for known in self._named.get(found.name.casefold(), ()) if self._is_free(known)]
        for known in named:
            if known.digest == found.digest and not is_followed and self._stays(known, found):
                return Destination(known.source, known.source)
        if found.disk:
            lost = [k for k in named if not k.disk or not self._exists(k.disk)]
            missing = filter(self._is_free, sorted(self.missing))
            likeness = {known: self._likeness(known, found, cards()) for known in (*missing, *lost)}
            if likeness and likeness[best := max(likeness, key=likeness.__getitem__)]:
                self.forget(best)
                rows = self._writer.held(best.source)
                return Destination(self._inherit(found, best.source, rows, True), best.source, best.path)
        else:
            for known in sorted(named, key=lambda known: known.digest != found.digest):
                if not known.disk and (
                    known.digest == found.digest or self._only_adds(known.source, cards())
                ):
                    return Destination(known.source, known.source)
        if old := self._unrecorded.get(found.name.casefold()):
            held = self._writer.held(old)
            if rows := _own_part(held, found, _bodies(cards())):
                return Destination(
                    self._inherit(found, old, rows, len(rows) == len(held)), old, is_guess=True
                )
        if is_followed and found.suffix in WORD_SUFFIXES and (bodies := _bodies(cards())):
            for old in self.unplaced():
                if not self._names[old.casefold()] and self._bodies(old) == bodies:
                    return Destination(
                        self._inherit(found, old, self._writer.held(old), True), old, is_guess=True
                    )
        return Destination(self._new_name(found))

    def unplaced(self) -> list[str]:
        """The Word files that were added with no record of where they are."""
        return [name for key, name in self._unrecorded.items() if key.endswith(WORD_SUFFIXES)]

    def record(self, found: FoundFile, source: str, digest: str) -> None:
        """Remember a file that has been read into a source. With no digest, a sync will read it again."""
        self._claimed.add(source)
        self._taken.add(source.casefold())
        if not self.at(found) and any(
            known.source == source and self._stays(known, found) and _key(known) in self.known
            for known in self._named.get(found.name.casefold(), ())
        ):
            return
        stamp = found.stamp if digest else ""
        if found.disk or source:
            known = Known(found.disk, found.member if found.disk else "", found.name, source, stamp, digest)
            self.known[_key(known)] = known

    def forget(self, known: Known) -> None:
        self.known.pop(_key(known), None)
        self.missing.discard(known)

    def forget_source(self, source: str) -> None:
        for known in [known for known in self.known.values() if known.source == source]:
            self.forget(known)

    def finish(self) -> None:
        """Write the record, if it has changed."""
        db, rows = self._writer.db, list(self.known.values())
        if rows != self._before:
            columns = ", ".join(f"{name} VARCHAR" for name in Known._fields)
            db.execute(f"CREATE TABLE IF NOT EXISTS files ({columns}); DELETE FROM files")
            if rows:
                db.from_arrow(pa.Table.from_pylist([row._asdict() for row in rows])).insert_into("files")

    def _is_free(self, known: Known) -> bool:
        return bool(known.source) and known.source not in self._claimed and _key(known) in self.known

    def _stays(self, known: Known, found: FoundFile) -> bool:
        """Whether a known file keeps its source when a copy of it comes from somewhere else."""
        return bool(known.disk) and known not in self.missing and (not found.disk or self._exists(known.disk))

    def _likeness(self, known: Known, found: FoundFile, cards: Sequence[Card]) -> float:
        """Above 0 if a file that is gone has become this one, and highest for the surest."""
        same_name = known.name.casefold() == found.name.casefold()
        if known.digest == found.digest:
            return 3 + same_name
        old, new = self._bodies(known.source), _bodies(cards)
        if known not in self.missing:
            # It may be another team's file on a drive that is unplugged, so none of its cards may be lost.
            return float(bool(old) and old <= new)
        shared = len(old & new) / max(1, (min if same_name else max)(len(old), len(new)))
        return shared + same_name if shared >= _SHARED else 0

    def _only_adds(self, source: str, cards: Sequence[Card]) -> bool:
        """Whether a file has every cut of a source. Nothing less shows that two uploads are one file."""
        prints = {fingerprint(card.but(origin=card.origin.but(source=source))) for card in cards}
        return all(row.fingerprint in prints for row in self._writer.held(source))

    def _inherit(self, found: FoundFile, old: str, rows: Sequence[Held], is_whole: bool) -> str:
        if is_whole:
            self._unrecorded.pop(old.casefold(), None)
            if old in _names_for(found) and self._names[old.casefold()] <= 1:
                return old
            self._taken.discard(old.casefold())
        if (new := self._new_name(found)) != old:
            self._writer.move(rows, old, new)
        return new

    def _new_name(self, found: FoundFile) -> str:
        """The file's name, with as many of its folders as tell it from every other source."""
        for name in _names_for(found):
            if name.casefold() not in self._taken and self._names[name.casefold()] <= 1:
                return name
        file = Path(found.name)
        numbered = (f"{file.stem} ({number}){file.suffix}" for number in count(2))
        return next(each for each in numbered if each.casefold() not in self._taken)


def _key(known: Known) -> tuple[str, str]:
    return (known.disk, known.member) if known.disk else ("", known.source)


def _names_for(found: FoundFile) -> list[str]:
    return ["/".join(found.parts[-depth:]) for depth in range(1, len(found.parts) + 1)]


def _bodies(cards: Iterable[Card]) -> set[int]:
    return {body_key(card.id) for card in cards}


def _own_part(rows: Sequence[Held], found: FoundFile, bodies: set[int]) -> list[Held]:
    """The rows that came from this file, in a source where an earlier release joined every file of a name."""
    parts = list(_documents(rows)) if found.suffix in WORD_SUFFIXES else [list(rows)]
    sets = [{row.body for row in part} for part in parts]
    best = max(sets, key=lambda each: len(each & bodies), default=set())
    if not best & bodies or len(best & bodies) < _SHARED * min(len(best), len(bodies)):
        return []
    return [
        row for part, each in zip(parts, sets, strict=True) if each is best or each <= bodies for row in part
    ]


def _documents(rows: Sequence[Held]) -> Iterator[list[Held]]:
    part: list[Held] = []
    for row in rows:
        if part and row.place - part[-1].place >= DOCUMENT_GAP:
            yield part
            part = []
        part.append(row)
    yield part
