"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from debater.core.text import printable

Cell = str | float | int | bool | None
Row = Mapping[str, Cell]


def to_csv(rows: Sequence[Row]) -> str:
    """CSV of rows whose cells are named by their columns. With no rows it is empty."""
    return table_csv(list(rows[0]), [row.values() for row in rows]) if rows else ""


def table_csv(columns: Sequence[str], rows: Iterable[Iterable[Cell]]) -> str:
    """CSV in which a text that a spreadsheet would run as a formula starts with an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([columns, *(map(_inert, row) for row in rows)])
    return text.getvalue()


def _inert(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
