"""`debater progress`, `assign` and `students`: a squad's records."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from debater.cli.drill_options import DrillArgument, drill_command, round_to_drill
from debater.cli.options import JsonOption, print_json, tell

RoundsOption = Annotated[
    Path | None,
    typer.Option("--rounds", metavar="DIR", help="The folder of rounds, if you serve one of your own."),
]
NamesOption = Annotated[
    list[str] | None, typer.Option("--student", metavar="NAME", help="A student. Repeat it for several.")
]


def register(app: typer.Typer) -> None:
    app.command()(progress)
    app.command()(assign)
    group = typer.Typer(no_args_is_help=True)
    group.command("list")(list_)
    group.command()(add)
    group.command()(delete)
    group.command()(unassign)
    app.add_typer(group, name="students", help="Keep the roster, and delete a student's records.")


def progress(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Default: the whole squad.")] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row for each attempt and round.")
    ] = None,
    by_student: Annotated[
        bool, typer.Option("--by-student", help="With --csv for the squad, a row for each student.")
    ] = False,
    rounds: RoundsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a student's attempts, rounds, assignments, points and recurring faults, or the squad's."""
    from rich.console import Console

    from debater.api import progress as records
    from debater.cli.student_reports import show_squad, show_student
    from debater.core.errors import InputError
    from debater.journal import write_whole

    if by_student and (name or not csv):
        raise InputError("--by-student is for the squad's CSV. Give --csv FILE, and no name.")
    found = records.progress(rounds=rounds) if name is None else records.progress(name, rounds=rounds)
    for note in found.unread:
        tell(note)
    if csv:
        text = (
            found.to_csv(by_student=by_student)
            if isinstance(found, records.SquadProgress)
            else found.to_csv()
        )
        # Without the mark of UTF-8, Excel garbles any name with an accent.
        tell(f"Wrote {write_whole(csv, text.encode('utf-8-sig', 'replace'))}")
    if as_json:
        print_json(found.model_dump(mode="json"))
    elif isinstance(found, records.SquadProgress):
        show_squad(Console(), found)
    else:
        show_student(Console(), found)


def assign(
    folder: DrillArgument,
    slot: Annotated[str, typer.Argument(help="The speech to practise, such as 1AR.")],
    students: NamesOption = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone on the roster.")] = False,
    cross_ex: Annotated[
        Literal["ask", "answer"] | None,
        typer.Option("--cross-ex", help="Assign the speech's cross-examination, in this role."),
    ] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What to work on.")] = "",
    due: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When it is due.")] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="M", help="The model that flows and judges a transcript.")
    ] = None,
    rounds: RoundsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask students to drill a speech of a saved round, a transcript or a round's document."""
    from debater.api import assignments
    from debater.api.roster import student_names
    from debater.core.errors import InputError

    before = student_names()
    if not (names := [*(students or ()), *(before if everyone else ())]):
        raise InputError("Nobody is chosen. Give --student NAME, or --all once the roster has names.")
    given = assignments.assign(
        round_to_drill(folder),
        slot,
        names,
        kind=cross_ex or "speech",
        note=note,
        due=due,
        judge=judge,
        rounds=rounds,
    )
    task = given[0]
    for line in task.notes:
        tell(line)
    if new := [each.student for each in given if each.student not in before]:
        tell(f"Added to the roster: {', '.join(new)}.")
    tell(f'Assigned "{task.task}" ({task.id}) to {", ".join(each.student for each in given)}.')
    tell(f"It is on their pages, or: {drill_command(task.kind, task.source, task.slot, task.student)}")
    if as_json:
        print_json({"assignments": [each.model_dump(mode="json") for each in given]})


def list_(as_json: JsonOption = False) -> None:
    """List the roster."""
    from debater.api.roster import student_names

    names = student_names()
    if as_json:
        print_json({"students": names})
    elif names:
        print("\n".join(names))
    else:
        tell("Nobody is on the roster yet. Add a name with: debater students add NAME")


def add(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Quote a name with spaces.")],
) -> None:
    """Put students on the roster."""
    from debater.api.roster import add_students

    tell(add_students(names))


def delete(
    name: Annotated[str, typer.Argument(help="The student.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    rounds: RoundsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove a student's records, and their name from every round. It cannot be undone."""
    from debater.api.roster import known_student
    from debater.api.students import delete_student
    from debater.core.errors import InputError

    name = known_student(name)
    if not yes and not sys.stdin.isatty():
        raise InputError(f"Deleting {name} cannot be undone. Add --yes to go ahead.")
    if not yes:
        typer.confirm(f"Delete {name}'s attempts, drafts and assignments for good?", abort=True, err=True)
    deleted = delete_student(name, rounds=rounds)
    if as_json:
        print_json(deleted.model_dump(mode="json"))
    else:
        tell(
            "\n".join([f"Removed: {', '.join(deleted.removed)}.", "Kept:", *(f"  {k}" for k in deleted.kept)])
        )


def unassign(
    id: Annotated[str, typer.Argument(help="The assignment's id, which debater progress shows.")],
    students: NamesOption = None,
) -> None:
    """Take an assignment back, from everyone unless you name students. Their attempts stay."""
    from debater.api import assignments

    tell(f"Taken back from {', '.join(assignments.unassign(id, students))}.")
