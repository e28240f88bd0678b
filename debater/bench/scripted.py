"""A scripted stand-in for a strong model, for tests and benchmarks. It is not debate.

It knows a task by its schema, and the round by the desk's own notation, so no prompt's wording matters to it.
It plays a round of tournament size, with speeches that fill their time with nonsense.
"""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from pydantic import BaseModel

from debater.bench.random_answers import random_answer
from debater.bench.scripted_speech import Json, Seen, cuttings, say, writing
from debater.core.events import Seat
from debater.models import Model, Prompt
from debater.models.schemas import full_schema, wire_schema

SCRIPTED = "compat:scripted@http://localhost/v1"
"""A name for the scripted model. Nothing is ever sent to it."""

_NO_REQUESTS: Json = {"searches": [], "open": [], "filed_with": []}
_QUESTIONS = 6


class ScriptedDebater:
    """An `Answerer` that waits `delay` seconds a call. Its reviewer and its coach always accept."""

    def __init__(self, seed: int = 0, delay: float = 0.0) -> None:
        self._seed = seed
        self._delay = delay

    async def __call__(self, model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat) -> str:
        await asyncio.sleep(self._delay)
        return json.dumps(scripted_answer(prompt.user, wire_schema(full_schema(schema)), self._seed))


def scripted_answer(task: str, schema: Json, seed: int = 0) -> Any:
    """The reply to one task, known by the fields of its schema."""
    material = "\n".join(
        found[2] for found in re.finditer(r"^(`{3,})\n(.*?)\n\1$", task, re.DOTALL | re.MULTILINE)
    )
    fields = schema.get("properties", {})
    script = next((script for field, script in _SCRIPTS.items() if field in fields), None)
    if script is None:
        reply = random_answer(schema, Random(f"{seed} {task}"))
        # A ballot must rest on a move that was made.
        return (
            reply | {"deciding": re.findall(r"\b\w+\.1\b", material)[:1]} if "deciding" in fields else reply
        )
    return script(_seen(material), Random(f"{seed} {material}"))


def _seen(material: str) -> Seen:
    rows: list[Json] = []
    for line in re.findall(r'^\{"(?:speech|sheet)".*', material, re.MULTILINE):
        with suppress(ValueError):
            rows.append(json.loads(line))
    ready = re.findall(r"^READY (\d+)\. (?:.*?(\d+) words)?", material, re.MULTILINE)
    opened = re.findall(r"^OPEN (\d+)\. .*\n.*\n.*?: (.*)", material, re.MULTILINE)
    return Seen(
        speech=next((row for row in rows if "speech" in row), {}),
        sheets=[row for row in rows if "sheet" in row],
        listed={int(n): tag for n, tag in re.findall(r"^(\d+)\. .*?: (.*)", material, re.MULTILINE)},
        opened={int(n): " ".join(re.findall("«(.*?)»", text)) for n, text in opened},
        ready={int(number): int(words or 0) for number, words in ready},
        heard=re.findall(r"^\S+\.\d+\b.*?: (.{30,})", material, re.MULTILINE),
        studied=re.findall(r"^(\S+\.\d+), ", material, re.MULTILINE),
        drafted=bool(re.search(r"^L\d+\b", material, re.MULTILINE)),
    )


def _searches(seen: Seen, rng: Random, count: int) -> list[str]:
    claims = [" ".join(text.split()[:14]) for text in [*seen.listed.values()] or seen.heard]
    return rng.sample(claims, min(count, len(claims)))


def _notes(seen: Seen, rng: Random) -> list[Json]:
    return [
        {"line": id, "proves": say(rng, 15), "source": say(rng, 6), "gives_away": say(rng, 20)}
        for id in seen.studied
    ]


def _strategy(seen: Seen, rng: Random) -> Json:
    """It looks once, if it opens positions, and then orders all the research that it may."""
    reply: Json = {"notes": _notes(seen, rng), "assessment": say(rng, 100), "requests": _NO_REQUESTS}
    reply |= {"routes": [], "choice": "", "sheets": [], "research": []}
    if seen.speech.get("may_open") and seen.listed and not seen.opened:
        asked = {"searches": _searches(seen, rng, 10), "open": list(seen.listed)[:3]}
        return reply | {"requests": _NO_REQUESTS | asked}
    route = ("route", "their_best_reply", "our_answer")
    return reply | {
        "routes": [{field: say(rng, 35) for field in route} for _ in range(2)],
        "choice": say(rng, 60),
        "sheets": [{"sheet": f"Sheet {count}", "orders": say(rng, 60), "words": 300} for count in range(5)],
        "research": [
            {
                "topic": f"Topic {count}",
                "need": say(rng, 50),
                "searches": _searches(seen, rng, 5),
                "cards": [],
            }
            for count in range(1, 6)
        ],
    }


def _solo(seen: Seen, rng: Random) -> Json:
    reply: Json = {
        "notes": _notes(seen, rng),
        "strategy": say(rng, 150),
        "requests": _NO_REQUESTS,
        "cuts": [],
    }
    reply["writing"] = {"sheets": [], "edits": []}
    if seen.speech.get("may_open") and seen.listed and not seen.opened:
        return reply | {"requests": _NO_REQUESTS | {"searches": _searches(seen, rng, 12)}}
    if seen.drafted:
        return reply
    cut = {number: len(read.split()) + 20 for number, read in seen.opened.items()}
    return reply | {
        "cuts": cuttings(seen, rng),
        "writing": writing(seen._replace(ready=seen.ready | cut), rng),
    }


def _verdicts(seen: Seen, rng: Random) -> Json:
    accepted = {"verdict": "accept", "read": [], "tag": ""}
    return {"verdicts": [accepted | {"card": number, "reason": say(rng, 15)} for number in seen.ready]}


def _coaching(_: Seen, rng: Random) -> Json:
    lists = ("their_points", "their_next", "unused", "tensions", "corrections")
    return {"how_we_lose": say(rng, 100)} | {name: [] for name in lists}


def _questions(seen: Seen, rng: Random) -> Json:
    aims = seen.studied or [""]
    asked = [{"about": rng.choice(aims), "question": say(rng, 18)[:-1] + "?"} for _ in range(_QUESTIONS)]
    return {"notes": _notes(seen, rng), "aim": say(rng, 20), "questions": asked}


_SCRIPTS: dict[str, Callable[[Seen, Random], Json]] = {
    "routes": _strategy,
    "writing": _solo,
    "cuts": lambda seen, rng: {
        "cuts": cuttings(seen, rng),
        "missing": say(rng, 20),
        "requests": _NO_REQUESTS,
    },
    "verdicts": _verdicts,
    "edits": lambda seen, rng: {"sheets": [], "edits": []} if seen.drafted else writing(seen, rng),
    "how_we_lose": _coaching,
    "mends": lambda *_: {"mends": []},
    "aim": _questions,
    "answers": lambda _, rng: {"answers": [say(rng, 28) for _ in range(_QUESTIONS)]},
}
