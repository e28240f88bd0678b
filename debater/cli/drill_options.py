"""What the commands for drills and for students share."""

from pathlib import Path
from typing import Annotated

import typer

DrillArgument = Annotated[
    Path, typer.Argument(metavar="DIR", help='A round\'s folder, a transcript, or "example".')
]
StudentOption = Annotated[
    str | None, typer.Option("--student", metavar="NAME", help="Whose record it goes on. Default: nobody's.")
]
DrillJudgeOption = Annotated[
    str | None, typer.Option("--judge", metavar="M", help="The judge's model. Default: the round's.")
]


def round_to_drill(folder: Path) -> Path:
    """The path, or for "example" the user's copy of the example round."""
    from debater.api.example import example, names_example

    return example() if names_example(folder) else folder


def drill_command(kind: str, source: str | Path, slot: str, student: str) -> str:
    """The command for a drill, to paste."""
    from debater.journal.paths import for_shell

    words = ["debater", "drill" if kind == "speech" else "cross-ex", for_shell(source), for_shell(slot)]
    words += {"speech": ["FILE"], "answer": ["--answer"]}.get(kind, [])
    return " ".join([*words, *["--student", for_shell(student)] * bool(student)])
