"""What a release has offered, every later one still does.

`python -m tests.test_promises` adds today's names to the pinned list. Nothing is ever taken off it.
"""

import inspect
import re
from enum import Enum
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel

import debater
from docs.write_reference import commands, members, parameters

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
PINNED = FIXTURES / "public-names.txt"


def arguments(name, function):
    for place, each in enumerate(parameters(function)):
        optional = "" if each.default is each.empty else "="
        yield f"{name}({each.name}{optional})" + (f" at {place}" if each.kind < each.KEYWORD_ONLY else "")


def public():
    """The package's names, those that the manual imports from its modules, and those pinned before."""
    manual = [*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    shown = re.findall(
        r"from (debater[\w.]+) import ([\w, ]+)", "".join(page.read_text("utf-8") for page in manual)
    )
    places = {(module, name) for module, names in shown for name in names.split(", ")}
    places |= set(re.findall(r"^(debater[\w.]+):(\w+)$", PINNED.read_text("utf-8"), re.MULTILINE))
    named = {f"{module}:{name}": getattr(import_module(module), name) for module, name in places}
    return named | {name: getattr(debater, name) for name in debater.__all__}


def offered():
    for name, command in commands():
        yield name
        options = [each for each in command.params if each.param_type_name == "option"]
        yield from (f"{name} {flag}" for each in options for flag in (*each.opts, *each.secondary_opts))
    for name, thing in public().items():
        yield name
        if not inspect.isclass(thing) or not issubclass(thing, BaseModel | Exception | Enum):
            yield from arguments(name, thing)
        elif issubclass(thing, BaseModel):
            yield from (f"{name}.{field}" for field in thing.model_fields)
        for member, value in members(thing).items() if inspect.isclass(thing) else ():
            yield f"{name}.{member}"
            yield from arguments(f"{name}.{member}", value) if callable(value) else ()


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def test_no_public_name_or_option_has_gone():
    assert sorted(pinned() - set(offered())) == []


def test_every_public_name_and_option_is_pinned():
    assert sorted(set(offered()) - pinned()) == []


def test_a_version_1_journal_opens_whole():
    from debater.journal import read_events

    folder = FIXTURES / "round-v1"
    events, round = read_events(folder), debater.read_round(folder)
    assert len(events) == (folder / "journal.jsonl").read_bytes().count(b"\n")
    assert {event.event for event in events} == {
        *("started", "changed", "called", "searched", "rejected", "noted"),
        *("directed", "speech", "questioned", "ballot", "rewound"),
    }
    spoken = "\n\n".join([*(speech.text for speech in round.speeches), round.ballots[0].rfd])
    assert spoken == (folder / "spoken.txt").read_text(encoding="utf-8")
    assert round.is_fiction


def test_a_version_1_round_that_stopped_in_the_middle_of_a_speech_goes_on(tmp_path):
    from debater.bench.scripted import ScriptedDebater

    lines = (FIXTURES / "round-v1" / "journal.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    second = [count for count, line in enumerate(lines) if '"event":"speech"' in line][1]
    (tmp_path / "journal.jsonl").write_text("".join(lines[:second]), encoding="utf-8")
    given = debater.read_round(tmp_path).speeches
    round = debater.Debate.resume(tmp_path, answerer=ScriptedDebater()).run()
    assert round.speeches[: len(given)] == given != ()
    assert round.next_slot.name in round.settings.humans and debater.read_round(tmp_path) == round


def test_a_round_from_an_earlier_release_says_why_it_cannot_be_replayed(played):
    journal = played / "journal.jsonl"
    text = re.sub(r'"version":\d+', '"version":1', journal.read_text(encoding="utf-8"), count=1)
    lines = text.splitlines(keepends=True)
    journal.write_text("".join(line for line in lines if '"role":"strategist"' not in line), encoding="utf-8")
    with pytest.raises(debater.InputError, match="An earlier release played it"):
        debater.replay(played)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{name}\n" for name in sorted(pinned() | set(offered()))), encoding="utf-8")
