"""Opening a library's file to read or change it, whoever wrote it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from debater.core.errors import InputError
from debater.library.catalog import Catalog
from debater.library.cuts import CUTS, VERSION, create_tables, one_value
from debater.library.database import Database
from debater.library.ducksearch import ForeignCatalog


class Open(NamedTuple):
    db: DuckDBPyConnection
    catalog: Catalog | ForeignCatalog


class LibraryFile:
    """One library's file, and the catalog of the revision that was last read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = Database.at(path)
        self._catalog: Catalog | ForeignCatalog | None = None
        self._opening = 0
        self._sources: tuple[Catalog | ForeignCatalog, list[tuple[str, int]]] | None = None

    @contextmanager
    def reading(self) -> Iterator[Open | None]:
        if not self.database.exists():
            yield None
            return
        with self.database.reading() as db:
            if self._catalog is None or self._opening != self.database.openings:
                revision = self._revision(db)
                if self._catalog is None or self._catalog.revision != revision:
                    self._catalog = (
                        Catalog(db) if self._is_ours(db) else ForeignCatalog(db, self.path.name, revision)
                    )
                self._opening = self.database.openings
            yield Open(db, self._catalog)

    @contextmanager
    def writing(self, fiction: bool) -> Iterator[DuckDBPyConnection]:
        with self.database.writing(create_tables) as db:
            self.check_can_change(db, fiction)
            yield db

    def check_can_change(self, db: DuckDBPyConnection, fiction: bool = False) -> None:
        """Raise an error for a ducksearch file or the practice packet."""
        if not self._is_ours(db):
            raise InputError(
                f"ducksearch built {self.path}, so Debater only reads it. To copy its cards to a library "
                f'that can change, run "debater evidence add {self.path.name} --library NEW.duckdb".'
            )
        if not fiction and one_value(db, f"SELECT bool_or(fiction) FROM {CUTS}"):
            raise InputError("The practice packet is fiction and cannot change. Use another library.")

    def sources(self, open_: Open) -> list[tuple[str, int]]:
        """Each source's name and number of cards, counted once for a revision."""
        if self._sources is None or self._sources[0] is not open_.catalog:
            self._sources = open_.catalog, open_.catalog.sources(open_.db)
        return self._sources[1]

    def _revision(self, db: DuckDBPyConnection) -> str:
        """Something that changes when the cards do."""
        ours = self._is_ours(db)
        return str(
            one_value(
                db, "SELECT revision FROM about" if ours else f"SELECT (count(*), max(bm25id)) FROM {CUTS}"
            )
        )

    def _is_ours(self, db: DuckDBPyConnection) -> bool:
        """False for a file that ducksearch built. Raises an error for any other that we cannot read."""
        tables = {
            name
            for (name,) in db.execute(
                "SELECT schema_name || '.' || table_name FROM duckdb_tables()"
            ).fetchall()
        }
        if "main.about" in tables and "debater_version" in db.sql("FROM about").columns:
            if (version := one_value(db, "SELECT debater_version FROM about")) > VERSION:
                raise InputError(
                    f"A newer Debater wrote {self.path} (library version {version}; "
                    f"this one reads {VERSION}). Upgrade Debater."
                )
            return True
        if {CUTS, "bm25_documents.scores", "bm25_documents.docs"} <= tables:
            return False
        raise InputError(f"{self.path} is a DuckDB file, but not a library. Give --library another name.")
