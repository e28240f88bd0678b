"""`debater bench strength`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from debater.cli.options import (
    AffFilesOption,
    CapOption,
    JsonOption,
    JudgeOption,
    ModelOption,
    NegFilesOption,
    PlaybookOption,
    print_report,
    tell,
)
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import InputError


def register(bench: typer.Typer) -> None:
    bench.command()(strength)


def strength(
    rounds: Annotated[
        list[Path] | None, typer.Argument(metavar="[DIR]...", help="Saved rounds. Default: the example.")
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player",
            metavar="P",
            help="team, solo, simple or saved; with files, as solo+files. The first meets each other one. "
            "Default: team and solo.",
        ),
    ] = None,
    slots: Annotated[
        list[str] | None,
        typer.Option("--slot", metavar="SPEECH", help="Repeat it. Default: every speech that an agent gave."),
    ] = None,
    model: ModelOption = None,
    library: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The evidence library. Default: the round's own.")
    ] = None,
    aff_files: AffFilesOption = None,
    neg_files: NegFilesOption = None,
    judges: JudgeOption = None,
    grader: Annotated[
        str | None, typer.Option(metavar="M", help="The model that checks tags. Default: the first judge.")
    ] = None,
    no_judge: Annotated[bool, typer.Option("--no-judge", help="Only play the speeches.")] = False,
    no_grade: Annotated[bool, typer.Option("--no-grade", help="Check no tags or new arguments.")] = False,
    pairs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Play N mirrored pairs of whole rounds, not single speeches."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Keep results here, and resume from them. Default: the data folder."
        ),
    ] = None,
    at_once: Annotated[int, typer.Option(metavar="N", min=1, max=1024, help="The most calls at once.")] = 8,
    cap: CapOption = DEFAULT_CAP,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare players blind, speech against speech from the states of saved rounds."""
    from debater.bench.strength import PairsReport, StrengthReport, bench_pairs, bench_strength
    from debater.bench.strength.states import results_folder
    from debater.render.labels import usage_line

    if pairs and (slots or grader or no_judge):
        raise InputError("--pairs plays and judges whole rounds. Leave out --slot, --grader and --no-judge.")
    tell(f"Results are kept in {results_folder(out)}. Run the same command again to resume.")
    options: dict[str, Any] = {"model": model, "library": library, "judges": judges, "out": out}
    options |= {"cap": cap, "at_once": at_once, "playbook": playbook, "notify": tell}
    options |= {"aff_files": aff_files, "neg_files": neg_files}
    report: PairsReport | StrengthReport
    if pairs:
        report = bench_pairs(rounds, players, pairs=pairs, **options)
    else:
        options |= {"slots": slots or (), "grader": grader, "judging": not no_judge, "grading": not no_grade}
        report = bench_strength(rounds, players, **options)
    if as_json:
        print_report(report.model_dump(mode="json"))
    else:
        print(report.markdown())
    tell(usage_line(report.usage))
    if isinstance(report, PairsReport):
        is_empty = not any(each.pairs for each in report.against)
    else:
        is_empty = not no_judge and not any(each.states_won for each in report.against)
    if is_empty:
        raise InputError("Nothing could be scored. Mend what is reported above, and run the command again.")
