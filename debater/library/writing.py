"""Changing the table of cuts and its index together."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from debater.core.cards import Card
from debater.library.corrections import CardCorrection, CorrectionLog, has_table
from debater.library.cuts import (
    CUTS,
    DOCUMENT_GAP,
    PAGE,
    Filed,
    body_key,
    fetch,
    fingerprint,
    insert,
    one_value,
)
from debater.library.index import IndexWriter, literal
from debater.library.postings import card_fields

_BATCH_CUTS = 2048
_BATCH_CHARACTERS = 20_000_000
_LARGE = 20_000
"""With this many cuts, rewriting a segment of the index would hold up each correction for seconds."""
_STALE_SHARE = 0.001
"""The index may list this share of deleted rows. No search returns them, and they barely move a score."""


class Held(NamedTuple):
    """A row of the table, without its text."""

    number: int
    fingerprint: int
    body: int
    place: int


class Refiled(NamedTuple):
    """How a source changed when its file was read again, in cards."""

    new: int = 0
    recut: int = 0
    """Those with another tag, cite, heading or marking."""
    removed: int = 0
    kept: int = 0
    """Those that stay although the file has them no more."""
    corrected: int = 0
    """Those of the recut that still have a user's correction over them."""


def arrivals(db: DuckDBPyConnection) -> dict[int, int]:
    """For each body whose rows were written again, the number that its first had."""
    return dict(db.execute("FROM arrivals").fetchall()) if has_table(db, "arrivals") else {}


