"""`debater speak`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, PlaybookOption, RoundArgument, print_json, tell
from debater.core.defaults import DEFAULT_CAP


def register(app: typer.Typer) -> None:
    app.command()(speak)


def speak(
    folder: RoundArgument,
    only: Annotated[
        str | None, typer.Option(metavar="PART", help="One part, such as 1AC, 1AC.CX or RFD1.")
    ] = None,
    voice: Annotated[
        str, typer.Option(metavar="V", help="piper, google, google:MODEL, openai:MODEL or compat:MODEL@URL.")
    ] = "piper",
    wpm: Annotated[
        int | None, typer.Option(metavar="N", help="Words a minute, from 80 to 450. Default: the round's.")
    ] = None,
    video: Annotated[bool, typer.Option("--video", help="Make MP4s too.")] = False,
    portrait: Annotated[
        list[str] | None, typer.Option(metavar="SPEAKER=FILE", help="A picture to animate. Repeat it.")
    ] = None,
    animator: Annotated[
        str, typer.Option(metavar="COMMAND", help="Turns {portrait} and {audio} into {video}.")
    ] = "",
    playbook: PlaybookOption = None,
    cap: CapOption = DEFAULT_CAP,
    as_json: JsonOption = False,
) -> None:
    """Voice a round's speeches, cross-examinations and RFDs, into its folder."""
    from debater import media
    from debater.core.errors import InputError
    from debater.journal import Playbook

    if unnamed := [each for each in portrait or () if "=" not in each]:
        raise InputError(f"Whose portrait is {unnamed[0]}? Write --portrait SPEAKER=FILE, as in 1A=me.png.")
    made = media.speak(
        folder,
        only,
        voice=voice,
        wpm=wpm,
        video=video,
        portraits=dict(each.split("=", 1) for each in portrait or ()),
        animator=animator,
        playbook=Playbook(playbook) if playbook else None,
        cap=cap,
        notify=tell,
    )
    if as_json:
        rows = [asdict(recording).items() for recording in made]
        print_json([{name: str(it) if isinstance(it, Path) else it for name, it in row} for row in rows])
    else:
        print("\n".join(str(path) for each in made for path in (each.audio, each.video) if path))
