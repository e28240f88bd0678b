"""A dialogue drawn as a tree, with each move's status."""

import textwrap
from collections.abc import Iterator

from debater.core.dialogues import DialogueMove, Transcript
from debater.core.text import one_line

_NARROWEST = 30


def move_line(move: DialogueMove) -> str:
    """A move on one line as it is made, with any ruling on a second."""
    answers = f" ({move.attack + 's' if move.attack else 'to'} {move.target})" if move.target else ""
    ruling = f"\nReferee: {one_line(move.ruling)}" if move.ruling else ""
    return f"{move.id}{answers}: {one_line(move.said)}{ruling}"


def dialogue_tree(transcript: Transcript, width: int = 100) -> str:
    """The reply tree, the commitment stores and the outcome, as plain text."""
    lines = [*_branch(transcript, transcript.moves[0], "", "", width), ""]
    for role, store in transcript.commitments.items():
        lines.append(f"The {role} is committed to{':' if store else ' nothing.'}")
        lines += [line for statement in store for line in _wrapped(statement, "  - ", "    ", width)]
    winner = f" The {transcript.winner} wins." if transcript.winner else ""
    return "\n".join((*lines, "", transcript.outcome + winner))


def _branch(transcript: Transcript, move: DialogueMove, first: str, rest: str, width: int) -> Iterator[str]:
    replies = [each for each in transcript.moves if each.target == move.id]
    labels = ", ".join(filter(None, (transcript.status[move.id], move.attack, move.scheme)))
    under = rest + ("│  " if replies else "   ")
    yield from _wrapped(f"{move.id} {f'[{labels}] ' if labels else ''}{move.said}", first, under, width)
    if move.ruling:
        yield from _wrapped(f"Referee: {move.ruling}", under, under, width)
    for reply in replies:
        joint, stem = ("└─ ", "   ") if reply is replies[-1] else ("├─ ", "│  ")
        yield from _branch(transcript, reply, rest + joint, rest + stem, width)


def _wrapped(text: str, first: str, rest: str, width: int) -> list[str]:
    room = max(width, len(rest) + _NARROWEST)
    return textwrap.wrap(one_line(text), room, initial_indent=first, subsequent_indent=rest)
