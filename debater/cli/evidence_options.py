"""What the `debater evidence` commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.options import tell
from debater.core.defaults import ADD_EVIDENCE

if TYPE_CHECKING:
    from debater.library import Library

PracticeOption = Annotated[
    bool, typer.Option("--practice", help="Use the practice packet, which is fiction.")
]


def opened(path: Path | None, practice: bool = False, engine: str = "bm25") -> "Library":
    from debater.core.errors import InputError
    from debater.library import Library, practice_packet

    if path and practice:
        raise InputError("The practice packet never mixes with a library. Give --practice or --library.")
    library = Library(Library.practice().path if practice else path, engine=engine)
    if not library.path.exists():
        raise InputError(f"There is no library at {library.path}. {ADD_EVIDENCE}")
    if library.is_practice:
        tell(practice_packet().notice)
    return library


@contextmanager
def reading() -> Iterator[Callable[[str, int], None]]:
    """Show on standard error which file is being read, and how many cards there have been."""
    from rich.console import Console
    from rich.text import Text

    from debater.core.text import one_line

    with Console(stderr=True).status("Opening the library") as status:
        yield lambda name, found: status.update(Text(one_line(f"{found:,} cards; reading {name}")))


def say(text: str) -> None:
    from debater.core.text import printable

    print(printable(text))
