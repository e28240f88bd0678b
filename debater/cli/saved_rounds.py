"""`debater rounds`, `rename` and `delete`."""

import sys
from typing import Annotated

import typer

from debater.cli.options import JsonOption, print_json, tell

_Round = Annotated[
    str, typer.Argument(metavar="ROUND", help="A round's folder, or its name in debater rounds.")
]


def register(app: typer.Typer) -> None:
    for command in (rounds, rename, delete):
        app.command()(command)


def rounds(as_json: JsonOption = False) -> None:
    """List the rounds in the data folder, with where each stands and why any stopped."""
    from debater.api.saved_rounds import list_rounds
    from debater.core.text import printable

    listed = list_rounds()
    if as_json:
        print_json({"rounds": [each.to_json() for each in listed]})
    elif not listed:
        tell('There are no rounds yet. Start one with "debater round".')
    for each in () if as_json else listed:
        rows = (
            each.title or each.resolution,
            each.status.words,
            each.status.why,
            f"{each.date} · {each.about()}",
            each.folder,
        )
        print(printable("\n  ".join(str(row) for row in rows if row)))


def rename(round: _Round, name: Annotated[str, typer.Argument(help='Its new name; "" for none.')]) -> None:
    """Give a round the name that lists and its page show. Its folder and address stay as they are."""
    from debater.api.saved_rounds import rename_round

    shown = rename_round(round, name)
    tell(f'The round is now called "{shown}".' if shown else "The round is shown by its resolution again.")


def delete(
    round: _Round, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Delete one of the rounds in the data folder, for good."""
    from debater.api.saved_rounds import deletable, delete_round
    from debater.core.errors import InputError

    folder = deletable(round)
    if not (yes or sys.stdin.isatty()):
        raise InputError(f"This would delete {folder} for good. Add --yes to do it.")
    if not (yes or typer.confirm(f"Delete {folder} for good, with its speeches and ballots?", err=True)):
        tell("Nothing was deleted.")
        raise typer.Exit(1)
    delete_round(folder)
    tell(f"Deleted {folder}.")
