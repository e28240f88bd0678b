"""`debater bench search`."""

from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import JsonOption, print_report, tell


def register(bench: typer.Typer) -> None:
    bench.command()(search)


def search(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Real cards, to measure quality on.")
    ] = None,
    half: Annotated[
        str, typer.Option(metavar="report|tune", help="The half whose tags are the queries.")
    ] = "report",
    cards: Annotated[
        int, typer.Option(metavar="N", min=0, help="Generated cards to time queries on. 0 leaves that out.")
    ] = 200_000,
    words: Annotated[int, typer.Option(metavar="N", min=10, help="The words in each of those.")] = 120,
    ducksearch_python: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, help="A Python that has ducksearch.")
    ] = None,
    scale: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, help="Also build and search a library of N full-length cards, at 12 kB each."
        ),
    ] = 0,
    keep: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", exists=True, file_okay=False, help="Keep that library here, and use it again."
        ),
    ] = None,
    scratch: Annotated[
        Path | None, typer.Option(metavar="DIR", exists=True, help="Where to build. Nothing is left there.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure search quality and speed beside bm25s, tantivy and ducksearch."""
    from tempfile import TemporaryDirectory

    from debater.bench.search import (
        SearchReport,
        measure_quality,
        measure_scale,
        measure_speed,
        measure_whole,
    )
    from debater.bench.search.scale import LIBRARY
    from debater.core.errors import InputError
    from debater.extras import how_to_add

    if half not in ("report", "tune"):
        raise InputError(f'There is no half called "{half}". Choose report or tune.')
    if not (paths or cards or scale) or 0 < cards < 100:
        raise InputError(
            "There is too little to measure. Give a file of cards, --cards 100 or more, or --scale."
        )
    if keep and not scale:
        raise InputError("--keep holds the library that --scale builds. Give --scale N too.")
    if paths and not find_spec("bm25s"):
        raise InputError(f"Quality is measured beside bm25s. {how_to_add('bench')}")
    if not paths:
        tell("Quality is left out. To measure it, name a file of real cards.")
    with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        # The build goes first, so that its peak memory is its own.
        report = SearchReport(
            scale=list(measure_scale(scale, keep or folder, tell)),
            whole=measure_whole((keep or folder) / LIBRARY, tell) if scale else [],
            quality=measure_quality(paths, folder, half, tell) if paths else [],
            speed=measure_speed(cards, words, folder, ducksearch_python, tell) if cards else [],
        )
    if as_json:
        print_report(asdict(report))
    else:
        print(report.markdown())
