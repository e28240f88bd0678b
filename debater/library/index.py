"""The BM25 index inside a library, in the tables that ducksearch reads.

It is a row of segments, each over a range of document numbers, so a write touches only the last few.
A row's scores include the term's rarity when it was written. Our reader swaps in today's.
"""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from debater.core.stems import STEMMER, STOPWORDS
from debater.library.postings import (
    CARD_WEIGHTING,
    Floats,
    Integers,
    Postings,
    Vocabulary,
    Weighting,
    invert,
    merge,
    rarity,
)

SEGMENT_POSTINGS = 40_000_000
"""A segment is closed at this size, which bounds a build's memory."""
_MERGE_POSTINGS = 4_000_000
_ALWAYS_MERGE = 500_000
_RESIDENT_POSTINGS = 25_000_000
_POSTINGS_PER_READ = 100_000
_POSTINGS_PER_TERM = 50
"""What a remembered term takes in memory before it has any postings, counted in postings."""
_ROW_POSTINGS = 30_000
"""ducksearch reads no more than this of a row, so a longer list takes several."""


def create_index(db: DuckDBPyConnection, weighting: Weighting = CARD_WEIGHTING) -> None:
    """Make the index's empty tables."""
    db.execute(f"""
        CREATE SCHEMA bm25_documents;
        CREATE TABLE bm25_documents.scores (
            term VARCHAR, list_docids INTEGER[], list_scores FLOAT[] USING COMPRESSION uncompressed,
            segment INTEGER, size INTEGER, rarity FLOAT
        );
        CREATE INDEX scores_by_term ON bm25_documents.scores (term);
        CREATE TABLE bm25_documents.segments (first INTEGER, last INTEGER, postings BIGINT);
        CREATE TABLE bm25_documents.stopwords AS SELECT unnest({sorted(STOPWORDS)}) AS sw;
        CREATE TABLE bm25_documents.settings AS SELECT
            {weighting.k1}::FLOAT AS k1, {weighting.fields[-1].b}::FLOAT AS b, '{STEMMER}' AS stemmer,
            'bm25_documents.stopwords' AS stopwords,
            '[^\\pL\\pN]+' AS "ignore", 1 AS strip_accents, 1 AS lower;
    """)