class CutWriter:
    """Adds and removes cuts and their index entries, inside the caller's transaction.

    It takes cuts as their sources file them, and stores them as corrected. A row keeps the fingerprint
    of the cut as filed, so a file that is read again finds its corrected cuts already there.
    """

    def __init__(self, db: DuckDBPyConnection) -> None:
        self.db = db
        self.added = 0
        self.corrections = CorrectionLog(db)
        self._first = self._next = int(one_value(db, "SELECT next_number FROM about"))
        self._index = IndexWriter(db, one_value(db, f"SELECT count(*) FROM {CUTS}"))
        self._batch: dict[int, Filed] = {}
        self._characters = 0
        self._gone: list[Held] = []
        self._known: set[int] = set()
        self._arrivals: list[tuple[int, int, int]] = []
        self._is_reordered = False
        self._free: dict[str, int] = dict(
            db.execute(f"SELECT source, max(place) + {DOCUMENT_GAP} FROM {CUTS} GROUP BY 1").fetchall()
        )

    @property
    def sources(self) -> Iterable[str]:
        """The name of every source that has cuts."""
        return self._free.keys()

    def add(self, cuts: Iterable[Filed]) -> None:
        """File the cuts that their sources do not hold already, after those that they do."""
        starts: dict[str, int] = {}
        for card, place in cuts:
            source = card.origin.source
            self._put(*self._as_filed(card), place + starts.setdefault(source, self._free.get(source, 0)))

    def refile(self, source: str, cuts: Iterable[Filed], keeps: Callable[[], bool]) -> Refiled:
        """Make a source follow a new reading of its file. Cuts of other sources among them are only added.

        Once the cuts are read, `keeps` says whether the cards that the file has lost should stay.
        """
        old = {row.fingerprint: row for row in self.held(source)} if source in self._free else {}
        places: dict[int, int] = {}
        bodies: set[int] = set()
        fresh: set[int] = set()
        self._free.pop(source, None)

        def others() -> Iterator[Filed]:
            for cut in cuts:
                if cut.card.origin.source != source:
                    yield cut
                    continue
                key, card = fingerprint(cut.card), cut.card
                bodies.add(body := body_key(card.id))
                if key in old:
                    places.setdefault(old[key].number, cut.place)
                    self._take_place(source, cut.place)
                else:
                    fresh.add(body)
                    self._put(key, card, cut.place)

        try:
            self.add(others())
        except BaseException:
            for row in old.values():
                self._take_place(source, row.place)
            raise
        unseen = [row for row in old.values() if row.number not in places]
        stay = [row for row in unseen if row.body not in bodies] if keeps() else []
        shift = self._free.get(source, 0) - min((row.place for row in stay), default=0)
        for row in stay:
            places[row.number] = row.place + shift
            self._take_place(source, row.place + shift)
        self.drop([row for row in unseen if row.number not in places])
        self.place(
            {row.number: to for row in old.values() if (to := places.get(row.number, row.place)) != row.place}
        )
        had = {row.body for row in old.values()}
        recut = (fresh | {row.body for row in unseen}) & had & bodies
        kept = len({row.body for row in stay})
        corrected = len(recut.intersection(map(body_key, self.corrections.ids))) if recut else 0
        return Refiled(len(bodies - had), len(recut), len(had - bodies) - kept, kept, corrected)

    def remove(self, source: str) -> list[Held]:
        """Delete a source's cuts."""
        self.drop(rows := self.held(source))
        self._free.pop(source, None)
        return rows

    def move(self, rows: Sequence[Held], old: str, new: str) -> None:
        """Give some of a source's cuts to another, with their corrections."""
        for start in range(0, len(rows), PAGE):
            page = rows[start : start + PAGE]
            cuts = self.originals(page)
            self.drop(page)
            for card_id in self.corrections.ids.intersection(cut.card.id for cut in cuts):
                self.corrections.follow(card_id, old, new)
            self.put_back(Filed(card.but(origin=card.origin.but(source=new)), place) for card, place in cuts)
        if not self.held(old):
            self._free.pop(old, None)

    def correct(self, card_id: str, corrections: Sequence[CardCorrection]) -> None:
        """Make these a body's corrections, and bring its cuts into line."""
        rows = sorted(self._rows(f"body = {body_key(card_id)}"))
        cuts = self.originals(rows)
        self.drop(rows)
        self.corrections.forget(card_id)
        self.corrections.keep(card_id, corrections)
        self.put_back(cuts)
        self.arrived([card_id], rows[0])

    def arrived(self, card_ids: Iterable[str], row: Held) -> None:
        """Let some bodies take a row's turn in the order of the library, although their cuts are new rows."""
        self._arrivals += [(body_key(card_id), row.body, row.number) for card_id in card_ids]

    def held(self, source: str) -> list[Held]:
        """A source's rows, in its order."""
        return self._rows(f"source = {literal(source)}")

    def originals(self, rows: Sequence[Held]) -> list[Filed]:
        """Some rows' cuts as they were filed, before any correction."""
        cuts = fetch(self.db, [row.number for row in rows])
        return [
            Filed(self.corrections.recall("filed", row.fingerprint) or card, place)
            if card.id in self.corrections.ids
            else Filed(card, place)
            for row, (card, place) in zip(rows, cuts, strict=True)
        ]

    def put_back(self, cuts: Iterable[Filed]) -> None:
        """File cuts at exactly their places, without counting them as added."""
        for card, place in cuts:
            self._known.add(key := fingerprint(card))
            self._put(key, card, place)

    def drop(self, rows: Sequence[Held]) -> None:
        """Delete some rows."""
        if rows:
            self.db.register("dropped", pa.table({"number": [row.number for row in rows]}))
            self.db.execute(f"DELETE FROM {CUTS} WHERE bm25id IN (SELECT number FROM dropped)")
            self.db.unregister("dropped")
            self._gone += rows
            self._known.update(row.fingerprint for row in rows)

    def place(self, places: dict[int, int]) -> None:
        """Give some rows, by number, new places in their sources."""
        if places:
            self.db.register("moved", pa.table({"number": list(places), "place": list(places.values())}))
            self.db.execute(f"UPDATE {CUTS} SET place = moved.place FROM moved WHERE bm25id = moved.number")
            self.db.unregister("moved")
            self._is_reordered = True

    def finish(self) -> None:
        """Write whatever is waiting."""
        self._flush()
        self._index.finish()
        if self._gone:
            self._unindex([row.number for row in self._gone])
        if self._arrivals:
            turns = arrivals(self.db)
            for body, earlier, number in self._arrivals:
                turns[body] = min(number, turns.get(earlier, number), turns.get(body, number))
            self.db.execute(
                "CREATE TABLE IF NOT EXISTS arrivals (body BIGINT, turn BIGINT); DELETE FROM arrivals"
            )
            self.db.from_arrow(pa.table([list(turns), list(turns.values())], ["body", "turn"])).insert_into(
                "arrivals"
            )
        if self._next > self._first or self._gone or self._is_reordered:
            self.db.execute(f"UPDATE about SET revision = '{uuid.uuid4().hex}', next_number = {self._next}")

    def new_bodies(self) -> int:
        """How many bodies the library has gained, once the writer has finished."""
        bodies = f"SELECT body FROM {CUTS} WHERE bm25id"
        new = self.db.execute(f"{bodies} >= {self._first} EXCEPT {bodies} < {self._first}").fetchnumpy()
        had = np.array([row.body for row in self._gone if row.number < self._first], np.int64)
        return int((~np.isin(new["body"], had)).sum())

    def _unindex(self, numbers: list[int]) -> None:
        """Take deleted rows out of the index, or in a large library wait until there are enough of them."""
        self.db.execute("CREATE TABLE IF NOT EXISTS stale (number INTEGER)")
        waiting = [number for (number,) in self.db.execute("FROM stale").fetchall()]
        total = one_value(self.db, f"SELECT count(*) FROM {CUTS}")
        if total >= _LARGE and len(waiting) + len(numbers) <= _STALE_SHARE * total:
            self.db.execute("INSERT INTO stale SELECT unnest(?)", [numbers])
        else:
            self._index.remove(np.array(waiting + numbers))
            self.db.execute("DELETE FROM stale")

    def _rows(self, condition: str) -> list[Held]:
        self._flush()
        query = (
            f"SELECT bm25id, fingerprint, body, place FROM {CUTS} WHERE {condition} ORDER BY place, bm25id"
        )
        return [Held(*row) for row in self.db.execute(query).fetchall()]

    def _as_filed(self, card: Card) -> tuple[int, Card]:
        """A cut and its fingerprint. A corrected cut that comes back, as from an export, is no new one."""
        key = fingerprint(card)
        if card.id in self.corrections.ids and (filed := self.corrections.recall("corrected", key)):
            return fingerprint(filed), filed
        return key, card

    def _take_place(self, source: str, place: int) -> None:
        self._free[source] = max(self._free.get(source, 0), place + DOCUMENT_GAP)

    def _put(self, key: int, card: Card, place: int) -> None:
        self._take_place(card.origin.source, place)
        self._batch.setdefault(key, Filed(card, place))
        self._characters += len(card.text)
        if len(self._batch) >= _BATCH_CUTS or self._characters >= _BATCH_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        batch, self._batch, self._characters = self._batch, {}, 0
        sources = ", ".join(map(literal, {cut.card.origin.source for cut in batch.values()}))
        if not batch:
            return
        held = self.db.execute(f"SELECT fingerprint FROM {CUTS} WHERE source IN ({sources})").fetchnumpy()
        for key in batch.keys() & _among(np.asarray(held["fingerprint"]), list(batch)):
            del batch[key]
        if not batch:
            return
        for key, (card, place) in batch.items():
            if (corrected := self.corrections.applied(card)) is not card:
                self.corrections.remember(card, key, fingerprint(corrected))
                batch[key] = Filed(corrected, place)
        insert(self.db, batch, self._next)
        self._index.add([card_fields(cut.card) for cut in batch.values()], self._next)
        self._next += len(batch)
        self.added += len(batch.keys() - self._known)


def _among(many: np.ndarray, few: list[int]) -> list[int]:
    # The low bits rule out nearly all of a large source without sorting it.
    low_bits = np.zeros(1 << 20, bool)
    low_bits[np.array(few) & 0xFFFFF] = True
    return list(many[low_bits[many & 0xFFFFF]].tolist())
