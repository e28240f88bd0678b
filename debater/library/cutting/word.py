"""An article that was saved as a Word file."""

import io
import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from debater.library.cutting.article import Article
from debater.library.cutting.plain import read_plain
from debater.library.word.archive import W, opened
from debater.library.word.paragraphs import read_paragraphs

_MARGINS = ("header1", "header2", "header3", "footer1", "footer2", "footer3", "footnotes")
_MOST_MARGIN_BYTES = 2_000_000
_FIRST_NOTES = 3
"""An author's note is among these, if there is one."""


def read_word(data: bytes, name: str) -> Article:
    """The document's paragraphs, with its headers, footers and first footnotes as their surroundings."""
    with opened(data, name) as archive:
        text = "\n\n".join(paragraph.text for paragraph in read_paragraphs(archive))
        return read_plain(text, list(_margins(data)))


def _margins(data: bytes) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        parts = {re.sub(r"^word/|\.xml$", "", part.filename): part for part in file.infolist()}
        for margin in _MARGINS:
            if margin in parts and parts[margin].file_size <= _MOST_MARGIN_BYTES:
                root = etree.fromstring(file.read(parts[margin]), etree.XMLParser(resolve_entities=False))
                lines = [line for line in map(_text, root.iter(W + "p")) if line.strip()]
                yield from lines[:_FIRST_NOTES] if margin == "footnotes" else lines


def _text(paragraph: etree._Element) -> str:
    return "".join(each.text or " " for each in paragraph.iter(W + "t", W + "tab", W + "br"))
