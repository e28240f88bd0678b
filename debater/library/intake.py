"""The cards in the files, folders and zips that a user names."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import counted, one_line
from debater.core.word import says_fiction
from debater.journal.paths import WORD_SUFFIXES
from debater.library.cuts import Filed, body_key
from debater.library.database import SIDE_FILES
from debater.library.filing import filed_rows
from debater.library.finding import FoundFile, files_at, files_in
from debater.library.report import AddReport
from debater.library.rows import MAX_CARD_CHARACTERS
from debater.library.tables import READERS, Row
from debater.library.whereabouts import Destination, Whereabouts
from debater.library.writing import CutWriter, Refiled

MAX_WORD_BYTES = 200_000_000
UNSAVED_SUFFIXES = (".doc", ".odt", ".rtf", ".pages", ".gdoc")
"""Of documents that may hold cards, in a form that cannot be read."""

Progress = Callable[[str, int], None]
"""Called now and then with the file being read and the number of cards found so far."""

_KINDS = "Word (.docx), Parquet, JSON Lines, CSV or zip"
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError)
_LARGEST_NUMBER = 2**31 - 1
_SAMPLE = 5000
"""So many of a table's first cards are enough to know it by."""


@dataclass
class IntakeReport(AddReport):
    """What one addition found and changed, and what it did about files that the library knew."""

    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *self.remarks])


