"""The blocks of text that a reader sees on a web page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from lxml import html

from debater.core.text import one_line
from debater.library.cutting.typesetting import NOTE_MARK, raised

_ASIDES = frozenset(("aside", "figure", "footer"))
_BLOCKS = _ASIDES | frozenset(
    """address article blockquote body dd div dl dt figcaption h1 h2 h3 h4 h5 h6 header hr li main ol p pre
    section table td th tr ul""".split()  # noqa: SIM905
)
_UNSEEN = frozenset("button head iframe nav noscript script select style svg template".split())  # noqa: SIM905
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_MENU_ROLES = ("menu", "menubar", "navigation", "search")
_PROFILE = re.compile(r"author|byline|people|profile|staff|expert|contributor", re.IGNORECASE)
_WAY_BACK = re.compile(r"(?:return|back)(?: to (?:the )?(?:text|content|article))?|[↩↑^]\W?", re.IGNORECASE)


@dataclass(frozen=True)
class PageBlock:
    text: str
    printed: str
    """The text with its note marks."""
    is_aside: bool
    is_menu: bool
    is_note: bool


class _PageText(NamedTuple):
    text: str = ""
    within: frozenset[str] = frozenset()
    """Any of "aside", "li", "menu", "mark", "sup" and "note"."""


def visible_blocks(root: html.HtmlElement) -> list[PageBlock]:
    """The page's paragraphs, headings and other lines, in order, without the marks that point to notes."""
    notes = {link.get("href", "").partition("#")[2] for link in root.iter("a") if _is_note_mark(link)} - {""}
    runs = groupby(_pieces(root, frozenset(), notes), key=lambda piece: piece is None)
    blocks = (_block([piece for piece in run if piece]) for is_edge, run in runs if not is_edge)
    return [block for block in blocks if block.text]


def _block(pieces: list[_PageText]) -> PageBlock:
    parts, printed = [""], []
    for piece in (each for each in pieces if each.text):
        if "mark" in piece.within:
            parts.append(" " * (piece.text[-1:].isspace() and "," not in piece.text))
        else:
            parts.append(raised(piece.text, "".join(parts[-8:])) if "sup" in piece.within else piece.text)
        printed.append(parts[-1] if parts[-1].strip() else piece.text)
    worded = [piece.within for piece in pieces if any(map(str.isalnum, piece.text))]
    return PageBlock(
        text=one_line("".join(parts).replace("\xad", "")),
        printed=one_line("".join(printed).replace("\xad", "")),
        is_aside=any("aside" in piece.within for piece in pieces),
        is_menu=all("menu" in within for within in worded),
        is_note=any("note" in piece.within for piece in pieces),
    )


def _pieces(element: html.HtmlElement, outer: frozenset[str], notes: set[str]) -> Iterator[_PageText | None]:
    """The visible text, with None between blocks."""
    is_hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style") or "")
    if element.tag == "br":
        yield None if _ends_block(element) else _PageText(" ", outer)
    elif isinstance(element.tag, str) and element.tag not in _UNSEEN and not is_hidden:
        within = outer.union(_kinds(element, outer, notes))
        edge = [None] if element.tag in _BLOCKS else []
        yield from edge
        yield _PageText(element.text or "", within)
        for child in element:
            yield from _pieces(child, within, notes)
        yield from edge
    if element.tail:
        yield _PageText(element.tail, outer)


def _kinds(element: html.HtmlElement, outer: frozenset[str], notes: set[str]) -> Iterator[str]:
    if element.tag in ("li", "sup"):
        yield element.tag
    if element.tag in _ASIDES:
        yield "aside"
    if element.get("role") in _MENU_ROLES:
        yield "menu"
    if (element.get("id") or element.get("name")) in notes:
        yield "note"
    if element.tag == "sup" and any(map(_is_note_mark, element.iter("a"))):
        yield "mark"
    if element.tag == "a":
        is_way_back = "#" in element.get("href", "") and _WAY_BACK.fullmatch(element.text_content().strip())
        if is_way_back or _is_note_mark(element):
            yield "mark"
        if "li" in outer and not _PROFILE.search(" ".join(element.attrib.values())):
            yield "menu"


def _is_note_mark(link: html.HtmlElement) -> bool:
    """A link to a place on a page is not enough: "see section 3" has one too."""
    text = link.text_content().strip()
    if "#" not in link.get("href", "") or not NOTE_MARK.fullmatch(text):
        return False
    is_raised = bool(link.xpath(".//sup | parent::sup"))
    is_called_one = re.search(
        r"(?i)footnote|endnote|noteref|#_?(?:fn|ftn|edn)", " ".join(link.attrib.values())
    )
    before = _text_before(link)
    return is_raised or bool((is_called_one or text[0] == "[") and not before[-1:].isspace())


def _ends_block(line_break: html.HtmlElement) -> bool:
    """Two breaks do, and so does one after a heading that is only bold or italic words."""
    following, previous = line_break.getnext(), line_break.getprevious()
    if following is not None and following.tag == "br" and not (line_break.tail or "").strip():
        return True
    parent = line_break.getparent()
    if previous is None:
        is_last = following is None and not (line_break.tail or "").strip()
        return is_last and parent is not None and _is_heading(parent)
    return not (previous.tail or "").strip() and _is_heading(previous)


def _is_heading(element: html.HtmlElement) -> bool:
    if element.tag not in ("b", "strong", "em", "i", "u"):
        return False
    previous = element.getprevious()
    return (previous is None or previous.tag == "br") and not _text_before(element).strip()


def _text_before(element: html.HtmlElement) -> str:
    """The words between an element and the tag before it."""
    previous, parent = element.getprevious(), element.getparent()
    return (previous.tail if previous is not None else parent.text if parent is not None else "") or ""
