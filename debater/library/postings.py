"""BM25 over weighted fields, as arrays: which cuts have each term, and how strongly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from debater.core.cards import Card, Span
from debater.core.folding import fold
from debater.core.stems import STOPWORDS, stem_each

Integers = NDArray[np.integer]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Field:
    """How much a word counts in one part of a card.

    The usual length is fixed, not the library's mean, so adding cards never changes an older card's weights.
    """

    weight: float
    usual_length: float
    b: float = 0.75


@dataclass(frozen=True)
class Weighting:
    """BM25's settings, with a field for each text of a document."""

    k1: float
    fields: tuple[Field, ...]


CARD_WEIGHTING = Weighting(
    k1=3.0,
    fields=(
        Field(3.0, 10, 0.5),  # tag
        Field(1.0, 5, 0.5),  # headings
        Field(2.0, 35, 0.5),  # cite
        Field(1.0, 40),  # highlighted
        Field(1.0, 110),  # underlined
        Field(0.3, 330),  # body
    ),
)


def card_fields(card: Card) -> tuple[str, ...]:
    """A card's texts, in the order of `CARD_WEIGHTING`."""
    text = card.text

    def marked(spans: tuple[Span, ...]) -> str:
        return " ".join([text[start:end] for start, end in spans])

    underlined = marked(card.underline or card.emphasis or card.highlight) or text
    return card.tag, " ".join(card.origin.headings), card.cite, marked(card.highlight), underlined, text


@dataclass(frozen=True)
class Postings:
    """For each distinct term in turn, a run of `counts` document numbers and their weights before rarity."""

    terms: Integers
    counts: Integers
    numbers: Integers
    weights: Floats


class Vocabulary:
    """Numbers for the terms of one segment."""

    def __init__(self) -> None:
        self.terms: dict[str, int] = {}
        self._words = dict.fromkeys([*STOPWORDS, ""], -1)

    def of_terms(self, terms: list[str]) -> Integers:
        return np.array([self.terms.setdefault(term, len(self.terms)) for term in terms], np.int64)

    def of_words(self, words: list[str]) -> Integers:
        """The number of each word's term, or -1 for a stop word."""
        new = [word for word in words if word not in self._words]
        self._words.update(zip(new, self.of_terms(stem_each(new)).tolist(), strict=True))
        return np.fromiter(map(self._words.__getitem__, words), np.int64, len(words))


def invert(
    documents: Sequence[Sequence[str]], first: int, vocabulary: Vocabulary, weighting: Weighting
) -> Postings:
    """The postings of documents numbered from `first`."""
    width = len(weighting.fields)
    texts = pa.array([fold(text) for document in documents for text in document], pa.binary())
    split = pc.ascii_split_whitespace(texts.view(pa.string()))
    words = split.values.dictionary_encode()
    terms = vocabulary.of_words(words.dictionary.to_pylist()).take(words.indices.to_numpy())

    # One integer per word holds its term, document and field, so a plain sort groups them.
    slots = (np.arange(len(documents), dtype=np.int64)[:, None] << 3 | np.arange(width)).ravel()
    terms <<= 32
    terms |= np.repeat(slots, np.diff(split.offsets.to_numpy()))
    keys = terms.compress(terms >= 0)
    keys.sort()
    slot = keys & 0xFFFFFFFF

    lengths = np.bincount(slot, minlength=len(documents) << 3).reshape(-1, 8)
    worth = np.zeros(lengths.shape, np.float32)
    for index, field in enumerate(weighting.fields):
        worth[:, index] = field.weight / (
            1 - field.b + field.b * np.maximum(lengths[:, index], 1) / field.usual_length
        )
    keys >>= 3
    starts = _run_starts(keys)
    frequency = np.add.reduceat(worth.ravel().take(slot), starts) if len(keys) else worth.ravel()[:0]
    keys = keys.take(starts)
    terms = keys >> 29
    runs = _run_starts(terms)
    return Postings(
        terms[runs],
        np.diff(runs, append=len(keys)),
        (keys & 0x1FFFFFFF).astype(np.int32) + first,
        np.asarray(frequency / (frequency + np.float32(weighting.k1)), np.float32),
    )


def merge(parts: list[Postings], size: int) -> Postings:
    """One set of postings over `size` terms. It empties `parts`, to keep memory down."""
    counts = np.zeros(size, np.int64)
    for part in parts:
        counts[part.terms] += part.counts
    free = counts.cumsum() - counts
    numbers, weights = np.empty(counts.sum(), np.int32), np.empty(counts.sum(), np.float32)
    while parts:
        part = parts.pop(0)
        places = np.repeat(free[part.terms] - (part.counts.cumsum() - part.counts), part.counts)
        places += np.arange(len(places))
        numbers[places], weights[places] = part.numbers, part.weights
        free[part.terms] += part.counts
    terms = np.flatnonzero(counts)
    return Postings(terms, counts[terms], numbers, weights)


def rarity(having: Integers, total: int) -> Floats:
    """BM25's inverse document frequency, for terms that `having` of `total` documents hold."""
    return np.log1p((np.maximum(total - having, 0) + 0.5) / (having + 0.5)).astype(np.float32)


def best(scores: Floats, top: int) -> Integers:
    """The places of the highest positive scores, best first. Ties go to the earlier place."""
    floor = np.float32(0)
    lanes = max(1024, 4 * top)
    if len(scores) > 4 * lanes:
        # The top-th best of the lanes' maxima is a floor for the top scores, and is cheap to find.
        maxima = scores[: len(scores) // lanes * lanes].reshape(-1, lanes).max(axis=0)
        floor = np.partition(maxima, -top)[-top]
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return places[np.argsort(-scores[places], kind="stable")[:top]]


def _run_starts(values: Integers) -> Integers:
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)
