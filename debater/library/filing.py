"""A table's rows as cuts, each in its place."""

from collections.abc import Callable, Iterable, Iterator

from debater.core.cards import Card
from debater.core.text import counted
from debater.library.cuts import DOCUMENT_GAP, Filed
from debater.library.doubts import doubt, is_note
from debater.library.gluing import split_card
from debater.library.report import AddReport
from debater.library.rows import card_from_row, column_named, exported_cuts, has_highlighting, is_exported
from debater.library.tables import DOCUMENT_COLUMN, Guess, Row


def filed_rows(
    rows: Iterable[Row],
    shown: str,
    source: str,
    report: AddReport,
    wanted: Callable[[Card], bool] | None = None,
) -> Iterator[Filed]:
    """The cards in a file's rows, with their places. Rows that give none are counted in the report.

    A row with other cards glued into it gives them all, unless the row is from our own export.
    """
    place, document, bad, number = 0, None, [], 0
    column = None
    for row in rows:
        if isinstance(row, Guess):
            report.guesses.append((shown, row.text))
            continue
        number += 1
        if row is None:
            bad.append(number)
        elif is_exported(row):
            try:
                cuts = list(exported_cuts(row, source))
            except (ValueError, TypeError):
                bad.append(number)
                continue
            yield from (Filed(card, number if kept is None else kept) for card, kept in cuts)
        elif any(cell and not (isinstance(cell, str) and cell.isspace()) for cell in row.values()):
            if column is None:
                column = next((name for name in row if column_named(name) == DOCUMENT_COLUMN), "")
            place += 1 if row.get(column) == document else DOCUMENT_GAP
            document = row.get(column)
            try:
                card = card_from_row(row, source)
            except ValueError:
                bad.append(number)
                continue
            if not card:
                report.analytics += 1
            elif wanted and not wanted(card):
                report.unwanted += 1
            else:
                report.lost_highlighting += not card.highlight and has_highlighting(row)
                cards = _cleaned(card, report)
                yield from (Filed(each, at) for at, each in enumerate(cards, place))
                place += len(cards) - 1
    if bad:
        listed = ", ".join(map(str, bad[:10])) + (" and more" if len(bad) > 10 else "")
        cause = f"damaged, not UTF-8, or from a newer Debater (at {listed})"
        report.skipped.append((f"{counted(len(bad), 'row')} of {shown}", cause))


def _cleaned(card: Card, report: AddReport) -> list[Card]:
    cards = split_card(card)
    if len(cards) > 1:
        report.split_rows += 1
        report.split_cards += len(cards)
    for each in cards:
        if is_note(each):
            report.debaters_notes += 1
        elif doubt(each):
            report.doubtful += 1
    return cards
