"""`debater audit`, `drill` and `cross-ex`: what a coach and a student do with a saved round."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.drill_options import (
    DrillArgument,
    DrillJudgeOption,
    StudentOption,
    drill_command,
    round_to_drill,
)
from debater.cli.options import CapOption, EstimateOption, JsonOption, PlaybookOption, print_json, tell
from debater.core.defaults import DEFAULT_CAP

if TYPE_CHECKING:
    from debater.api.cross_ex_drill import CrossExDrill
    from debater.core.turns import Waiting


def register(app: typer.Typer) -> None:
    for command in (audit, drill, cross_ex):
        app.command()(command)


def audit(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A round's folder, or a transcript.")],
    flow: Annotated[bool, typer.Option("--flow", help="Show the flow, with the marks on it.")] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="M", help="A capable model, to hold each tag against its whole card."),
    ] = None,
    cap: CapOption = DEFAULT_CAP,
    playbook: PlaybookOption = None,
    estimate: EstimateOption = False,
    as_json: JsonOption = False,
) -> None:
    """Report a round's time, drops, repeats and other faults. Only --model calls a provider."""
    from rich.console import Console

    from debater.api import auditing
    from debater.cli.reports import show_audit
    from debater.core.errors import InputError
    from debater.journal import Playbook
    from debater.render import show_flow
    from debater.render.labels import usage_line

    if estimate and model is None:
        raise InputError("Without --model an audit is free, and takes seconds. Add the model to estimate.")
    round = auditing.round_to_audit(folder, Playbook(playbook))
    if estimate and model is not None:
        cost = auditing.estimate_audit(round, model, cap)
        print_json(cost.to_json()) if as_json else print(cost)
        return
    found = auditing.audit(round, model, playbook=playbook, cap=cap, notify=tell)
    if model:
        tell(usage_line(found.usage))
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    show_audit(Console(), round, found)
    if flow:
        show_flow(Console(), round, found.marks)


def drill(
    folder: DrillArgument,
    slot: Annotated[str, typer.Argument(help="The speech to practise, such as 1AR.")],
    speech: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Your speech, as text or Word.")
    ] = None,
    student: StudentOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="The model that flows your speech. Default: the round's.")
    ] = None,
    judge: DrillJudgeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give one speech of a saved round, hear the judge's feedback, and compare it with your earlier tries."""
    from rich.console import Console

    from debater.api.drill import Drill
    from debater.cli.reports import show_attempts
    from debater.cli.sparring import typed_speech
    from debater.render.terminal import show_flow, show_unanswered

    practice = Drill(round_to_drill(folder), slot, student=student, judge=judge, model=model)
    _introduce(practice.notes, practice.student)

    def attempt(source: Path | str) -> None:
        tell(f"Flowing your {practice.slot}, and then the judge hears it...")
        _introduce(practice.attempt(source).notes)

    if speech:
        attempt(speech)
    elif not as_json:
        show_flow(Console(), practice.round)
        show_unanswered(Console(), practice.round, practice.round.format.slot(practice.slot).side)
        if sys.stdin.isatty():
            with typed_speech(student=practice.student) as source:
                attempt(source)
        else:
            command = drill_command("speech", folder, practice.slot, practice.student)
            tell(f"Give your {practice.slot} with: {command}")
    if as_json:
        print_json({"attempts": [attempt.model_dump(mode="json") for attempt in practice.attempts]})
    elif practice.attempts:
        show_attempts(Console(), practice.round, practice.attempts)


def cross_ex(
    folder: DrillArgument,
    slot: Annotated[str, typer.Argument(help="The speech that the questions are about, such as 1AC.")],
    answer: Annotated[
        bool, typer.Option("--answer", help="Take an agent's questions. Without this, you ask.")
    ] = False,
    say: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A question, or an answer, with no terminal. Repeatable."),
    ] = None,
    end: Annotated[bool, typer.Option("--end", help="Stop there, and hear from the judge.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Throw away an unfinished attempt first.")] = False,
    seconds: Annotated[
        int | None, typer.Option(metavar="N", help="How long a new attempt lasts. Default: 90.")
    ] = None,
    student: StudentOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="The agent's model. Default: the round's.")
    ] = None,
    judge: DrillJudgeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Question an agent about a speech, or be questioned on it, and hear the judge's feedback."""
    from rich.console import Console

    from debater.api.cross_ex_drill import DRILL_SECONDS, CrossExDrill
    from debater.cli.reports import show_cross_ex_attempts

    practice = CrossExDrill(
        round_to_drill(folder),
        slot,
        "answer" if answer else "ask",
        student=student,
        seconds=DRILL_SECONDS if seconds is None else seconds,
        model=model,
        judge=judge,
    )
    _introduce(practice.notes, practice.student)
    if again:
        practice.abandon()
    is_live = not (say or end or as_json) and sys.stdin.isatty()
    if say or not (end or as_json):
        if practice.so_far is None and not say:
            tell(f"The {practice.slot}:\n\n{practice.round.speeches[-1].text}\n")
        _question(practice, say or [], is_live)
    if is_judged := end or is_live or practice.is_over:
        practice.finish()
    elif turn := practice.waiting:
        command = drill_command(practice.role, folder, practice.slot, practice.student)
        tell(f"{_prompt(turn)}Go on with: {command} --say TEXT (or --end)")
    if as_json:
        so_far, turn = practice.so_far, practice.waiting
        print_json(
            {
                "attempts": [attempt.model_dump(mode="json") for attempt in practice.attempts],
                "so_far": so_far and so_far.model_dump(mode="json"),
                "waiting": turn and turn.model_dump(mode="json"),
            }
        )
    elif is_judged:
        show_cross_ex_attempts(Console(), practice.round, practice.attempts)


def _question(practice: "CrossExDrill", given: list[str], is_live: bool) -> None:
    """Take the student's turns from the options, or else from the terminal, while there is time."""
    from debater.cli.sparring import typed
    from debater.core.errors import InputError

    def say(text: str) -> None:
        reply = practice.say(text)
        if practice.role == "ask":
            tell(f"A: {reply}" if is_live else f"Q: {text}\nA: {reply}")

    practice.start()
    for count, text in enumerate(given):
        if practice.is_over:
            tell(f"The time is up, so the last {len(given) - count} of --say went unsaid.")
            break
        say(text)
    while is_live and (turn := practice.waiting):
        if (text := typed(f"{_prompt(turn)}Your {turn.kind} (a full stop alone ends it): ").strip()) == ".":
            break
        try:
            say(text)
        except InputError as error:
            tell(f"Error: {error}")


def _prompt(turn: "Waiting") -> str:
    from debater.core.text import printable
    from debater.render.labels import clock

    return f"Q: {printable(turn.question)}\n" * bool(turn.question) + f"{clock(turn.seconds)} left. "


def _introduce(notes: Sequence[str], student: str = "") -> None:
    """Say what was guessed, and that a name is new, since it may be only misspelt."""
    from debater.api.roster import find_student

    for note in notes:
        tell(note)
    if student and find_student(student) is None:
        tell(f"{student} is not on the roster yet, and is added with the first attempt.")
