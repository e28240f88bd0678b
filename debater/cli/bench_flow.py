"""`debater bench flow`."""

from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, PlaybookOption, print_report, tell
from debater.core.defaults import DEFAULT_CAP


def register(bench: typer.Typer) -> None:
    bench.command()(flow)


def flow(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[ROUND]...", help="Saved rounds. Default: the example.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="The model that flows. Default: code's rough flow alone.")
    ] = None,
    run_on: Annotated[
        bool, typer.Option("--run-on", help="Run each sheet's moves into one paragraph.")
    ] = False,
    speed: Annotated[bool, typer.Option(help="Also time seating a speech and one ten times as long.")] = True,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the disagreements here. Default: in the data folder."),
    ] = None,
    cap: CapOption = DEFAULT_CAP,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Strip rounds to their words, flow them again, and count the answers that get the right arrow."""
    from debater.api.example import example, names_example
    from debater.bench.flow import bench_flow
    from debater.journal import home, read_round
    from debater.journal.paths import user_path
    from debater.render.labels import usage_line

    rounds = {
        str(folder): read_round(example() if names_example(folder) else folder)
        for folder in folders or [Path("example")]
    }
    out = user_path(out) if out else home() / "benchmarks" / "flow-disagreements.jsonl"
    report = bench_flow(
        rounds, model, run_on=run_on, speed=speed, disagreements=out, cap=cap, playbook=playbook, notify=tell
    )
    if as_json:
        print_report(report.model_dump(mode="json"))
    else:
        print(report.markdown())
    tell(f"The disagreements are in {out}.")
    if model:
        tell(usage_line(report.usage))
