"""Tables of results, as CSV that is safe in a spreadsheet and as Parquet."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from debater.core.addresses import without_addresses
from debater.core.spreadsheets import Cell, Row, to_csv
from debater.journal import write_whole
from debater.lab.statistics import Estimate


def spread(name: str, estimate: Estimate | None) -> dict[str, Cell]:
    """An estimate as the columns NAME, NAME_low, NAME_high and NAME_n."""
    cells = (estimate.value, estimate.low, estimate.high, estimate.n) if estimate else (None,) * 4
    return dict(zip((name, f"{name}_low", f"{name}_high", f"{name}_n"), cells, strict=True))


def write_tables(folder: Path, tables: Mapping[str, Sequence[Row]]) -> None:
    """Write NAME.csv and NAME.parquet for each table that has rows, and remove those of the others."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    for name, rows in without_addresses(dict(tables)).items():
        as_csv, as_parquet = folder / f"{name}.csv", folder / f"{name}.parquet"
        if not rows:
            as_csv.unlink(missing_ok=True)
            as_parquet.unlink(missing_ok=True)
            continue
        data = io.BytesIO()
        pq.write_table(pa.Table.from_pylist([dict(row) for row in rows]), data)
        write_whole(as_parquet, data.getvalue())
        write_whole(as_csv, to_csv(rows))
