"""`debater judge`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import (
    CapOption,
    EffortOption,
    EstimateOption,
    JsonOption,
    JudgeOption,
    ParadigmOption,
    PlaybookOption,
    SeedOption,
    print_json,
    tell,
)
from debater.core.defaults import DEFAULT_CAP


def register(app: typer.Typer) -> None:
    app.command()(judge)


def judge(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="FILE_OR_DIR",
            help="A round's folder, a transcript, a folder of speech documents, captions or a recording.",
        ),
    ],
    judges: JudgeOption = None,
    paradigm: ParadigmOption = None,
    resolution: Annotated[str, typer.Option(metavar="TEXT", help="If the transcript lacks it.")] = "",
    format: Annotated[str | None, typer.Option(metavar="NAME", help="Default: inferred.")] = None,
    documents: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Speech documents to match captions or a recording to."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show how it is split into speeches.")
    ] = False,
    lines: Annotated[bool, typer.Option("--lines", help="The same, with every line and its number.")] = False,
    begins: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEECH=LINE",
            help='Where a speech, "CX" or "none" begins: a line\'s number, or its first words. Repeatable.',
        ),
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="SPEECH", help="Leave it out. Repeatable.")
    ] = None,
    join: Annotated[
        list[str] | None, typer.Option(metavar="SPEECH", help="It is more of what is before it. Repeatable.")
    ] = None,
    side: Annotated[
        list[str] | None, typer.Option(metavar="SPEECH=SIDE", help="Give it to aff or neg. Repeatable.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not stop to ask about a guess.")] = False,
    flow: Annotated[
        bool, typer.Option(help="Have the first judge flow a transcript before the ballot.")
    ] = True,
    out: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also save as .html, .docx, .json or .md. Repeat it for more."),
    ] = None,
    playbook: PlaybookOption = None,
    cap: CapOption = DEFAULT_CAP,
    effort: EffortOption = "medium",
    seed: SeedOption = None,
    estimate: EstimateOption = False,
    as_json: JsonOption = False,
) -> None:
    """Judge a round, alone or as a panel, and print the ballots."""
    from rich.console import Console

    from debater.api.estimating import estimate_ballot
    from debater.api.judge import judge as judge_round
    from debater.api.judge import split_round
    from debater.api.verdict import savable
    from debater.cli.checking_split import checked, pairs
    from debater.core.errors import DebaterError, InputError
    from debater.journal import Playbook
    from debater.journal.paths import user_path
    from debater.judging import load_paradigm
    from debater.models import check_ready
    from debater.render import labels, show_ballots
    from debater.render.terminal import show_notices

    if estimate:
        found = estimate_ballot(
            source,
            judges,
            resolution=resolution,
            format=format,
            documents=documents,
            playbook=playbook,
            cap=cap,
            effort=effort or "medium",
            flow=flow,
        )
        print_json(found.to_json()) if as_json else print(found)
        return
    files = [savable(path) for path in out or ()]
    read = {user_path(path).resolve() for path in (source, *(documents or ()))}
    if clash := next((path for path in files if path.resolve() in read), None):
        raise InputError(f"{clash} is being judged, and would be overwritten. Choose another for --out.")
    starts, sides = pairs(begins, "--begins 2AC=41"), pairs(side, "--side Pro2=con")
    is_fixed, only_split = bool(starts or sides or drop or join), dry_run or lines
    # A wrong option must be found before the split is paid for.
    load_paradigm(paradigm, Playbook(playbook))
    for name in judges or () if not only_split else ():
        check_ready(name)
    split = split_round(
        source,
        judges,
        resolution=resolution,
        format=format,
        documents=documents,
        playbook=playbook,
        cap=cap,
        effort=effort or "medium",
        seed=seed,
        notify=tell,
    ).corrected(begins=starts, drop=drop or (), join=join or (), sides=sides)
    if only_split:
        numbered = split.lines if lines else []
        if as_json:
            print_json(split.to_json() | ({"lines": numbered} if lines else {}))
        else:
            print(*(f"{number:>6}  {text}" for number, text in numbered), split, sep="\n")
        return
    if split.split:
        tell(str(split))
    if split.guesses and not (yes or is_fixed) and sys.stdin.isatty() and sys.stderr.isatty():
        split = checked(split)
    verdict = judge_round(
        split,
        judges,
        paradigm,
        playbook=playbook,
        cap=cap,
        effort=effort or "medium",
        seed=seed,
        flow=flow,
        notify=tell,
    )
    for note in verdict.notes:
        if not (split.split and note in split.notes):
            tell(note)
    if as_json:
        print_json(verdict.to_json())
    else:
        show_notices(Console(), verdict.round)
        show_ballots(Console(), verdict.ballots)
    tell(labels.usage_line(verdict.round.usage))
    for path in files:
        tell(f"Wrote {verdict.save(path)}")
    if not any(ballot.winner for ballot in verdict.ballots):
        raise DebaterError(f"No judge gave a decision. {verdict.ballots[0].rfd}")
