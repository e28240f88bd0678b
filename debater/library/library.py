"""A library of cards in one DuckDB file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from debater.core.cards import Card, Span
from debater.core.errors import InputError
from debater.core.sides import Side, side_called
from debater.core.text import counted, one_line
from debater.journal import Playbook
from debater.journal.files import home
from debater.journal.paths import user_path
from debater.library.answers import FoundAnswer, find_answers
from debater.library.browsing import PER_PAGE, Listing, cards_page, in_turn, sources_page
from debater.library.catalog import Catalog, Filters
from debater.library.cites import check_years
from debater.library.cuts import PAGE, VERSION, Filed, numbers_where
from debater.library.ducksearch import check_installed
from debater.library.editing import CardEdit
from debater.library.finding import upload_at
from debater.library.index import literal
from debater.library.intake import Intake, PartlyRead, Progress
from debater.library.naming import source_named
from debater.library.opening import LibraryFile
from debater.library.practice import packet_digest, packet_files, practice_packet
from debater.library.repairing import Repair, RepairReport
from debater.library.report import AddReport
from debater.library.rows import event_named, export_row
from debater.library.searching import search
from debater.library.showing import WholeCard, whole_card
from debater.library.syncing import Syncing, SyncReport, checked_folder
from debater.library.whereabouts import source_paths
from debater.library.writing import CutWriter, arrivals

if TYPE_CHECKING:
    from debater.models import Calls

ENGINES = ("bm25", "ducksearch")
MAX_TOP = 10_000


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
    def can_change(self) -> bool:
        """False for the practice packet, and for a file that ducksearch built."""
        with self._file.reading() as open_:
            return not open_ or (isinstance(open_.catalog, Catalog) and not open_.catalog.is_fiction)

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
        filters = _filters(top, side, since, until, event, source)
        return search(self._file, query, top, filters, self.engine, embeddings)

    def answers(
        self,
        target: str | Card,
        top: int = 10,
        *,
        supports: bool = False,
        side: Side | str | None = None,
        since: int | None = None,
        until: int | None = None,
        event: str | None = None,
        source: str | None = None,
        model: str | None = None,
        calls: "Calls | None" = None,
        playbook: Playbook | None = None,
    ) -> list[FoundAnswer]:
        """The cards most likely to be against a claim or a card, or with `supports` for it, each with why.

        There may be fewer than `top`. The filters are those of `search`. A capable `model` is right far more
        often than the signs that code goes by, and takes two calls.
        """
        from debater.library.asking import ask_for_answers
        from debater.models import Calls, parse_model, run_sync

        filters = _filters(top, side, since, until, event, source)
        reader = parse_model(model) if model else None
        if not reader or reader.profile.small:
            return find_answers(self._file, target, top, filters, supports=supports)
        asking = (reader, calls or Calls(), playbook or Playbook())
        return run_sync(ask_for_answers(self._file, target, top, filters, supports, *asking))

    def show(self, card_id: str) -> WholeCard:
        """One card with its other cuts and its corrections. The start of an id will do."""
        with self._file.reading() as open_:
            return whole_card(open_, card_id, self.path)

    def browse(
        self, source: str | None = None, *headings: str, page: int = 1, per_page: int = PER_PAGE
    ) -> Listing:
        """A page of the sources, or of the headings and cards under a source and some of its headings."""
        if source is None:
            if headings:
                raise InputError("A heading belongs to a source. Name the source first.")
            return sources_page(self.sources(), page, per_page)
        name = self._source(source)
        with self._file.reading() as open_:
            assert open_
            return cards_page(open_, name, headings, page, per_page)

    def edit(
        self,
        card_id: str,
        *,
        tag: str | None = None,
        cite: str | None = None,
        author: str | None = None,
        year: int | None = None,
        side: Side | str | None = None,
        headings: str | Sequence[str] | None = None,
        highlight: str | Sequence[str | Span] | None = None,
        source: str | None = None,
        everywhere: bool | None = None,
    ) -> WholeCard:
        """Correct every cut of a card, or those in one source. Its body never changes.

        A cite gives the author and year, unless they are given too. `side="none"` makes it unknown.
        `highlight` quotes the words to read, as in `["Fares fell", "by a third … last year"]`, or gives
        their offsets. Without `source`, headings change only in the source of the cut that `show` gives.
        `everywhere=True` starts from the cut in `source`, and corrects the others too.
        """
        self._check_can_change()
        card_id, name = self.show(card_id).card.id, None if source is None else self._source(source)
        cuts = sorted(self.cuts(card_id), key=lambda cut: cut.origin.source != name)
        if name not in (None, cuts[0].origin.source):
            raise InputError(f'"{name}" has no cut of {card_id}. "debater evidence show" lists its sources.')
        edit = CardEdit(tag, cite, author, year, side, headings, highlight)
        correction = edit.correction(cuts, name is None if everywhere is None else everywhere)
        if correction.changes:
            with self._writing() as writer:
                writer.correct(card_id, [*writer.corrections.of(card_id), correction])
        return self.show(card_id).from_source(cuts[0].origin.source)

    def undo(self, card_id: str, steps: int = 1) -> WholeCard:
        """Take back a card's last edit, or its last few."""
        self._check_can_change()
        card_id = self.show(card_id).card.id
        with self._writing() as writer:
            made = writer.corrections.of(card_id)
            if not 1 <= steps <= len(made):
                advice = f"Undo from 1 to {len(made)}." if made else "It is as its source filed it."
                raise InputError(f"{card_id} has {counted(len(made), 'edit')} to undo. {advice}")
            writer.correct(card_id, made[:-steps])
        return self.show(card_id)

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
            return [Source(*row) for row in self._file.sources(open_)] if open_ else []

    def add(self, *paths: str | PathLike[str], progress: Progress | None = None) -> AddReport:
        """Add the cards in files, folders, zips and libraries. If it fails or finds none, nothing changes."""
        places = [user_path(path) for path in paths]
        for path in places:
            if not path.exists():
                raise InputError(f"There is no file or folder {path}. Check the path. Nothing was added.")
        libraries = [
            path
            for path in places
            if path.suffix.lower() in (".duckdb", ".db") and path.resolve() != self.path.resolve()
        ]
        with self._adding(progress) as intake:
            intake.take(intake.listed(path for path in places if path not in libraries))
            for path in libraries:
                intake.library(path, Library(path).export())
            intake.check_found()
        return intake.report

    def add_upload(self, path: str | PathLike[str], name: str) -> AddReport:
        """Add the cards in a temporary copy of a file, under the name that its sender gave it."""
        with self._adding() as intake:
            intake.take([upload_at(Path(path), name)])
            intake.check_found()
        return intake.report

    def add_cards(self, cards: Iterable[Card], source: str) -> AddReport:
        """Add cards under a source's name, after any that it has. If it fails, nothing changes."""
        name = _new_source(source)
        with self._adding() as intake:
            intake.cards(cards, name)
        return intake.report

    def replace_source(self, cards: Iterable[Card], source: str) -> AddReport:
        """Make a source hold just these cuts, in this order, with their corrections, or change nothing."""
        name, cards = _new_source(source), list(cards)
        with self._adding() as intake:
            intake.writer.remove(name)
            intake.files.forget_source(name)
            intake.cards(cards, name)
        return intake.report

    def sync(
        self, folder: str | PathLike[str], *, dry_run: bool = False, progress: Progress | None = None
    ) -> SyncReport:
        """Make a folder's sources hold what its files now do. A file that cannot be read keeps its cards."""
        place = checked_folder(folder)
        unreadable: dict[str, str] = {}
        while True:
            try:
                with self._file.writing(fiction=False) as db:
                    syncing = Syncing(CutWriter(db), self.path, progress, False)
                    report = syncing.follow(place, unreadable)
                    if dry_run:
                        raise _RollBack
                    syncing.finish()
            except PartlyRead as error:
                unreadable[error.shown] = error.reason
                continue
            except _RollBack:
                report.dry_run = True
            return report

    def repair(self, *, dry_run: bool = False, progress: Progress | None = None) -> RepairReport:
        """Split each body that has another card glued into it, as an import now does."""
        if not dry_run:
            self._check_can_change()
        repair = Repair(dry_run)
        for cuts in self._bodies():
            for card, _ in cuts:
                repair.check(card)
                if progress and not repair.report.checked % PAGE:
                    progress(card.origin.source, repair.report.checked)
        if repair.report.split and not dry_run:
            with self._writing() as writer:
                repair.mend(writer)
        return repair.report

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
                for at in range(0, len(numbers), PAGE)
                for cut in catalog.fetch(db, numbers[at : at + PAGE])
            ]

    def remove(self, source: str) -> int:
        """Remove a source's cuts, and say how many. A card stays if another source has it too."""
        name = self._source(source)
        with self._adding() as intake:
            intake.files.forget_source(name)
            return len(intake.writer.remove(name))

    def close(self) -> None:
        """Let go of the file now, not after two idle seconds. The library stays usable."""
        self._file.database.close()

    def _source(self, name: str) -> str:
        with self._file.reading() as open_:
            found = open_ and source_named(
                name, [each for each, _ in self._file.sources(open_)], source_paths(open_.db)
            )
        if found is None:
            raise InputError(f'{self.path} has no source "{name}". "debater evidence sources" lists them.')
        return found

    def _bodies(self) -> Iterator[list[Filed]]:
        with self._file.reading() as open_:
            if not open_:
                return
            catalog = open_.catalog
            order = in_turn(catalog, arrivals(open_.db)) if isinstance(catalog, Catalog) else catalog.order()

        def cuts() -> Iterator[Filed]:
            for start in range(0, len(order), PAGE):
                with self._file.database.reading() as db:
                    page = catalog.fetch(db, order[start : start + PAGE].tolist())
                yield from page

        for _, same in groupby(cuts(), lambda cut: cut.card.id):
            yield list(same)

    def _check_can_change(self) -> None:
        with self._file.reading() as open_:
            if open_:
                self._file.check_can_change(open_.db)

    @contextmanager
    def _writing(self) -> Iterator[CutWriter]:
        with self._file.writing(fiction=False) as db:
            writer = CutWriter(db)
            yield writer
            writer.finish()

    @contextmanager
    def _adding(self, progress: Progress | None = None, *, fiction: bool = False) -> Iterator[Intake]:
        with self._file.writing(fiction) as db:
            intake = Intake(CutWriter(db), self.path, progress, fiction)
            yield intake
            intake.finish()


class _RollBack(Exception):
    """Ends a dry run's transaction with nothing kept."""


def _filters(
    top: int, side: str | None, since: int | None, until: int | None, event: str | None, source: str | None
) -> Filters:
    if not 0 <= top <= MAX_TOP:
        raise InputError(f"Cannot return {top} cards. Ask for up to {MAX_TOP:,}.")
    named = side_called(side) if side else None
    check_years(since, until)
    event = event_named(event or "") or None
    return Filters(named, since, until, event, one_line(source or "") or None)


def _new_source(name: str) -> str:
    if not one_line(name):
        raise InputError("The cards need a source. Give a name to find and remove them by.")
    return one_line(name)
