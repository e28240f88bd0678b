"""A table's rows as cuts, each in its place."""

from collections.abc import Iterable, Iterator

from debater.core.text import counted
from debater.library.cuts import DOCUMENT_GAP, Filed
from debater.library.report import AddReport
from debater.library.rows import card_from_row, column_named, exported_cuts, is_exported
from debater.library.tables import DOCUMENT_COLUMN, Row


def filed_rows(rows: Iterable[Row], shown: str, source: str, report: AddReport) -> Iterator[Filed]:
    """The cards in a file's rows, with their places. Rows that give none are counted in the report."""
    place, document, bad = 0, None, []
    column = None
    for number, row in enumerate(rows, 1):
        if row is None:
            bad.append(number)
        elif is_exported(row):
            try:
                cuts = list(exported_cuts(row, source))
            except (ValueError, TypeError):
                bad.append(number)
                continue
            yield from (Filed(card, number if kept is None else kept) for card, kept in cuts)
        elif any(row.values()):
            if column is None:
                column = next((name for name in row if column_named(name) == DOCUMENT_COLUMN), "")
            place += 1 if row.get(column) == document else DOCUMENT_GAP
            document = row.get(column)
            try:
                card = card_from_row(row, source)
            except ValueError:
                bad.append(number)
                continue
            if card:
                yield Filed(card, place)
            else:
                report.analytics += 1
    if bad:
        listed = ", ".join(map(str, bad[:10])) + (" and more" if len(bad) > 10 else "")
        report.skipped.append(
            (f"{counted(len(bad), 'row')} of {shown}", f"damaged, or from a newer Debater (at {listed})")
        )
