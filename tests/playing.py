"""Rounds played by scripted models, for tests."""

import json

from debater import Debate
from debater.bench.scripted import ScriptedDebater
from debater.core.events import Noted
from debater.journal import read_events

STRONG = "compat:scripted@http://127.0.0.1:9/v1"
SMALL = "compat:scripted-1b@http://127.0.0.1:9/v1"
"""Names only: the answerer takes every call."""


def practice(answerer=None, model=STRONG, **options):
    """A practice round that has not begun."""
    return Debate(
        model=model, answerer=answerer or ScriptedDebater(), **{"judges": model, "cap": None} | options
    )


class Listening:
    """A scripted debater that keeps each call. `change(seat, schema name, reply)` may edit a reply."""

    def __init__(self, change=None):
        self.calls = []
        self._change = change
        self._answer = ScriptedDebater()

    async def __call__(self, model, prompt, schema, seat):
        self.calls.append((seat, prompt))
        reply = json.loads(await self._answer(model, prompt, schema, seat))
        if self._change:
            self._change(seat, schema.__name__, reply)
        return json.dumps(reply)

    def told(self, side=None, role=None, slot=None):
        """The text of every prompt that these agents were sent."""
        return "\n".join(
            f"{prompt.system}\n{prompt.user}"
            for seat, prompt in self.calls
            if side in {None, seat.side} and role in {None, seat.role} and slot in {None, seat.slot}
        )


def steps(debate, count):
    """The last of the next few speeches."""
    return [debate.step() for _ in range(count)][-1]


def redone(folder, slot, change):
    """A speech of a saved round, given again by a `Listening` debater or by one that makes this change."""
    debate = Debate.resume(folder, answerer=change if isinstance(change, Listening) else Listening(change))
    debate.redo(slot)
    return debate.step()


def lines_in(writing):
    return [line for sheet in writing["sheets"] for line in sheet["lines"]]


def warnings_in(folder):
    return [event.text for event in read_events(folder) if isinstance(event, Noted) and event.warning]
