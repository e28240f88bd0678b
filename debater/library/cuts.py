"""The table of cuts: one row for each time a source files a card."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from debater.core.cards import Card, Origin
from debater.library.index import create_index

VERSION = 1
"""Of the tables, the terms and the weights. A change to any of them needs a new one."""
CUTS = "bm25_tables.documents"

DOCUMENT_GAP = 100
"""Places this far apart in a source belong to different documents."""

PAGE = 500
"""How many cuts to fetch at once."""

_SPANS = ("underline", "emphasis", "highlight")
_ORIGIN = (
    "source",
    "side",
    "event",
    "season",
    "headings",
    "group",
    "reads",
    "own",
    "fiction",
    "our_highlight",
)
_CARD = ("id", "tag", "cite", "author", "year", "text")
_COLUMNS = ", ".join(f'"{name}"' for name in (*_CARD, *_SPANS, *_ORIGIN))


class Filed(NamedTuple):
    """A cut and its place in its source."""

    card: Card
    place: int


def create_tables(db: DuckDBPyConnection) -> None:
    """Make an empty library."""
    # DuckDB would compress long texts together, and unpack thousands of cards to fetch one.
    db.execute(f"""
        CREATE TABLE about AS SELECT {VERSION} AS debater_version, '' AS revision, 0 AS next_number;
        CREATE SCHEMA bm25_tables;
        CREATE TABLE {CUTS} (
            bm25id INTEGER PRIMARY KEY, fingerprint BIGINT, body BIGINT, place BIGINT,
            id VARCHAR, tag VARCHAR, cite VARCHAR, author VARCHAR, year INTEGER,
            text VARCHAR USING COMPRESSION uncompressed,
            underline INTEGER[], emphasis INTEGER[], highlight INTEGER[],
            source VARCHAR, side VARCHAR, event VARCHAR, season INTEGER, headings VARCHAR[], "group" VARCHAR,
            reads INTEGER, own BOOLEAN, fiction BOOLEAN, our_highlight BOOLEAN
        );
    """)
    create_index(db)


def body_key(card_id: str) -> int:
    """A card's id as the integer that the table is searched by."""
    return _digest(card_id)


def fetch(db: DuckDBPyConnection, numbers: Sequence[int]) -> list[Filed]:
    """The cuts with these numbers, in the same order."""
    if not numbers:
        return []
    rows = db.execute(
        f"SELECT bm25id, place, {_COLUMNS} FROM {CUTS} WHERE bm25id IN ({', '.join(map(str, numbers))})"
    ).fetchall()
    found = {row[0]: Filed(_card(row[2:]), row[1]) for row in rows}
    return [found[number] for number in numbers if number in found]


def numbers_where(db: DuckDBPyConnection, condition: str) -> list[int]:
    """The numbers of the cuts that meet a condition, in their sources' order."""
    rows = db.execute(f"SELECT bm25id FROM {CUTS} WHERE {condition} ORDER BY place, bm25id").fetchall()
    return [number for (number,) in rows]


def one_value(db: DuckDBPyConnection, query: str) -> Any:
    """The answer to a query for a single value."""
    return db.execute(query).fetchall()[0][0]


def insert(db: DuckDBPyConnection, cuts: Mapping[int, Filed], first: int) -> None:
    """Write cuts under their fingerprints, numbered from `first`."""
    cards = [cut.card for cut in cuts.values()]
    columns: dict[str, Any] = {
        "bm25id": np.arange(first, first + len(cards)),
        "fingerprint": list(cuts),
        "body": [body_key(card.id) for card in cards],
        "place": [cut.place for cut in cuts.values()],
    }
    columns |= {name: [getattr(card, name) for card in cards] for name in _CARD}
    columns |= {name: [list(chain.from_iterable(getattr(card, name))) for card in cards] for name in _SPANS}
    columns |= {name: [getattr(card.origin, name) for card in cards] for name in _ORIGIN}
    db.from_arrow(pa.table(columns)).insert_into(CUTS)


def _card(row: tuple[Any, ...]) -> Card:
    marks, origin = row[len(_CARD) : -len(_ORIGIN)], row[-len(_ORIGIN) :]
    return Card(
        **dict(zip(_CARD, row, strict=False)),
        **{
            name: tuple(zip(ends[::2], ends[1::2], strict=True))
            for name, ends in zip(_SPANS, marks, strict=True)
        },
        origin=Origin(**dict(zip(_ORIGIN, origin, strict=True))),
    )


def fingerprint(card: Card) -> int:
    """What tells a cut from the others of its body, and from the same cut in another source."""
    origin = card.origin
    filing = [origin.source, origin.side or "", origin.event, str(origin.season), *origin.headings]
    marks = np.fromiter(
        chain.from_iterable((*card.underline, (0, 0), *card.emphasis, (0, 0), *card.highlight)), "<i4"
    )
    return _digest("\0".join([card.id, card.tag, card.cite, *filing]), marks.tobytes())


def _digest(text: str, more: bytes = b"") -> int:
    return int.from_bytes(
        hashlib.sha256(text.encode("utf-8", "replace") + more).digest()[:8], "big", signed=True
    )
