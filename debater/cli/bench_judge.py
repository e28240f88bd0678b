"""`debater bench judge`."""

from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, JudgeOption, PlaybookOption, print_json, tell
from debater.core.defaults import DEFAULT_CAP


def register(bench: typer.Typer) -> None:
    bench.command()(judge)


def judge(
    rounds: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Judged rounds. Default: our held-out constructed rounds."),
    ] = None,
    judges: JudgeOption = None,
    repeats: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Ballots for each round.")] = 2,
    padding: Annotated[bool, typer.Option(help="Also judge each round padded.")] = True,
    renaming: Annotated[bool, typer.Option(help="Also judge each round renamed.")] = True,
    baseline: Annotated[bool, typer.Option(help="Also ask each model once, plainly.")] = True,
    grader: Annotated[str | None, typer.Option(metavar="M", help="The model that compares reasons.")] = None,
    qualification: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Count only real judges who have it.")
    ] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", min=1, help="Use N rounds, at random.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the sample.")] = 0,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Keep results here, and resume from them. Default: the data folder."
        ),
    ] = None,
    at_once: Annotated[int, typer.Option(metavar="N", min=1, help="The most calls at once.")] = 8,
    cap: CapOption = DEFAULT_CAP,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how often a judge agrees with known results, and what sways it."""
    from debater.bench.judge import bench_judge, constructed_rounds, read_judged
    from debater.journal import home
    from debater.render.labels import usage_line

    judged = read_judged(rounds) if rounds else constructed_rounds()
    out = out or home() / "benchmarks" / "judge"
    tell(f"Results are kept in {out}. Run the same command again to resume.")
    report = bench_judge(
        judged,
        judges,
        repeats=repeats,
        padding=padding,
        renaming=renaming,
        baseline=baseline,
        grader=grader,
        qualifications=qualification or (),
        sample=sample,
        seed=seed,
        out=out,
        at_once=at_once,
        cap=cap,
        playbook=playbook,
        notify=tell,
    )
    if as_json:
        print_json(report.model_dump(mode="json"))
    else:
        print(report.markdown())
    tell(usage_line(report.usage))
