"""Saved rounds and a judge whose feedback a test chooses, for tests of students' records."""

import json

from debater.core.settings import Team
from debater.journal import Journal, home
from tests.playing import STRONG, Listening
from tests.render.sample import events_of, sample

SPEECH = "On the Toll DA. Extend our first answer: the toll is too small to change anyone's trip."
TRANSCRIPT = """Resolved: The town should improve its river crossings.

1AC
Plan: The town should build a bridge. Patients wait forty minutes for the ferry.

1NC
Helicopters carry the urgent cases.

2AC
They cannot fly in fog."""


class Judging(Listening):
    """Its judge says `said` of every attempt, besides what the script makes up."""

    def __init__(self, **said):
        self.said = {
            "comments": "Sound.",
            "fix": "Weigh.",
            "points": 28.0,
            "faults": [],
            "dropped": [],
        } | said
        super().__init__()

    async def __call__(self, model, prompt, schema, seat):
        if "comments" not in schema.model_fields:
            return await super().__call__(model, prompt, schema, seat)
        self.calls.append((seat, prompt))
        return json.dumps({name: self.said[name] for name in schema.model_fields})


def kept_round(folder=None, round=None, model=STRONG, **settings):
    """The folder of the sample round, saved among the user's rounds unless `folder` is given."""
    round, team = round or sample(), Team(model=model)
    settings = round.settings.but(
        **{"aff": team, "neg": team, "judges": [model], "practice": True} | settings
    )
    return Journal.create(folder or home() / "rounds" / "saved", settings, tuple(events_of(round))).folder


def files_with(text, folder=None):
    """The files under a folder, or the data folder, whose name or bytes have this text."""
    paths = (folder or home()).rglob("*")
    return [
        path for path in paths if text in path.name or (path.is_file() and text.encode() in path.read_bytes())
    ]
