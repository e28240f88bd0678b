"""BM25 query time beside other engines, on one generated corpus with the same settings."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import Stemmer

from debater.bench.search.cards import texts
from debater.bench.search.scale import Clock
from debater.core.errors import InputError
from debater.core.stems import STEMMER, STOPWORDS
from debater.extras import how_to_add
from debater.library.database import Database
from debater.library.index import IndexReader, IndexWriter, create_index
from debater.library.postings import Field, Floats, Weighting, best
from debater.library.terms import query_terms

OURS = "Debater, index in memory"
K1, B = 1.2, 0.75
"""tantivy's, which cannot be changed."""

_TOP = 10
_QUERIES = 200
_DUCKSEARCH_QUERIES = 30
_BATCH = 8192

Search = Callable[[str], list[int]]


@dataclass(frozen=True)
class Speed:
    """One engine's times, on one thread."""

    name: str
    build_cpu: float
    queries: int
    query: Clock
    """The median."""
    same_top_ten: float
    """The share of queries for which it ranks as we do, but for the order of ties."""


def measure_speed(
    cards: int,
    words: int,
    folder: Path,
    ducksearch_python: Path | None = None,
    notify: Callable[[str], None] = lambda _: None,
) -> list[Speed]:
    """Our times and those of each installed peer. ducksearch may be in another environment's Python."""
    corpus = texts(cards, words, seed=0)
    # Engines differ in whether a repeated word counts twice.
    queries = [" ".join(dict.fromkeys(query.split())) for query in texts(_QUERIES, 12, seed=1)]
    queries = [query for query in queries if query_terms(query)]
    notify("Debater")
    ours = _Ours(corpus, folder)
    results = [ours.timed("Debater, index on disk", ours.build, ours.from_disk, queries)]
    loading = ours.load()
    results.append(ours.timed(OURS, ours.build + loading, ours.search, queries))
    for name, engine in (("bm25s", _bm25s), ("tantivy", _tantivy)):
        notify(name if find_spec(name) else f"{name} is left out. {how_to_add('bench')}")
        if find_spec(name):
            with (clock := Clock()).running():
                search = engine(corpus)
            results.append(ours.timed(name, clock.cpu, search, queries))
    if python := ducksearch_python or (find_spec("ducksearch") and Path(sys.executable)):
        notify("ducksearch")
        few = queries[:_DUCKSEARCH_QUERIES]
        run = _ducksearch(python, corpus, few, folder)
        clocks = [Clock(*pair) for pair in run["clocks"]]
        results.append(ours.speed("ducksearch", run["build_cpu"], few, clocks, run["found"]))
    else:
        notify("ducksearch is left out. Give --ducksearch-python an environment's Python that has it.")
    ours.database.close()
    return results


class _Ours:
    """The library's index, with the peers' one field."""

    def __init__(self, corpus: list[str], folder: Path) -> None:
        length = statistics.fmean(sum(word not in STOPWORDS for word in text.split()) for text in corpus)
        weighting = Weighting(K1, (Field(1.0, length, B),))
        self.database, self._size = Database.at(folder / "ours.duckdb"), len(corpus)
        with (
            (clock := Clock()).running(),
            self.database.writing(lambda db: create_index(db, weighting)) as db,
        ):
            writer = IndexWriter(db, 0, weighting)
            for first in range(0, len(corpus), _BATCH):
                writer.add([(text,) for text in corpus[first : first + _BATCH]], first)
            writer.finish()
        self.build = clock.cpu
        with self.database.reading() as db:
            self._reader = IndexReader(db, self._size, self._size)

    def from_disk(self, query: str) -> list[int]:
        self._reader.reads_before_loading = float("inf")
        return self.search(query)

    def load(self) -> float:
        self._reader.reads_before_loading = 0
        with (clock := Clock()).running():
            self._scores("load")
        return clock.cpu

    def search(self, query: str) -> list[int]:
        return list(best(self._scores(query), _TOP).tolist())

    def timed(self, name: str, build: float, search: Search, queries: list[str]) -> Speed:
        clocks, found = [Clock() for _ in queries], []
        for query, clock in zip(queries, clocks, strict=True):
            with clock.running():
                found.append(search(query))
        return self.speed(name, build, queries, clocks, found)

    def speed(
        self, name: str, build: float, queries: list[str], clocks: list[Clock], found: list[list[int]]
    ) -> Speed:
        same = [
            same_ranking(self._scores(query), theirs) for query, theirs in zip(queries, found, strict=True)
        ]
        return Speed(name, build, len(queries), Clock.median(clocks), statistics.fmean(same))

    def _scores(self, query: str) -> Floats:
        with self.database.reading() as db:
            return self._reader.scores(db, query_terms(query))


def same_ranking(scores: Floats, theirs: list[int]) -> bool:
    """Whether these documents are the top ten by our scores, in order. Ties may fall either way."""
    ours, matched = scores[best(scores, _TOP)], scores[theirs][scores[theirs] > 0]
    return len(matched) == len(ours) and bool(np.allclose(matched, ours, rtol=1e-4, atol=0))


def _bm25s(corpus: list[str]) -> Search:
    import bm25s

    options = {"stopwords": sorted(STOPWORDS), "stemmer": Stemmer.Stemmer(STEMMER), "show_progress": False}
    index = bm25s.BM25(k1=K1, b=B)
    index.index(bm25s.tokenize(corpus, **options), show_progress=False)

    def search(query: str) -> list[int]:
        words = bm25s.tokenize([query], return_ids=False, **options)
        return list(index.retrieve(words, k=_TOP, show_progress=False)[0][0].tolist())

    return search


def tantivy_index(schema: Any, folder: Path | None = None) -> Any:
    """An index in a folder or in memory, whose tokenizer "ours" has our stop words."""
    import tantivy

    index = tantivy.Index(schema, str(folder) if folder else None)
    analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (tantivy.Filter.custom_stopword(sorted(STOPWORDS)), tantivy.Filter.stemmer("english")):
        analyzer = analyzer.filter(step)
    index.register_tokenizer("ours", analyzer.build())
    return index


def _tantivy(corpus: list[str]) -> Search:
    import tantivy

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", tokenizer_name="ours", index_option="freq")
    schema.add_unsigned_field("number", fast=True)
    index = tantivy_index(schema.build())
    writer = index.writer(1_000_000_000, num_threads=1)
    for number, text in enumerate(corpus):
        document = tantivy.Document(text=text)
        document.add_unsigned("number", number)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> list[int]:
        hits = searcher.search(index.parse_query(query, ["text"]), _TOP, count=False).hits
        numbers: Any = searcher.fast_field_values("number", [address for _, address in hits])
        return list(numbers)

    return search


def _ducksearch(python: Path, corpus: list[str], queries: list[str], folder: Path) -> dict[str, Any]:
    pq.write_table(
        pa.table({"id": list(map(str, range(len(corpus)))), "text": corpus}), folder / "corpus.parquet"
    )
    settings = {"k1": K1, "b": B, "stemmer": STEMMER, "stopwords": sorted(STOPWORDS)}
    run = subprocess.run(
        [python.absolute(), "-P", Path(__file__).with_name("ducksearch_script.py")],
        input=json.dumps({"settings": settings, "queries": queries}),
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        raise InputError(
            f"ducksearch failed under {python}: {run.stderr[-600:]}\nCheck that it has DuckDB 1."
        )
    return dict(json.loads(run.stdout.splitlines()[-1]))
