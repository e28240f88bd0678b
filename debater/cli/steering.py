"""`debater steer`: stepping into a saved round."""

from typing import Annotated

import typer

from debater.cli.options import RoundArgument, tell


def register(app: typer.Typer) -> None:
    app.command()(steer)


def steer(
    folder: RoundArgument,
    side: Annotated[
        str | None, typer.Option(metavar="aff|neg", help="The side that --tell, --veto and --lift are for.")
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
    lift: Annotated[
        list[str] | None,
        typer.Option(metavar="N|TEXT", help="Take back a direction or veto, by its number or its words."),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="Show the directions and vetoes in force.")] = False,
) -> None:
    """Step into a saved round, then resume it. --plan, --swap and --redo set aside the later speeches."""
    from debater.api import directions, edits
    from debater.api.debate import Debate
    from debater.core.errors import InputError
    from debater.core.sides import side_called
    from debater.core.text import printable
    from debater.journal.paths import for_shell

    changes = instructions or veto or plan or swap or redo or lift
    if not (changes or show):
        raise InputError(
            "Say what to change, with --tell, --veto, --lift, --plan, --swap or --redo; or --list."
        )
    if (instructions or veto) and not side:
        raise InputError("--tell and --veto need a side. Add --side aff or --side neg.")
    if card and not swap:
        raise InputError("--card needs the move that is to read it. Add --swap, as in --swap 1AC.3.")
    debate = Debate.resume(folder)
    numbered = {str(count): each for count, each in enumerate(debate.directions, 1)}
    for each in lift or ():
        tell(f"Lifted. {debate.lift(numbered.get(each, each), side)}")
    if swap:
        read = debate.swap_card(swap, card or None)
        tell(edits.report(f"{swap} now reads {read.spoken_cite}.", debate.cuts))
    if plan:
        tell(debate.edit_plan(plan))
    if side and (instructions or veto):
        if not redo:
            directions.refuse_if_unheard(
                debate.round, side_called(side), "Add --redo to have one given again."
            )
        tell(debate.direct(side, instructions, veto=veto or (), redo=redo))
    elif redo:
        debate.redo(redo)
    if show:
        rows = [f"{count}. {each}" for count, each in enumerate(debate.directions, 1)]
        print(printable("\n".join(rows)) or "No directions or vetoes are in force.")
    if changes:
        given = f"{len(debate.speeches)} speech{'' if len(debate.speeches) == 1 else 'es'}"
        tell(f"Done. The round has {given}. Go on with: debater resume {for_shell(folder)}")
