"""Generated cards for timing the library. Their words are made up and follow Zipf's law."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from debater.core.stems import STOPWORDS
from debater.library.postings import Integers

VOCABULARY = 400_000
PHRASE_WORDS = 13
CARD_PHRASES = 50
"""On average, which makes 650 words."""
UNDERLINED = 0.4

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aou"]
_ROWS_AT_ONCE = 5000


def texts(count: int, words: int, seed: int) -> list[str]:
    """Texts of about this many words, each word drawn afresh."""
    random = np.random.default_rng(seed)
    return list(_phrases(random, random.integers(words // 2, words * 3 // 2 + 1, count)).to_pylist())


def write_rows(path: Path, count: int, seed: int) -> None:
    """Write a Parquet file of cards in OpenDebateEvidence's columns.

    A body is phrases drawn from a pool, since drawing billions of words would take longer than indexing them.
    """
    random = np.random.default_rng(seed)
    plain = _phrases(random, np.full(max(2000, 2 * count), PHRASE_WORDS))
    underlined = pc.binary_join_element_wise("<u>", plain, "</u>", "")
    highlighted = pc.binary_join_element_wise("<u><mark>", plain, "</u></mark>", "")
    pool = pa.concat_arrays([plain, underlined, highlighted])
    sizes = [min(_ROWS_AT_ONCE, count - start) for start in range(0, count, _ROWS_AT_ONCE)]
    tables = (_rows(random, size, pool, f"{seed}-{part}-") for part, size in enumerate(sizes))
    first = next(tables)
    with pq.ParquetWriter(
        path, first.schema, compression="none", use_dictionary=False, write_statistics=False
    ) as file:
        file.write_table(first)
        for table in tables:
            file.write_table(table)


def _rows(random: np.random.Generator, count: int, pool: pa.Array, prefix: str) -> pa.Table:
    lengths = random.integers(10, 2 * CARD_PHRASES - 9, count)
    phrases = random.integers(0, len(pool) // 3, lengths.sum())
    draws = random.random(len(phrases))
    # A third of the cards are highlighted, as in the real data.
    is_highlighted = np.repeat(random.random(count) < 1 / 3, lengths) & (draws < UNDERLINED / 2)
    marked = phrases + len(pool) // 3 * ((draws < UNDERLINED).astype(int) + is_highlighted)
    tag = _phrases(random, random.integers(8, 22, count))
    year = pa.array(random.integers(2000, 2023, count)).cast(pa.string())
    cite = pc.binary_join_element_wise(
        pc.ascii_capitalize(_words().take(random.integers(500, 50_000, count))), year, " "
    )
    full_cite = pc.binary_join_element_wise(cite, " [", _phrases(random, np.full(count, 25)), "]", "")
    body = _joined(pool, marked, lengths)
    return pa.table(
        {
            "tag": tag,
            "cite": cite,
            "fullcite": full_cite,
            "fulltext": _joined(pool, phrases, lengths),
            "markup": pc.binary_join_element_wise(
                "<h4>", tag, "</h4><p>", full_cite, "</p><p>", body, "</p>", ""
            ),
            "hat": _phrases(random, np.full(count, 3)),
            "bucketId": [f"{prefix}{number}" for number in range(count)],
            "side": pa.array(["A", "N"]).take(random.integers(0, 2, count)),
            "event": pa.array(["cx", "ld", "pf"]).take(random.integers(0, 3, count)),
            "year": ["2022"] * count,
        }
    )


def _phrases(random: np.random.Generator, lengths: Integers) -> pa.Array:
    return _joined(_words(), np.searchsorted(_odds(), random.random(lengths.sum())), lengths)


def _joined(pool: pa.Array, picks: Integers, lengths: Integers) -> pa.Array:
    offsets = np.append(0, lengths.cumsum()).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pool.take(picks)), " ")


@cache
def _words() -> pa.Array:
    """The vocabulary from the commonest word down: stop words first, as in English."""
    base = len(_SYLLABLES)
    numbers = np.arange(VOCABULARY - len(STOPWORDS)) * 7919 % base**4
    syllables = [pa.array(_SYLLABLES).take(numbers // base**place % base) for place in range(4)]
    return pa.concat_arrays(
        [
            pa.array(sorted(STOPWORDS, key=lambda word: (len(word), word))),
            pc.binary_join_element_wise(*syllables, ""),
        ]
    )


@cache
def _odds() -> np.ndarray:
    """Zipf's law in two parts, as English has it: rare words thin out faster."""
    rank = np.arange(1, VOCABULARY + 1)
    weights = (1 / (rank + 1.7) / np.sqrt(1 + (rank / 6000) ** 2)).cumsum()
    return np.asarray(weights / weights[-1])
