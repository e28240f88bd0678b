"""The records of a CSV or TSV file, where a stray quotation mark costs no other row."""

import csv
import re
from collections.abc import Iterable, Iterator

Record = list[str] | None
"""None stands for a line that could not be read."""
_THOUSANDS = re.compile(r"\d,\d{3}\b")


def records(lines: Iterable[str], delimiter: str, width: int) -> Iterator[Record]:
    """The cells of each row below a header of `width` columns. Every line is in a record or is a None."""
    rest, again = iter(lines), list[str]()
    taken: list[str] = []

    def fed() -> Iterator[str]:
        while line := again.pop() if again else next(rest, ""):
            taken.append(line)
            yield line

    reader = csv.reader(fed(), delimiter=delimiter, strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # The quotation mark that broke this record may rightly open a cell of the next.
            if len(taken) > 1 and _starts_row(taken[-1], delimiter):
                again.append(taken.pop())
            following = again[0] if again else next(rest, "")
            again[:] = [following] if following else []
            yield from _one_by_one(taken, following, delimiter, width)
            reader = csv.reader(fed(), delimiter=delimiter, strict=True)
            continue
        if len(taken) > 1 and _swallows_rows(taken, delimiter, width):
            yield from _one_by_one([*taken[:-1], taken[-1].rstrip("\n") + "\n"], "", delimiter, width)
        else:
            yield cells


def _swallows_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether two stray marks have made one cell of the rows between them."""
    first, *later = (_is_row(line, delimiter, width) for line in lines if line.strip())
    return sum(later) > len(later) / 2 and first + sum(later) > 1


def _one_by_one(lines: list[str], following: str, delimiter: str, width: int) -> Iterator[Record]:
    """Each line that is a row by itself, with its quotation marks as words."""
    lines = [line for line in lines if line.strip()]
    for line, below in zip(lines, [*lines[1:], following], strict=True):
        # With prose below it, or the file cut off inside it, a line is only the start of its body.
        is_whole = line.endswith("\n") and (not below.strip() or _starts_row(below, delimiter))
        yield _as_typed(line, delimiter) if is_whole and _is_row(line, delimiter, width) else None


def _as_typed(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, quoting=csv.QUOTE_NONE), [])


def _is_row(line: str, delimiter: str, width: int) -> bool:
    is_prose = (
        line.startswith("\t") if delimiter == "\t" else f"{delimiter} " in line or _THOUSANDS.search(line)
    )
    return width > 1 and line.count(delimiter) == width - 1 and not is_prose


def _starts_row(line: str, delimiter: str) -> bool:
    """Whether its first separator ends a cell. In prose a space follows it."""
    _, found, after = line.partition(delimiter)
    return bool(found) and (delimiter == "\t" or not after.startswith(" "))
