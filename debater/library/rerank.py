"""Reordering the best few BM25 results by meaning."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from debater.core.cards import Card
from debater.library.postings import Floats

if TYPE_CHECKING:
    from debater.models import Encoder

DEPTH = 20
_WEIGHT = 1.0
_WORDS = 120


def reranked(query: str, found: Sequence[tuple[Card, float]], encoder: "Encoder", cache: Path) -> list[Card]:
    """The same cards, with the first `DEPTH` ordered by BM25 and similarity together."""
    head = found[:DEPTH]
    alike = likeness(query, [card for card, _ in head], encoder, cache)
    both = _standardised(np.array([score for _, score in head])) + _WEIGHT * _standardised(alike)
    return [head[place][0] for place in np.argsort(-both, kind="stable")] + [
        card for card, _ in found[DEPTH:]
    ]


def likeness(query: str, cards: Sequence[Card], encoder: "Encoder", cache: Path) -> Floats:
    """How near each card is to the query in meaning, up to 1."""
    vectors = _vectors([query[:2000], *map(gist, cards)], encoder, cache)
    return np.asarray(vectors[1:] @ vectors[0])


def gist(card: Card) -> str:
    """What is embedded for a card: its tag and the start of what is read."""
    return " ".join(f"{card.tag} {card.read[: 20 * _WORDS]}".split()[:_WORDS])


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(float(values.std()), 1e-6))


def _vectors(texts: list[str], encoder: "Encoder", cache: Path) -> Floats:
    """A vector for each text. A cache that is damaged, busy or read-only costs time and nothing else."""
    keys = [
        hashlib.sha256(f"{encoder.name}\0{text}".encode("utf-8", "replace")).digest()[:16] for text in texts
    ]
    known: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error), closing(_connect(cache)) as db:
        known.update(db.execute(f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(keys))})", keys))
    # One at a time, because a quantised model's answer depends on the rest of its batch.
    new = {
        key: encoder.encode([text])[0].astype("<f2").tobytes()
        for key, text in zip(keys, texts, strict=True)
        if key not in known
    }
    if new:
        with suppress(sqlite3.Error), closing(_connect(cache)) as db, db:
            db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
    return np.array([np.frombuffer(known.get(key) or new[key], "<f2") for key in keys], np.float32)


def _connect(cache: Path) -> sqlite3.Connection:
    db = sqlite3.connect(cache, timeout=2)
    try:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    except sqlite3.Error:
        db.close()
        raise
    return db
