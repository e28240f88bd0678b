"""Reading a library that ducksearch built, and searching with ducksearch itself."""

import logging
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import duckdb
import numpy as np
import Stemmer
from duckdb import DuckDBPyConnection

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.extras import how_to_add
from debater.library.authors import NamedCite, author_names
from debater.library.catalog import Filters, latest
from debater.library.cuts import CUTS, DOCUMENT_GAP, Filed, one_value
from debater.library.index import literal
from debater.library.postings import Floats, Integers, best
from debater.library.rows import BODY_COLUMNS, COLUMNS, card_from_row

_MOST_CANDIDATES = 20_000
_YEAR_SAMPLE = 500
_CITE_CANDIDATES = 200


def check_installed() -> None:
    """Raise an error with the install command unless ducksearch can run."""
    if not find_spec("ducksearch") or int(duckdb.__version__.split(".")[0]) >= 2:
        raise InputError(f"The ducksearch engine needs its extra, with DuckDB 1. {how_to_add('ducksearch')}")


def ducksearch_scores(path: Path, query: str, top: int, key: str) -> dict[str, float]:
    """ducksearch's best scores, by a key column. It writes to the file, so nothing else may have it open."""
    from ducksearch import search

    before = logging.root.manager.disable
    logging.disable(max(before, logging.INFO))
    try:
        rows = search.documents(database=str(path), queries=query, top_k=top, tqdm_bar=False)
    except Exception as error:
        # It wraps every cause, from a missing extension to a locked file, in ValueError or AttributeError.
        cause = " ".join(str(error.__context__ or error).split())[:300]
        raise InputError(f"ducksearch failed on {path}: {cause}. Use the default engine.") from None
    finally:
        logging.disable(before)
    return {str(row[key]): row["score"] for row in rows}


class ForeignCatalog:
    """A library that ducksearch built from OpenDebateEvidence's rows, read in place with its own index."""

    key = "id"
    is_fiction = False

    def __init__(self, db: DuckDBPyConnection, name: str, revision: str) -> None:
        self._name, self.revision = name, revision
        columns = {column.lower(): column for column in db.sql(f"FROM {CUTS} LIMIT 0").columns}
        self._columns = [column for lower, column in columns.items() if lower in COLUMNS]
        if not any(body in columns for body in BODY_COLUMNS):
            raise InputError(
                f'{name} has no "markup" or "fulltext" column, so it holds no cards. Use another file.'
            )
        has_body = next(
            f"coalesce({body}::VARCHAR, '') NOT IN ('', 'None')"
            if body != "markup"
            else "markup LIKE '%</p>%</p>%'"
            for body in BODY_COLUMNS
            if body in columns
        )
        self._numbers: Integers = np.asarray(
            db.execute(
                f"SELECT bm25id FROM {CUTS} WHERE bm25id NOTNULL AND {has_body} ORDER BY 1"
            ).fetchnumpy()["bm25id"]
        )
        self.cards = len(self._numbers)
        self.size = (one_value(db, "SELECT max(docid) FROM bm25_documents.docs") or 0) + 1
        self._stemmer, self._ignore, self._bare, self._lower = db.execute(
            'SELECT stemmer, "ignore", strip_accents, lower FROM bm25_documents.settings'
        ).fetchall()[0]
        self._year: int | None = None
        self._met: dict[str, set[int]] = {}

    def scores(self, db: DuckDBPyConnection, query: str) -> Floats:
        text = f"strip_accents({literal(query)})" if self._bare else literal(query)
        text = f"lower({text})" if self._lower else text
        words = one_value(db, f"SELECT regexp_replace({text}, {literal(self._ignore)}, ' ', 'g')").split()
        terms = words if self._stemmer == "none" else Stemmer.Stemmer(self._stemmer).stemWords(words)
        rows = db.sql(
            "SELECT list_docids, list_scores FROM bm25_documents.scores "
            f"WHERE term IN ({', '.join(map(literal, ['', *terms]))}) AND term != '' ORDER BY term"
        ).to_arrow_table()
        numbers, weights = (column.combine_chunks().flatten().to_numpy() for column in rows.columns)
        return np.bincount(numbers, weights, self.size).astype(np.float32)

    def cited(self, db: DuckDBPyConnection, cite: NamedCite) -> Integers:
        """The cite's cards among the best matches for its words, since no column names the author."""
        cards = self._fetch(db, best(self.scores(db, cite.words), _CITE_CANDIDATES).tolist())
        fits = cite.is_from(np.array([card.year or 0 for card in cards.values()], np.int64))
        dated = [
            (n, author_names(card.author)) for (n, card), fit in zip(cards.items(), fits, strict=True) if fit
        ]
        by_name = ([number for number, names in dated if name in names] for name in cite.names)
        return np.array(next(filter(None, by_name), []), np.int64)

    def ranked(
        self, db: DuckDBPyConnection, scores: Floats, filters: Filters, batch: int
    ) -> Iterator[tuple[Card, float]]:
        numbers = best(scores, _MOST_CANDIDATES).tolist()
        while numbers:
            for number, card in self._fetch(db, numbers[:batch]).items():
                self._met.setdefault(card.id, set()).add(number)
                if filters.allow(card):
                    yield card, float(scores[number])
            numbers, batch = numbers[batch:], min(2 * batch, 1000)

    def latest_year(self, db: DuckDBPyConnection) -> int | None:
        """Judged from an even sample, because its cites have not been read."""
        sample = self._numbers[:: max(1, self.cards // _YEAR_SAMPLE)].tolist()
        if self._year is None:
            self._year = latest([card.year for card in self._fetch(db, sample).values() if card.year])
        return self._year

    def cuts(self, db: DuckDBPyConnection, card_id: str) -> list[Card]:
        """The cuts that searches have come across, because the file has no index of bodies."""
        return list(self._fetch(db, sorted(self._met.get(card_id, ()))).values())

    def beside(self, db: DuckDBPyConnection, card: Card) -> list[Card]:
        """The card alone, because ducksearch does not keep the rows' order."""
        return [card] if card.id in self._met else []

    def sources(self, db: DuckDBPyConnection) -> list[tuple[str, int]]:
        return [(self._name, self.cards)]

    def order(self) -> Integers:
        return self._numbers

    def fetch(self, db: DuckDBPyConnection, numbers: list[int]) -> list[Filed]:
        # Rows that merely follow each other here are not neighbours in any file.
        return [Filed(card, number * DOCUMENT_GAP) for number, card in self._fetch(db, numbers).items()]

    def _fetch(self, db: DuckDBPyConnection, numbers: list[int]) -> dict[int, Card]:
        columns = ", ".join(f'"{column}"' for column in self._columns)
        query = (
            f"SELECT bm25id, {columns} FROM {CUTS} WHERE bm25id IN ({', '.join(map(str, numbers or [-1]))})"
        )
        cards = {
            number: card_from_row(dict(zip(self._columns, cells, strict=True)), self._name)
            for number, *cells in db.execute(query).fetchall()
        }
        return {number: card for number in numbers if (card := cards.get(number))}
