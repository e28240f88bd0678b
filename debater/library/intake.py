"""The cards in the files, folders and zips that a user names."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import counted, one_line
from debater.core.word import says_fiction
from debater.library.cuts import CutWriter, Filed
from debater.library.database import SIDE_FILES
from debater.library.filing import filed_rows
from debater.library.report import AddReport
from debater.library.rows import MAX_CARD_CHARACTERS
from debater.library.tables import READERS, Row

MAX_ZIP_FILES = 50_000
MAX_ZIP_BYTES = 20_000_000_000
MAX_ZIP_RATIO = 200
MAX_WORD_BYTES = 200_000_000

Progress = Callable[[str, int], None]
"""Called now and then with the file being read and the number of cards found so far."""

_KINDS = "Word (.docx), Parquet, JSON Lines, CSV or zip"
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError)
_LARGEST_NUMBER = 2**31 - 1


class Intake:
    """Reads cards into a writer, and keeps the report."""

    def __init__(self, writer: CutWriter, library: Path, progress: Progress | None, fiction: bool) -> None:
        self.report = AddReport()
        self._writer, self._library, self._progress, self._fiction = (
            writer,
            library.resolve(),
            progress,
            fiction,
        )

    def library(self, path: Path, rows: Iterable[Row]) -> None:
        """Take in another library's exported rows."""
        self._writer.add(self._checked(filed_rows(rows, str(path), path.name, self.report), str(path)))
        self.report.files += 1

    def path(self, path: Path) -> None:
        """Take in a file, a zip or everything under a folder."""
        if not path.is_dir():
            self._disk_file(path)
            return
        for folder, folders, names in os.walk(path, onerror=lambda error: self._skip(error.filename, error)):
            folders[:] = sorted(name for name in folders if not _is_litter(name))
            for name in folders:
                if Path(folder, name).is_symlink():
                    self._skip(Path(folder, name), "it is a link to a folder; name that folder itself")
            for name in sorted(names):
                if not _is_litter(name):
                    self._disk_file(Path(folder, name))

    def cards(self, cards: Iterable[Card], source: str, replace: bool = False) -> None:
        """Take in ready-made cards, in order, under this source."""
        source = one_line(source)
        if replace:
            self._writer.remove(source)
        named = (
            card if card.origin.source == source else card.but(origin=card.origin.but(source=source))
            for card in cards
        )
        self._writer.add(self._checked((Filed(card, place) for place, card in enumerate(named)), source))

    def _disk_file(self, path: Path) -> None:
        if str(path.resolve()).removeprefix(str(self._library)) in ("", *SIDE_FILES):
            return
        if path.is_file():
            self._file(str(path), path.name, path.stat().st_size, lambda: path.open("rb"))
        else:
            self._skip(path, "it is not an ordinary file")

    def _file(
        self, shown: str, name: str, size: int, opened: Callable[[], IO[bytes]], zipped: bool = False
    ) -> None:
        suffix, name = PurePosixPath(name).suffix.lower(), one_line(name)
        found, analytics, skipped = self.report.found, self.report.analytics, len(self.report.skipped)
        if self._progress:
            self._progress(shown, found)
        try:
            if suffix == ".zip" and not zipped:
                self._zip(shown, size, opened)
                return
            if suffix in (".docx", ".docm"):
                self._word(name, size, opened)
            elif suffix in READERS:
                with opened() as file:
                    self._writer.add(
                        self._checked(
                            filed_rows(READERS[suffix](file, size), shown, name, self.report), shown
                        )
                    )
            else:
                raise InputError(_advice(suffix))
        except _PartlyRead:
            raise
        except (InputError, *_DAMAGE) as error:
            # Part of a file would pass for all of it, so damage after its first card stops everything.
            if self.report.found > found:
                raise _PartlyRead(
                    f"Cannot read all of {shown}: {_reason(error)}. Nothing was added."
                ) from None
            self.report.analytics = analytics
            self._skip(shown, error)
        if self.report.found > found:
            self.report.files += 1
        elif len(self.report.skipped) == skipped:
            self._skip(shown, "no cards were found in it")

    def _word(self, name: str, size: int, opened: Callable[[], IO[bytes]]) -> None:
        from debater.library.word import read_cards

        if size > MAX_WORD_BYTES:
            raise InputError(f"it is over the limit of {MAX_WORD_BYTES // 10**6} MB; split it")
        with opened() as file:
            self.cards(read_cards(file.read(), name), name)

    def _zip(self, shown: str, size: int, opened: Callable[[], IO[bytes]]) -> None:
        with opened() as file, zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            unpacked = sum(member.file_size for member in members)
            if len(members) > MAX_ZIP_FILES or unpacked > min(MAX_ZIP_BYTES, 10**7 + MAX_ZIP_RATIO * size):
                raise InputError(
                    f"it unpacks to {counted(len(members), 'file')} of {unpacked / 1e6:,.0f} MB, "
                    "over the limit for a zip; unpack it and add the folder"
                )
            if not members:
                raise InputError("it is empty")
            for member in sorted(members, key=lambda member: member.filename):
                parts = member.filename.replace("\\", "/").split("/")
                inside = f"{shown}/{member.filename}"
                if any(map(_is_litter, parts)):
                    continue
                if member.flag_bits & 1:
                    self._skip(inside, "it needs a password; unpack it and add the folder")
                else:
                    self._file(
                        inside, parts[-1], member.file_size, partial(archive.open, member), zipped=True
                    )

    def _checked(self, cuts: Iterable[Filed], shown: str) -> Iterator[Filed]:
        for cut in cuts:
            if fault := self._fault(cut.card):
                self._skip(f'"{one_line(cut.card.tag[:60])}" in {shown}', fault)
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

    def _skip(self, name: object, cause: str | Exception) -> None:
        self.report.skipped.append((str(name), _reason(cause)))


class _PartlyRead(InputError):
    """A file failed after some of its cards were taken."""


def _reason(cause: str | Exception) -> str:
    if isinstance(cause, str | InputError):
        return str(cause).rstrip(".")
    return getattr(cause, "strerror", None) or "it is damaged; download or save it again"


def _advice(suffix: str) -> str:
    if suffix in (".doc", ".odt", ".rtf", ".pages", ".gdoc"):
        return "save it as .docx first"
    if suffix in (".pdf", ".html", ".htm", ".txt", ".md"):
        return 'to cut a card from an article, use "debater evidence cut"'
    if suffix == ".duckdb":
        return "to add another library, name its file itself"
    if suffix in (".xlsx", ".xls", ".ods"):
        return "save it as CSV first"
    return "it is a zip inside a zip; unpack the outer one" if suffix == ".zip" else f"it is not {_KINDS}"


def _is_litter(name: str) -> bool:
    """Whether Word or the operating system left it there."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in (
        "__MACOSX",
        "Thumbs.db",
        "desktop.ini",
    )
