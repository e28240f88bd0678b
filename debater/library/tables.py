"""Rows from Parquet, JSON Lines, JSON and CSV files, read a few at a time."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from debater.core.decoding import decoded
from debater.core.errors import InputError
from debater.library.records import records
from debater.library.rows import BODY_COLUMNS, COLUMNS, column_named

DOCUMENT_COLUMN = "filepath"
"""Read only to tell where one document ends and the next begins. It is never stored."""


@dataclass(frozen=True)
class Guess:
    """What had to be assumed to read a file. It comes among the rows, for the report."""

    text: str


Row = dict[str, Any] | Guess | None
"""None stands for a line that could not be read."""

_WHOLE_BYTES = 100_000_000
_LINE_CHARACTERS = 30_000_000
_BATCH_ROWS = 256
_TITLE_ROWS = 20
_HEADER_CHARACTERS = 1000
_UNDECODED = re.compile("[\udc80-\udcff]")
_NO_BODY = 'it has no column for the body; name the columns "tag", "cite" and "text"'


def parquet_rows(file: IO[bytes], size: int) -> Iterator[Row]:
    try:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        if not _has_body(names):
            raise InputError(_NO_BODY)
        if "origin" not in names:
            names = [name for name in names if column_named(name) in {*COLUMNS, DOCUMENT_COLUMN}]
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        row_bytes = max((group.total_byte_size // max(1, group.num_rows) for group in groups), default=0)
        if row_bytes > _LINE_CHARACTERS:
            raise InputError("its rows are over the limit of 30 MB each; put one card in each row")
        at_once = min(_BATCH_ROWS, _LINE_CHARACTERS // max(1, row_bytes))
        for batch in table.iter_batches(at_once, columns=names, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise InputError("it is damaged or is not Parquet; download or save it again") from None


def json_rows(file: IO[bytes], size: int) -> Iterator[Row]:
    if not size:
        raise InputError("it is empty")
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    # A byte that is not UTF-8 spoils only its own line.
    lines = _streamed(file, encoding, "surrogateescape")
    first = next((line for line in lines if line.strip()), "")
    is_one_value = first.lstrip().startswith("[") or first.strip() == "{"
    if is_one_value and size > _WHOLE_BYTES:
        raise InputError("it is one JSON value of over 100 MB; save it as JSON Lines, one card on each line")
    values = _whole(first + "".join(lines)) if is_one_value else map(_parsed, chain([first], lines))
    has_rows = has_body = False
    for value in values:
        row = value if isinstance(value, dict) else None
        if row and not has_body:
            has_rows, has_body = True, _has_body(row)
        yield row
    if has_rows and not has_body:
        raise InputError(_NO_BODY)


def csv_rows(file: IO[bytes], size: int) -> Iterator[Row]:
    if not size:
        raise InputError("it is empty")
    if size > _WHOLE_BYTES:
        lines, guess = _streamed(file, "utf-8-sig", "strict"), ""
    else:
        text, guess = decoded(file.read(), "it")
        lines = io.StringIO(text)
    csv.field_size_limit(max(csv.field_size_limit(), _LINE_CHARACTERS))
    names, delimiter = _header(islice(lines, _TITLE_ROWS))
    for cells in records(lines, delimiter, len(names)):
        fits = cells is not None and not any(cells[len(names) :])
        yield dict(zip(names, cells or (), strict=False)) if fits else None
    if guess:
        yield Guess(guess)


READERS: dict[str, Callable[[IO[bytes], int], Iterator[Row]]] = {
    ".parquet": parquet_rows,
    ".jsonl": json_rows,
    ".ndjson": json_rows,
    ".json": json_rows,
    ".csv": csv_rows,
    ".tsv": csv_rows,
}


def _header(lines: Iterable[str]) -> tuple[list[str], str]:
    """The column names and their separator, from below any title rows."""
    for number, line in enumerate(lines):
        try:
            delimiter = csv.Sniffer().sniff(line[:_HEADER_CHARACTERS], ",;\t|").delimiter
        except csv.Error:
            delimiter = ","
        names = next(records([line], delimiter, 0), None) or []
        # A cell could be the one word "text", so a header below the first line needs two known names.
        known = sum(column_named(name) in COLUMNS for name in names)
        if _has_body(names) and (known > 1 or not number):
            return names, delimiter
    raise InputError(_NO_BODY)


def _has_body(names: Iterable[str]) -> bool:
    return any(column_named(name) in BODY_COLUMNS for name in names)


def _whole(text: str) -> list[object]:
    if stray := _UNDECODED.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise InputError(f"it is not UTF-8 at line {line:,}, as JSON must be; save it as UTF-8")
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON at line {error.lineno} ({error.msg}); correct that") from None
    except (ValueError, RecursionError):
        raise InputError("it is nested too deeply or has too long a number; give a list of rows") from None
    return whole if isinstance(whole, list) else [whole]


def _parsed(line: str) -> object:
    try:
        line.encode()
        return json.loads(line) if line.strip() else {}
    except (ValueError, RecursionError):
        return None


def _streamed(file: IO[bytes], encoding: str, errors: str) -> Iterator[str]:
    text = io.TextIOWrapper(file, encoding, errors)
    try:
        while line := text.readline(_LINE_CHARACTERS):
            if len(line) == _LINE_CHARACTERS:
                raise InputError("it has a line of over 30 million characters; put one card on each line")
            yield line
    except UnicodeDecodeError:
        raise InputError("it must be UTF-8, as it is JSON or is over 100 MB; save it so") from None
