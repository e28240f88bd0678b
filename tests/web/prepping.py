"""A stand-in for every model that the pages under /prep call, and a way to order work from them."""

import asyncio
import json
import threading
import time

from debater.bench.scripted import ScriptedDebater
from tests.prep.researching import FERRIES, Researcher, page
from tests.prep.test_scouting import PLAN, RANGE, SOUND, Coach, document
from tests.web.served import posted

ARTICLE = page(FERRIES)
CUT = {"claim": "Storms stop the ferry", "text": ARTICLE}


class Staff:
    """Calls for the schemas in `held` wait for `going`. The model "junk" never gives a usable reply."""

    def __init__(self):
        self.asked, self.held, self.going = [], set(), threading.Event()
        self.coach, self.researcher, self.debater = Coach(), Researcher(), ScriptedDebater()

    async def __call__(self, model, prompt, schema, seat):
        name = schema.__name__
        self.asked.append(name)
        while name in self.held and not self.going.is_set():
            await asyncio.sleep(0.01)
        if model.id == "junk":
            return "Hello."
        if name.endswith("CardCut"):
            cut = {"highlight": [4], "underline": [], "tag": "Storms stop the ferry"}
            return json.dumps({"reason": "It says so.", "verdict": "supports", **cut})
        if name == "TagVerdicts":
            told = {"sentences": [1], "reason": "It says less."}
            return json.dumps({"verdicts": [{"card": n, "overclaims": n == 1, **told} for n in range(1, 7)]})
        if hasattr(self.researcher, name):
            return await self.researcher(model, prompt, schema, seat)
        return await (self.debater if seat.slot else self.coach)(model, prompt, schema, seat)


def case_file(folder, name="lakeside.docx"):
    return document(folder / name, (1, "1AC"), (4, PLAN), (2, "Ambulance Advantage"), RANGE, SOUND)


def sent(client, kind, path):
    """What a form names this file by, once it is uploaded."""
    response = client.post(f"/prep/{kind}/files", params={"name": path.name}, content=path.read_bytes())
    assert response.status_code == 200, response.text
    return response.json()["file"]


def ordered(client, kind, **fields):
    return posted(client, f"/prep/{kind}", **fields)["go"]


def until(is_so, seconds=90):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.02)


def ended(client, url):
    """The work's page, once it is no longer running."""
    until(lambda: not client.get(f"{url}/progress").json()["running"])
    return client.get(url).text
