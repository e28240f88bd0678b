"""`debater serve`: the whole product in a browser."""

from contextlib import suppress
from typing import Annotated

import typer

from debater.cli.options import JudgeOption, LibraryOption, ModelOption, PlaybookOption, tell
from debater.core.defaults import DEFAULT_CAP


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8642,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open it in your browser.")] = True,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Let other machines in, if they have a link.")
    ] = False,
    token: Annotated[
        str | None,
        typer.Option(envvar="DEBATER_TOKEN", metavar="TEXT", help="The class's. Default: a new one."),
    ] = None,
    coach_token: Annotated[
        str | None,
        typer.Option(envvar="DEBATER_COACH_TOKEN", metavar="TEXT", help="The coach's. Default: a new one."),
    ] = None,
    library: LibraryOption = None,
    model: ModelOption = None,
    judge: JudgeOption = None,
    playbook: PlaybookOption = None,
    cap: Annotated[
        float, typer.Option(min=0, metavar="USD", help="The spending cap of each round.")
    ] = DEFAULT_CAP,
    total_cap: Annotated[
        float | None, typer.Option(min=0, metavar="USD", help="The most that all its rounds may spend.")
    ] = None,
    max_upload: Annotated[int, typer.Option(min=1, metavar="MB", help="The largest upload.")] = 50,
) -> None:
    """Start, watch and spar in rounds, search the library and get ballots, in a browser."""
    import secrets
    import threading
    import webbrowser
    from dataclasses import replace
    from urllib.parse import urlsplit

    from debater import web

    def ready(addresses: list[str]) -> None:
        print(f"Debater is at {addresses[0]}", flush=True)
        for address in addresses[1:]:
            print(f"Share with the class: {address}", flush=True)
            coachs = urlsplit(address)._replace(query=urlsplit(addresses[0]).query).geturl()
            print(f"The coach's link, to keep to yourself: {coachs}", flush=True)
            tell("Students can spend with your keys, up to the caps. The coach's link opens everything.")
            tell(
                "Neither is encrypted. The first address above is the coach's too: keep it off the projector."
            )
        tell("Press Ctrl-C to stop. Every round is saved as it goes.")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(addresses[0],), daemon=True).start()

    if (token or coach_token) and not classroom:
        tell("The token is not used without --classroom, so only this machine can connect.")
    site = web.Site(
        library=library,
        model=model,
        judges=judge or (),
        playbook=playbook,
        cap=cap,
        total_cap=total_cap,
        token=(token or secrets.token_urlsafe(12)) if classroom else None,
        most_bytes=max_upload * 1_000_000,
    )
    with suppress(KeyboardInterrupt):
        web.serve(replace(site, coach_token=coach_token) if coach_token else site, port, ready)
