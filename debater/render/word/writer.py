"""Paragraphs in Verbatim's styles, and the .docx file that holds them."""

import io
import json
import re
import zipfile
from bisect import bisect_right
from collections.abc import Collection, Sequence
from importlib.resources import files
from itertools import pairwise
from xml.sax.saxutils import escape

from debater.core import word
from debater.core.addresses import without_addresses
from debater.core.cards import Card, covers
from debater.core.digests import digest_of
from debater.core.text import printable
from debater.render.references import around_ids

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FORMATS = "http://schemas.openxmlformats.org"
_W = f'xmlns:w="{_FORMATS}/wordprocessingml/2006/main"'
_RELATIONS = f"{_FORMATS}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats"
_USER_DEFINED = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"
_PAGE = (
    '<w:pgSz w:w="12240" w:h="15840"/><w:pgMar w:top="1080" w:right="1080" w:bottom="1080" w:left="1080" '
    'w:header="500" w:footer="500" w:gutter="0"/>'
)
_CURRENT_WORD = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat>'
)
_HIGHLIGHT = '<w:highlight w:val="cyan"/>'
_SMALL = '<w:sz w:val="16"/>'
_UPRIGHT = '<w:i w:val="0"/><w:color w:val="333333"/>'
_LINK = '<w:color w:val="0B57D0"/>'
_IN_THE_MARGIN = (
    '<w:keepNext/><w:framePr w:w="800" w:wrap="around" w:vAnchor="text" w:hAnchor="page" w:x="200" w:y="50"/>'
    '<w:spacing w:after="0"/><w:jc w:val="right"/>'
)
_ID = '<w:i w:val="0"/><w:sz w:val="14"/>'
_INDENT = 360
_BREAKS = {"\t": "<w:tab/>", "\n": "<w:br/>"}


class WordWriter:
    """A document under way. `notice` is printed at the top of every page."""

    def __init__(self, notice: str = "") -> None:
        self._notice = notice
        self._body: list[str] = []
        self._properties: dict[str, str] = {}

    def heading(self, level: int, text: str) -> None:
        """A pocket (1), hat (2), block (3) or tag (4)."""
        self._add(f"Heading{level}", _run(text))

    def analytic(self, text: str) -> None:
        if text.strip():
            self._add("Analytic", _run(text))

    def bookmark(self, id: str) -> None:
        """An id in the margin beside the next paragraph, where links to it land. It is a note: not spoken."""
        number = len(self._body)
        start = f'<w:bookmarkStart w:id="{number}" w:name="{_bookmark(id)}"/>'
        runs = f'{start}{_run(id, _ID)}<w:bookmarkEnd w:id="{number}"/>'
        self._add(word.NOTE_STYLE, runs, _IN_THE_MARGIN)

    def text(self, text: str, label: str = "", links: Collection[str] = ()) -> None:
        """Plain paragraphs, the first after a bold label. Each id among `links` leads to its bookmark."""
        lead = _linked(f"{label} ", links, "<w:b/>") if label else ""
        for line in filter(str.strip, text.split("\n")):
            self._add(word.TEXT_STYLE, lead + _linked(line, links))
            lead = ""

    def note(self, text: str) -> None:
        """Words for the reader's eye that nobody says."""
        if text.strip():
            self._add(word.NOTE_STYLE, _run(text))

    def remark(self, label: str, text: str | Sequence[tuple[str, bool]] = "", indent: int = 0) -> None:
        """A note to be studied, after a bold label. Of text in pieces, those marked True are underlined.

        An indented one with no text is left out.
        """
        pieces = [(text, False)] if isinstance(text, str) else text
        if text or not indent:
            runs = [_run(f"{label} " * bool(label), f"<w:b/>{_UPRIGHT}")]
            runs += [_run(words, _UPRIGHT + '<w:u w:val="single"/>' * marked) for words, marked in pieces]
            above = '<w:spacing w:after="50"/>' if indent else '<w:spacing w:before="140" w:after="50"/>'
            layout = f'{above}<w:ind w:left="{_INDENT * indent}"/><w:jc w:val="left"/>'
            self._add(word.NOTE_STYLE, "".join(runs), layout)

    def card(self, card: Card) -> None:
        """A card's cite and body, without its tag."""
        self._cite(card)
        kinds = (card.underline, card.emphasis, card.highlight)
        edges = sorted({edge for spans in kinds for span in spans for edge in span})
        shrinks = card.read_spans != ((0, len(card.text)),)

        def look(at: int) -> str:
            underline, emphasis, highlight = (covers(spans, at) for spans in kinds)
            return _look(underline, emphasis, highlight, shrinks)

        start = 0
        for line in card.text.split("\n"):
            end = start + len(line)
            cuts = [start, *edges[bisect_right(edges, start) : bisect_right(edges, end - 1)], end]
            runs = "".join(_run(card.text[a:b], look(a)) for a, b in pairwise(cuts))
            # The paragraph mark stands for the line end, which a span may cover.
            self._add(word.BODY_STYLE, runs, f"<w:rPr>{look(end)}</w:rPr>")
            start = end + 1

    def finish(self) -> bytes:
        """The file. The same content gives the same bytes."""
        header = '<w:headerReference w:type="default" r:id="header"/>'
        parts = {
            "document": f'{_XML}<w:document {_W} xmlns:r="{_RELATIONS}"><w:body>{"".join(self._body)}'
            f"<w:sectPr>{header}{_PAGE}</w:sectPr></w:body></w:document>",
            "styles": files(__package__).joinpath("styles.xml").read_text(encoding="utf-8"),
            "settings": f"{_XML}<w:settings {_W}>{_CURRENT_WORD}</w:settings>",
            "header": f"{_XML}<w:hdr {_W}>{_paragraph(word.NOTE_STYLE, _run(self._notice))}</w:hdr>",
        }
        return _packed(parts, self._properties)

    def _add(self, style: str, runs: str, properties: str = "") -> None:
        self._body.append(_paragraph(style, runs, properties))

    def _cite(self, card: Card) -> None:
        cite = _writable(card.cite)
        said = _said_part(card, cite)
        lead = "" if said else f"{_writable(card.spoken_cite)} "
        marks = [word.OUR_HIGHLIGHT_MARK] * (
            card.origin.our_highlight and word.OUR_HIGHLIGHT_MARK not in cite
        )
        marks += [word.FICTION_MARK] * (card.origin.fiction and not word.says_fiction(cite))
        printed = " ".join([lead + cite, *marks])
        said = said or len(lead) - 1
        self._add(
            word.CITE_STYLE, _run(printed[:said], '<w:rStyle w:val="Style13ptBold"/>') + _run(printed[said:])
        )
        made_of = {"start": len(lead), "end": len(lead + cite), "author": card.author, "year": card.year}
        self._properties[word.cite_property(printed)] = json.dumps(made_of)


