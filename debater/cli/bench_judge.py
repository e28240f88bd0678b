"""`debater bench judge`."""

from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, JudgeOption, PlaybookOption, print_report, tell
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError


def register(bench: typer.Typer) -> None:
    bench.command()(judge)


def judge(
    rounds: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Judged rounds. Default: our held-out constructed rounds."),
    ] = None,
    judges: JudgeOption = None,
    hard: Annotated[
        bool, typer.Option("--hard", help="Use our harder rounds, where a fluent last speech may lose.")
    ] = False,
    repeats: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Ballots for each round.")] = 2,
    padding: Annotated[bool, typer.Option(help="Also judge each round padded.")] = True,
    renaming: Annotated[bool, typer.Option(help="Also judge each round renamed.")] = True,
    baseline: Annotated[bool, typer.Option(help="Also ask each model once, plainly.")] = True,
    reasons: Annotated[bool, typer.Option(help="Also compare each reason with the real one.")] = True,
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

    if rounds and hard:
        raise InputError("--hard chooses among our own rounds. Give it or a file, not both.")
    judged = read_judged(rounds) if rounds else constructed_rounds(hard=hard)
    out = out or home() / "benchmarks" / "judge"
    tell(f"Results are kept in {out}. Run the same command again to resume.")
    report = bench_judge(
        judged,
        judges,
        repeats=repeats,
        padding=padding,
        renaming=renaming,
        baseline=baseline,
        reasons=reasons,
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
        print_report(report.model_dump(mode="json"))
    else:
        print(report.markdown())
    tell(usage_line(report.usage))
