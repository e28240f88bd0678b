"""The `debater` command: it gathers the commands and turns errors into messages."""

import importlib
import io
import os
import pkgutil
import sys
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import debater.cli
from debater import __version__
from debater.cli.options import tell
from debater.core.errors import DebaterError

_LISTED_FIRST = (
    "setup",
    "round",
    "example",
    "case",
    "research",
    "scout",
    "resume",
    "judge",
    "serve",
    "drill",
    "steer",
    "audit",
    "export",
)


class _Command(TyperCommand):
    """A command that says what to do about words left over, which mostly come of missing quotes."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from debater.core.text import printable

        ctx.allow_extra_args = True
        if extra := super().parse_args(ctx, args):
            ctx.fail(
                f"These words were left over: {printable(' '.join(extra))}. Put quotes round a resolution, "
                "a query or a path that has spaces in it, and give an option its name, as in --out FILE."
            )
        return extra


def build() -> typer.Typer:
    """The app with the commands of each module here that has `register`; `bench_*` ones go under bench."""
    # Help is plain text, since loading Rich would double the time that it takes.
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    bench = typer.Typer(no_args_is_help=True)
    app.callback()(_root)
    for found in pkgutil.iter_modules(debater.cli.__path__):
        module = importlib.import_module(f"debater.cli.{found.name}")
        if register := getattr(module, "register", None):
            register(bench if found.name.startswith("bench_") else app)
    app.registered_commands.sort(key=_place)
    app.add_typer(bench, name="bench", help="Measure quality, speed and cost.")
    for group in (app, *(each.typer_instance for each in app.registered_groups)):
        for command in group.registered_commands if group else ():
            command.cls = _Command
            command.short_help = (command.help or command.callback.__doc__ or "").partition("\n\n")[0]
    return app


def _place(command: typer.models.CommandInfo) -> int:
    name = command.name or getattr(command.callback, "__name__", "")
    return _LISTED_FIRST.index(name) if name in _LISTED_FIRST else len(_LISTED_FIRST)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"debater {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Policy debate: agents research real cards, argue a timed round and get a ballot."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and exit with its status."""
    # Our matrices are small, so more threads only spin, and take a core from the embedded model.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Windows would read a pipe in its legacy code page.
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        with suppress(io.UnsupportedOperation):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    try:
        build()(args=arguments, prog_name="debater")
    except DebaterError as error:
        tell(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        tell(f"Error: {error.strerror or error}{where}. Check the path, its permissions and the disk.")
        sys.exit(1)
