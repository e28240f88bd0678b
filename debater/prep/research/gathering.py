"""The articles in the folders, files and lists of addresses that a user names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from debater.core.cards import Card
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.text import count_words, one_line
from debater.journal.files import read_text
from debater.journal.paths import is_litter, user_path
from debater.library.cutting import Article, read_article
from debater.library.cutting.sources import MAX_TEXT_BYTES
from debater.library.word import read_document

MAX_SOURCES = 300
MAX_SOURCE_WORDS = 100_000

Read = TypeVar("Read")

_TABLE_SUFFIXES = (".csv", ".tsv")
_TEXT_SUFFIXES = (".txt", ".md", ".url", *_TABLE_SUFFIXES)
_SUFFIXES = (".pdf", ".html", ".htm", ".xhtml", ".docx", *_TEXT_SUFFIXES)
_ADDRESS = re.compile(r"https?://[^\s<>\"“”]+", re.IGNORECASE)
_WORDS_TO_AN_ADDRESS = 25
"""A text with no more words than this for each address is a list of them, perhaps with titles."""


def digest(article: Article) -> str:
    """The same for the same text, whatever its file is called."""
    return digest_of("\n".join(article.paragraphs), 24)


@dataclass
class Gathering:
    """Reads sources one by one. A bad one is named in `skipped`, and the rest go on.

    `fetched` has the pages of earlier runs by address, and `keep` is given each new one.
    """

    fetched: Callable[[str], Article | None]
    keep: Callable[[str, Article], object]
    notify: Callable[[str], object]
    skipped: dict[str, str] = field(default_factory=dict)
    _seen: set[str] = field(default_factory=set)

    def named(self, sources: Iterable[str | os.PathLike[str]]) -> list[Article]:
        """The articles in what the user named, each text once."""
        files: list[tuple[Path, bool]] = []
        addresses: dict[str, bool] = {}
        for source in (os.fspath(each) for each in sources):
            if not source.strip():
                raise InputError(
                    "One of the sources has no name. Give a file, a folder or an https:// address."
                )
            if _ADDRESS.match(source):
                addresses[source] = False
            elif (path := user_path(source)).is_dir():
                if not (found := list(self._under(path))):
                    self.skip(source, "It has no PDF, web page, text or Word file.")
                files += [(each, True) for each in found]
            elif path.is_file():
                files.append((path, False))
            else:
                raise InputError(f"There is no file or folder {source}. Name one, or an https:// address.")
        _check_count(len(files) + len(addresses))
        articles = []
        for path, is_found in files:
            read = self._tried(str(path), partial(_from_file, path))
            if isinstance(read, list):
                # A list that merely lies in a folder may be anybody's, so it leads to no private address.
                listed = dict.fromkeys(read, is_found)
                addresses = listed | addresses if is_found else addresses | listed
            else:
                articles.append(read)
        _check_count(len(articles) + len(addresses))
        pages = [self._page(address, public_only) for address, public_only in addresses.items()]
        return self._new([*articles, *pages])

    def found(self, addresses: Iterable[str]) -> list[Article]:
        """The articles at addresses that a model named, which are never fetched from a private network."""
        return self._new([self._page(address, public_only=True) for address in dict.fromkeys(addresses)])

    def _new(self, articles: Iterable[Article | None]) -> list[Article]:
        new = []
        for article in filter(None, articles):
            if count_words(" ".join(article.paragraphs)) > MAX_SOURCE_WORDS:
                reason = (
                    f"It is over the limit of {MAX_SOURCE_WORDS:,} words. Save the chapters that you need."
                )
                self.skip(article.name, reason)
            elif (text := digest(article)) not in self._seen:
                self._seen.add(text)
                new.append(article)
        return new

    def _page(self, address: str, public_only: bool) -> Article | None:
        if article := self.fetched(address):
            return article
        shown = re.sub(r"//[^/]*@", "//", address, count=1)
        if shown in self.skipped:
            return None
        self.notify(f"Fetching {shown}")
        if article := self._tried(shown, lambda: read_article(address, public_only=public_only)):
            self.keep(address, article)
        return article

    def _tried(self, name: str, read: Callable[[], Read]) -> Read | None:
        try:
            return read()
        except InputError as error:
            self.skip(name, str(error))
            return None

    def skip(self, name: str, reason: str) -> None:
        self.skipped[name] = reason
        self.notify(f"Skipped {name}: {reason}")

    def _under(self, top: Path) -> Iterator[Path]:
        for folder, folders, names in os.walk(top, onerror=lambda e: self.skip(e.filename, f"{e.strerror}.")):
            # A browser saves a page's pictures and scripts in a folder of the page's name.
            assets = {f"{Path(name).stem}_files" for name in names}
            folders[:] = sorted(name for name in folders if name not in assets and not is_litter(name))
            for path in (Path(folder, name) for name in sorted(names) if not is_litter(name)):
                if path.suffix.lower() in _SUFFIXES:
                    yield path
                else:
                    self.skip(str(path), "It is not a PDF, web page, text or Word file. Save it as one.")


def _from_file(path: Path) -> Article | list[str]:
    """The file's article, or its addresses if it is a list of them."""
    suffix = path.suffix.lower()
    if suffix in _TEXT_SUFFIXES and (
        listed := _listed(read_text(path, MAX_TEXT_BYTES), suffix in _TABLE_SUFFIXES)
    ):
        return listed
    if suffix in _TABLE_SUFFIXES:
        raise InputError(
            "It is not a list of addresses. If its rows are cards, add it to the library "
            '("debater evidence add").'
        )
    if suffix == ".docx":
        entries = read_document(path).entries
        if listed := _listed(" ".join(entry.text for entry in entries)):
            return listed
        if any(
            isinstance(each, Card) and each.author and each.read != one_line(each.text) for each in entries
        ):
            raise InputError(
                'It holds cards that are cut already. Add it to the library ("debater evidence add").'
            )
    return read_article(path)


def _listed(text: str, is_table: bool = False) -> list[str]:
    """The addresses in a text that is little else."""
    addresses = list(map(_trimmed, _ADDRESS.findall(re.sub("[,;]", " ", text) if is_table else text)))
    return addresses if count_words(text) <= _WORDS_TO_AN_ADDRESS * len(addresses) else []


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence or the Markdown link around it."""
    address = address.partition("](")[0].rstrip(".,;:]'’")
    return address[:-1] if address.endswith(")") and address.count(")") > address.count("(") else address


def _check_count(sources: int) -> None:
    if sources > MAX_SOURCES:
        raise InputError(
            f"That is {sources:,} sources, over the limit of {MAX_SOURCES} for one run. "
            "Give a part of them; a later run adds to the same files."
        )