class IndexWriter:
    """Adds documents to the index and takes them out, inside the caller's transaction."""

    def __init__(self, db: DuckDBPyConnection, total: int, weighting: Weighting = CARD_WEIGHTING) -> None:
        self._db, self._total, self._weighting = db, total, weighting
        self._vocabulary = Vocabulary()
        self._parts: list[Postings] = []
        self._first = self._last = 0

    def add(self, documents: Sequence[Sequence[str]], first: int) -> None:
        """Index documents numbered from `first`, which must be above every number so far."""
        if not self._parts:
            self._first = first
        self._parts.append(invert(documents, first, self._vocabulary, self._weighting))
        self._last = first + len(documents) - 1
        self._total += len(documents)
        if self._waiting() >= SEGMENT_POSTINGS:
            self.finish()

    def finish(self) -> None:
        """Write what is waiting as a segment, taking in the small ones before it."""
        if not self._parts:
            return
        for first, _, size in reversed(self._segments()):
            if size > max(_ALWAYS_MERGE, 2 * self._waiting()) or size + self._waiting() > _MERGE_POSTINGS:
                break
            self._parts.insert(0, self._take(first))
            self._first = first
        self._write()

    def remove(self, numbers: Integers) -> None:
        """Rewrite the segments that hold these documents, without them."""
        self._total -= len(numbers)
        for first, last, _ in self._segments():
            gone = np.zeros(last + 1, bool)
            gone[numbers[(numbers >= first) & (numbers <= last)]] = True
            if gone.any():
                old = self._take(first)
                kept = ~gone[old.numbers]
                counts = np.add.reduceat(kept, old.counts.cumsum() - old.counts, dtype=np.int64)
                self._parts = [Postings(old.terms, counts, old.numbers[kept], old.weights[kept])]
                self._first, self._last = first, last
                self._write()

    def _waiting(self) -> int:
        return sum(len(part.numbers) for part in self._parts)

    def _segments(self) -> list[tuple[int, int, int]]:
        return self._db.execute("SELECT * FROM bm25_documents.segments ORDER BY first").fetchall()

    def _take(self, segment: int) -> Postings:
        """Delete a segment, and return its postings."""
        where = f"FROM bm25_documents.scores WHERE segment = {segment}"
        rows = self._db.sql(f"SELECT * {where} ORDER BY rowid").to_arrow_table()
        self._db.execute(f"DELETE {where}; DELETE FROM bm25_documents.segments WHERE first = {segment}")
        sizes = rows["size"].to_numpy()
        terms = self._vocabulary.of_terms(rows["term"].to_pylist())
        starts = np.flatnonzero(np.diff(terms, prepend=-1))
        weights = _flat(rows["list_scores"]) / np.repeat(rows["rarity"].to_numpy(), sizes)
        return Postings(terms[starts], np.add.reduceat(sizes, starts), _flat(rows["list_docids"]), weights)

    def _write(self) -> None:
        names = pa.array(list(self._vocabulary.terms), pa.string())
        postings = merge(self._parts, len(names))
        self._vocabulary = Vocabulary()
        if not len(postings.terms):
            return
        names = names.take(postings.terms)
        rarities = rarity(postings.counts + self._counts_elsewhere(names), self._total)
        scores = np.multiply(postings.weights, np.repeat(rarities, postings.counts), out=postings.weights)

        rows = -(-postings.counts // _ROW_POSTINGS)
        term = np.repeat(np.arange(len(rows)), rows)
        sizes = np.full(len(term), _ROW_POSTINGS, np.int32)
        sizes[rows.cumsum() - 1] = postings.counts - (rows - 1) * _ROW_POSTINGS
        offsets = np.append(0, sizes.cumsum()).astype(np.int32)
        table = pa.table(
            {
                "term": names.take(term),
                "list_docids": pa.ListArray.from_arrays(offsets, postings.numbers),
                "list_scores": pa.ListArray.from_arrays(offsets, scores),
                "segment": np.full(len(term), self._first, np.int32),
                "size": sizes,
                "rarity": rarities[term],
            }
        )
        self._db.from_arrow(table).insert_into("bm25_documents.scores")
        self._db.execute(
            f"INSERT INTO bm25_documents.segments VALUES ({self._first}, {self._last}, {len(scores)})"
        )

    def _counts_elsewhere(self, names: pa.Array) -> Integers:
        self._db.register("wanted", pa.table({"term": names, "place": np.arange(len(names))}))
        found = self._db.execute(
            "SELECT place, sum(size)::BIGINT AS size "
            "FROM bm25_documents.scores JOIN wanted USING (term) GROUP BY 1"
        ).fetchnumpy()
        self._db.unregister("wanted")
        counts = np.zeros(len(names), np.int64)
        counts[np.asarray(found["place"])] = found["size"]
        return counts


class IndexReader:
    """Scores queries against one revision of the index, of `size` numbers with `total` in use.

    It reads each query's terms from the file. Once that has cost as much as reading them all would,
    it keeps them all in memory. If they do not fit, it keeps those of the latest queries.
    """

    def __init__(self, db: DuckDBPyConnection, total: int, size: int) -> None:
        self._total, self._size = total, size
        postings = db.execute("SELECT sum(postings) FROM bm25_documents.segments").fetchall()[0][0] or 0
        self.reads_before_loading = (
            5 + postings / _POSTINGS_PER_READ if postings <= _RESIDENT_POSTINGS else math.inf
        )
        self._resident: _Rows | None = None
        self._room = _RESIDENT_POSTINGS if postings > _RESIDENT_POSTINGS else 0
        self._recent: dict[str, tuple[Integers, Floats]] = {}

    def scores(self, db: DuckDBPyConnection, terms: Sequence[str]) -> Floats:
        """The BM25 score of each document number."""
        scores = np.zeros(self._size, np.float32)
        if not terms:
            return scores
        self.reads_before_loading -= 1
        if self._resident is None and self.reads_before_loading < 0:
            self._resident = _Rows(db, "", self._total)
        found = {term: self._recent[term] for term in terms if term in self._recent}
        if missing := [term for term in terms if term not in found]:
            rows = self._resident or _Rows(
                db, f"WHERE term IN ({', '.join(map(literal, missing))})", self._total
            )
            found |= {term: rows.postings(term) for term in missing}
        # Terms are summed in a fixed order, because rounding could otherwise reorder near ties.
        for term in sorted(found):
            np.add.at(scores, *found[term])
        if self._room or self._recent:
            self._remember(found)
        return scores

    def _remember(self, found: dict[str, tuple[Integers, Floats]]) -> None:
        """Keep these terms, in place of those that were asked for longest ago."""
        for term, postings in found.items():
            if self._recent.pop(term, None) is None:
                self._room -= len(postings[0]) + _POSTINGS_PER_TERM
            self._recent[term] = postings
        while self._room < 0:
            self._room += len(self._recent.pop(next(iter(self._recent)))[0]) + _POSTINGS_PER_TERM


class _Rows:
    """Some rows of the index, by term."""

    def __init__(self, db: DuckDBPyConnection, where: str, total: int) -> None:
        table = db.sql(
            f"SELECT term, rarity, size, list_docids, list_scores FROM bm25_documents.scores {where}"
        ).to_arrow_table()
        self._terms: dict[str, int] = {}
        names = table["term"].to_pylist()
        term = np.array([self._terms.setdefault(name, len(self._terms)) for name in names], np.int64)
        sizes = table["size"].to_numpy()
        self._rows = np.argsort(term, kind="stable")
        self._first_rows = np.append(0, np.bincount(term).cumsum())
        self._starts = np.append(0, sizes.cumsum())
        self._scales = (
            rarity(np.bincount(term, sizes).astype(np.int64), total)[term] / table["rarity"].to_numpy()
        )
        self._numbers, self._scores = _flat(table["list_docids"]), _flat(table["list_scores"])

    def postings(self, term: str) -> tuple[Integers, Floats]:
        """The numbers of the documents that have a term, and its score in each."""
        place = self._terms.get(term)
        rows = (
            []
            if place is None
            else self._rows[self._first_rows[place] : self._first_rows[place + 1]].tolist()
        )
        runs = [(slice(self._starts[row], self._starts[row + 1]), self._scales[row]) for row in rows]
        return (
            np.concatenate([self._numbers[run] for run, _ in runs] or [np.empty(0, np.int32)]),
            np.concatenate([self._scores[run] * scale for run, scale in runs] or [np.empty(0, np.float32)]),
        )


def literal(text: str) -> str:
    """The text as an SQL string."""
    return "'" + text.replace("'", "''").replace("\0", "") + "'"


def _flat(lists: pa.ChunkedArray) -> np.ndarray:
    return np.asarray((lists.chunk(0) if lists.num_chunks == 1 else lists.combine_chunks()).flatten())
