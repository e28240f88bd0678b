"""From a query to the best distinct cards."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from debater.core.cards import Card
from debater.core.duplicates import distinct
from debater.library import rerank
from debater.library.catalog import Filters
from debater.library.cuts import CUTS
from debater.library.ducksearch import ducksearch_scores
from debater.library.index import literal
from debater.library.opening import LibraryFile
from debater.library.terms import query_terms

MAX_QUERY_CHARACTERS = 10_000

_DUCKSEARCH_CANDIDATES = 200


def search(
    file: LibraryFile, query: str, top: int, filters: Filters, engine: str, embeddings: bool
) -> list[Card]:
    """The best `top` cards that pass the filters. With `embeddings`, the first are reordered by meaning."""
    query = query[:MAX_QUERY_CHARACTERS].encode("utf-8", "replace").decode()
    matches = _matches(file, query, max(top, rerank.DEPTH) if embeddings and top else top, filters, engine)
    if embeddings and len(matches) > 2:
        from debater.models import load_encoder

        if encoder := load_encoder():
            return rerank.reranked(query, matches, encoder, Path(f"{file.path}.vectors"))[:top]
    return [card for card, _ in matches[:top]]


def _matches(
    file: LibraryFile, query: str, wanted: int, filters: Filters, engine: str
) -> list[tuple[Card, float]]:
    """The best distinct cards by BM25, with their scores."""
    theirs = _ask_ducksearch(file, query, wanted) if engine == "ducksearch" else None
    with file.reading() as open_:
        if not open_:
            return []
        db, catalog = open_
        if theirs is None:
            scores = catalog.scores(db, query)
        else:
            scores = np.zeros(catalog.size, np.float32)
            keys = ", ".join(map(literal, theirs)) or "NULL"
            numbered = f"SELECT bm25id, {catalog.key}::VARCHAR AS key FROM {CUTS} WHERE key IN ({keys})"
            for number, key in db.execute(numbered).fetchall():
                scores[number] = theirs[key]
        met: dict[str, float] = {}

        def cards() -> Iterator[Card]:
            for card, score in catalog.ranked(db, scores, filters, wanted + wanted // 4 + 2):
                met.setdefault(card.id, score)
                yield card

        return [(card, met[card.id]) for card in islice(distinct(cards()), wanted)]


def _ask_ducksearch(file: LibraryFile, query: str, wanted: int) -> dict[str, float]:
    with file.reading() as open_:
        if not open_ or not query_terms(query):
            return {}
    with file.database.lent():
        return ducksearch_scores(file.path, query, _DUCKSEARCH_CANDIDATES + 4 * wanted, open_.catalog.key)
