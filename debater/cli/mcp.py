"""`debater mcp`: the desk, for the chat assistant that a user already has."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import LibraryOption, PlaybookOption, tell

FolderOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--folder", metavar="DIR", help="A folder whose documents the assistant may read. Repeat for more."
    ),
]


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(library: LibraryOption = None, folder: FolderOption = None, playbook: PlaybookOption = None) -> None:
    """Let your own chat assistant debate you, judge and cut cards, with no key.

    Your assistant's app runs this, over the Model Context Protocol. "debater setup --assistant" prints its
    settings. Word files are written in the first --folder.
    """
    from debater.extras import require

    require("mcp", "debater mcp")
    from debater.api.assistant import Assistant
    from debater.mcp import create_server

    server = create_server(Assistant(library, folder or (), playbook))
    if sys.stdin.isatty():
        tell('This is for an assistant\'s app to run: see "debater setup --assistant". Press Ctrl-D to stop.')
    with suppress(KeyboardInterrupt):
        server.run()
