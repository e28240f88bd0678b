"""A library by file and heading, a page at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.text import counted, one_line
from debater.library.catalog import Catalog
from debater.library.cuts import CUTS, one_value
from debater.library.index import literal
from debater.library.opening import Open
from debater.library.postings import Integers
from debater.library.rows import card_json

PER_PAGE = 50
MAX_PER_PAGE = 1000


class Branch(NamedTuple):
    """A source or a heading, and how many cards are under it."""

    name: str
    cards: int


@dataclass(frozen=True)
class Listing:
    """One page of a library's sources, or of what stands under a source or a heading.

    The sections and the cards are paged alike, so the last pages may have only cards.
    """

    source: str | None = None
    headings: tuple[str, ...] = ()
    sections: tuple[Branch, ...] = ()
    """The sources, or the headings one level down."""
    cards: tuple[Card, ...] = ()
    """The cuts at every level from here down, in their source's order."""
    section_count: int = 0
    card_count: int = 0
    page: int = 1
    pages: int = 1

    def json(self) -> dict[str, Any]:
        return vars(self) | {
            "headings": list(self.headings),
            "sections": [section._asdict() for section in self.sections],
            "cards": [card_json(card) for card in self.cards],
        }


def sources_page(sources: Sequence[tuple[str, int]], page: int, per_page: int) -> Listing:
    """A page of sources."""
    pages = _pages(len(sources), page, per_page)
    shown = tuple(Branch(*each) for each in sources[(page - 1) * per_page : page * per_page])
    return Listing(sections=shown, section_count=len(sources), page=page, pages=pages)


def cards_page(open_: Open, source: str, headings: Sequence[str], page: int, per_page: int) -> Listing:
    """A page of a source, from a heading down."""
    db, catalog = open_
    if not isinstance(catalog, Catalog):
        if headings:
            raise InputError("ducksearch keeps no headings to browse by. Add its file to a new library.")
        pages = _pages(catalog.cards, page, per_page)
        cuts = catalog.fetch(db, catalog.order()[(page - 1) * per_page : page * per_page].tolist())
        return Listing(source, (), (), tuple(cut.card for cut in cuts), 0, catalog.cards, page, pages)
    where, path = f"FROM {CUTS} WHERE source = {literal(source)}", []
    for level, typed in enumerate(headings, 1):
        path.append(heading := _heading(open_, where, level, typed))
        where += f" AND headings[{level}] = {literal(heading)}"
    total = one_value(db, f"SELECT count(*) {where}")
    pages = _pages(total, page, per_page)
    window = f"LIMIT {per_page} OFFSET {(page - 1) * per_page}"
    below = db.sql(
        f"SELECT headings[{len(path) + 1}] AS name, count(*) {where} AND name NOTNULL "
        "GROUP BY 1 ORDER BY min(place), 1"
    ).to_arrow_table()
    sections = below.slice((page - 1) * per_page, per_page).to_pylist()
    numbers = db.execute(f"SELECT bm25id {where} ORDER BY place, bm25id {window}").fetchall()
    cards = tuple(cut.card for cut in catalog.fetch(db, [number for (number,) in numbers]))
    shown = tuple(Branch(*row.values()) for row in sections)
    return Listing(source, tuple(path), shown, cards, len(below), total, page, pages)


def in_turn(catalog: Catalog, arrivals: Mapping[int, int]) -> Integers:
    """The catalog's order, with each body that was written again back where it first came."""
    order = catalog.order()
    if not arrivals or not len(order):
        return order
    bodies = catalog.bodies[order]
    starts = np.flatnonzero(np.append(True, bodies[1:] != bodies[:-1]))
    firsts = zip(bodies[starts].tolist(), np.minimum.reduceat(order, starts).tolist(), strict=True)
    turns = [arrivals.get(body, first) for body, first in firsts]
    return order[np.argsort(np.repeat(turns, np.diff(starts, append=len(order))), kind="stable")]


def _heading(open_: Open, where: str, level: int, typed: str) -> str:
    """A heading as the source spells it."""
    column = f"headings[{level}]"
    for test in (
        f"{column} = {literal(_text(typed))}",
        f"lower({column}) = lower({literal(one_line(typed))})",
    ):
        if found := open_.db.execute(f"SELECT {column} {where} AND {test} LIMIT 1").fetchall():
            return str(found[0][0])
    raise InputError(
        f'There is no heading "{one_line(typed)[:80]}" there. Give the headings outermost first, as listed.'
    )


def _text(typed: str) -> str:
    return typed.encode("utf-8", "replace").decode()


def _pages(total: int, page: int, per_page: int) -> int:
    if not 1 <= per_page <= MAX_PER_PAGE:
        raise InputError(f"A page cannot hold {per_page} cards. Ask for 1 to {MAX_PER_PAGE:,}.")
    pages = max(1, -(-total // per_page))
    if not 1 <= page <= pages:
        raise InputError(f"There is no page {page}. This has {counted(pages, 'page')}.")
    return pages
