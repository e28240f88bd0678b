"""`debater scout`."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.options import (
    AtOnceOption,
    CapOption,
    EffortOption,
    EstimateOption,
    JsonOption,
    LibraryOption,
    ModelOption,
    PlaybookOption,
    SeedOption,
    print_json,
    tell,
)
from debater.core.defaults import DEFAULT_CAP

if TYPE_CHECKING:
    from debater.api.scout import ScoutOptions


def register(app: typer.Typer) -> None:
    app.command()(scout)


def scout(
    case: Annotated[
        Path, typer.Argument(metavar="CASE_FILE", help="A case, or a round's document, in Word or text.")
    ],
    ours: Annotated[bool, typer.Option("--ours", help="It is our own: prepare to defend it.")] = False,
    library: LibraryOption = None,
    model: ModelOption = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.docx", help="A new Word file, with a page beside it. Default: vs-CASE.docx."
        ),
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The case's format. Default: a guess.")
    ] = None,
    side: Annotated[
        str | None, typer.Option(metavar="aff|neg", help="The side that reads the case. Default: a guess.")
    ] = None,
    resolution: Annotated[str, typer.Option(help="The resolution, if the case does not state it.")] = "",
    wpm: Annotated[
        int | None, typer.Option(metavar="N", help="Your words a minute, for reading times.")
    ] = None,
    today: Annotated[
        int | None,
        typer.Option(metavar="YEAR", min=1900, help="Judge age from this year. Default: its newest card's."),
    ] = None,
    cap: CapOption = DEFAULT_CAP,
    effort: EffortOption = "medium",
    at_once: AtOnceOption = None,
    seed: SeedOption = None,
    playbook: PlaybookOption = None,
    estimate: EstimateOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find a case's weaknesses, and write questions, strategies and blocks against it."""
    from debater.api.scout import estimate_scouting
    from debater.api.scout import scout as scout_case
    from debater.core.text import printable
    from debater.render.labels import usage_line

    options: ScoutOptions = {
        "ours": ours,
        "library": library,
        "model": model,
        "format": format,
        "side": side,
        "resolution": resolution,
        "wpm": wpm,
        "today": today,
        "cap": cap,
        "effort": effort or "medium",
        "at_once": at_once,
        "seed": seed,
        "playbook": playbook,
        "notify": tell,
    }
    if estimate:
        found = estimate_scouting(case, **options)
        print_json(found.to_json()) if as_json else print(printable(str(found)))
        return
    options["out"] = out or _free_name(case, ours)
    done = scout_case(case, **options)
    print_json(done.to_json()) if as_json else print(printable(str(done)))
    for warning in done.report.warnings:
        tell(f"Warning: {warning}")
    tell(f"Saved {' and '.join(map(str, done.files))}.")
    if done.report.blocks:
        tell(f'To debate from it: debater round RESOLUTION --{done.report.side}-files "{done.files[0]}"')
    if done.report.model:
        tell(usage_line(done.report.usage))


def _free_name(case: Path, ours: bool) -> Path:
    # After "vs", a side or a speech in a file's name is known to be the opponent's.
    stem = f"{case.stem}-blocks" if ours else f"vs-{case.stem}"
    names = (Path(f"{stem}{f'-{number}' * (number > 1)}.docx") for number in count(1))
    return next(name for name in names if not (name.exists() or name.with_suffix(".html").exists()))