def _said_part(card: Card, cite: str) -> int:
    """The length of the author and year with which the cite opens, or 0 if it does not."""
    if cite.startswith(card.spoken_cite) and not cite[len(card.spoken_cite) :][:1].isalnum():
        return len(card.spoken_cite)
    if not card.author or card.year is None:
        return 0
    years = f"{card.year}|{card.year % 100:02d}|{card.year % 100}"
    found = re.match(rf"{re.escape(card.author)}(?: et\.? al\.?)?[\s,‘’']+(?:{years})(?![\w/-])", cite)
    return found.end() if found else 0


def _look(underline: bool, emphasis: bool, highlight: bool, shrinks: bool) -> str:
    style = "Emphasis" if emphasis else "StyleUnderline" if underline else ""
    return "".join(
        (
            f'<w:rStyle w:val="{style}"/>' if style else "",
            _SMALL if shrinks and not (style or highlight) else "",
            _HIGHLIGHT if highlight else "",
            '<w:u w:val="none"/>' if emphasis and not underline else "",
        )
    )


def _writable(text: str) -> str:
    """The text with a space for each character that XML cannot hold, so that words stay apart."""
    if printable(text) == text:
        return text
    return "".join(printable(character) or " " for character in text)


def _run(text: str, look: str = "") -> str:
    pieces = "".join(
        _BREAKS.get(piece) or f'<w:t xml:space="preserve">{escape(piece, {chr(13): "&#13;"})}</w:t>'
        for piece in re.split(r"([\t\n])", _writable(without_addresses(text)))
        if piece
    )
    return f"<w:r>{f'<w:rPr>{look}</w:rPr>' if look else ''}{pieces}</w:r>" if pieces else ""


def _bookmark(id: str) -> str:
    """Word takes only a short name of letters, digits and underscores."""
    return f"at_{digest_of(_writable(id))}"


def _linked(text: str, links: Collection[str], look: str = "") -> str:
    pieces = around_ids(without_addresses(text), links) if links else [(text, False)]
    return "".join(
        f'<w:hyperlink w:anchor="{_bookmark(piece)}">{_run(piece, look + _LINK)}</w:hyperlink>'
        if is_id
        else _run(piece, look)
        for piece, is_id in pieces
    )


def _paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def _packed(parts: dict[str, str], properties: dict[str, str]) -> bytes:
    kinds = {f"word/{name}": f"wordprocessingml.{name}" for name in parts}
    kinds |= {"word/document": "wordprocessingml.document.main", "docProps/custom": "custom-properties"}
    types = "".join(
        f'<Override PartName="/{name}.xml" ContentType="{_MEDIA}-officedocument.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    members = {
        "[Content_Types].xml": f'{_XML}<Types xmlns="{_FORMATS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_MEDIA}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _links(
            {"officeDocument": "word/document.xml", "custom-properties": "docProps/custom.xml"}
        ),
        "docProps/custom.xml": _custom(properties),
        "word/_rels/document.xml.rels": _links({name: f"{name}.xml" for name in parts if name != "document"}),
    } | {f"word/{name}.xml": text for name, text in parts.items()}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _custom(properties: dict[str, str]) -> str:
    listed = "".join(
        f'<property fmtid="{_USER_DEFINED}" pid="{number}" name="{name}">'
        f"<vt:lpwstr>{escape(value)}</vt:lpwstr></property>"
        for number, (name, value) in enumerate(properties.items(), 2)
    )
    office = f"{_FORMATS}/officeDocument/2006"
    namespaces = f'xmlns="{office}/custom-properties" xmlns:vt="{office}/docPropsVTypes"'
    return f"{_XML}<Properties {namespaces}>{listed}</Properties>"


def _links(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'{_XML}<Relationships xmlns="{_FORMATS}/package/2006/relationships">{links}</Relationships>'
