"""Timing all of `Library.search` on a large library: filters, ranking, embeddings and ten whole cards."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from debater.bench.search.cards import texts
from debater.bench.search.scale import Clock
from debater.bench.search.speed import tantivy_index
from debater.extras import how_to_add
from debater.library import Library
from debater.library.cuts import CUTS
from debater.library.database import Database
from debater.library.terms import query_terms

PEER = "tantivy, with no reranking"

_QUERIES = 60
_TOP = 10
_SINCE, _EVENT = 2010, "cx"
_ROWS_AT_ONCE = 8192

Search = Callable[[str, str], int]
"""From a query and a side to how many cards were found."""


@dataclass(frozen=True)
class Whole:
    """One way of searching, with filters on side, year and event. No query is asked twice."""

    name: str
    cards: int
    queries: int
    found: float
    """Cards for each query, on average."""
    median: Clock
    slow: Clock
    """The time that nine searches in ten are within."""


def measure_whole(path: Path, notify: Callable[[str], None] = lambda _: None) -> list[Whole]:
    """Time the library at `path` and tantivy, whose index of the same cards is built beside it once."""
    from debater.models import load_encoder

    cards = len(Library(path))
    queries = [query for query in texts(_QUERIES + 1, 12, seed=2) if query_terms(query)]
    ways = [("Debater, without embeddings", False, "")]
    if load_encoder():
        Path(f"{path}.vectors").unlink(missing_ok=True)
        # The stop finds the same cards again, but makes a query whose own vector is not cached.
        ways += [("Debater, cards never found before", True, ""), ("Debater, cards found before", True, ".")]
    results = []
    for name, embeddings, ending in ways:
        notify(name)
        results.append(_timed(name, cards, _ours(path, embeddings), [query + ending for query in queries]))
    if find_spec("tantivy"):
        results.append(_timed(PEER, cards, _tantivy(path, cards, notify), queries))
    else:
        notify(f"tantivy is left out. {how_to_add('bench')}")
    Library(path).close()
    return results


def _timed(name: str, cards: int, search: Search, queries: list[str]) -> Whole:
    """The first query opens the index, and is not counted."""
    clocks, found = [Clock() for _ in queries], []
    for turn, (query, clock) in enumerate(zip(queries, clocks, strict=True)):
        with clock.running():
            found.append(search(query, ("aff", "neg")[turn % 2]))
    clocks, found = clocks[1:], found[1:]
    slow = len(clocks) * 9 // 10
    slowest = Clock(sorted(each.wall for each in clocks)[slow], sorted(each.cpu for each in clocks)[slow])
    return Whole(name, cards, len(clocks), sum(found) / len(found), Clock.median(clocks), slowest)


def _ours(path: Path, embeddings: bool) -> Search:
    """A library that has nothing in memory from an earlier run."""
    library = Library(path)
    library.close()
    return lambda query, side: len(
        library.search(query, _TOP, side=side, since=_SINCE, event=_EVENT, embeddings=embeddings)
    )


def _tantivy(path: Path, cards: int, notify: Callable[[str], None]) -> Search:
    import tantivy

    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", stored=True, tokenizer_name="ours", index_option="freq")
    for name in ("side", "event"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("year", indexed=True, fast=True)
    schema, folder = builder.build(), path.with_name(f"tantivy-{cards}")
    if not folder.exists():
        notify("Building tantivy's index")
        unfinished = folder.with_suffix(".new")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        writer = tantivy_index(schema, unfinished).writer(1_000_000_000, num_threads=1)
        with Database.at(path).reading() as db:
            rows = db.execute(f"SELECT concat_ws(' ', tag, cite, text), side, event, year FROM {CUTS}")
            while batch := rows.fetchmany(_ROWS_AT_ONCE):
                for text, side, event, year in batch:
                    document = tantivy.Document(text=text, side=side or "", event=event)
                    document.add_integer("year", year or 0)
                    writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        unfinished.rename(folder)
    notify(PEER)
    index = tantivy_index(schema, folder)
    searcher = index.searcher()

    def search(query: str, side: str) -> int:
        filtered = f"+({query}) +side:{side} +event:{_EVENT} +year:[{_SINCE} TO *]"
        hits = searcher.search(index.parse_query(filtered, ["text"]), _TOP, count=False).hits
        return len([searcher.doc(address) for _, address in hits])

    return search
