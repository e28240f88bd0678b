"""`debater judge`."""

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
    from debater.api.verdict import savable
    from debater.core.errors import DebaterError, InputError
    from debater.journal.paths import user_path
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
        )
        print_json(found.to_json()) if as_json else print(found)
        return
    files = [savable(path) for path in out or ()]
    read = {user_path(path).resolve() for path in (source, *(documents or ()))}
    if clash := next((path for path in files if path.resolve() in read), None):
        raise InputError(f"{clash} is being judged, and would be overwritten. Choose another for --out.")
    verdict = judge_round(
        source,
        judges,
        paradigm,
        resolution=resolution,
        format=format,
        documents=documents,
        playbook=playbook,
        cap=cap,
        effort=effort or "medium",
        seed=seed,
        notify=tell,
    )
    for note in verdict.notes:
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
