"""Whole rounds between people, kept as text, so that a change to the rules shows as a diff.

Each file is named after its format. A line that begins "> " is what a person says, with " / " between
paragraphs, and every other line is what the rules make of it. To accept a change, run this with
DEBATER_REWRITE=1 and read the diff.
"""

import os
from pathlib import Path

import pytest

from debater import Side
from debater.render.labels import pointers
from tests.playing import SMALL, practice

PLAYTHROUGHS = sorted(Path(__file__).parent.glob("*.txt"))
IS_REWRITING = bool(os.environ.get("DEBATER_REWRITE"))
NO_MORE = "(no more questions)"


async def no_model(*_):
    raise AssertionError("A round between people asked a model.")


def play(format, said):
    debate = practice(no_model, SMALL, format=format, humans=["aff", "neg"])
    for words in said:
        turn = debate.waiting
        yield f"{turn.speaker} has {turn.seconds:.0f} s: {turn.kind}, {turn.slot}"
        yield f"> {words}"
        if turn.kind == "speech":
            yield from flowed(debate, debate.give(words.replace(" / ", "\n\n")))
        elif turn.kind == "answer":
            debate.answer(words)
        elif words == NO_MORE:
            debate.end_cross_examination()
        else:
            debate.ask(words)
        yield ""
    assert debate.round.next_slot is None
    for side in Side:
        yield f"Alive for the {side}: {', '.join(move.id for move in debate.round.flow.alive(side))}"
    yield from (f"Audit, {mark.slot}: {mark.check} {' '.join(mark.moves)}".strip() for mark in marks(debate))


def flowed(debate, speech):
    for position in speech.positions:
        yield f"  opens {position.name} ({position.kind})"
    for move in speech.moves:
        arrows = [f"{does} {' '.join(ids)}" for does, ids in pointers(move)]
        yield f"  {move.id} on {move.position}: {', '.join(filter(None, [move.part, move.attack, *arrows]))}"
    if dropped := debate.round.flow.dropped(speech.side):
        yield f"  dropped: {', '.join(move.id for move in dropped)}"


def marks(debate):
    """Speeches as short as these all leave time unused."""
    return [mark for mark in debate.audit().marks if mark.check != "undertime"]


@pytest.mark.parametrize("path", PLAYTHROUGHS, ids=lambda path: path.stem)
def test_a_round_plays_as_it_is_written_down(path):
    said = [line[2:] for line in path.read_text("utf-8").splitlines() if line.startswith("> ")]
    played = [line.rstrip() for line in play(path.stem, said)]
    if IS_REWRITING:
        path.write_text("\n".join([*played, ""]), "utf-8")
    assert played == path.read_text("utf-8").splitlines()
