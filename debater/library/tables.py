"""Rows from Parquet, JSON Lines, JSON and CSV files, read a few at a time."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from debater.core.errors import InputError
from debater.core.text import decode
from debater.library.rows import BODY_COLUMNS, COLUMNS

DOCUMENT_COLUMN = "filepath"
"""Read only to tell where one document ends and the next begins. It is never stored."""
Row = dict[str, Any] | None
"""None stands for a line that could not be read."""

_WHOLE_BYTES = 100_000_000
_LINE_CHARACTERS = 30_000_000


def parquet_rows(file: IO[bytes], size: int) -> Iterator[Row]:
    try:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        _check_columns(names)
        if "origin" not in names:
            names = [name for name in names if name.strip().lower() in {*COLUMNS, DOCUMENT_COLUMN}]
        for batch in table.iter_batches(512, columns=names, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise InputError("it is damaged or is not Parquet; download or save it again") from None


def json_rows(file: IO[bytes], size: int) -> Iterator[Row]:
    lines = _lines(file, size)
    first = next(lines, "")
    if size <= _WHOLE_BYTES and (first.lstrip().startswith("[") or first.strip() == "{"):
        whole = _parsed(first + "".join(lines))
        yield from (
            row if isinstance(row, dict) else None for row in (whole if isinstance(whole, list) else [whole])
        )
        return
    for line in chain([first], lines):
        row = _parsed(line) if line.strip() else {}
        yield row if isinstance(row, dict) else None


def csv_rows(file: IO[bytes], size: int) -> Iterator[Row]:
    lines = _lines(file, size)
    header = next((line for line in lines if line.strip() and not line.startswith("sep=")), "")
    csv.field_size_limit(max(csv.field_size_limit(), _LINE_CHARACTERS))
    reader = csv.reader(chain([header], lines), delimiter=max(",;\t|", key=header.count), strict=True)
    names = next(_records(reader), None) or []
    _check_columns(names)
    for cells in _records(reader):
        fits = cells is not None and not any(cells[len(names) :])
        yield dict(zip(names, cells or (), strict=False)) if fits else None


READERS: dict[str, Callable[[IO[bytes], int], Iterator[Row]]] = {
    ".parquet": parquet_rows,
    ".jsonl": json_rows,
    ".ndjson": json_rows,
    ".json": json_rows,
    ".csv": csv_rows,
    ".tsv": csv_rows,
}


def _records(reader: Iterator[list[str]]) -> Iterator[list[str] | None]:
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield None


def _check_columns(names: list[str]) -> None:
    if not {name.strip().lower() for name in names}.intersection(BODY_COLUMNS):
        raise InputError('it has no column for the body; name the columns "tag", "cite" and "text"')


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _lines(file: IO[bytes], size: int) -> Iterator[str]:
    if size <= _WHOLE_BYTES:
        yield from io.StringIO(decode(file.read(), "it"))
        return
    text = io.TextIOWrapper(file, encoding="utf-8-sig")
    try:
        while line := text.readline(_LINE_CHARACTERS):
            if len(line) == _LINE_CHARACTERS:
                raise InputError("it has a line of over 30 million characters; put one card on each line")
            yield line
    except UnicodeDecodeError:
        raise InputError("a text file of over 100 MB must be UTF-8; save it so") from None