class Intake:
    """Reads cards into a writer, and keeps the report."""

    is_following = False
    """Whether a source loses the cards that its file has lost."""

    def __init__(self, writer: CutWriter, library: Path, progress: Progress | None, fiction: bool) -> None:
        self.report = IntakeReport()
        self.files = Whereabouts(writer)
        self.writer = writer
        self._library, self._progress, self._fiction = library.resolve(), progress, fiction
        self._located = {known.source for known in self.files.known.values()}
        self._bodies = cache(lambda source: {row.body for row in writer.held(source)})

    def library(self, path: Path, rows: Iterable[Row]) -> None:
        """Take in another library's exported rows."""
        cuts = filed_rows(rows, str(path), path.name, self.report)
        self.writer.add(self._checked(self._apart(cuts, path.name), str(path)))
        self.report.files += 1

    def listed(self, paths: Iterable[Path]) -> list[FoundFile]:
        """The files at some paths, each once, without the library's own."""
        own = {f"{self._library}{ending}" for ending in ("", *SIDE_FILES)}
        files = {found.disk: found for path in paths for found in files_at(path, self.skip)}
        return [found for found in files.values() if str(Path(found.shown).resolve()) not in own]

    def take(self, files: Sequence[FoundFile]) -> None:
        """Take in some files and zips."""
        self.files.expect(files)
        for found in files:
            self.file(found)

    def cards(self, cards: Iterable[Card], source: str) -> None:
        """Take in ready-made cards, in order, under this source."""
        self.writer.add(self._checked(_under(cards, source), source))

    def file(self, found: FoundFile) -> None:
        """Take in one file or zip, or report why not."""
        before, analytics = self.report.found, self.report.analytics
        if self._progress:
            self._progress(found.shown, before)
        try:
            if found.suffix == ".zip" and not found.member:
                self._zip(found)
                return
            if found.suffix not in (*WORD_SUFFIXES, *READERS):
                raise InputError(_advice(found.suffix))
            self.read(found)
        except PartlyRead:
            raise
        except (InputError, *_DAMAGE) as error:
            # Part of a file would pass for all of it, so damage after its first card stops everything.
            if self.report.found > before:
                raise PartlyRead(found.shown, _reason(error)) from None
            self.report.analytics = analytics
            self.skip(found.shown, error)

    def read(self, found: FoundFile) -> None:
        """File the cards of a Word file or a table under its source."""
        before, skipped = self.report.found, len(self.report.skipped)
        # Taken first, so that a file saved again meanwhile does not pass for read.
        digest, cuts = found.digest, self._reader(found)
        sample = cache(lambda: [cut.card for cut in islice(cuts(found.name, AddReport()), _SAMPLE)])
        claim = self.files.claim(found, sample, self.is_following)

        def keeps() -> bool:
            return not self.is_following or len(self.report.skipped) > skipped

        checked = self._checked(cuts(claim.source, self.report), found.shown)
        refiled = self.writer.refile(claim.source, checked, keeps)
        self.files.record(
            found, claim.source if claim.source in self.writer.sources else "", "" if refiled.kept else digest
        )
        self.changed(found, claim, refiled)
        if self.report.found > before:
            self.report.files += 1
        elif len(self.report.skipped) == skipped and not self.is_following:
            self.skip(found.shown, "no cards were found in it")

    def changed(self, found: FoundFile, claim: Destination, refiled: Refiled) -> None:
        """Report what reading a file did to its source."""
        remarks = self.report.remarks
        if claim.source != found.name and not claim.was and refiled.new:
            advice = "" if found.disk or found.member else " If it replaces the other, remove that one."
            remarks.append(f'Another source is called {found.name}, so this one is "{claim.source}".{advice}')
        if claim.is_guess and (refiled.recut or claim.source != claim.was):
            remarks.append(f'{claim.source}: taken for the source "{claim.was}", by its name and cards.')
        if refiled.recut:
            remarks.append(f"{claim.source}: took the file's new cut of {counted(refiled.recut, 'card')}.")
        if refiled.corrected:
            remarks.append(
                f"{claim.source}: your corrections to {counted(refiled.corrected, 'card')} still hold."
            )
        if refiled.kept:
            remarks.append(
                f"{claim.source}: kept {counted(refiled.kept, 'card')} that the file no longer has. "
                'To follow deletions too, use "debater evidence sync".'
            )

    def check_found(self) -> None:
        """Raise an error if there were no cards at all."""
        if not self.report.found:
            advice = "No cards were found. Add Word files, or rows in Parquet, JSON Lines or CSV."
            raise InputError("\n".join([advice, *self.report.skipped_lines()]))

    def finish(self) -> None:
        """Write whatever is waiting, and complete the report."""
        self.files.finish()
        self.writer.finish()
        self.report.new_cuts, self.report.new_cards = self.writer.added, self.writer.new_bodies()

    def _reader(self, found: FoundFile) -> Callable[[str, AddReport], Iterable[Filed]]:
        """What gives a file's cuts under any source's name."""

        def rows(source: str, report: AddReport) -> Iterator[Filed]:
            with found.opened() as file:
                cuts = filed_rows(READERS[found.suffix](file, found.size), found.shown, source, report)
                yield from self._apart(cuts, source)

        if found.suffix in READERS:
            return rows
        from debater.library.word import read_cards

        if found.size > MAX_WORD_BYTES:
            raise InputError(f"it is over the limit of {MAX_WORD_BYTES // 10**6} MB; split it")
        with found.opened() as file:
            cards = read_cards(file.read(), found.name)
        return lambda source, _: _under(cards, source)

    def _apart(self, cuts: Iterable[Filed], carrier: str) -> Iterator[Filed]:
        """An export's cuts. One that names a file of ours, which lacks it, is from another of that name."""
        for card, place in cuts:
            source = card.origin.source
            if (
                source != carrier
                and source in self._located
                and body_key(card.id) not in self._bodies(source)
            ):
                yield Filed(card.but(origin=card.origin.but(source=f"{carrier}/{source}")), place)
            else:
                yield Filed(card, place)

    def _zip(self, found: FoundFile) -> None:
        with found.opened() as file, zipfile.ZipFile(file) as archive:
            files = files_in(archive, found)
            members = {each.member for each in files}
            self.files.missing.update(
                known
                for known in self.files.known.values()
                if found.disk and known.disk == found.disk and known.member not in members
            )
            self.take(files)

    def _checked(self, cuts: Iterable[Filed], shown: str) -> Iterator[Filed]:
        for cut in cuts:
            if fault := self._fault(cut.card):
                self.skip(f'"{one_line(cut.card.tag[:60])}" in {shown}', fault)
                continue
            self.report.found += 1
            if self._progress and not self.report.found % 1000:
                self._progress(shown, self.report.found)
            yield cut

    def _fault(self, card: Card) -> str:
        origin = card.origin
        if not self._fiction and (origin.fiction or says_fiction(card.cite)):
            return "it is fiction from the practice packet, which never mixes with real cards"
        if len(card.text) + len(card.tag) + len(card.cite) > MAX_CARD_CHARACTERS:
            return f"it is over the limit of {MAX_CARD_CHARACTERS:,} characters for one card"
        if not any(map(str.isalnum, card.text)):
            return "its body has no words"
        if not (
            0 <= (card.year or 0) <= 9999
            and 0 <= (origin.season or 0) <= 9999
            and 0 <= origin.reads <= _LARGEST_NUMBER
        ):
            return "its year or its count of readers is out of range"
        try:
            "".join(
                [
                    card.tag,
                    card.cite,
                    card.author,
                    card.text,
                    origin.source,
                    origin.event,
                    origin.group,
                    *origin.headings,
                ]
            ).encode()
        except UnicodeEncodeError:
            return "its text has a broken character"
        return ""

    def skip(self, name: object, cause: str | Exception) -> None:
        """Report something as left out."""
        self.report.skipped.append((str(name), _reason(cause)))


class PartlyRead(InputError):
    """A file failed after some of its cards were taken."""

    def __init__(self, shown: str, reason: str) -> None:
        super().__init__(f"Cannot read all of {shown}: {reason}. Nothing was added.")
        self.shown, self.reason = shown, reason


def _reason(cause: str | Exception) -> str:
    if isinstance(cause, str | InputError):
        return str(cause).rstrip(".")
    return getattr(cause, "strerror", None) or "it is damaged; download or save it again"


def _advice(suffix: str) -> str:
    if suffix in UNSAVED_SUFFIXES:
        return "save it as .docx first"
    if suffix in (".pdf", ".html", ".htm", ".txt", ".md"):
        return (
            'it is not a Word file of cards; if it is an article, cut a card from it ("debater evidence cut")'
        )
    if suffix == ".duckdb":
        return "to add another library, name its file itself"
    if suffix in (".xlsx", ".xls", ".ods"):
        return "save it as CSV first"
    return "it is a zip inside a zip; unpack the outer one" if suffix == ".zip" else f"it is not {_KINDS}"


def _under(cards: Iterable[Card], source: str) -> Iterator[Filed]:
    for place, card in enumerate(cards):
        is_named = card.origin.source == source
        yield Filed(card if is_named else card.but(origin=card.origin.but(source=source)), place)
