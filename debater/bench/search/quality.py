"""Whether a card's tag finds the card, when no index has seen any tag."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import Stemmer

from debater.core.cards import Card
from debater.core.duplicates import distinct, same_evidence
from debater.core.errors import InputError
from debater.lab.statistics import Estimate, bootstrap
from debater.library import Library

BASELINE = "bm25s on the bodies"

_TOP = 10


@dataclass(frozen=True)
class Quality:
    """How well one way of searching did."""

    name: str
    queries: int
    mrr: float
    recall: float
    ratio: Estimate | None
    """Its MRR@10 over the baseline's."""


def half_of(card: Card) -> str:
    """Either "tune" or "report". All the duplicates of a card fall in the same half."""
    return ("tune", "report")[hashlib.sha256((card.origin.group or card.id).encode()).digest()[0] % 2]


def tag_queries(cuts: Iterable[Card], half: str) -> list[Card]:
    """One cut for each distinct tag and body in a half."""
    return list({(cut.tag, cut.id): cut for cut in cuts if cut.tag and half_of(cut) == half}.values())


def measure_quality(
    paths: list[Path], folder: Path, half: str = "report", notify: Callable[[str], None] = lambda _: None
) -> list[Quality]:
    """MRR@10 and recall@10 of each way of searching the cards in `paths`. Libraries are built in `folder`."""
    from debater.models import load_encoder

    tagged, hidden = Library(folder / "tagged.duckdb"), Library(folder / "hidden.duckdb")
    tagged.add(*paths)
    cuts = [cut for card in tagged.cards() for cut in tagged.cuts(card.id)]
    hidden.add_cards((cut.but(tag="") for cut in cuts), "cards")
    bare = Library(folder / "bare.duckdb")
    bare.add_cards((cut.but(tag="", cite="", origin=cut.origin.but(headings=())) for cut in cuts), "cards")
    queries = tag_queries(cuts, half)
    if not queries:
        raise InputError("Too few of these cards have tags to measure with. Give more cards.")

    ways: dict[str, Callable[[str], list[Card]]] = {
        BASELINE: _bm25s(list(hidden.cards())),
        "Debater, BM25 without cites or headings": lambda query: bare.search(query, _TOP, embeddings=False),
        "Debater, BM25 alone": lambda query: hidden.search(query, _TOP, embeddings=False),
    }
    if load_encoder():
        ways["Debater"] = lambda query: hidden.search(query, _TOP)
    ranks = {}
    for name, search in ways.items():
        notify(f"{name}: {len(queries):,} queries")
        ranks[name] = [_reciprocal_rank(cut, search(cut.tag)) for cut in queries]
    return [
        Quality(
            name,
            len(queries),
            sum(found) / len(found),
            sum(map(bool, found)) / len(found),
            bootstrap(list(zip(found, ranks[BASELINE], strict=True)), _ratio),
        )
        for name, found in ranks.items()
    ]


def _bm25s(cards: list[Card]) -> Callable[[str], list[Card]]:
    """bm25s as its manual recommends, with duplicates collapsed as ours are."""
    import bm25s

    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize([card.text for card in cards], **options), show_progress=False)

    def search(query: str) -> list[Card]:
        words = bm25s.tokenize([query], return_ids=False, **options)
        places, _ = index.retrieve(words, k=min(10 * _TOP, len(cards)), show_progress=False)
        return list(islice(distinct(cards[place] for place in places[0]), _TOP))

    return search


def _reciprocal_rank(wanted: Card, found: list[Card]) -> float:
    return next((1 / rank for rank, card in enumerate(found, 1) if same_evidence(card, wanted)), 0.0)


def _ratio(pairs: Iterable[tuple[float, float]]) -> float | None:
    ours, theirs = map(sum, zip(*pairs, strict=True))
    return ours / theirs if theirs else None
