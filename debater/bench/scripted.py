"""A scripted stand-in for a strong model, for tests and benchmarks. It is not debate.

It reads our own prompts for the numbers in them, and answers with a round of tournament size:
three advantages, four off-case positions, and speeches that fill their time with nonsense.
"""

import asyncio
import json
import re
from random import Random
from typing import Any

from pydantic import BaseModel

from debater.bench.random_answers import random_answer
from debater.core.events import Seat
from debater.models import Model, Prompt
from debater.models.schemas import full_schema, wire_schema

SCRIPTED = "compat:scripted@http://localhost/v1"
"""A name for the scripted model. Nothing is ever sent to it."""

_FILLER = (
    "their our evidence warrant risk outweighs because plan link impact author says judge turns solves faster"
)
_OFF_CASE = ("topicality", "counterplan", "disadvantage", "kritik")
_LINE_WORDS = 70

Json = dict[str, Any]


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
    rng = Random(f"{seed} {task}")
    fields = schema.get("properties", {})
    if "searches" in fields:
        tags = re.findall(r"^(?:\s+Its old tag: )?([A-Z][^\n(]{30,})", task, re.MULTILINE)
        return {"searches": rng.sample(tags, min(len(tags), 16))}
    if "reasoning" in fields and {"positions", "sheets"} & fields.keys():
        return _strategy(task, fields, rng)
    if "more" in fields:
        return _shell(task, fields, rng)
    if "lines" in fields:
        return {"lines": _lines(task, rng)}
    if "card_1" in fields:
        return {name: {"reason": _say(rng, 15), "verdict": "accept", "better_tag": ""} for name in fields}
    if "faults" in fields:
        return {"faults": []}
    if "assessment" in fields:
        return {"assessment": _say(rng, 60), "verdict": "accept", "notes": []}
    if "question_1" in fields:
        return {name: {"line": rng.randint(1, 12), "question": _say(rng, 18)[:-1] + "?"} for name in fields}
    if "answer_1" in fields:
        return {name: _say(rng, 28) for name in fields}
    return random_answer(schema, rng)


def _say(rng: Random, words: int) -> str:
    return " ".join(rng.choices(_FILLER.split(), k=max(words, 1))).capitalize() + "."


def _numbers(label: str, task: str) -> list[int]:
    found = re.search(label + r" ?([\d, ]+)", task)
    return [int(number) for number in re.findall(r"\d+", found[1])] if found else []


def _strategy(task: str, fields: Json, rng: Random) -> Json:
    reply: Json = {"reasoning": _say(rng, 140)}
    cards = list(range(1, len(re.findall(r"^\d+\. .*words\.", task, re.MULTILINE)) + 1))
    if "case" in fields:
        plan = "The government should carry out the resolution."
        reply["case"] = {"cards": cards[::4][:5], "plan": plan, "orders": _say(rng, 50), "seconds": 100}
    if "positions" in fields:
        allowed = re.findall(r"^- (\w+) \(", task, re.MULTILINE)
        kinds = [kind for kind in _OFF_CASE if kind in allowed] or allowed[-1:] * 3
        reply["positions"] = [
            {
                "kind": kind,
                "name": f"{kind.title()} {count}",
                "thesis": _say(rng, 60),
                "cards": cards[count::5][:5],
                "seconds": 100,
            }
            for count, kind in enumerate(kinds, 1)
        ]
    if "sheets" in fields:
        sheets = re.findall(r"^SHEET (\d+): .*\n.*?: (.*)", task, re.MULTILINE)
        if "first speech of the block" in task and "Plan the 2NC" in task:
            sheets = sheets[len(sheets) // 2 :]
        reply["sheets"] = [
            {
                "sheet": int(number),
                "approach": "argue",
                "orders": _say(rng, 70),
                "searches": [claim, claim[len(claim) // 2 :]],
                "seconds": 40,
            }
            for number, claim in sheets
        ]
    return reply


def _offered(task: str) -> list[Json]:
    """Each card on offer as a line that reads it, tagged with its own first words."""
    found = re.findall(r"^([A-T])\. .*?(\d+) words\..*\n.*\n\s+Words read: (.*)", task, re.MULTILINE)
    return [
        {"card": letter, "text": " ".join(read.split()[:15]), "words": int(words) + 20}
        for letter, words, read in found
    ]


def _shell(task: str, fields: Json, rng: Random) -> Json:
    words, cards = _numbers("Length: about", task)[0], _offered(task)
    reply: Json = {"more": []}
    parts = [name for name in fields if name != "more"]
    for name in parts:
        if fields[name].get("type") == "string":
            reply[name] = _say(rng, 25)
            words -= 25
        else:
            step: Json = cards.pop(0) if cards else {"card": "none", "text": _say(rng, 40), "words": 40}
            words -= step.pop("words")
            reply[name] = step
    part = parts[-1].removeprefix("the_").replace("_", " ")
    for _ in range(words // 40):
        reply["more"].append({"part": part, "card": "none", "text": _say(rng, 40), "priority": "spare"})
    return reply


def _lines(task: str, rng: Random) -> list[Json]:
    words = _numbers("Length: about", task)[0]
    theirs, ours = _numbers("still stand:", task), _numbers("can be extended:", task)
    line = {"kind": "reply", "concedes": 0, "signpost": "", "card": "none", "cx": 0, "priority": "should"}
    lines = [line | {"answers": theirs, "extends": [own], "text": _say(rng, 20)} for own in ours[:2]]
    for card in _offered(task)[:2]:
        words -= card.pop("words")
        lines.append(line | card | {"answers": theirs[:1], "extends": []})
    words -= 20 * len(ours[:2])
    for count in range(max(1, round(words / _LINE_WORDS))):
        own = [ours[count % len(ours)]] if ours else []
        text = _say(rng, min(max(words, 20), _LINE_WORDS))
        lines.append(
            line | {"kind": "reply" if count else "weighing", "answers": theirs, "extends": own, "text": text}
        )
    return lines
