"""`debater audit`, `steer` and `drill`: what a coach does with a saved round."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, PlaybookOption, RoundArgument, print_json, tell
from debater.core.defaults import DEFAULT_CAP


def register(app: typer.Typer) -> None:
    for command in (audit, steer, drill):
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
    as_json: JsonOption = False,
) -> None:
    """Report a round's time, drops, repeats and other faults. Only --model calls a provider."""
    from rich.console import Console

    from debater.api import auditing
    from debater.cli.reports import show_audit
    from debater.journal import Playbook
    from debater.render import show_flow
    from debater.render.labels import usage_line

    round = auditing.round_to_audit(folder, Playbook(playbook))
    found = auditing.audit(round, model, playbook=playbook, cap=cap, notify=tell)
    if model:
        tell(usage_line(found.usage))
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    show_audit(Console(), round, found)
    if flow:
        show_flow(Console(), round, found.marks)


def steer(
    folder: RoundArgument,
    side: Annotated[
        str | None, typer.Option(metavar="aff|neg", help="The side that --tell and --veto are for.")
    ] = None,
    instructions: Annotated[
        str, typer.Option("--tell", metavar="TEXT", help="Tell the strategist what to do.")
    ] = "",
    veto: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A position not to run or extend.")
    ] = None,
    plan: Annotated[str, typer.Option(metavar="TEXT", help="A new plan text.")] = "",
    swap: Annotated[
        str, typer.Option(metavar="MOVE", help="Read the next best card in a move, such as 1AC.3.")
    ] = "",
    card: Annotated[str, typer.Option(metavar="ID", help="The card for --swap, from evidence search.")] = "",
    redo: Annotated[str, typer.Option(metavar="SLOT", help="Go back to just before this speech.")] = "",
) -> None:
    """Step into a saved round, then resume it. --plan, --swap and --redo set aside the later speeches."""
    from debater.api.debate import Debate
    from debater.core.errors import InputError
    from debater.journal.paths import for_shell

    if not (instructions or veto or plan or swap or redo):
        raise InputError("Say what to change, with --tell, --veto, --plan, --swap or --redo.")
    if (instructions or veto) and not side:
        raise InputError("--tell and --veto need a side. Add --side aff or --side neg.")
    debate = Debate.resume(folder)
    if side and (instructions or veto):
        debate.direct(side, instructions, veto=veto or ())
    if swap:
        read = debate.swap_card(swap, card or None)
        tell(f"{swap} now reads {read.spoken_cite}.")
    if plan:
        debate.edit_plan(plan)
    if redo:
        debate.redo(redo)
    tell(
        f"Done. The round has {len(debate.speeches)} speeches. Go on with: debater resume {for_shell(folder)}"
    )


def drill(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help='A round\'s folder, a transcript, or "example".')
    ],
    slot: Annotated[str, typer.Argument(help="The speech to practise, such as 1AR.")],
    speech: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Your speech, as text or Word.")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="M", help="The judge's model. Default: the round's.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Give one speech of a saved round, hear the judge's feedback, and compare it with your earlier tries."""
    from rich.console import Console

    from debater.api.drill import Drill
    from debater.api.example import example, names_example
    from debater.cli.reports import show_attempts
    from debater.cli.sparring import typed_speech
    from debater.journal.paths import for_shell
    from debater.render import show_flow

    practice = Drill(example() if names_example(folder) else folder, slot, judge=judge)
    for note in practice.notes:
        tell(note)
    if speech:
        for note in practice.attempt(speech).notes:
            tell(note)
    elif not as_json:
        show_flow(Console(), practice.round)
        if sys.stdin.isatty():
            with typed_speech() as source:
                practice.attempt(source)
        else:
            tell(f"Give your {practice.slot} with: debater drill {for_shell(folder)} {practice.slot} FILE")
    if as_json:
        print_json({"attempts": [attempt.model_dump(mode="json") for attempt in practice.attempts]})
    elif practice.attempts:
        show_attempts(Console(), practice.round, practice.attempts)
