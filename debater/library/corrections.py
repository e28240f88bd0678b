"""A user's corrections, kept apart from the cuts so that they outlive any reading of a file.

The table of cuts holds each cut as corrected, so nothing that reads it needs to know of them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Literal

from duckdb import DuckDBPyConnection

from debater.core.cards import Card, Span, merge_spans
from debater.core.folding import fold_unspaced
from debater.core.frozen import Frozen
from debater.library.index import literal

Field = Literal["tag", "cite", "side", "headings", "highlight"]


class Change(Frozen):
    """One field's new value, and the cuts of a body that take it."""

    field: Field
    to: Card
    """A cut that has the new value."""
    sources: tuple[str, ...]
    """Every cut in these sources takes it."""
    was: tuple[str, ...] = ()
    """So does a cut with one of these old values, such as one in a later copy of the file."""

    def applied(self, card: Card) -> Card:
        """The cut as corrected, which makes it the user's own."""
        if card.origin.source not in self.sources and value_of(card, self.field) not in self.was:
            return card
        changed = self._changed(card)
        return card if changed == card else changed.but(origin=changed.origin.but(own=True))

    def _changed(self, card: Card) -> Card:
        to, origin = self.to, card.origin
        match self.field:
            case "tag":
                return card.but(tag=to.tag)
            case "cite":
                return card.but(cite=to.cite, author=to.author, year=to.year)
            case "side":
                return card.but(origin=origin.but(side=to.origin.side))
            case "headings":
                return card.but(origin=origin.but(headings=to.origin.headings))
            case "highlight":
                spans = _carried(to.highlight, to.text, card.text)
                return card.but(highlight=spans, origin=origin.but(our_highlight=False))


class CardCorrection(Frozen):
    """One edit, which is undone as a whole."""

    changes: tuple[Change, ...]


def value_of(card: Card, field: Field) -> str:
    """A field as text, for telling whether two cuts agree on it."""
    return {
        "tag": card.tag,
        "cite": f"{card.spoken_cite}\n{card.cite}",
        "side": card.origin.side or "",
        "headings": "\n".join(card.origin.headings),
        "highlight": str(card.highlight),
    }[field]


def has_table(db: DuckDBPyConnection, name: str) -> bool:
    """Whether the library has a table, which one that only an earlier release wrote to may lack."""
    tables = f"FROM duckdb_tables() WHERE schema_name = 'main' AND table_name = {literal(name)}"
    return bool(db.execute(tables).fetchall())


def corrections_of(db: DuckDBPyConnection, card_id: str) -> list[CardCorrection]:
    """The corrections to one body, oldest first."""
    if not has_table(db, "corrections"):
        return []
    rows = db.execute(f"SELECT correction FROM corrections WHERE id = {literal(card_id)} ORDER BY step")
    return [CardCorrection.model_validate_json(text) for (text,) in rows.fetchall()]


class CorrectionLog:
    """A library's corrections, and the cuts as they were filed, inside the caller's transaction."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        db.execute("""
            CREATE TABLE IF NOT EXISTS corrections (id VARCHAR, step INTEGER, correction VARCHAR);
            CREATE TABLE IF NOT EXISTS uncorrected (id VARCHAR, filed BIGINT, corrected BIGINT, card VARCHAR);
        """)
        self._db = db
        self.ids: set[str] = {each for (each,) in db.execute("SELECT id FROM corrections").fetchall()}
        """The bodies that have corrections."""

    def of(self, card_id: str) -> list[CardCorrection]:
        return corrections_of(self._db, card_id) if card_id in self.ids else []

    def keep(self, card_id: str, corrections: Iterable[CardCorrection]) -> None:
        """Make these a body's corrections. The caller files its cuts again."""
        self._db.execute("DELETE FROM corrections WHERE id = ?", [card_id])
        self.ids.discard(card_id)
        for step, correction in enumerate(corrections):
            self._db.execute(
                "INSERT INTO corrections VALUES (?, ?, ?)", [card_id, step, correction.model_dump_json()]
            )
            self.ids.add(card_id)

    def follow(self, card_id: str, old: str, new: str) -> None:
        """Let a body's corrections in one source hold in the source that takes its place."""

        def followed(change: Change) -> Change:
            return change.but(sources=(*change.sources, new)) if old in change.sources else change

        self.keep(
            card_id, [CardCorrection(changes=tuple(map(followed, c.changes))) for c in self.of(card_id)]
        )

    def applied(self, card: Card) -> Card:
        """A cut as it was filed, with every correction that reaches it."""
        for correction in self.of(card.id):
            for change in correction.changes:
                card = change.applied(card)
        return card

    def remember(self, card: Card, filed: int, corrected: int) -> None:
        """Keep a cut as it was filed, under its fingerprints before and after correction."""
        self._db.execute("DELETE FROM uncorrected WHERE filed = ?", [filed])
        self._db.execute(
            "INSERT INTO uncorrected VALUES (?, ?, ?, ?)", [card.id, filed, corrected, card.model_dump_json()]
        )

    def recall(self, column: Literal["filed", "corrected"], fingerprint: int) -> Card | None:
        """A corrected cut as it was filed, by either fingerprint."""
        rows = self._db.execute(f"SELECT card FROM uncorrected WHERE {column} = {fingerprint}").fetchall()
        return Card.model_validate_json(rows[0][0]) if rows else None

    def forget(self, card_id: str) -> None:
        """Drop what was remembered of a body's cuts."""
        self._db.execute("DELETE FROM uncorrected WHERE id = ?", [card_id])


def letters_before(text: str) -> list[int]:
    """For each offset in a text, the same place in the text as `fold_unspaced` gives it."""
    sizes = {character: len(fold_unspaced(character)) for character in set(text)}
    return [0, *accumulate(sizes[character] for character in text)]


def _carried(spans: tuple[Span, ...], text: str, other: str) -> tuple[Span, ...]:
    """The same words in another printing of a body, or of a part of it."""
    if text == other:
        return spans
    skipped = max(0, fold_unspaced(text).find(fold_unspaced(other)))
    here, there = letters_before(text), letters_before(other)
    letters = ((max(0, here[start] - skipped), min(here[end] - skipped, there[-1])) for start, end in spans)
    return merge_spans(
        (bisect_right(there, start) - 1, bisect_left(there, end)) for start, end in letters if start < end
    )
