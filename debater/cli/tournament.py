"""`debater tournament` and `debater replay`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.options import (
    AffFilesOption,
    CapOption,
    FilesOnlyOption,
    JsonOption,
    JudgeOption,
    LibraryOption,
    NegFilesOption,
    print_json,
    tell,
)
from debater.core.defaults import DEFAULT_CAP

if TYPE_CHECKING:
    from debater.lab.tournament import Results, Tournament


def register(app: typer.Typer) -> None:
    app.command()(tournament)
    app.command()(replay)


def tournament(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A tournament file, or ours: ablations, human-cases, judges."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where it is saved. Run again to play what is missing.")
    ] = None,
    library: LibraryOption = None,
    model: Annotated[str | None, typer.Option(metavar="M", help="For the entrants that name none.")] = None,
    judges: JudgeOption = None,
    aff_files: AffFilesOption = None,
    neg_files: NegFilesOption = None,
    files_only: FilesOnlyOption = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Rounds per pair, resolution and side.")
    ] = None,
    cap: CapOption = None,
    at_once: Annotated[int | None, typer.Option(metavar="N", min=1, help="Rounds side by side.")] = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    rejudge: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Judge this earlier tournament's rounds again.")
    ] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Print the likely cost, and stop.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Play every pair of entrants on every resolution, on both sides, and rate them."""
    from debater.core.errors import DebaterError
    from debater.journal import home
    from debater.lab.tournament import Tournament
    from debater.lab.tournament.draw import digest
    from debater.lab.tournament.folder import PAGE_FILE

    out = out or home() / "tournaments" / f"{Path(file).stem}-{digest(str(Path(file).resolve()))[:6]}"
    event = Tournament(
        file,
        out,
        library=library,
        model=model,
        judges=judges,
        aff_files=aff_files,
        neg_files=neg_files,
        files_only=files_only,
        repeats=repeats,
        cap=cap,
        at_once=at_once,
        rejudge=rejudge,
    )
    if estimate:
        for line in event.files_found:
            tell(line)
        forecast = event.estimate()
        print(forecast.model_dump_json(indent=2) if as_json else forecast)
        return
    is_watched = sys.stdin.isatty() and sys.stderr.isatty()
    if is_watched and not event.has_own_cap and (forecast := event.estimate()).cost > DEFAULT_CAP:
        typer.confirm(f"{forecast} Go on?", abort=True, err=True)
    try:
        results = _run_with_bar(event, cluster) if sys.stderr.isatty() else event.run(cluster, notify=tell)
    except KeyboardInterrupt:
        tell("Stopped. The rounds are saved; run the same command to go on.")
        raise typer.Exit(130) from None
    if as_json:
        print_json(results.to_json())
    else:
        _show(results)
    tell(f"Wrote {out / PAGE_FILE}, and tables in {out / 'tables'}.")
    if missing := [outcome for outcome in results.rounds if not outcome.counts]:
        summary = f"{len(missing)} of {len(results.rounds)} rounds have no result. {missing[0].error}"
        if len(missing) == len(results.rounds):
            raise DebaterError(summary)
        tell(f"{summary} Run the same command to take them up again.")


def _run_with_bar(event: "Tournament", cluster: str | None) -> "Results":
    from rich import progress
    from rich.console import Console

    from debater.core.text import printable
    from debater.lab.tournament import Progress

    columns = (progress.BarColumn(), progress.TextColumn("{task.description}"), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def show(now: Progress) -> None:
            bar.update(
                task,
                completed=now.speeches_given + now.rounds_done,
                total=now.speeches + now.rounds,
                description=f"{now.rounds_done}/{now.rounds} rounds · ${now.spent:.2f}",
            )

        return event.run(
            cluster, notify=lambda line: bar.console.out(printable(line), highlight=False), on_progress=show
        )


def _show(results: "Results") -> None:
    from debater.core.text import printable
    from debater.render import labels

    width = max(len(each.name) for each in results.entrants) + 2
    lines = [labels.FICTION] * results.library.fiction
    lines.append(f"{'':{width}}Won Lost Split Failed  {'Rating (95%)':24}Win rate (95%)")
    for each in results.entrants:
        rating = f"{r.value:+.2f} ({r.low:+.2f} to {r.high:+.2f})" if (r := each.rating) else "-"
        record = f"{each.wins:>3}{each.losses:>5}{each.splits:>6}{each.failed:>7}"
        rate = each.win_rate.as_percent() if each.win_rate else "-"
        lines.append(f"{each.name:{width}}{record}  {rating:24}{rate}")
    if results.aff_win_rate:
        lines.append(f"\nThe affirmative wins {results.aff_win_rate.as_percent()}.")
    lines += [
        f"{pair.first} and {pair.second} agree on {pair.same.as_percent()}; kappa {pair.kappa or 'none'}."
        for pair in results.agreement
        if pair.same
    ]
    lines += [f"{each.judge} leans to its own family by {each.lean}." for each in results.judges if each.lean]
    print(printable("\n".join([*lines, *results.notes, labels.usage_line(results.usage)])))


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A round's folder, or a tournament's.")],
    library: LibraryOption = None,
) -> None:
    """Play saved rounds again from their journals, with no model, and check that they come out the same."""
    from debater.core.errors import DebaterError, InputError
    from debater.lab import tournament
    from debater.lab.tournament.folder import DRAW_FILE, Folder
    from debater.lab.tournament.playing import library_here

    saved, folders, differing = Folder(folder), [folder], 0
    if (saved.path / DRAW_FILE).exists():
        folders = [saved.of(each.id) for each in tournament.read_results(folder).rounds if each.counts]
        if not library and not (draw := saved.draw()).plan.rejudge:
            library = library_here(draw.library).path
    if not folders:
        raise InputError(f"No round in {folder} is finished. Run the tournament first.")
    for each in folders:
        try:
            tournament.replay(each, library)
            print(f"{each.name}: the same")
        except InputError as error:
            if len(folders) == 1:
                raise
            differing += 1
            tell(str(error))
    if differing:
        raise DebaterError(f"{differing} of {len(folders)} rounds did not replay.")
