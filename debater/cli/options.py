"""Options that several commands share, and how commands print."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

LibraryOption = Annotated[
    Path | None, typer.Option("--library", metavar="FILE", help="The evidence library. Default: your own.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="M",
        help="openai:NAME, anthropic:NAME, google:NAME, openrouter:NAME, compat:NAME@URL or local. "
        "Default: by your set-up.",
    ),
]
JudgeOption = Annotated[
    list[str] | None, typer.Option("--judge", metavar="M", help="A judge's model. Repeat it for a panel.")
]
ParadigmOption = Annotated[
    str | None, typer.Option("--paradigm", metavar="NAME_OR_FILE", help="How the judges decide.")
]
PlaybookOption = Annotated[
    Path | None,
    typer.Option(
        "--playbook", metavar="DIR", help="A folder whose agents/ and workflows/ files replace ours."
    ),
]
CapOption = Annotated[
    float | None, typer.Option("--cap", metavar="USD", min=0, help="Stop once this many dollars are spent.")
]
EffortOption = Annotated[
    Literal["low", "medium", "high"] | None,
    typer.Option("--effort", help="How hard hosted models think. Less is cheaper and quicker."),
]
AtOnceOption = Annotated[
    int | None,
    typer.Option(
        "--at-once",
        metavar="N",
        min=1,
        help="The most model calls at once. Default: 8, or 1 to a local server.",
    ),
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="Seeds the choices that can be.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
EstimateOption = Annotated[
    bool, typer.Option("--estimate", help="Only say what it is likely to cost, and how long it will take.")
]
AffFilesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--aff-files",
        metavar="PATH",
        help="The aff's files: a Word file, a folder or a source in the library. Repeatable.",
    ),
]
NegFilesOption = Annotated[
    list[str] | None, typer.Option("--neg-files", metavar="PATH", help="The neg's files, likewise.")
]
FilesOnlyOption = Annotated[
    list[str] | None,
    typer.Option("--files-only", metavar="SIDE", help="Keep aff or neg to its files alone. Repeatable."),
]
StudentsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--student",
        metavar="NAME",
        help="Whose record the person's speeches go on. For several, repeat it as SEAT=NAME.",
    ),
]
RoundArgument = Annotated[Path, typer.Argument(metavar="DIR", help="A round's folder.")]


def seating(students: list[str] | None) -> dict[str, str] | str | None:
    """What `--student` said, as `Debate` takes it."""
    from debater.core.errors import InputError

    if not students:
        return None
    if all("=" in each for each in students):
        return dict(each.split("=", 1) for each in students)
    if len(students) > 1:
        raise InputError("Give each of several students a seat, as in --student 1N=Ana --student 2N=Ben.")
    return students[0]


def print_json(value: object) -> None:
    """Print a value as JSON on standard output."""
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_report(value: object) -> None:
    """Print JSON that is likely to be shared, without the addresses of models' servers."""
    from debater.core.addresses import without_addresses

    print_json(without_addresses(value))


def tell(message: str) -> None:
    """Print a message for people on standard error, as plain text."""
    from debater.core.text import printable

    print(printable(message), file=sys.stderr, flush=True)
