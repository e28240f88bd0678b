"""An audit and a drill's attempts, for the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from debater.api.attempts import Attempt, CrossExAttempt
    from debater.checks.audit import Audit
    from debater.core.ballots import CrossExFeedback, Feedback
    from debater.core.rounds import Round


def print_line(console: "Console", text: str, style: str = "") -> None:
    from debater.render.terminal import line, say

    say(console, line((text, style)))


def print_table(console: "Console", header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich.table import Table
    from rich.text import Text

    from debater.core.text import printable

    table = Table(*header, box=None, header_style="bold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console.print(table)


def show_audit(console: "Console", round: "Round", audit: "Audit") -> None:
    from debater.render.labels import clock
    from debater.render.terminal import show_title

    show_title(console, round)
    rows = [
        (
            each.slot,
            f"{clock(each.seconds)} of {clock(each.seconds_allowed)}",
            f"{each.time_used:.0%}",
            each.cards,
            each.analytics,
            "" if each.coverage is None else f"{each.coverage:.0%}",
        )
        for each in audit.speeches
    ]
    print_table(console, ("Speech", "Time", "Used", "Cards", "Analytics", "Sheets covered"), rows)
    for check, count in audit.counts.items():
        if count:
            print_line(console, f"\n{check.capitalize()} ({count})", "bold")
        for mark in audit.marks:
            if mark.check == check:
                print_line(console, f"  {mark.slot}: {mark.message}")
    if clean := [check for check, count in audit.counts.items() if not count]:
        print_line(console, f"\nNo marks, within the limits below: {', '.join(clean)}.")
    print_line(console, "\nNot checked", "bold")
    for note in audit.unchecked:
        print_line(console, f"  {note}")


def _show_advice(console: "Console", feedback: "Feedback | CrossExFeedback") -> None:
    from debater.core.faults import FAULTS

    lines = [f"Fix first: {feedback.fix}"] * bool(feedback.fix)
    lines += [f"{FAULTS[name].title}. {FAULTS[name].advice}" for name in feedback.faults if name in FAULTS]
    for line in (*lines, *feedback.caveats):
        print_line(console, line)


def show_attempts(console: "Console", round: "Round", attempts: "Sequence[Attempt]") -> None:
    """The last attempt's feedback, then all attempts side by side."""
    from debater.render.labels import clock, model_name
    from debater.render.terminal import show_notices

    feedback = attempts[-1].feedback
    show_notices(console, round)
    print_line(
        console,
        f"{model_name(feedback.judge)} on attempt {attempts[-1].number} at the {feedback.slot}",
        "bold green",
    )
    print_line(console, feedback.comments)
    for move in filter(None, map(round.flow.moves.get, feedback.dropped)):
        print_line(console, f"  Dropped {move.id}, on {move.position}: {move.text[:110]}")
    _show_advice(console, feedback)
    rows = [
        (
            each.number,
            clock(each.speech.seconds),
            each.feedback.points or "",
            len(each.feedback.dropped),
            each.feedback.fix,
        )
        for each in attempts
    ]
    print_table(console, ("Attempt", "Time", "Points", "Dropped", "Fix first"), rows)


def show_cross_ex_attempts(console: "Console", round: "Round", attempts: "Sequence[CrossExAttempt]") -> None:
    """The last attempt and its feedback, then all attempts side by side."""
    from debater.render.labels import model_name
    from debater.render.terminal import show_notices

    last = attempts[-1]
    show_notices(console, round)
    for id, said in last.cross_examination.by_id.items():
        print_line(console, f"{id} Q: {said.question}", "bold")
        print_line(console, f"  A: {said.answer}")
    print_line(console, f"\n{model_name(last.feedback.judge)} on attempt {last.number}", "bold green")
    print_line(console, last.feedback.comments)
    _show_advice(console, last.feedback)
    rows = [
        (each.number, len(each.cross_examination.exchanges), each.feedback.points or "", each.feedback.fix)
        for each in attempts
    ]
    print_table(console, ("Attempt", "Questions", "Points", "Fix first"), rows)
