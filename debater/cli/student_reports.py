"""A student's progress and the squad's, for the terminal."""

from typing import TYPE_CHECKING

from debater.cli.drill_options import drill_command
from debater.cli.reports import gist, print_line, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from debater.api.progress import SquadProgress, StudentProgress


def _figure(value: float | None, form: str = ".1f") -> str:
    return "" if value is None else format(value, form)


def show_student(console: "Console", student: "StudentProgress") -> None:
    from debater.api.progress import LATELY
    from debater.core.text import counted

    so_far = f"{counted(len(student.attempts), 'attempt')}, {counted(len(student.rounds), 'round')}"
    print_line(console, f"{student.name}: {so_far}", "bold")
    if student.recent_points is not None:
        change = "" if student.change is None else f", {student.change:+.1f} since the start"
        scores = min(len(student.points), LATELY)
        mean = f" (the mean of the last {scores})" * (scores > 1)
        print_line(console, f"Recent points {student.recent_points:.1f}{mean}{change}")
    if student.assignments:
        print_line(console, "\nAssigned", "bold")
    for task in student.assignments:
        print_line(console, f"  {task.id} {task.task}, in {task.title}: {task.state}. {task.note}".rstrip())
        if not (task.done or task.is_gone):
            command = drill_command(task.kind, task.source, task.slot, student.name)
            console.print(f"    {command}", markup=False, highlight=False, soft_wrap=True)
    numbers = {line.id: count for count, line in enumerate(student.lines, 1)}
    rows = [
        (
            numbers[line.id],
            f"{line.at:%d %b %Y}",
            f"{line.task} ({line.result})" if line.result else line.task,
            _figure(line.points) + "*" * bool(line.caveats and line.points),
            gist(line.fix),
        )
        for line in student.lines
    ]
    if rows:
        print_line(console, "")
        print_table(console, ("No.", "Date", "What", "Points", "Fix first"), rows)
    if any(line.caveats and line.points for line in student.lines):
        print_line(console, "* The judge gave it with a caveat, which --json and --csv have.")
    if student.recurring:
        print_line(console, "\nRecurring faults", "bold")
    for fault in student.recurring:
        where = ", ".join(str(numbers[id]) for id in fault.seen_in)
        print_line(
            console, f"  {fault.title}: {len(fault.seen_in)} of {fault.chances} (no. {where}). {fault.advice}"
        )


def show_squad(console: "Console", squad: "SquadProgress") -> None:
    from debater.core.text import counted

    rows = [
        (
            each.name,
            len(each.attempts),
            len(each.rounds),
            f"{sum(task.done for task in each.assignments)} of {len(each.assignments)}"
            * bool(each.assignments),
            _figure(each.recent_points),
            _figure(each.change, "+.1f"),
            each.recurring[0].title if each.recurring else "",
        )
        for each in squad.students
    ]
    if rows:
        print_table(
            console, ("Student", "Attempts", "Rounds", "Done", "Points", "Change", "Chief fault"), rows
        )
    else:
        print_line(
            console, "Nobody is on the roster yet. Drill with --student NAME, or: debater students add NAME"
        )
    if squad.assignments:
        print_line(console, "\nAssigned", "bold")
    for copies in squad.assignments:
        owing = ", ".join(each.student for each in copies if not each.done)
        state = f"still to do: {owing}" if owing else "all done"
        print_line(console, f"  {copies[0].id} {copies[0].task}, in {copies[0].title}: {state}")
    if squad.faults:
        print_line(console, "\nRecurring faults", "bold")
    for fault in squad.faults:
        print_line(console, f"  {fault.title}: {', '.join(fault.students)}")
    if nameless := sum(not line.student for line in squad.attempts):
        print_line(console, f"\nWith no student's name: {counted(nameless, 'attempt')}.")
