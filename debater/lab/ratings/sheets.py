"""Reading returned rating sheets, as spreadsheets save them."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.text import one_line, plain_words
from debater.extras import require
from debater.journal import read_text
from debater.journal.paths import user_path
from debater.lab.ratings.study import HIGHEST, LOWEST, MEASURES

MAX_BYTES = 5_000_000
MAX_ROWS = 100_000
MAX_FILES = 2_000

_MAX_UNZIPPED_BYTES = 50_000_000
_MAX_COLUMNS = 100
_TEXT, _EXCEL = (".csv", ".tsv", ".txt"), (".xlsx", ".xlsm")
_OTHER_SHEETS = (".xls", ".ods", ".numbers")
_COLUMNS = ("rater", "item", *MEASURES, "comments")
_BLANKS = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "none", "null", "nan"}
_SCORE = re.compile(rf"\+?(\d{{1,3}}(?:[.,]\d{{1,2}}0*|\.\d+)?)(?: ?(?:/|of|out of) ?{HIGHEST})?")
_SWALLOWED_ROW = re.compile(r'\b[A-Z]{4}(?:"? ?[,;\t|] ?"?\d?){3}')

Table = list[list[str]]


class Rating(Frozen):
    """One rater's scores for one advantage. A measure that was left blank is missing."""

    rater: str
    item: str
    scores: dict[str, float]
    comments: str = ""


def read_sheets(paths: Iterable[str | Path], codes: Collection[str]) -> list[Rating]:
    """The ratings in files and folders. A sheet that was returned twice counts once."""
    ratings: dict[tuple[str, str], tuple[Rating, str]] = {}
    for path in _files(paths):
        for rating, where in _ratings(path, codes):
            earlier, there = ratings.setdefault((rating.rater, rating.item), (rating, where))
            if earlier.scores != rating.scores:
                raise InputError(
                    f"{rating.rater} scores {rating.item} twice, differently: in {there} and in {where}. "
                    "Remove one, or give each rater a name of their own."
                )
    return [rating for _, (rating, _) in sorted(ratings.items())]


def _files(paths: Iterable[str | Path]) -> list[Path]:
    files: list[Path] = []
    for path in (user_path(each) for each in paths):
        inside = (
            file
            for file in path.rglob("[!.~]*")
            if file.suffix.lower() in (*_TEXT, *_EXCEL, *_OTHER_SHEETS) and file.is_file()
        )
        files += sorted(islice(inside, MAX_FILES + 1)) if path.is_dir() else [path]
        if len(files) > MAX_FILES:
            raise InputError(
                f"That is over the limit of {MAX_FILES:,} sheets. Name the folder that holds them."
            )
    return files


def _ratings(path: Path, codes: Collection[str]) -> Iterator[tuple[Rating, str]]:
    tables = [table for table in _tables(path) if any(map(_columns, table))]
    if not tables:
        raise InputError(
            f"{path} has no row of headings with item, {', '.join(MEASURES)}. Fill in the packet's own sheet."
        )
    is_text = path.suffix.lower() not in _EXCEL
    for table in tables:
        columns: dict[str, int] = {}
        rater, width = path.stem, 0
        for number, row in enumerate(table, 1):
            if heading := _columns(row):
                columns, width = heading, len(row)
                continue
            cell = {name: one_line(row[place]) for name, place in columns.items() if place < len(row)}
            code, where = "".join(plain_words(cell.get("item", ""))).upper(), f"row {number} of {path}"
            if code not in codes:
                is_scored = any(_SCORE.fullmatch(cell.get(measure, "")) for measure in MEASURES)
                if is_scored and not _is_summary(row):
                    raise InputError(
                        f'"{cell.get("item", "")[:40]}" in {where} is no item of this study. '
                        "Correct it from the packet."
                    )
                continue
            if (
                is_text
                and len(row) > width
                and any(_SCORE.fullmatch(one_line(each)) for each in row[width - 1 :])
            ):
                raise InputError(f"There are more cells than headings in {where}. Write 3.5, not 3,5.")
            rater = "-".join(plain_words(cell.get("rater", ""))) or rater
            given = {
                measure: text
                for measure in MEASURES
                if (text := cell.get(measure, "")).lower() not in _BLANKS
            }
            if scores := {measure: _score(text, measure, where) for measure, text in given.items()}:
                yield Rating(rater=rater, item=code, scores=scores, comments=cell.get("comments", "")), where


def _columns(row: Sequence[str]) -> dict[str, int]:
    """Each column's place, if this is the row of headings. "Quality (1-5)" is quality."""
    places: dict[str, int] = {}
    # The shortest heading wins, so that "Quality notes" does not take the place of "Quality".
    for place, words in sorted(enumerate(plain_words(cell[:80]) for cell in row), key=lambda it: len(it[1])):
        if words and words[0] in _COLUMNS:
            places.setdefault(words[0], place)
    return places if {"item", *MEASURES} <= places.keys() else {}


def _is_summary(row: Sequence[str]) -> bool:
    return bool({"total", "totals", "sum", "average", "mean"} & set(plain_words(" ".join(row[:2]))))


def _score(text: str, measure: str, where: str) -> float:
    found = _SCORE.fullmatch(text.lstrip("'=").strip('"').lower())
    if not found or not LOWEST <= (score := float(found[1].replace(",", "."))) <= HIGHEST:
        raise InputError(
            f'The {measure} in {where} is "{text[:40]}". '
            f"Give a number from {LOWEST} to {HIGHEST}, or leave it empty."
        )
    return score


def _tables(path: Path) -> list[Table]:
    if path.suffix.lower() in _OTHER_SHEETS:
        raise InputError(f"Debater does not read {path.suffix} files. Save {path.name} as .xlsx or .csv.")
    tables = _worksheets(path) if path.suffix.lower() in _EXCEL else [_delimited(path)]
    if sum(map(len, tables)) > MAX_ROWS:
        raise InputError(
            f"{path} is over the limit of {MAX_ROWS:,} rows. Save the scores alone in a new file."
        )
    return tables


def _delimited(path: Path) -> Table:
    text = read_text(path, MAX_BYTES)
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            table = [row[:_MAX_COLUMNS] for row in islice(rows, MAX_ROWS + 1)]
        except csv.Error:
            continue
        if not any(map(_columns, table)) and len(table) <= MAX_ROWS:
            continue
        # A quotation mark that is never closed would swallow the rows after it.
        for number, row in enumerate(table, 1):
            if any(_SWALLOWED_ROW.search(cell.partition("\n")[2]) for cell in row):
                raise InputError(
                    f"Row {number} of {path} opens a quotation mark and does not close it. Remove it."
                )
        return table
    return []


def _worksheets(path: Path) -> list[Table]:
    require("excel", f"Save {path.name} as .csv, since reading a workbook")
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > _MAX_UNZIPPED_BYTES:
            raise InputError(f"{path} unpacks to over {_MAX_UNZIPPED_BYTES // 10**6} MB. Save it as .csv.")
        with path.open("rb") as file:
            tables: list[Table] = []
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = islice(sheet.iter_rows(values_only=True), max(MAX_ROWS + 1 - sum(map(len, tables)), 0))
                tables.append(
                    [["" if cell is None else str(cell) for cell in row[:_MAX_COLUMNS]] for row in rows]
                )
        return tables
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except Exception:  # openpyxl has no one error for a bad file.
        raise InputError(
            f"{path} is damaged, has a password or is not a workbook. Save it as .csv."
        ) from None
