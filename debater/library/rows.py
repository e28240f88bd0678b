"""Cards from rows: OpenDebateEvidence's, a plain table's or our own export's."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from debater.core.cards import Card, Origin, card_id
from debater.core.sides import side_named
from debater.core.text import one_line
from debater.library.cites import author_and_year
from debater.library.markup import Marked, between, laid_over, read_markup, spans_of

COLUMNS = frozenset(
    """tag cite fullcite fulltext text body markup summary spoken read pocket hat block side event year
    bucketid duplicatecount""".split()  # noqa: SIM905
)
"""The columns that are read, as `column_named` spells them. Others can name students, and are left alone."""
BODY_COLUMNS = ("fulltext", "text", "body", "markup")
MAX_CARD_CHARACTERS = 2_000_000
EXPORT_VERSION = 1

_NULLS = frozenset(["None", "null", "NULL", "nan", "NaN"])
_EVENTS = {"policy": "cx", "lincoln-douglas": "ld", "public-forum": "pf", "public forum": "pf"}
_NUMBER = re.compile(r"\d{1,3}(?:[,.\s]\d{3}){1,2}(?!\d)|\d{1,9}")


@lru_cache(maxsize=1024)
def column_named(name: str) -> str:
    """A heading such as "Full Text" or "bucket_id" as one lower-case word."""
    return re.sub(r"[\W_]", "", name).lower()


def event_named(name: str) -> str:
    """An event as the library stores it, such as "cx" for "Policy"."""
    name = name.strip().lower()
    return _EVENTS.get(name, name)


def card_from_row(row: Mapping[str, Any], source: str) -> Card | None:
    """The card in a row of OpenDebateEvidence's columns. None for an analytic."""
    cells = _Cells(
        (name, text)
        for key, value in row.items()
        if value is not None
        and (name := column_named(key)) in COLUMNS
        and (text := _text(value)) not in _NULLS
    )
    tag, short_cite, full_cite = cells["tag"], cells["cite"], cells["fullcite"]
    text = cells["fulltext"] or cells["text"] or cells["body"]
    marked = read_markup(cells["markup"])
    if text:
        body = laid_over(marked, text) if marked.text else None
    else:
        lines = marked.text.split("\n", 2)
        if len(lines) < 3 or not lines[2].strip():
            return None
        tag, full_cite = tag or lines[0], full_cite or lines[1]
        body = between(marked, len(marked.text) - len(lines[2].lstrip()), len(marked.text.rstrip()))
    if body is None:
        body = Marked(
            text, spans_of(cells["summary"], text), (), spans_of(cells["spoken"] or cells["read"], text)
        )
    season = _number(cells["year"])
    season = season if season and 1900 < season < 2200 else None
    author, year = author_and_year(short_cite, full_cite or short_cite, season)
    return Card(
        id=card_id(body.text),
        tag=one_line(tag),
        cite=one_line(full_cite or short_cite),
        author=author,
        year=year,
        text=body.text,
        underline=body.underline,
        emphasis=body.emphasis,
        highlight=body.highlight,
        origin=Origin(
            source=source,
            side=side_named(cells["side"]),
            event=event_named(cells["event"]),
            season=season,
            headings=tuple([one_line(cells[level]) for level in ("pocket", "hat", "block") if cells[level]]),
            group=cells["bucketid"].removesuffix(".0"),
            reads=_number(cells["duplicatecount"]) or 1,
            own=not (cells["bucketid"] or cells["markup"]),
        ),
    )


def has_highlighting(row: Mapping[str, Any]) -> bool:
    """Whether the row names words to read."""
    cells = (value for key, value in row.items() if value and column_named(key) in ("spoken", "read"))
    return any(_text(cell) and _text(cell) not in _NULLS for cell in cells)


def card_json(card: Card) -> dict[str, Any]:
    """A card as plain data, with the words read aloud."""
    return card.model_dump(mode="json") | {"read": card.read}


def export_row(cuts: Iterable[tuple[Card, int]]) -> dict[str, Any]:
    """A body's cuts and their places as one row. The first cut is the row's own."""
    first, *others = (card_json(card) | {"place": place} for card, place in cuts)
    for other in others:
        del other["id"]
        if other["text"] == first["text"]:
            del other["text"]
    return first | {"other_cuts": others, "version": EXPORT_VERSION}


def is_exported(row: Mapping[str, Any]) -> bool:
    """Whether the row is one of ours."""
    return isinstance(row.get("origin"), dict) and "text" in row


def exported_cuts(row: Mapping[str, Any], source: str) -> Iterator[tuple[Card, int | None]]:
    """The cuts in a row of our own export. Raises ValueError or TypeError if it is damaged."""
    if row.get("version", 1) > EXPORT_VERSION:
        raise ValueError("a newer Debater exported it")
    for cut in (row, *row.get("other_cuts", ())):
        cut = {"text": row["text"], **cut}
        # The id is worked out afresh, so an edited body cannot pass for the original.
        card = Card(**{name: cut[name] for name in Card.model_fields if name in cut and name != "id"})
        place = cut.get("place")
        card = card if card.origin.source else card.but(origin=card.origin.but(source=source))
        yield card, place if isinstance(place, int) and 0 <= place < 2**30 else None


class _Cells(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return ""


def _text(value: object) -> str:
    """A cell as text. A list is its paragraphs, and a record or a list of anything else is nothing."""
    if isinstance(value, list):
        return "\n".join(part for part in value if isinstance(part, str)).strip()
    if isinstance(value, dict):
        return ""
    return (value.decode() if isinstance(value, bytes) else str(value)).strip()


def _number(text: str) -> int | None:
    found = _NUMBER.match(text)
    return int(re.sub(r"\D", "", found[0])) if found else None
