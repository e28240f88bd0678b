"""A library of cards in one DuckDB file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice, takewhile
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from debater.core.cards import Card
from debater.core.duplicates import distinct
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.journal.files import home
from debater.library import rerank
from debater.library.catalog import Catalog, Filters
from debater.library.cuts import (
    CUTS,
    DOCUMENT_GAP,
    VERSION,
    CutWriter,
    Filed,
    create_tables,
    fetch,
    one_value,
)
from debater.library.database import Database
from debater.library.index import literal
from debater.library.intake import AddReport, Intake, Progress
from debater.library.practice import packet_digest, packet_files, practice_packet
from debater.library.rows import event_named, export_row, side_named

MAX_TOP = 10_000
MAX_QUERY_CHARACTERS = 10_000

_PAGE = 500
_REACH = DOCUMENT_GAP // 2


class Source(NamedTuple):
    """A file or data set that cards came from."""

    name: str
    cards: int


class Library:
    """The cards in a file, or in the user's own library. The file is made when the first cards are added.

    Threads and processes can search one library at once.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = (Path(path).expanduser() if path else home() / "library.duckdb").absolute()
        self._database = Database.at(self.path)
        self._catalog: Catalog | None = None
        self._opening = 0

    @classmethod
    def practice(cls) -> "Library":
        """The practice packet, whose cards are fiction."""
        library = cls(home() / "practice" / f"{packet_digest()}-{VERSION}.duckdb")
        if not library.path.exists():
            with library._adding(fiction=True) as intake:
                for source, cards in packet_files():
                    intake.cards(cards, source)
        return library

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def __reduce__(self) -> tuple[type["Library"], tuple[Path]]:
        return type(self), (self.path,)

    def __len__(self) -> int:
        """The number of distinct bodies."""
        with self._reading() as open_:
            return open_[1].cards if open_ else 0

    @property
    def is_practice(self) -> bool:
        """Whether its cards are the practice packet's fiction."""
        with self._reading() as open_:
            return bool(open_ and open_[1].is_fiction)

    @property
    def latest_year(self) -> int | None:
        """The year that its newest evidence is from, or None if no card has a year."""
        if self.is_practice:
            return practice_packet().year
        with self._reading() as open_:
            return open_[1].latest_year if open_ else None

    def search(
        self,
        query: str,
        top: int = 10,
        *,
        side: Side | str | None = None,
        since: int | None = None,
        until: int | None = None,
        event: str | None = None,
        source: str | None = None,
        embeddings: bool = True,
    ) -> list[Card]:
        """The best cards for a query, with no two of them the same evidence.

        `side` keeps that side's cuts and those of unknown side. `since` and `until` are cite years, and
        leave out undated cards. `embeddings=False` ranks by BM25 alone, with no model.
        """
        if not 0 <= top <= MAX_TOP:
            raise InputError(f"Cannot return {top} cards. Ask for up to {MAX_TOP:,}.")
        if side and not side_named(side):
            raise InputError(f'There is no side called "{side}". Choose aff or neg.')
        filters = Filters(
            side_named(side or ""), since, until, event_named(event or "") or None, source or None
        )
        query = query[:MAX_QUERY_CHARACTERS]
        wanted = max(top, rerank.DEPTH) if embeddings else top
        with self._reading() as open_:
            if not open_ or not top:
                return []
            scores: dict[str, float] = {}

            def matches() -> Iterator[Card]:
                for card, score in open_[1].ranked(open_[0], query, filters, wanted + wanted // 4 + 2):
                    scores[card.id] = score
                    yield card

            cards = list(islice(distinct(matches()), wanted))
        if embeddings and len(cards) > 2:
            from debater.models import load_encoder

            if encoder := load_encoder():
                cache = self.path.with_name(f"{self.path.name}.vectors")
                cards = rerank.reranked(query, [(card, scores[card.id]) for card in cards], encoder, cache)
        return cards[:top]

    def cuts(self, card_id: str) -> list[Card]:
        """Every cut of a body, the user's own first."""
        with self._reading() as open_:
            return [cut.card for cut in fetch(open_[0], open_[1].cuts_of(card_id))] if open_ else []

    def beside(self, card: Card) -> list[Card]:
        """This cut and the run of cards around it under the same hat, in their source's order."""
        with self._reading() as open_:
            if not open_:
                return []
            db, catalog = open_
            cuts = fetch(db, catalog.cuts_of(card.id))
            if not cuts:
                return []
            this = max(cuts, key=lambda cut: _likeness(cut.card, card))
            near = db.execute(
                f"SELECT bm25id FROM {CUTS} WHERE source = {literal(this.card.origin.source)} "
                f"AND place BETWEEN {this.place - _REACH + 1} AND {this.place + _REACH - 1} ORDER BY place, bm25id"
            ).fetchall()
            cards = [cut.card for cut in fetch(db, [number for (number,) in near])]
        origin, at = this.card.origin, cards.index(this.card)
        hat = origin.headings[: max(1, len(origin.headings) - 1)]

        def belongs(other: Card) -> bool:
            return other.origin.headings[: max(1, len(hat))] == hat and other.origin.side == origin.side

        return [*takewhile(belongs, cards[:at][::-1])][::-1] + [*takewhile(belongs, cards[at:])]

    def cards(self) -> Iterator[Card]:
        """One cut of each body, in the order they were added."""
        return (cuts[0].card for cuts in self._bodies())

    def export(self) -> Iterator[dict[str, Any]]:
        """Each card as plain data, with its other cuts. As JSON Lines, `add` reads them back unchanged."""
        return map(export_row, self._bodies())

    def sources(self) -> list[Source]:
        """Where the cards came from, by name."""
        with self._reading() as open_:
            query = f"SELECT source, count(DISTINCT body) FROM {CUTS} GROUP BY 1 ORDER BY 1"
            return [Source(*row) for row in open_[0].execute(query).fetchall()] if open_ else []

    def add(self, *paths: str | PathLike[str], progress: Progress | None = None) -> AddReport:
        """Add the cards in files, folders and zips. If it fails or finds none, nothing changes."""
        places = [Path(path).expanduser() for path in paths]
        for path in places:
            if not path.exists():
                raise InputError(f"There is no file or folder {path}. Check the path. Nothing was added.")
        with self._adding(progress) as intake:
            for path in places:
                intake.path(path)
            if not intake.report.found:
                advice = "No cards were found. Add Word files, or rows in Parquet, JSON Lines or CSV."
                raise InputError("\n".join([advice, *intake.report.skipped_lines()]))
        return intake.report

    def add_cards(self, cards: Iterable[Card], source: str) -> AddReport:
        """Add cards under a source's name, after any that it has. If it fails, nothing changes."""
        if not source.strip():
            raise InputError("The cards need a source. Give a name to find and remove them by.")
        with self._adding() as intake:
            intake.cards(cards, source)
        return intake.report

    def remove(self, source: str) -> int:
        """Remove a source's cuts, and say how many. A card stays if another source has it too."""
        names = [each.name for each in self.sources()]
        wanted = (source, Path(source).name)
        matches = [name for name in wanted if name in names] or [
            name for name in names if name.casefold() == wanted[1].casefold()
        ]
        if not matches:
            raise InputError(f'{self.path} has no source "{source}". "debater evidence sources" lists them.')
        with self._writing(fiction=False) as db:
            return CutWriter(db).remove(matches[0])

    def close(self) -> None:
        """Let go of the file now, not after two idle seconds. The library stays usable."""
        self._database.close()

    def _bodies(self) -> Iterator[list[Filed]]:
        with self._reading() as open_:
            if not open_:
                return
            catalog = open_[1]
        numbers = catalog.numbers
        _, firsts, body = np.unique(catalog.bodies[numbers], return_index=True, return_inverse=True)
        order = numbers[np.lexsort((-catalog.boosts[numbers], firsts[body]))]

        def cuts() -> Iterator[Filed]:
            for start in range(0, len(order), _PAGE):
                with self._database.reading() as db:
                    page = fetch(db, order[start : start + _PAGE].tolist())
                yield from page

        for _, same in groupby(cuts(), lambda cut: cut.card.id):
            yield list(same)

    @contextmanager
    def _reading(self) -> Iterator[tuple[DuckDBPyConnection, Catalog] | None]:
        if not self._database.exists():
            yield None
            return
        with self._database.reading() as db:
            if self._catalog is None or self._opening != self._database.openings:
                self._check_version(db)
                if self._catalog is None or self._catalog.revision != one_value(
                    db, "SELECT revision FROM about"
                ):
                    self._catalog = Catalog(db)
                self._opening = self._database.openings
            yield db, self._catalog

    @contextmanager
    def _writing(self, fiction: bool) -> Iterator[DuckDBPyConnection]:
        with self._database.writing(create_tables) as db:
            self._check_version(db)
            if not fiction and one_value(db, f"SELECT bool_or(fiction) FROM {CUTS}"):
                raise InputError("The practice packet is fiction and cannot change. Use another library.")
            yield db

    @contextmanager
    def _adding(self, progress: Progress | None = None, *, fiction: bool = False) -> Iterator[Intake]:
        with self._writing(fiction) as db:
            count = f"SELECT count(DISTINCT body) FROM {CUTS}"
            before, writer = one_value(db, count), CutWriter(db)
            intake = Intake(writer, progress, fiction=fiction)
            yield intake
            writer.finish()
            intake.report.new_cuts, intake.report.new_cards = writer.added, one_value(db, count) - before

    def _check_version(self, db: DuckDBPyConnection) -> None:
        columns = "SELECT count(*) FROM duckdb_columns() WHERE column_name = 'debater_version'"
        if not one_value(db, columns):
            raise InputError(f"{self.path} is a DuckDB file, but not a library. Give --library another name.")
        if (version := one_value(db, "SELECT debater_version FROM about")) > VERSION:
            raise InputError(
                f"A newer Debater wrote {self.path} (library version {version}; this one reads {VERSION}). "
                "Upgrade Debater."
            )


def _likeness(one: Card, other: Card) -> tuple[bool, ...]:
    return (
        one == other,
        one.origin.source == other.origin.source,
        one.origin.headings == other.origin.headings,
        one.tag == other.tag,
    )
