"""`debater setup`: get a key, keep it, and choose the default model; or connect a chat assistant."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.mcp import FolderOption
from debater.cli.options import JsonOption, LibraryOption, print_json, tell

if TYPE_CHECKING:
    from debater.api.first_run import Account, Setup

_WITHOUT_A_TERMINAL = """
To save a key:      debater setup --key PROVIDER   (it reads the key from standard input)
To choose a model:  debater setup --model NAME"""
_ASSISTANT = "your own chat assistant"
_HOW_TO_CONNECT = """
Add these settings to your assistant's app, beside any servers that it has, and restart it.
Then say "Debate me". The app must be on this computer: a website or a phone cannot start Debater.
To let it use other cards, or read your documents: debater setup --assistant --library FILE --folder DIR"""


def register(app: typer.Typer) -> None:
    app.command()(setup)


def setup(
    key: Annotated[
        str | None,
        typer.Option(
            metavar="PROVIDER",
            help="Check and save a key for anthropic, openai, google or openrouter. It is read from "
            "standard input, so that it stays out of your shell's history.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="M", help='Check and save the default model. "auto" lets keys choose.'),
    ] = None,
    forget: Annotated[str | None, typer.Option(metavar="PROVIDER", help="Remove a saved key.")] = None,
    assistant: Annotated[
        bool,
        typer.Option(
            "--assistant",
            help="Print the settings that connect your own chat assistant, with any --library and --folder.",
        ),
    ] = False,
    library: LibraryOption = None,
    folder: FolderOption = None,
    as_json: JsonOption = False,
) -> None:
    """Get a key and keep it, choose a model that runs on this machine, or connect your chat assistant."""
    from debater.api.first_run import Setup
    from debater.core.errors import InputError

    is_changed = (key, model, forget) != (None, None, None)
    if (library or folder) and not assistant:
        raise InputError("--library and --folder are for an assistant's settings. Add --assistant.")
    if assistant and is_changed:
        raise InputError("--assistant only prints settings. Run --key, --model or --forget on its own.")
    if assistant:
        _connect(library, folder or (), as_json)
        return
    mine, say = Setup(tell), tell if as_json else print
    if forget is not None:
        say(mine.forget_key(forget))
    if key is not None:
        say(_take_key(mine, mine.account(key)))
    if model is not None:
        say(_use(mine, model))
    if as_json:
        print_json(mine.to_json() | {"servers": [server.model_dump() for server in mine.servers()]})
        return
    if not is_changed:
        choices = _show(mine)
        if sys.stdin.isatty():
            _converse(mine, choices)
        else:
            _connect()
            print(_WITHOUT_A_TERMINAL)
    _say_next()


def _connect(library: Path | None = None, folders: Sequence[Path] = (), as_json: bool = False) -> None:
    from debater.api.clients import assistant_settings
    from debater.extras import has_extra, how_to_add

    settings = assistant_settings(library, folders)
    if not has_extra("mcp"):
        tell(f"\nAn assistant needs the mcp extra first. {how_to_add('mcp')}")
    if as_json:
        print_json([each._asdict() for each in settings])
        return
    print(_HOW_TO_CONNECT)
    for each in settings:
        print("", *(f"{app}: {place}" for app, place in each.places.items()), "", each.text, sep="\n")


def _use(mine: "Setup", model: str) -> str:
    if model.strip().lower().startswith("compat:"):
        tell("Checking it with one tiny call. A server that must first load the model can take minutes...")
    return mine.use(model)


def _take_key(mine: "Setup", account: "Account") -> str:
    from debater.api.first_run import MAX_KEY_CHARACTERS

    if sys.stdin.isatty():
        tell(f"\nGet a key at {account.get_key}\n{account.advice}")
        pasted = typer.prompt("Paste it here (it will not show)", hide_input=True, err=True)
        tell("Checking it, for a fraction of a cent...")
    else:
        pasted = sys.stdin.read(2 * MAX_KEY_CHARACTERS)
    return mine.add_key(account.provider, pasted)


def _show(mine: "Setup") -> "list[Account | str]":
    """Print what there is to choose from, numbered, and return it in that order."""
    choices: list[Account | str] = []

    def offer(choice: "Account | str", line: str) -> None:
        choices.append(choice)
        print(f"{len(choices):>3}. {line}")

    print(mine.defaults)
    print("\nA hosted model debates best. It needs a key, and you pay its provider for each round.")
    for account in mine.accounts:
        where = "" if account.variable or account.saved_in else f" Get one at {account.get_key}"
        offer(account, f"{account.title}: {account.status}{where}")
    print("\nA model on this machine needs no key.")
    for server in (servers := mine.servers()):
        for name in server.models:
            offer(name, f"{server.title}: {name}")
        if not server.models:
            print(f"     {server.title} is running at {server.url}, but has no chat model yet.")
    offer("local", "The embedded model: local. It shows how a round works, but is a poor opponent.")
    if not servers:
        print("     No Ollama or LM Studio was found. If you have one, start it and run this again.")
    print("     For any other server: debater setup --model compat:NAME@http://HOST:PORT/v1")
    if mine.is_pinned:
        print()
        offer("auto", "Let the keys choose the model again: auto")
    print("\nThe chat assistant that you already have can debate you and judge. It needs no key.")
    offer(_ASSISTANT, "Claude, ChatGPT's desktop app and others: show their settings.")
    return choices


def _converse(mine: "Setup", choices: "list[Account | str]") -> None:
    from debater.core.errors import DebaterError

    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    # Whatever is typed here is not repeated, since it may be a key that was pasted too soon.
    while typed := typer.prompt("\nType a number, or press Enter to finish", default="", show_default=False):
        if (choice := numbered.get(typed.strip(" ."))) is None:
            tell(f"Choose a number from 1 to {len(choices)}.")
            continue
        if choice == _ASSISTANT:
            _connect()
            continue
        try:
            print(_use(mine, choice) if isinstance(choice, str) else _take_key(mine, choice))
        except DebaterError as error:
            tell(f"Error: {error}")


def _say_next() -> None:
    from debater.api.estimating import estimate_round

    found = estimate_round()
    print("\n".join([f"\nA round with these models: {found.summary}", *found.warnings]))
    print('Start one with "debater round", or in the browser with "debater serve".')
