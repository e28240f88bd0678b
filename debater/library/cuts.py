"""The table of cuts: one row for each time a source files a card."""

import hashlib
import uuid
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from debater.core.cards import Card, Origin
from debater.library.index import IndexWriter, create_index, literal
from debater.library.postings import card_fields

VERSION = 1
"""Of the tables, the terms and the weights. A change to any of them needs a new one."""
CUTS = "bm25_tables.documents"

DOCUMENT_GAP = 100
"""Places this far apart in a source belong to different documents."""

_BATCH_CUTS = 2048
_BATCH_CHARACTERS = 20_000_000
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


class CutWriter:
    """Adds and removes cuts and their index entries, inside the caller's transaction."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        self.added = 0
        self._db = db
        self._next: int = one_value(db, "SELECT next_number FROM about")
        self._index = IndexWriter(db, one_value(db, f"SELECT count(*) FROM {CUTS}"))
        self._batch: dict[int, Filed] = {}
        self._characters = 0
        self._gone: list[np.ndarray] = []
        self._dropped: set[int] = set()
        self._free: dict[str, int] = dict(
            db.execute(f"SELECT source, max(place) + {DOCUMENT_GAP} FROM {CUTS} GROUP BY 1").fetchall()
        )

    def add(self, cuts: Iterable[Filed]) -> None:
        """File the cuts that their sources do not hold already, after those that they do."""
        starts: dict[str, int] = {}
        for card, place in cuts:
            source = card.origin.source
            free = self._free.get(source, 0)
            place += starts.setdefault(source, free)
            self._free[source] = max(free, place + DOCUMENT_GAP)
            self._batch.setdefault(_fingerprint(card), Filed(card, place))
            self._characters += len(card.text)
            if len(self._batch) >= _BATCH_CUTS or self._characters >= _BATCH_CHARACTERS:
                self._flush()

    def finish(self) -> None:
        """Write whatever is waiting."""
        self._flush()
        self._index.finish()
        if self._gone:
            self._index.remove(np.concatenate(self._gone))
        if self.added or self._gone:
            self._revise()

    def remove(self, source: str) -> int:
        """Delete a source's cuts, and say how many there were."""
        self._flush()
        self._free.pop(source, None)
        where = f"FROM {CUTS} WHERE source = {literal(source)}"
        rows = self._db.execute(f"SELECT bm25id, fingerprint {where}").fetchnumpy()
        if len(numbers := np.asarray(rows["bm25id"])):
            self._db.execute(f"DELETE {where}")
            self._gone.append(numbers)
            self._dropped.update(rows["fingerprint"].tolist())
        return len(numbers)

    def _revise(self) -> None:
        self._db.execute(f"UPDATE about SET revision = '{uuid.uuid4().hex}', next_number = {self._next}")

    def _flush(self) -> None:
        batch, self._batch, self._characters = self._batch, {}, 0
        sources = ", ".join(map(literal, {cut.card.origin.source for cut in batch.values()}))
        if not batch:
            return
        held = self._db.execute(f"SELECT fingerprint FROM {CUTS} WHERE source IN ({sources})").fetchnumpy()
        for fingerprint in batch.keys() & _among(np.asarray(held["fingerprint"]), list(batch)):
            del batch[fingerprint]
        if not batch:
            return
        cards = [cut.card for cut in batch.values()]
        columns: dict[str, Any] = {
            "bm25id": np.arange(self._next, self._next + len(cards)),
            "fingerprint": list(batch),
            "body": [body_key(card.id) for card in cards],
            "place": [cut.place for cut in batch.values()],
        }
        columns |= {name: [getattr(card, name) for card in cards] for name in _CARD}
        columns |= {
            name: [list(chain.from_iterable(getattr(card, name))) for card in cards] for name in _SPANS
        }
        columns |= {name: [getattr(card.origin, name) for card in cards] for name in _ORIGIN}
        self._db.from_arrow(pa.table(columns)).insert_into(CUTS)
        self._index.add([card_fields(card) for card in cards], self._next)
        self._next += len(cards)
        self.added += len(batch.keys() - self._dropped)


def _among(many: np.ndarray, few: list[int]) -> list[int]:
    # The low bits rule out nearly all of a large source without sorting it.
    low_bits = np.zeros(1 << 20, bool)
    low_bits[np.array(few) & 0xFFFFF] = True
    return list(many[low_bits[many & 0xFFFFF]].tolist())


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


def _fingerprint(card: Card) -> int:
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
