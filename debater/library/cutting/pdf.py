"""A PDF's paragraphs, put back together from its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2

from debater.core.errors import InputError
from debater.core.text import one_line
from debater.library.cutting.article import FILE_DATED, Article
from debater.library.cutting.surroundings import surroundings
from debater.library.cutting.typesetting import BREAK, mended, raised

MAX_PAGES = 2000

# PDFium puts one of these for a hyphen that ends a line.
_LINE_END_HYPHEN = "[\x02\ufffe]"
_SENTENCE_ENDS = re.compile(r"[.!?:][\"'”’)\]\d]*$")
_PLACEHOLDER = re.compile(
    r"(?i)\(?(?:anonymous|unknown|untitled|unspecified|user|admin|administrator|owner|author)\)?"
    r"|microsoft (?:word|office).*|.*\.(?:docx?|pdf|indd|tex|dvi|qxd)"
)


class _PrintedLine(NamedTuple):
    text: str
    left: float
    bottom: float
    height: float


def read_pdf(data: bytes, name: str) -> Article:
    """The text without running heads and page numbers, and the file's own title, author and date."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{name} is over the limit of {MAX_PAGES:,} pages. Save the part you need.")
            about = {key: one_line(text) for key, text in document.get_metadata_dict().items()}
            pages = [list(_lines(page.get_textpage())) for page in document]
    except pypdfium2.PdfiumError:
        raise InputError(f"{name} is damaged or has a password. Save it again with no password.") from None
    author, title = ("" if _PLACEHOLDER.fullmatch(about[key]) else about[key] for key in ("Author", "Title"))
    made = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", about["CreationDate"])
    body, furniture = _body_and_furniture(pages)
    paragraphs = mended(list(_paragraphs(body)))
    return Article(
        paragraphs=tuple(paragraphs),
        surroundings=surroundings([title, *furniture], paragraphs),
        authors=tuple(filter(None, re.split(r"; ?| and ", author))),
        title=title,
        date=FILE_DATED + "-".join(made.groups()) if made else "",
    )


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[_PrintedLine]:
    last = page.count_chars() - 1
    for found in re.finditer(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?", page.get_text_range()):
        left, bottom, _, top = page.get_charbox(min(found.start(), last), loose=True)
        printed = _with_raised_figures(found.group(), found.start(), page)
        if text := one_line(re.sub(_LINE_END_HYPHEN, BREAK, printed)):
            yield _PrintedLine(text, left, bottom, top - bottom)


def _with_raised_figures(line: str, start: int, page: pypdfium2.PdfTextPage) -> str:
    """The line with its note marks and powers told from the figures that they follow."""
    last = page.count_chars() - 1

    def is_raised(index: int, base: int) -> bool:
        (_, bottom, _, top), (_, floor, _, ceiling) = (
            page.get_charbox(min(start + each, last), loose=True) for each in (index, base)
        )
        height: float = ceiling - floor
        return bool(top - bottom < 0.85 * height and bottom - floor > 0.2 * height)

    def set_apart(found: re.Match[str]) -> str:
        base = found.start()
        first = next((at for at in range(base + 1, found.end()) if is_raised(at, base)), None)
        if first is None or not is_raised(found.end() - 1, base):
            return found.group()
        return line[base:first] + raised(line[first : found.end()], line[:first])

    return re.sub(r"(?<!\S)\S+\d(?!\w)", set_apart, line)


def _body_and_furniture(pages: list[list[_PrintedLine]]) -> tuple[list[_PrintedLine], list[str]]:
    """The lines of the text, and one of each running head or foot."""

    def edges(page: list[_PrintedLine]) -> list[_PrintedLine]:
        by_height = sorted(page, key=lambda line: line.bottom)
        return by_height[:2] + by_height[-2:]

    def shape(line: _PrintedLine) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    repeats = Counter(each for page in pages for each in set(map(shape, edges(page))))
    kept = []
    running: dict[str, str] = {}
    for page in pages:
        often = max(2, len(pages) // 4)
        furniture = [line for line in edges(page) if repeats[shape(line)] >= often or shape(line)[0] == "0"]
        kept += [line for line in page if line not in furniture]
        for line in furniture:
            running.setdefault(shape(line)[0], line.text)
    return kept, list(running.values())


def _paragraphs(lines: list[_PrintedLine]) -> Iterator[str]:
    if not lines:
        return
    steps = [above.bottom - line.bottom for above, line in pairwise(lines) if above.bottom > line.bottom]
    step = sorted(steps)[len(steps) // 4] if steps else 0
    width = median(len(line.text) for line in lines)
    paragraph = [lines[0].text]
    for above, line in pairwise(lines):
        has_ended = _SENTENCE_ENDS.search(above.text) is not None
        is_spaced = above.bottom - line.bottom > 1.25 * step
        is_indented = 0.7 * line.height < line.left - above.left < 5 * line.height
        is_short = len(above.text) < 0.7 * width
        if (has_ended and (is_spaced or is_indented or is_short)) or (is_spaced and is_short):
            yield " ".join(paragraph)
            paragraph = []
        paragraph.append(line.text)
    yield " ".join(paragraph)
