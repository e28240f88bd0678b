"""Asking at a terminal whether a guessed split is right."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from debater.cli.options import tell
from debater.core.errors import DebaterError, InputError
from debater.core.sides import side_named

if TYPE_CHECKING:
    from debater.reading.outline import ReadRound

_WAYS = """Press Enter to judge it as it is, or correct it:
  2AC=41, 2AC=first words, CX=30   it begins there      drop 2NC    leave it out
  Pro2=con                         it is that side's    join 2NC    it is more of what is before it
  resolution WORDS                 set the resolution   lines, quit"""


def pairs(given: Sequence[str] | None, example: str) -> list[tuple[str, str]]:
    """Each NAME=VALUE as a pair."""
    found = [
        (name.strip(), value.strip()) for name, _, value in (each.partition("=") for each in given or ())
    ]
    if wrong := next((each for each, pair in zip(given or (), found, strict=True) if not all(pair)), None):
        raise InputError(f'"{wrong}" needs a name and a value. Write it as in {example}.')
    return found


def checked(read: "ReadRound") -> "ReadRound":
    """The round once the user has accepted its split, after any corrections."""
    tell(_WAYS)
    while True:
        print("Is the split right? ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        word = answer.strip().casefold()
        if not answer or word in {"q", "quit"}:
            raise DebaterError(
                "Stopped before the ballot. Correct the split with --begins, or label the file."
            )
        if word in {"", "y", "yes"}:
            return read
        if word == "lines":
            tell("\n".join(f"{number:>6}  {text[:100]}" for number, text in read.lines))
            continue
        try:
            read = _corrected(read, answer.strip())
            tell(str(read))
        except InputError as error:
            tell(str(error))


def _corrected(read: "ReadRound", answer: str) -> "ReadRound":
    command, _, rest = answer.partition(" ")
    match command.casefold().rstrip(":"):
        case "drop" if rest:
            return read.corrected(drop=rest)
        case "join" if rest:
            return read.corrected(join=rest)
        case "resolution" if rest:
            return read.corrected(resolution=rest.strip())
    if "=" not in answer:
        raise InputError(_WAYS)
    pair = pairs([answer], "2AC=41")
    return read.corrected(sides=pair) if side_named(pair[0][1]) else read.corrected(begins=pair)
