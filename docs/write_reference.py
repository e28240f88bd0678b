"""Writes docs/reference.md from the commands' help and the public names. A test fails when it is stale."""

import inspect
import re
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from typer.main import get_command

import debater
from debater.cli.app import build

PAGE = Path(__file__).with_name("reference.md")
_OPENING = """# Reference

Written by `python docs/write_reference.py`. Everything here keeps working in later releases.

With `--json`, standard output holds JSON alone. Nothing prompts without a terminal. A command that could do
none of its job exits non-zero.

## The data folder and the environment

Your library, rounds, students, drills, prep and tournaments are kept in the data folder:
`~/.local/share/debater` on Linux,
`~/Library/Application Support/debater` on macOS and `%LOCALAPPDATA%\\debater` on Windows.

| Variable | Sets |
| --- | --- |
| `DEBATER_HOME` | The data folder |
| `DEBATER_MODEL` | The default [model](models.md) |
| `DEBATER_COMPAT_API_KEY`, `DEBATER_COMPAT_CONTEXT` | A `compat` server's key, and its context in tokens |
| `DEBATER_SERVERS` | The addresses at which [set-up](models.md#set-up) looks for a server, or `off` |
| `DEBATER_TIMEOUT` | The seconds for which a server may be [silent](providers.md#time-and-size) |
| `DEBATER_THREADS` | The embedded model's threads |
| `DEBATER_ENCODERS` | `off` to work without the ranking and entailment models |
| `DEBATER_TOKEN`, `DEBATER_COACH_TOKEN` | The tokens in a [classroom's](classroom.md) two links |
| `DEBATER_WHISPER` | The size of the [transcription](media.md) model |
"""


def commands(command: Any = None, name: str = "debater") -> Iterator[tuple[str, Any]]:
    """Each command under its full name."""
    command = command or get_command(build())
    if not hasattr(command, "commands"):
        yield name, command
    for word, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {word}")


def members(kind: type) -> dict[str, Any]:
    """A class's own public methods and properties."""
    ours = (base for base in reversed(kind.__mro__) if base.__module__.startswith("debater"))
    return {
        name: getattr(kind, name)
        for base in ours
        for name in vars(base)
        if not name.startswith(("_", "model_"))
    }


def parameters(function: Any) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(function).parameters.values() if each.name != "self"]


def _call(name: str, function: Any) -> str:
    plain = [each.replace(annotation=each.empty) for each in parameters(function)]
    return f"`{name}{re.sub(r'<function .*? at 0x[0-9A-Fa-f]+>', '...', str(inspect.Signature(plain)))}`"


def _summary(thing: Any) -> str:
    return " ".join((thing.__doc__ or "").split("\n\n")[0].split()).replace("|", "\\|")


def _commands() -> Iterator[str]:
    for name, command in commands():
        options = [each for each in command.params if each.param_type_name == "option"]
        arguments = [
            each.name.upper() if each.required else f"[{each.name.upper()}]"
            for each in command.params
            if each not in options
        ]
        yield f"\n### `{' '.join([name, *arguments])}`\n\n{' '.join((command.help or '').split())}"
        if options and name != "debater case":
            yield "\n| Option | |\n| --- | --- |"
            for option in options:
                value = "" if option.is_flag else f" {option.metavar or option.name.upper()}"
                default = f" Default: {option.default}." if option.default and not option.is_flag else ""
                row = (
                    f"`{' / '.join([*option.opts, *option.secondary_opts])}{value}`",
                    f"{option.help or ''}{default}",
                )
                yield "| " + " | ".join(cell.strip().replace("|", "\\|") for cell in row) + " |"


def _names() -> Iterator[str]:
    for name in debater.__all__:
        thing = getattr(debater, name)
        yield f"\n### `{name}`\n\n{_summary(thing)}".rstrip()
        if inspect.isfunction(thing) or not issubclass(thing, BaseModel | Exception | Enum):
            yield f"\n{_call(name, thing)}"
        elif issubclass(thing, BaseModel):
            yield f"\nFields: {', '.join(f'`{field}`' for field in thing.model_fields)}."
        if inspect.isclass(thing) and not issubclass(thing, Enum) and (found := members(thing)):
            yield "\n| Member | |\n| --- | --- |"
            for member, value in found.items():
                yield f"| {_call(member, value) if callable(value) else f'`{member}`'} | {_summary(value)} |"


def reference() -> str:
    return "\n".join([_OPENING, "## Commands", *_commands(), "\n## Python", *_names()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
