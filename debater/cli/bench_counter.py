"""`debater bench counter`."""

from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, ModelOption, PlaybookOption, print_report, tell
from debater.core.defaults import DEFAULT_CAP


def register(bench: typer.Typer) -> None:
    bench.command()(counter)


def counter(
    propositions: Annotated[Path, typer.Argument(metavar="FILE", help="Propositions, one a line.")],
    model: ModelOption = None,
    judge: Annotated[
        str | None, typer.Option(metavar="M", help="The model that scores and compares.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Use only the first N.")] = None,
    words: Annotated[int, typer.Option(metavar="N", min=20, max=1000, help="Every arm's length.")] = 120,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the calls and the report here, and resume from it."),
    ] = None,
    at_once: Annotated[int, typer.Option(metavar="N", min=1, help="The most calls at once.")] = 8,
    cap: CapOption = DEFAULT_CAP,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the order that the judge sees.")] = 0,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare counterarguments written end to end, from a plan, and by `debater counter`."""
    from debater.bench.counter import bench_counter, read_propositions

    report = bench_counter(
        read_propositions(propositions)[:limit],
        model=model,
        judge=judge,
        words=words,
        out=out,
        at_once=at_once,
        cap=cap,
        seed=seed,
        playbook=playbook,
        notify=tell,
    )
    if as_json:
        print_report(report.model_dump(mode="json"))
    else:
        print(report.markdown())
