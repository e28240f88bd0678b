"""A three-speech format and a scripted model, so that a tournament takes a second or two."""

from collections import Counter

from debater import Card, Library
from debater.bench.scripted import ScriptedDebater

SHORT = """
title = "Short"
wpm = 200
plans = false
[[slots]]
name = "1AC"
side = "aff"
speaker = "A"
seconds = 60
task = "build"
cards = 3
opens = ["contention"]
answers = false
[[slots]]
name = "1NC"
side = "neg"
speaker = "N"
seconds = 40
cards = 1
[[slots]]
name = "1AR"
side = "aff"
speaker = "A"
seconds = 30
task = "close"
"""


def model(name):
    """A name for a scripted model. Nothing is sent to its address."""
    return f"compat:{name}@http://localhost/v1"


def short_plan(folder, **settings):
    formats = folder / "playbook" / "workflows" / "formats"
    formats.mkdir(parents=True, exist_ok=True)
    (formats / "short.toml").write_text(SHORT, encoding="utf-8")
    return {
        "format": "short",
        "playbook": str(folder / "playbook"),
        "judges": [model("qwen")],
        "entrants": {"first": model("claude"), "second": model("gpt")},
    } | settings


def other_library(path):
    """A library that is not the practice packet, though it holds its invented words."""
    library = Library(path)
    cards = [
        Card(tag=card.tag, cite=f"Tester {count}, 2024", author="Tester", year=2024, text=card.text)
        for count, card in enumerate(Library.practice().cards())
    ]
    library.add_cards(cards, "test")
    library.close()
    return library


class Scripted:
    """Counts each model's calls. `faults` maps a model's name to an error to raise, or a text to reply."""

    def __init__(self, delay=0.0, **faults):
        self._answer, self.faults = ScriptedDebater(0, delay), faults
        self.calls, self.busy, self.most_at_once = Counter(), 0, 0

    async def __call__(self, model, prompt, schema, seat):
        if isinstance(fault := self.faults.get(model.id), BaseException):
            raise fault
        self.calls[model.id] += 1
        self.busy += 1
        self.most_at_once = max(self.most_at_once, self.busy)
        try:
            return fault or await self._answer(model, prompt, schema, seat)
        finally:
            self.busy -= 1
