"""Reading a server's JSON, in which any part may be missing or of another type."""

import json
from typing import Any


def parsed(data: bytes) -> Any:
    """The JSON in `data`, or else its text."""
    text = data.decode("utf-8-sig", errors="replace").strip()
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return text


def at(value: Any, *path: str | int) -> Any:
    """What lies down a path of keys and indexes, or None."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text_at(value: Any, *path: str | int) -> str:
    found = at(value, *path)
    return found if isinstance(found, str) else ""


def list_at(value: Any, *path: str | int) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []
