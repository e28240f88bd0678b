"""The schema that a provider is sent, and the reading of its reply."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from debater.models.thoughts import after_thoughts

Schema = dict[str, Any]
Reply = TypeVar("Reply", bound=BaseModel)

_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\.")

_LIMITS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "minItems": "At least {} items.",
    "maxItems": "At most {} items.",
    "maxLength": "At most {} characters.",
}


class Unusable(Exception):
    """A reply that cannot be used. The message tells the model why."""


@lru_cache(maxsize=512)
def full_schema(kind: type[BaseModel]) -> Schema:
    """The JSON schema of `kind` with all its limits, and without references, `const` or `oneOf`."""
    schema = kind.model_json_schema()
    return _inline(schema, schema.get("$defs", {}))


def _inline(node: Schema, definitions: dict[str, Schema]) -> Schema:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    node = {key: value for key, value in node.items() if key not in ("$ref", "$defs", "discriminator")}
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if options := node.pop("oneOf", None) or node.get("anyOf"):
        node["anyOf"] = [_inline(option, definitions) for option in options]
    if "prefixItems" in node:
        node["items"] = {"anyOf": node.pop("prefixItems")}
    if "items" in node:
        node["items"] = _inline(node["items"], definitions)
    if "properties" in node:
        node["properties"] = {name: _inline(part, definitions) for name, part in node["properties"].items()}
    return node


def wire_schema(node: Schema) -> Schema:
    """A full schema in the subset that every provider takes. Limits become words in descriptions."""
    plain: Schema = {key: node[key] for key in ("type", "enum") if key in node}
    notes = [node.get("description"), *(say.format(node[key]) for key, say in _LIMITS.items() if key in node)]
    if description := " ".join(filter(None, notes)):
        plain["description"] = description
    if "anyOf" in node:
        plain["anyOf"] = [wire_schema(option) for option in node["anyOf"]]
    if "items" in node:
        plain["items"] = wire_schema(node["items"])
    if node.get("type") == "object":
        parts = {name: wire_schema(part) for name, part in node.get("properties", {}).items()}
        plain |= {"properties": parts, "required": list(parts), "additionalProperties": False}
    return plain


def bare_schema(node: Schema) -> Schema:
    """A wire schema with its structure alone, for a provider that cannot compile its choices."""
    bare = {key: value for key, value in node.items() if key != "description"}
    if "type" in node:
        bare.pop("enum", None)
    if "anyOf" in node:
        bare["anyOf"] = [bare_schema(option) for option in node["anyOf"]]
    if "items" in node:
        bare["items"] = bare_schema(node["items"])
    if "properties" in node:
        bare["properties"] = {name: bare_schema(part) for name, part in node["properties"].items()}
    return bare


def in_words(kind: type[BaseModel]) -> str:
    """The schema as an instruction, for a model that its server does not hold to it."""
    return f"Give one JSON object alone, in this schema: {json.dumps(wire_schema(full_schema(kind)))}"


def read_reply(text: str, kind: type[Reply]) -> Reply:
    """The JSON object in `text`, even in a code fence or with slips of punctuation, within its limits."""
    try:
        return kind.model_validate_json(json.dumps(_mend(_object_in(text), full_schema(kind))))
    except ValidationError as error:
        first = error.errors()[0]
        raise Unusable(f"{'.'.join(map(str, first['loc'])) or 'The reply'}: {first['msg']}.") from None
    except RecursionError:
        raise Unusable("It was nested too deeply.") from None


def _object_in(text: str) -> object:
    text = after_thoughts(text)
    # Only the first object counts: a later one may be a piece of a reply that was cut off.
    start = re.search(r"""\{\s*["'}]""", text)
    text = text[start.start() :] if start else ""
    with suppress(ValueError):
        return json.JSONDecoder(strict=False, parse_constant=lambda _: None).raw_decode(text)[0]
    written = text[: text.rfind("}") + 1]
    # A repair would also close a reply that was cut off, and so pass half a speech for the whole.
    if written and text.count("{") == text.count("}") and _ESCAPE.sub("", written).count('"') % 2 == 0:
        with suppress(ValueError):
            repaired = json_repair.loads(written, strict=True)
            # It skips words for which it finds no place, and one of them may be a "not".
            if _letters(json.dumps(repaired, ensure_ascii=False)) >= _letters(written):
                return repaired
    raise Unusable("It was not one complete JSON object.")


def _letters(written: str) -> int:
    return sum(map(str.isalpha, _ESCAPE.sub("", written)))


def _mend(value: Any, node: Schema) -> Any:
    """Clamp numbers, shorten long lists and forgive a choice's letter case, as no provider does."""
    options = [option for option in node.get("anyOf", ()) if option.get("type") != "null"]
    if len(options) == 1:
        node = options[0]
    if isinstance(value, dict):
        return {name: _mend(part, node.get("properties", {}).get(name, {})) for name, part in value.items()}
    if isinstance(value, list):
        return [_mend(item, node.get("items", {})) for item in value[: node.get("maxItems")]]
    if isinstance(value, str):
        choices = node.get("enum", ())
        alike = (choice for choice in choices if str(choice).casefold() == value.strip().casefold())
        return value if value in choices else next(alike, value.encode(errors="replace").decode())
    if isinstance(value, int | float) and not isinstance(value, bool):
        return min(max(value, node.get("minimum", value)), node.get("maximum", value))
    return value
