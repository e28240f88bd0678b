"""From a query to the best distinct cards."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from debater.core.cards import Card
from debater.core.duplicates import distinct
from debater.library import rerank
from debater.library.authors import cites_named
from debater.library.catalog import Filters
from debater.library.cuts import CUTS
from debater.library.doubts import is_note
from debater.library.ducksearch import ducksearch_scores
from debater.library.index import literal
from debater.library.opening import LibraryFile, Open
from debater.library.postings import Floats
from debater.library.terms import query_terms

MAX_QUERY_CHARACTERS = 10_000

_DUCKSEARCH_CANDIDATES = 200
_BARELY = 1e-3
"""The score of a cited card that has none of the query's terms, as "May 19" has only a stop word."""


class Match(NamedTuple):
    card: Card
    score: float
    is_cited: bool = False
    """Whether the query names its author and year."""


def search(
    file: LibraryFile, query: str, top: int, filters: Filters, engine: str, embeddings: bool
) -> list[Card]:
    """The best `top` cards that pass the filters, with any that the query cites first.

    With `embeddings`, the first are reordered by meaning.
    """
    query = usable(query)
    matches = _matches(file, query, max(top, rerank.DEPTH) if embeddings and top else top, filters, engine)
    found: list[Card] = []
    for cited in (True, False):
        group = [(card, score) for card, score, is_cited in matches if is_cited == cited]
        found += _ordered(file, query, group, embeddings and len(found) < top)
    return found[:top]


def usable(query: str) -> str:
    """As much of a query as counts, without what cannot be encoded."""
    return query[:MAX_QUERY_CHARACTERS].encode("utf-8", "replace").decode()


def vector_cache(file: LibraryFile) -> Path:
    return Path(f"{file.path}.vectors")


def best_matches(open_: Open, scores: Floats, filters: Filters, wanted: int) -> Iterator[Match]:
    """The evidence that passes the filters, best first, fetched for about `wanted`. It uses up `scores`."""
    ranked = open_.catalog.ranked(open_.db, scores, filters, wanted + wanted // 4 + 2)
    return (Match(card, score) for card, score in ranked if not is_note(card))


def first_distinct(matches: Iterable[Match], wanted: int) -> list[Match]:
    """The first matches of which no two are the same evidence."""
    met: dict[str, Match] = {}
    cards = (met.setdefault(match.card.id, match).card for match in matches)
    return [met[card.id] for card in islice(distinct(cards), wanted)]


def _ordered(file: LibraryFile, query: str, found: list[tuple[Card, float]], embeddings: bool) -> list[Card]:
    if embeddings and len(found) > 2:
        from debater.models import load_encoder

        if encoder := load_encoder():
            return rerank.reranked(query, found, encoder, vector_cache(file))
    return [card for card, _ in found]


def _matches(file: LibraryFile, query: str, wanted: int, filters: Filters, engine: str) -> list[Match]:
    """The best distinct cards by BM25, after those that the query cites."""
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
        first = np.zeros(len(scores) if (cites := cites_named(query)) else 0, np.float32)
        for cite in cites:
            numbers = catalog.cited(db, cite)
            first[numbers] = scores[numbers] + _BARELY
        cited = best_matches(open_, first, filters, wanted) if first.any() else ()
        others = best_matches(open_, scores, filters, wanted)
        return first_distinct(chain((match._replace(is_cited=True) for match in cited), others), wanted)


def _ask_ducksearch(file: LibraryFile, query: str, wanted: int) -> dict[str, float]:
    with file.reading() as open_:
        if not open_ or not query_terms(query):
            return {}
    with file.database.lent():
        return ducksearch_scores(file.path, query, _DUCKSEARCH_CANDIDATES + 4 * wanted, open_.catalog.key)
