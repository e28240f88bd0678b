"""A library of cards in one DuckDB file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from os import PathLike
from typing import Any, NamedTuple

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.sides import Side, side_named
from debater.core.text import one_line
from debater.journal.files import home
from debater.journal.paths import user_path
from debater.library.catalog import Catalog, Filters
from debater.library.cites import check_years
from debater.library.cuts import CUTS, VERSION, CutWriter, Filed, numbers_where, one_value
from debater.library.ducksearch import check_installed
from debater.library.index import literal
from debater.library.intake import Intake, Progress
from debater.library.naming import source_named
from debater.library.opening import LibraryFile
from debater.library.practice import packet_digest, packet_files, practice_packet
from debater.library.report import AddReport
from debater.library.rows import event_named, export_row
from debater.library.searching import search

ENGINES = ("bm25", "ducksearch")
MAX_TOP = 10_000

_PAGE = 500


class Source(NamedTuple):
    """A file or data set that cards came from."""

    name: str
    cards: int


class Library:
    """The cards in a file, or in the user's own library. The file is made when the first cards are added.

    Threads and processes can search one library at once. `engine="ducksearch"` ranks with ducksearch itself.
    """

    def __init__(self, path: str | PathLike[str] | None = None, *, engine: str = "bm25") -> None:
        if engine not in ENGINES:
            raise InputError(f'There is no search engine called "{engine}". Choose {" or ".join(ENGINES)}.')
        if engine == "ducksearch":
            check_installed()
        self.engine = engine
        self.path = (user_path(path) if path else home() / "library.duckdb").absolute()
        self._file = LibraryFile(self.path)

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

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,), {"engine": self.engine}

    def __len__(self) -> int:
        """The number of distinct bodies."""
        with self._file.reading() as open_:
            return open_.catalog.cards if open_ else 0

    @property
    def is_practice(self) -> bool:
        """Whether its cards are the practice packet's fiction."""
        with self._file.reading() as open_:
            return bool(open_ and open_.catalog.is_fiction)

    @property
    def latest_year(self) -> int | None:
        """The year that its newest evidence is from, or None if no card has a year."""
        if self.is_practice:
            return practice_packet().year
        with self._file.reading() as open_:
            return open_.catalog.latest_year(open_.db) if open_ else None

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
        check_years(since, until)
        filters = Filters(
            side_named(side or ""), since, until, event_named(event or "") or None, source or None
        )
        return search(self._file, query, top, filters, self.engine, embeddings)

    def cuts(self, card_id: str) -> list[Card]:
        """Every cut of a body, the most favoured first."""
        with self._file.reading() as open_:
            return open_.catalog.cuts(open_.db, card_id) if open_ else []

    def beside(self, card: Card) -> list[Card]:
        """This cut and the run of cards around it under the same hat, in their source's order."""
        with self._file.reading() as open_:
            return open_.catalog.beside(open_.db, card) if open_ else []

    def cards(self) -> Iterator[Card]:
        """One cut of each body, in the order they were added."""
        return (cuts[0].card for cuts in self._bodies())

    def export(self) -> Iterator[dict[str, Any]]:
        """Each card as plain data, with its other cuts. As JSON Lines, `add` reads them back unchanged."""
        return map(export_row, self._bodies())

    def sources(self) -> list[Source]:
        """Where the cards came from, by name."""
        with self._file.reading() as open_:
            return [Source(*row) for row in open_.catalog.sources(open_.db)] if open_ else []

    def add(self, *paths: str | PathLike[str], progress: Progress | None = None) -> AddReport:
        """Add the cards in files, folders, zips and libraries. If it fails or finds none, nothing changes."""
        places = [user_path(path) for path in paths]
        for path in places:
            if not path.exists():
                raise InputError(f"There is no file or folder {path}. Check the path. Nothing was added.")
        with self._adding(progress) as intake:
            for path in places:
                if path.suffix.lower() in (".duckdb", ".db") and path.resolve() != self.path.resolve():
                    intake.library(path, Library(path).export())
                else:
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

    def replace_source(self, cards: Iterable[Card], source: str) -> AddReport:
        """Make a source hold just these cuts, in this order. If it fails, nothing changes."""
        if not one_line(source):
            raise InputError("The cards need a source. Give a name to find and remove them by.")
        cards = list(cards)
        with self._adding() as intake:
            intake.cards(cards, source, replace=True)
        return intake.report

    def filed(self, source: str) -> list[Card]:
        """Every cut of one source, in its order."""
        name = self._source(source)
        with self._file.reading() as open_:
            assert open_
            db, catalog = open_
            numbers = (
                numbers_where(db, f"source = {literal(name)}")
                if isinstance(catalog, Catalog)
                else catalog.order().tolist()
            )
            return [
                cut.card
                for at in range(0, len(numbers), _PAGE)
                for cut in catalog.fetch(db, numbers[at : at + _PAGE])
            ]

    def remove(self, source: str) -> int:
        """Remove a source's cuts, and say how many. A card stays if another source has it too."""
        name = self._source(source)
        with self._file.writing(fiction=False) as db:
            writer = CutWriter(db)
            removed = writer.remove(name)
            writer.finish()
        return removed

    def close(self) -> None:
        """Let go of the file now, not after two idle seconds. The library stays usable."""
        self._file.database.close()

    def _source(self, name: str) -> str:
        if (found := source_named(name, [each.name for each in self.sources()], {})) is None:
            raise InputError(f'{self.path} has no source "{name}". "debater evidence sources" lists them.')
        return found

    def _bodies(self) -> Iterator[list[Filed]]:
        with self._file.reading() as open_:
            if not open_:
                return
        catalog = open_.catalog
        order = catalog.order()

        def cuts() -> Iterator[Filed]:
            for start in range(0, len(order), _PAGE):
                with self._file.database.reading() as db:
                    page = catalog.fetch(db, order[start : start + _PAGE].tolist())
                yield from page

        for _, same in groupby(cuts(), lambda cut: cut.card.id):
            yield list(same)

    @contextmanager
    def _adding(self, progress: Progress | None = None, *, fiction: bool = False) -> Iterator[Intake]:
        with self._file.writing(fiction) as db:
            count = f"SELECT count(DISTINCT body) FROM {CUTS}"
            before, writer = one_value(db, count), CutWriter(db)
            intake = Intake(writer, self.path, progress, fiction)
            yield intake
            writer.finish()
            intake.report.new_cuts, intake.report.new_cards = (
                writer.added,
                max(0, one_value(db, count) - before),
            )
