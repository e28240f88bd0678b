"""Random answers that fit a schema, for tests and benchmarks of the rules. They are not debate."""

import json
from random import Random
from typing import Any

from pydantic import BaseModel

from debater.core.events import Seat
from debater.models import Model, Prompt
from debater.models.schemas import full_schema, wire_schema

_WORDS = (
    "plan budget transit growth jobs risk energy nuclear reactor waste grid trade climate states "
    "investment public rural costs prevents causes raises lowers protects delays the a of and not"
)


def random_answer(schema: dict[str, Any], rng: Random, root: dict[str, Any] | None = None) -> Any:
    """A value that fits a JSON schema, ready for `json.dumps`. Some are empty, long or extreme."""
    root = root or schema
    if "$ref" in schema:
        return random_answer(root["$defs"][schema["$ref"].rpartition("/")[2]], rng, root)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return random_answer(rng.choice(options), rng, root)
    match schema.get("type"):
        case "object":
            return {
                name: random_answer(part, rng, root) for name, part in schema.get("properties", {}).items()
            }
        case "array":
            least = schema.get("minItems", 0)
            count = min(least + rng.choice((0, 1, 2, 2, 3, 4, 7)), schema.get("maxItems", least + 7))
            parts = schema.get("prefixItems") or [schema.get("items", {})] * count
            return [random_answer(part, rng, root) for part in parts]
        case "boolean":
            return rng.random() < 0.5
        case "integer" | "number":
            number = rng.choice((-5, 0, 1, 2, 3, rng.randint(4, 120), rng.randint(4, 120), 100_000))
            value = number if schema["type"] == "integer" else number * rng.random()
            return min(max(value, schema.get("minimum", value)), schema.get("maximum", value))
        case "null":
            return None
    count = rng.choice((0, 1, 400, *range(4, 30)))
    text = " ".join(rng.choices(_WORDS.split(), k=count)).capitalize() + "." * bool(count)
    return text.ljust(schema.get("minLength", 0), "a")[: schema.get("maxLength")]


class RandomAnswerer:
    """An `Answerer` that gives anything a provider's schema allows, whatever the order of calls."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed

    async def __call__(self, model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat) -> str:
        rng = Random(f"{self._seed} {seat!r} {prompt!r}")
        return json.dumps(random_answer(wire_schema(full_schema(schema)), rng))
