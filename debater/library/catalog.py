"""A few numbers about every cut, held in memory, so that filtering and ranking touch no text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from debater.core.cards import Card
from debater.core.sides import Side
from debater.library.authors import NamedCite, author_names
from debater.library.cuts import CUTS, DOCUMENT_GAP, Filed, body_key, fetch, one_value
from debater.library.doubts import is_note
from debater.library.index import IndexReader, literal
from debater.library.postings import Floats, Integers, best
from debater.library.terms import query_terms

_REACH = DOCUMENT_GAP // 2 - 1
_SIDE_CODES = {None: 0, Side.AFF: 1, Side.NEG: 2}
_OWN_BOOST = 1.15
_HIGHLIGHT_BOOST = 1.02
_BOOST_PER_DOUBLING = 0.025
_MOST_READS = 256


@dataclass(frozen=True)
class Filters:
    """Which cuts a search may return. None lets all through."""

    side: Side | None = None
    since: int | None = None
    until: int | None = None
    event: str | None = None
    source: str | None = None

    def allow(self, card: Card) -> bool:
        """Whether one cut passes."""
        origin = card.origin
        return (
            (not self.side or origin.side is not self.side.opponent)
            and (self.since is None or (card.year is not None and card.year >= self.since))
            and (self.until is None or (card.year is not None and card.year <= self.until))
            and self.event in (None, origin.event.casefold())
            and (self.source is None or any(_sources_meant(self.source, [origin.source])))
        )


def _sources_meant(wanted: str, names: Sequence[str]) -> list[bool]:
    """Which sources a filter means: the one with that whole name, or else all with that file name."""
    wanted = wanted.casefold().replace("\\", "/")
    folded = [name.casefold().replace("\\", "/") for name in names]
    if wanted in folded:
        return [name == wanted for name in folded]
    return [name.endswith(f"/{wanted}") for name in folded]


def latest(years: Sequence[int] | Integers) -> int | None:
    """The newest of some cites' years, ignoring a few far past the rest, which are mistyped or misread."""
    ordered = np.sort(years)
    if not len(ordered):
        return None
    solid = ordered[-1 - min(20, (len(ordered) + 90) // 100)]
    return int(ordered[ordered <= solid + 1][-1])


class Catalog:
    """One revision of a library. Each array has an entry for every cut number."""

    key = "fingerprint"
    """A column that tells the rows apart."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        self.revision: str = one_value(db, "SELECT revision FROM about")
        self.size: int = one_value(db, "SELECT next_number FROM about")
        table = db.sql(f"""
            SELECT bm25id, body, coalesce(year, 0)::SMALLINT AS year, coalesce(season, 0)::SMALLINT AS season,
                (CASE side WHEN 'aff' THEN 1 WHEN 'neg' THEN 2 ELSE 0 END)::TINYINT AS side,
                event, source, reads, own, fiction, len(highlight) > 0 AS highlighted
            FROM {CUTS} ORDER BY bm25id
        """).to_arrow_table()
        self.numbers: Integers = table["bm25id"].to_numpy()
        self._index = IndexReader(db, len(self.numbers), self.size)
        self.is_fiction = bool(table["fiction"].to_numpy().any())
        self.bodies, self._years, self._seasons, self._sides = (
            self._spread(table[name].to_numpy()) for name in ("body", "year", "season", "side")
        )
        self._event_names, self._events = self._coded(table["event"])
        self._source_names, self._sources = self._coded(table["source"])
        _, body, cuts = np.unique(table["body"].to_numpy(), return_inverse=True, return_counts=True)
        self.cards = len(cuts)
        reads = np.clip(np.maximum(table["reads"].to_numpy(), cuts[body]), 1, _MOST_READS)
        boosts = 1 + _BOOST_PER_DOUBLING * np.log2(reads, dtype=np.float32)
        boosts[table["own"].to_numpy()] *= _OWN_BOOST
        boosts[table["highlighted"].to_numpy()] *= _HIGHLIGHT_BOOST
        self.boosts: Floats = self._spread(boosts)
        self._filtered: tuple[Filters, NDArray[np.bool_] | None] = Filters(), None
        self._authors: tuple[dict[str, list[int]], Integers] | None = None

    def latest_year(self, db: DuckDBPyConnection) -> int | None:
        return self._latest_year

    @cached_property
    def _latest_year(self) -> int | None:
        # No card can be from after the season in which it was read.
        plausible = (self._years > 0) & ((self._seasons == 0) | (self._years <= self._seasons + 1))
        once_each = np.unique(self.bodies[plausible], return_index=True)[1]
        return latest(self._years[plausible][once_each]) or int(self._seasons.max(initial=0)) or None

    def cuts(self, db: DuckDBPyConnection, card_id: str) -> list[Card]:
        return [cut.card for cut in self._filings(db, card_id)]

    def beside(self, db: DuckDBPyConnection, card: Card) -> list[Card]:
        this = max(self._filings(db, card.id), key=lambda cut: _likeness(cut.card, card), default=None)
        if this is None:
            return []
        origin = this.card.origin
        near = db.execute(
            f"SELECT bm25id FROM {CUTS} WHERE source = {literal(origin.source)} "
            f"AND place BETWEEN {this.place - _REACH} AND {this.place + _REACH} ORDER BY place, bm25id"
        ).fetchall()
        cards = [cut.card for cut in fetch(db, [number for (number,) in near])]
        hat = origin.headings[: max(1, len(origin.headings) - 1)]

        def belongs(other: Card) -> bool:
            return other.origin.headings[: max(1, len(hat))] == hat and other.origin.side == origin.side

        at = cards.index(this.card)
        run = [*reversed([*takewhile(belongs, reversed(cards[:at]))]), *takewhile(belongs, cards[at:])]
        return [other for other in run if not is_note(other)]

    def sources(self, db: DuckDBPyConnection) -> list[tuple[str, int]]:
        return db.execute(f"SELECT source, count(DISTINCT body) FROM {CUTS} GROUP BY 1 ORDER BY 1").fetchall()

    def order(self) -> Integers:
        """Every cut's number: bodies in the order they came, and each one's most favoured cut first."""
        _, firsts, body = np.unique(self.bodies[self.numbers], return_index=True, return_inverse=True)
        return self.numbers[np.lexsort((-self.boosts[self.numbers], firsts[body]))]

    def fetch(self, db: DuckDBPyConnection, numbers: list[int]) -> list[Filed]:
        return fetch(db, numbers)

    def scores(self, db: DuckDBPyConnection, query: str) -> Floats:
        return self._index.scores(db, query_terms(query))

    def cited(self, db: DuckDBPyConnection, cite: NamedCite) -> Integers:
        """The numbers of the cuts from that year by the fullest of the cite's names that has any."""
        if self._authors is None:
            names, authors = self._coded(
                db.sql(f"SELECT coalesce(author, '') FROM {CUTS} ORDER BY bm25id").to_arrow_table()[0]
            )
            codes: dict[str, list[int]] = {}
            for code, author in enumerate(names):
                for name in author_names(author):
                    codes.setdefault(name, []).append(code)
            self._authors = codes, authors[self.numbers]
        codes, authors = self._authors
        for name in filter(codes.__contains__, cite.names):
            numbers = self.numbers[np.isin(authors, codes[name], kind="sort")]
            if len(numbers := numbers[cite.is_from(self._years[numbers])]):
                return numbers
        return self.numbers[:0]

    def ranked(
        self, db: DuckDBPyConnection, scores: Floats, filters: Filters, batch: int
    ) -> Iterator[tuple[Card, float]]:
        """The best cut of each matching body and its score, best first, fetched `batch` at a time."""
        scores *= self.boosts
        if self._filtered[0] != filters:
            self._filtered = filters, self._allowed(filters)
        allowed = self._filtered[1]
        if allowed is not None:
            scores *= allowed
        seen: set[int] = set()
        depth = max(128, 4 * batch)
        while len(numbers := best(scores, depth)):
            leaders = []
            for number, body in zip(numbers.tolist(), self.bodies[numbers].tolist(), strict=True):
                if body not in seen:
                    seen.add(body)
                    leaders.append(number)
            for start in range(0, len(leaders), batch):
                chosen = leaders[start : start + batch]
                shown = self._for_side(chosen, filters.side, allowed, scores)
                for cut, number in zip(fetch(db, shown), chosen, strict=True):
                    yield cut.card, float(scores[number])
            scores[numbers] = 0
            depth *= 4

    def _filings(self, db: DuckDBPyConnection, card_id: str) -> list[Filed]:
        numbers = np.flatnonzero(self.bodies == body_key(card_id))
        return fetch(db, numbers[np.argsort(-self.boosts[numbers], kind="stable")].tolist())

    def _for_side(self, numbers: list[int], side: Side | None, allowed: Any, scores: Floats) -> list[int]:
        """The same cuts, with the side's own in place of one of unknown side."""
        unknown = [number for number in numbers if side and not self._sides[number]]
        if not unknown:
            return numbers
        theirs = self._shared_bodies[allowed[self._shared_bodies]]
        theirs = theirs[self._sides[theirs] > 0]
        theirs = theirs[np.isin(self.bodies[theirs], self.bodies[unknown])]
        swaps = {self.bodies[number]: int(number) for number in sorted(theirs, key=lambda n: (scores[n], -n))}
        return [swaps.get(self.bodies[number], number) if number in unknown else number for number in numbers]

    @cached_property
    def _shared_bodies(self) -> Integers:
        """The numbers of the cuts whose body also has a cut of unknown side."""
        sided = self._sides[self.numbers] > 0
        return self.numbers[sided][
            np.isin(self.bodies[self.numbers[sided]], self.bodies[self.numbers[~sided]])
        ]

    def _allowed(self, filters: Filters) -> NDArray[np.bool_] | None:
        tests = []
        if filters.side:
            tests.append(self._sides != _SIDE_CODES[filters.side.opponent])
        if filters.since is not None:
            tests.append(self._years >= max(filters.since, 1))
        if filters.until is not None:
            tests.append((self._years <= filters.until) & (self._years > 0))
        if filters.event is not None:
            events = [name.casefold() == filters.event.casefold() for name in self._event_names]
            tests.append(np.array([*events, False]).take(self._events))
        if filters.source is not None:
            tests.append(
                np.array([*_sources_meant(filters.source, self._source_names), False])[self._sources]
            )
        return np.logical_and.reduce(tests) if tests else None

    def _spread(self, values: NDArray[Any]) -> NDArray[Any]:
        spread = np.zeros(self.size, values.dtype)
        spread[self.numbers] = values
        return spread

    def _coded(self, column: pa.ChunkedArray) -> tuple[list[str], Integers]:
        coded = column.combine_chunks().dictionary_encode()
        return coded.dictionary.to_pylist(), self._spread(coded.indices.to_numpy())


def _likeness(one: Card, other: Card) -> tuple[bool, ...]:
    mine, theirs = one.origin, other.origin
    return one == other, mine.source == theirs.source, mine.headings == theirs.headings, one.tag == other.tag
